//! The plots of each family. Every plot needs at least five steps that no other can share, so
//! with four plots or more no story is shorter than 20 steps.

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
