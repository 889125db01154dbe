//! The plots of each family. Each five people add at least five steps that no other plot can share,
//! so with 20 people or more no story is shorter than 20 steps.

use super::draft::Draft;

/// A beast needs a raid, an order, the taking of its bane, a journey to its lair and its slaying.
pub fn kingdom(draft: &mut Draft) {
    draft.lay_roads();
    let lairs = Vec::from_iter((0..draft.plots).map(|_| draft.remote_place()));
    let mut lords = Vec::new();
    for (beast, lair) in draft.declare("beast", draft.plots).into_iter().zip(lairs) {
        let [(lord, _), (knight, keep)] = [draft.person(), draft.person()];
        draft.witness.push(format!("(raid {beast} {lord})"));
        draft.go(lord, keep);
        draft.witness.push(format!("(order {lord} {knight} {keep} (slain {beast}))"));
        let weapon = draft.fetch(knight);
        draft.go(knight, lair);
        draft.witness.push(format!("(slay {knight} {beast} {weapon} {lair})"));
        draft.facts.extend([
            format!("(lair {beast} {lair})"),
            format!("(preys-on {beast} {lord})"),
            format!("(bane {weapon} {beast})"),
            format!("(knight {knight})"),
            format!("(sworn {knight} {lord})"),
        ]);
        draft.ending.push(format!("(slain {beast})"));
        lords.push(lord);
    }
    for who in draft.bystanders().into_iter().step_by(3) {
        let lord = draft.any(&lords);
        draft.facts.extend([format!("(knight {who})"), format!("(sworn {who} {lord})")]);
    }
}

/// A couple needs the suitor to fall in love and woo, a journey each to the temple, and a wedding.
pub fn courtship(draft: &mut Draft) {
    let temple = draft.remote_place();
    draft.facts.insert(format!("(temple {temple})"));
    let mut admired = Vec::new();
    for _ in 0..draft.plots {
        let [(suitor, _), (beloved, home), (merchant, shop)] = [(); 3].map(|()| draft.person());
        draft.witness.push(format!("(fall-in-love {suitor} {beloved})"));
        let (price, token) = (draft.fetch(suitor), draft.thing());
        draft.go(suitor, shop);
        draft.witness.push(format!("(trade {suitor} {price} {merchant} {token} {shop})"));
        draft.go(suitor, home);
        draft.witness.push(format!("(woo {suitor} {beloved} {token} {home})"));
        draft.go(suitor, temple);
        draft.go(beloved, temple);
        draft.witness.push(format!("(wed {suitor} {beloved} {temple})"));
        draft.facts.extend([
            format!("(admires {suitor} {beloved})"),
            format!("(fancies {beloved} {token})"),
            format!("(has {merchant} {token})"),
            format!("(intends {merchant} (has {merchant} {price}))"),
        ]);
        draft.ending.push(format!("(couple {suitor} {beloved})"));
        admired.push(beloved);
    }
    for pair in draft.bystanders().chunks_exact(2) {
        let (rogue, rival, beloved) = (pair[0], pair[1], draft.any(&admired));
        draft.facts.extend([format!("(rogue {rogue})"), format!("(admires {rival} {beloved})")]);
    }
}

/// A patient needs to fall ill and be nursed, a key taken, and a herb unlocked, taken and brewed.
pub fn fever(draft: &mut Draft) {
    draft.lay_roads();
    let mut patients = Vec::new();
    for _ in 0..draft.plots {
        let [(patient, bed), (kin, _), (healer, hut)] = [(); 3].map(|()| draft.person());
        let (herb, remedy, store) = (draft.thing(), draft.thing(), draft.place());
        draft.witness.push(format!("(fall-ill {patient})"));
        draft.go(kin, hut);
        draft.witness.push(format!("(beg {kin} {healer} {remedy} {patient} {hut})"));
        let key = draft.fetch(healer);
        draft.go(healer, store);
        draft.witness.push(format!("(unlock {healer} {key} {herb} {store})"));
        draft.witness.push(format!("(take {healer} {herb} {store})"));
        draft.go(healer, hut);
        draft.witness.push(format!("(brew {healer} {herb} {remedy} {hut})"));
        draft.witness.push(format!("(give {healer} {kin} {remedy} {hut})"));
        draft.go(kin, bed);
        draft.witness.push(format!("(nurse {kin} {patient} {remedy} {bed})"));
        draft.facts.extend([
            format!("(kin {kin} {patient})"),
            format!("(healer {healer})"),
            format!("(still {hut})"),
            format!("(locked-up {herb} {store})"),
            format!("(frees {key} {herb})"),
            format!("(yields {herb} {remedy})"),
            format!("(suits {remedy} {patient})"),
        ]);
        draft.ending.push(format!("(recovered {patient})"));
        patients.push(patient);
    }
    for who in draft.bystanders().into_iter().step_by(3) {
        let patient = draft.any(&patients);
        draft.facts.insert(format!("(kin {who} {patient})"));
    }
}

/// An informant needs a keepsake searched for and taken, and to be questioned. Each plot adds two
/// to the chain, but for one whose three steps are the murder, its examination and the arrest.
pub fn inquest(draft: &mut Draft) {
    draft.lay_roads();
    let [(sleuth, _), (killer, _), (victim, scene)] = [(); 3].map(|()| draft.person());
    let mut keepsake = draft.thing();
    draft.go(killer, scene);
    draft.witness.push(format!("(murder {killer} {victim} {scene})"));
    draft.go(sleuth, scene);
    draft.witness.push(format!("(examine {sleuth} {victim} {keepsake} {scene})"));
    draft.facts.extend([
        format!("(sleuth {sleuth})"),
        format!("(hates {killer} {victim})"),
        format!("(intends {killer} (dead {victim}))"),
        format!("(clutches {victim} {keepsake})"),
    ]);
    for left in (0..2 * draft.plots - 1).rev() {
        let ((informant, home), cache) = (draft.person(), draft.place());
        draft.go(sleuth, cache);
        draft.witness.push(format!("(search {sleuth} {keepsake} {cache})"));
        draft.witness.push(format!("(take {sleuth} {keepsake} {cache})"));
        draft.go(sleuth, home);
        draft.witness.push(format!("(give {sleuth} {informant} {keepsake} {home})"));
        draft.witness.push(format!("(question {sleuth} {informant} {home})"));
        draft.facts.extend([
            format!("(hidden {keepsake} {cache})"),
            format!("(misses {informant} {keepsake})"),
            format!("(intends {informant} (has {informant} {keepsake}))"),
        ]);
        if left == 0 {
            draft.facts.insert(format!("(saw {informant} {killer})"));
        } else {
            keepsake = draft.thing();
            draft.facts.insert(format!("(can-place {informant} {keepsake})"));
        }
    }
    draft.go(sleuth, scene);
    draft.witness.push(format!("(arrest {sleuth} {killer} {scene})"));
    draft.ending.push("(solved)".into());
    draft.bystanders();
}

/// A house needs a hiring, a tree felled and taken, the carpenter's journey there and a raising.
pub fn gale(draft: &mut Draft) {
    draft.lay_roads();
    let houses = Vec::from_iter((0..draft.plots).map(|_| draft.remote_place()));
    let ((carpenter, mut carpenter_at), axe) = (draft.person(), draft.thing());
    let mut axe_at = draft.place();
    draft.facts.extend([
        format!("(carpenter {carpenter})"),
        format!("(axe {axe})"),
        format!("(heavy {axe})"),
        format!("(lies {axe} {axe_at})"),
    ]);
    draft.witness.push("(blow)".into());
    for house in houses {
        let ((owner, _), tree, grove) = (draft.person(), draft.thing(), draft.place());
        draft.go(owner, carpenter_at);
        draft.witness.push(format!("(hire {owner} {carpenter} {house} {carpenter_at})"));
        draft.go(owner, axe_at);
        draft.witness.push(format!("(take {owner} {axe} {axe_at})"));
        draft.go(owner, grove);
        draft.witness.push(format!("(fell {owner} {axe} {tree} {grove})"));
        draft.witness.push(format!("(drop {owner} {axe} {grove})"));
        draft.witness.push(format!("(take {owner} {tree} {grove})"));
        draft.go(owner, house);
        draft.go(carpenter, house);
        draft.witness.push(format!("(raise {owner} {carpenter} {tree} {house})"));
        (axe_at, carpenter_at) = (grove, house);
        draft.facts.extend([
            format!("(owns {owner} {house})"),
            format!("(grows {tree} {grove})"),
            format!("(timber {tree})"),
            format!("(heavy {tree})"),
        ]);
        draft.ending.push(format!("(rebuilt {house})"));
    }
    draft.bystanders();
}

/// A captive needs to be seized, locked up, asked for, paid for and brought home.
pub fn ransom(draft: &mut Draft) {
    draft.lay_roads();
    let dens = Vec::from_iter((0..draft.plots).map(|_| draft.remote_place()));
    let (mut people, mut captives) = (Vec::new(), Vec::new());
    for den in dens {
        let [(outlaw, _), (captive, home), (kin, _)] = [(); 3].map(|()| draft.person());
        draft.go(outlaw, home);
        draft.witness.push(format!("(seize {outlaw} {captive} {home} {den})"));
        draft.go(outlaw, den);
        draft.witness.push(format!("(lock-up {outlaw} {captive} {den})"));
        draft.witness.push(format!("(demand {outlaw} {kin} {captive})"));
        let treasure = draft.fetch(kin);
        draft.go(kin, den);
        draft.witness.push(format!("(pay {kin} {outlaw} {treasure} {captive} {den})"));
        draft.go(kin, home);
        draft.witness.push(format!("(bring-home {kin} {captive} {home})"));
        draft.facts.extend([
            format!("(den {outlaw} {den})"),
            format!("(intends {outlaw} (paid {outlaw}))"),
            format!("(home {captive} {home})"),
            format!("(kin {kin} {captive})"),
            format!("(treasure {treasure})"),
        ]);
        draft.ending.push(format!("(restored {captive})"));
        people.extend([outlaw, captive, kin]);
        captives.push(captive);
    }
    let bystanders = draft.bystanders();
    for who in bystanders.iter().step_by(3) {
        let captive = draft.any(&captives);
        draft.facts.insert(format!("(kin {who} {captive})"));
    }
    draft.facts.extend(people.iter().chain(&bystanders).map(|who| format!("(free {who})")));
}
