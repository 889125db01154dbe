//! Games of small worlds, with the bundled planner.

use std::{collections::BTreeMap, fs, path::Path, sync::Arc, thread};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use storyloom_play::{Cause, Game, Outlook, Save, Stage, characters, protocol::Request};
use storyloom_runtime::{Engine, Settings, Silent, Tell};
use storyloom_story::{NamedStep, Step};

/// Bram wants supper, which needs the wood that only Ada can chop. Cy wants to dance.
const INN: &str = include_str!("inn.lua");

fn stage_with(world: &Path, budget: u64) -> Arc<Stage> {
    let engine = Engine::new(storyloom_bundle::BUNDLE, Settings::default());
    let world = engine.world(world, None, &Default::default()).world.unwrap();
    let planner = engine.open("ipocl", Some(Arc::new(world))).unwrap();
    Stage::new(Arc::new(planner), &engine.params(), budget).unwrap()
}

fn with_file<T>(source: &str, read: impl FnOnce(&Path) -> T) -> T {
    let file = tempfile::Builder::new().suffix(".lua").tempfile().unwrap();
    fs::write(&file, source).unwrap();
    read(file.path())
}

fn stage(source: &str) -> Arc<Stage> {
    with_file(source, |file| stage_with(file, Stage::BUDGET))
}

fn open(source: &str) -> Game {
    Game::new(&stage(source), None, 0).unwrap()
}

fn step(game: &Game, words: &str) -> Step {
    let mut words = words.split(", ").map(str::to_owned);
    let named = NamedStep { action: words.next().unwrap(), args: words.collect() };
    game.world().parse_step(&named).unwrap()
}

fn play(game: &mut Game, words: &str) {
    game.play(&step(game, words)).unwrap();
}

fn wait(game: &mut Game, turns: usize) {
    for _ in 0..turns {
        if game.turn().ending.is_none() {
            game.wait().unwrap();
        }
    }
}

fn follow_hints(game: &mut Game, turns: usize) {
    for _ in 0..turns {
        match game.hint().unwrap() {
            Some(step) => _ = game.play(&step).unwrap(),
            None => wait(game, 1),
        }
    }
}

fn count(game: &Game, action: &str) -> usize {
    let steps = game.events().filter_map(|it| it.deed.step());
    steps.filter(|it| game.world()[it.action].name == action).count()
}

fn prose(game: &Game) -> Vec<String> {
    game.turns().iter().map(|it| it.text.clone()).collect()
}

fn wander(game: &mut Game, turns: usize, seed: u64) {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    for _ in 0..turns {
        let steps = game.legal_steps().unwrap();
        match steps.get(random.random_range(0..=2 * steps.len())) {
            Some(step) => _ = game.play(step).unwrap(),
            None => wait(game, 1),
        }
    }
}

#[test]
fn the_others_do_what_they_can_and_wait_for_what_only_the_player_can_do() {
    let mut game = open(INN);
    wait(&mut game, 12);
    assert_eq!((count(&game, "knead"), count(&game, "chop")), (1, 0));
    assert!(game.is_awaited().unwrap());
    assert_eq!(game.hint().unwrap(), Some(step(&game, "chop")));
    play(&mut game, "chop");
    wait(&mut game, 5);
    assert_eq!(game.outlook(), Outlook::Ended(0));
    assert!(game.wait().is_err());
}

#[test]
fn the_story_finds_a_way_round_a_player_who_dawdles() {
    let spare = "action 'buy' { by = bram, needs = dough, makes = wood }";
    for seed in 0..5 {
        let mut game = Game::new(&stage(&format!("{INN}{spare}")), None, seed).unwrap();
        wait(&mut game, 12);
        assert_eq!(game.outlook(), Outlook::Ended(0));
    }
}

#[test]
fn a_joint_move_is_offered_only_to_one_who_wants_it_and_a_forbidden_one_never() {
    let mut game = open(INN);
    let labels = Vec::from_iter(game.moves().unwrap().into_iter().map(|it| it.label));
    let dances = Vec::from_iter(labels.iter().filter(|it| it.contains("dance")));
    assert_eq!(dances, ["dance with Cy"]);
    assert!(!labels.iter().any(|it| it.contains("Bram") || it.contains("cellar")), "{labels:?}");
    for (words, why) in [
        ("dance, Ada, Bram, the hall", "Bram has no reason"),
        ("walk, Ada, the hall, the cellar", "constraint"),
        ("knead, Bram", "not a step of Ada"),
    ] {
        let refusal = game.play(&step(&game, words)).err().unwrap().to_string();
        assert!(refusal.contains(why), "{refusal}");
    }
    assert_eq!(game.turn().number, 0);
}

#[test]
fn a_worse_ending_ends_the_game_when_it_comes_true_and_undo_takes_that_back() {
    let mut game = open(INN);
    play(&mut game, "walk, Ada, the hall, the kitchen");
    let before = game.position().clone();
    play(&mut game, "torch");
    assert_eq!(game.outlook(), Outlook::Ended(1));
    assert!(game.undo());
    assert_eq!((game.position(), game.outlook()), (&before, Outlook::Heading(0)));
}

#[test]
fn the_plan_falls_back_on_a_worse_ending_and_a_dead_end_is_said() {
    let mut game = open(INN);
    play(&mut game, "sell");
    assert_eq!(game.outlook(), Outlook::Heading(1));

    let mut game = open(&INN.replace("ending \"fire\" { burnt }", ""));
    play(&mut game, "sell");
    assert_eq!(game.outlook(), Outlook::DeadEnd);
    game.set(&[game.world().parse_status("(not (sold))").unwrap()]).unwrap();
    assert_eq!(game.outlook(), Outlook::Heading(0));
}

#[test]
fn with_no_ending_in_reach_the_others_pursue_their_own_goals() {
    let source = INN.replace("wants(cy, danced(cy))", "wants(cy, at(cy, kitchen))");
    let mut game = open(&source.replace("ending \"fire\" { burnt }", ""));
    play(&mut game, "sell");
    wait(&mut game, 3);
    let errand = game.events().find(|it| it.cause == Cause::Errand).unwrap();
    assert_eq!(errand.deed.step(), Some(&step(&game, "walk, Cy, the hall, the kitchen")));
}

#[test]
fn a_fact_that_no_step_changes_can_be_set_and_sets_off_triggers_and_plans() {
    let source = format!("{INN} trigger 'stock' {{ needs = cook(cy), makes = wood }}");
    let mut game = open(&source);
    game.set(&[game.world().parse_status("(cook Cy)").unwrap()]).unwrap();
    wait(&mut game, 8);
    assert_eq!((game.outlook(), count(&game, "chop")), (Outlook::Ended(0), 0));
}

#[test]
fn why_gives_the_choice_the_goal_the_purpose_and_the_cause() {
    let mut game = open(INN);
    play(&mut game, "chop");
    wait(&mut game, 8);
    assert!(game.why(Some(1)).unwrap().text.contains("The player chose it"));
    let bake = game.events().find(|it| it.deed.step() == Some(&step(&game, "bake, Bram")));
    let why = game.why(Some(bake.unwrap().number)).unwrap();
    assert_eq!((&*why.motives[0].goal, why.motives[0].given_by), ("to be well fed", None));
    assert!(why.text.contains("there was firewood, after Ada chopped wood (event 1)"), "{why:?}");
    assert!(game.why(Some(0)).is_err() && game.why(Some(99)).is_err());
}

#[test]
fn happenings_come_by_their_weights_and_never_in_a_rush() {
    let weather = "happening 'rain' { weight = 4 } happening 'hail' {}";
    let mut game = open(&format!("{INN}{weather}"));
    wait(&mut game, 1500);
    let ratio = count(&game, "rain") as f64 / count(&game, "hail") as f64;
    assert!((3.0..5.3).contains(&ratio), "{ratio}");
    let happens =
        |turn: &&storyloom_play::Turn| turn.events.iter().any(|it| it.cause == Cause::Chance);
    assert!(
        game.turns().windows(3).all(|turns| turns.iter().copied().filter(happens).count() <= 1)
    );
}

#[test]
fn a_weight_makes_an_action_common_or_rare_in_told_stories_and_in_plans() {
    let source = "local P = kind 'P' local who, done = P 'who', fact 'done' {}
        action 'common' { who, by = who, makes = done, weight = 4 }
        action 'rare' { who, by = who, makes = done }
        local ada, bram = P.named 'Ada', P.named 'Bram'
        never { action 'idle' { by = ada } } player(ada) start { wants(bram, done) } ending { done }";
    let engine = Engine::new(storyloom_bundle::BUNDLE, Settings::default());
    let world = with_file(source, |file| engine.world(file, None, &Default::default()).world);
    let planner = engine.open("ipocl", Some(Arc::new(world.unwrap()))).unwrap();
    let (stage, mut counts) = (stage(source), BTreeMap::<_, f64>::new());
    for seed in 0..500 {
        let params = storyloom_runtime::Params { seed, ..engine.params() };
        let count = |story: storyloom_runtime::Story| {
            *counts.entry(("tell", story.plan.unwrap().events[0].step.action.0)).or_default() +=
                1.0;
        };
        planner.tell(&Tell::default(), &params, &Silent, count).unwrap();
        let mut game = Game::new(&stage, None, seed).unwrap();
        let action = game.wait().unwrap().events[0].deed.step().unwrap().action;
        *counts.entry(("play", action.0)).or_default() += 1.0;
    }
    for way in ["tell", "play"] {
        assert!((2.5..6.5).contains(&(counts[&(way, 0)] / counts[&(way, 1)])), "{counts:?}");
    }
}

#[test]
fn too_small_a_budget_leaves_the_game_adrift_and_is_no_dead_end() {
    let mut game = Game::new(&stage_with(Path::new("aladdin"), 1), Some("Aladdin"), 0).unwrap();
    assert_eq!(game.outlook(), Outlook::Adrift);
    wait(&mut game, 3);
    assert_eq!(game.outlook(), Outlook::Adrift);
}

#[test]
fn random_games_keep_the_pace_and_repeat_on_any_stage_and_through_a_save() {
    for world in ["aladdin", "flood"] {
        let [shared, other] = [(); 2].map(|()| stage_with(Path::new(world), Stage::BUDGET));
        let players = characters(shared.world());
        let game = |stage, seed: u64| {
            let player = &shared.world()[players[seed as usize % players.len()]].name;
            let mut game = Game::new(stage, Some(player), seed).unwrap();
            wander(&mut game, 5, seed);
            game
        };
        let (game, shared) = (&game, &shared);
        let games = thread::scope(|scope| {
            [0, 1, 2, 3, 4, 5]
                .map(|seed| scope.spawn(move || game(shared, seed)))
                .map(|it| it.join().unwrap())
        });
        for mut first in games.into_iter().rev() {
            let text = serde_json::to_string(&game(&other, first.seed()).save()).unwrap();
            let (mut second, lapse) = Game::load(&other, &Save::parse(&text).unwrap()).unwrap();
            [&mut first, &mut second].into_iter().for_each(|game| wander(game, 10, 9));
            assert_eq!((prose(&first), first.save(), None), (prose(&second), second.save(), lapse));
            for turn in first.turns() {
                let others =
                    Vec::from_iter(turn.events.iter().filter(|it| it.cause != Cause::Player));
                assert!(
                    others.len() <= 3
                        && others.iter().all(|it| !it.actors.contains(&first.player()))
                );
            }
            assert!(prose(&first).concat().matches("a king named Mamoud").count() <= 1);
            first
                .events()
                .for_each(|it| assert!(!first.why(Some(it.number)).unwrap().text.is_empty()));
        }
    }
}

#[test]
fn a_save_is_matched_by_name_and_turns_that_lapse_come_back_when_the_world_is_mended() {
    let mut game = open(INN);
    wait(&mut game, 1);
    play(&mut game, "chop");
    play(&mut game, "walk, Ada, the hall, the kitchen");
    let told = prose(&game);
    let inserted = INN.replace("local walk =", "action 'hum' { who, by = who } local walk =");
    assert_eq!(game.reload(&stage(&inserted)).unwrap(), None);
    assert_eq!(prose(&game), told);

    let lapse = game.reload(&stage(&INN.replace("\"chop\"", "\"chip\""))).unwrap().unwrap();
    assert_eq!((lapse.turn, lapse.shelved, game.turn().number), (2, 2, 1));
    assert!(lapse.message.contains("no action is called `chop`"), "{lapse}");
    assert!(game.reload(&stage(&INN.replace("\"Ada\"", "\"Eve\""))).is_err());
    assert_eq!(game.reload(&stage(INN)).unwrap(), None);
    assert_eq!(prose(&game), told);
}

#[test]
fn a_save_replaces_only_a_save_and_a_newer_one_is_refused() {
    let (save, folder) = (open(INN).save(), tempfile::tempdir().unwrap());
    let file = folder.path().join("game.json");
    (0..2).for_each(|_| save.write(&file).unwrap());
    assert_eq!(Save::read(&file).unwrap(), save);
    let newer = fs::read_to_string(&file).unwrap().replace("\"version\":1", "\"version\":2");
    assert!(Save::parse(&newer).unwrap_err().to_string().contains("format 2"));
    assert!(Save::parse(&"[".repeat(100_000)).is_err());
    assert!(
        Save::parse(&" ".repeat(Save::MOST_BYTES + 1)).unwrap_err().to_string().contains("MiB")
    );
    fs::write(&file, INN).unwrap();
    assert!(save.write(&file).is_err());
    assert_eq!(fs::read_to_string(&file).unwrap(), INN);
}

#[test]
fn whole_numbers_may_be_written_as_fractions_are() {
    let mut game = open(INN);
    wait(&mut game, 2);
    let mut text = serde_json::to_string(&game.save()).unwrap();
    for digit in 0..10 {
        for end in [",", "}"] {
            text = text.replace(&format!(":{digit}{end}"), &format!(":{digit}.0{end}"));
        }
    }
    assert_eq!(text.matches(".0").count(), 4, "{text}");
    assert_eq!(Save::parse(&text).unwrap(), game.save());

    let request = |line: &str| serde_json::from_str::<Request>(line);
    assert!(request(&format!(r#"{{"do": "load", "save": {text}}}"#)).is_ok());
    assert_eq!(request(r#"{"do": "why", "event": 2.0}"#).unwrap(), Request::Why { event: Some(2) });
    let restart = |seed| Request::Restart { player: None, seed };
    assert_eq!(request(r#"{"do": "restart", "seed": 7e0}"#).unwrap(), restart(Some(7)));
    assert_eq!(request(r#"{"do": "restart", "seed": null}"#).unwrap(), restart(None));
    let most = r#"{"do": "restart", "seed": 18446744073709551615}"#;
    assert_eq!(request(most).unwrap(), restart(Some(u64::MAX)));
    for seed in ["1.5", "-1.0", "1e19"] {
        let line = format!(r#"{{"do": "restart", "seed": {seed}}}"#);
        assert!(request(&line).is_err(), "{seed}");
    }
}

#[test]
fn the_plan_counts_coins_and_counts_again_when_the_game_sets_them() {
    let source =
        INN.replace("dough, wood, no(sold)", "dough, wood, at_least(gold(who), 2)").replace(
            "local walk =",
            "local gold = number 'gold' { who, max = 4 }
        action 'sweep' { who, by = who, makes = add(gold(who), 1) } local walk =",
        );
    for (gold, sweeps) in [(0, 2), (1, 1), (4, 0)] {
        let mut game = open(&source);
        game.set(&[game.world().parse_status(&format!("(= (gold Bram) {gold})")).unwrap()])
            .unwrap();
        play(&mut game, "chop");
        wait(&mut game, 10);
        assert_eq!((game.outlook(), count(&game, "sweep")), (Outlook::Ended(0), sweeps));
    }
}

#[test]
fn the_best_ending_waits_for_the_authors_moments_and_no_move_breaks_their_order() {
    let mut game =
        open(&format!("{INN} must {{ danced(cy) }} in_order {{ at(ada, kitchen), wood }}"));
    assert!(game.play(&step(&game, "chop")).err().unwrap().to_string().contains("constraint"));
    for words in ["walk, Ada, the hall, the kitchen", "walk, Ada, the kitchen, the hall", "chop"] {
        play(&mut game, words);
    }
    follow_hints(&mut game, 20);
    assert_eq!((game.outlook(), count(&game, "dance")), (Outlook::Ended(0), 1));
}

#[test]
fn under_the_conflict_rules_a_plan_is_begun_and_thwarted() {
    let source =
        "rules 'conflict' local P = kind 'P' local ada, bram = P.named 'Ada', P.named 'Bram'
        local armed, robbed, caught = fact 'armed' {}, fact 'robbed' {}, fact 'caught' {}
        action 'arm' { by = bram, makes = armed }
        action 'rob' { by = bram, needs = { armed, no(caught) }, makes = robbed }
        action 'arrest' { by = ada, needs = armed, makes = caught }
        start { wants(bram, robbed) } player(ada)
        ending 'foiled' { caught, no(robbed) } ending 'robbed' { robbed }";
    let mut game = open(source);
    follow_hints(&mut game, 3);
    assert_eq!(game.outlook(), Outlook::Ended(0));
    assert!(!game.why(Some(1)).unwrap().motives.is_empty());

    let mut game = open(source);
    wait(&mut game, 15);
    assert_eq!(game.outlook(), Outlook::Ended(1));
}

#[test]
fn a_world_too_large_to_ground_is_played_to_its_end() {
    let source = "local P = kind 'P'
        local map = require('travel').new { who = P }
        local goods = require('possessions').new { map = map, without = { 'steal' } }
        local people, places, things = {}, {}, {}
        for i = 1, 30 do
          people[i], places[i], things[i] = P.named('P' .. i), map.Place.named('L' .. i), goods.Item.named('T' .. i)
          start { map.at(people[i], places[i]), goods.lies(things[i], places[i]) }
        end
        start { map.route(places), wants(people[2], goods.has(people[2], things[5])) }
        player(people[1]) ending { goods.has(people[2], things[5]) }";
    let mut game = open(source);
    assert_eq!(game.outlook(), Outlook::Heading(0));
    play(&mut game, "travel, P1, L1, L2");
    wait(&mut game, 8);
    assert_eq!(game.outlook(), Outlook::Ended(0));
}

#[test]
fn the_court_and_the_village_reward_a_player_who_heeds_hints_and_not_one_who_idles() {
    for world in ["court", "village"] {
        let stage = stage_with(Path::new(world), Stage::BUDGET);
        for seed in 0..3 {
            let [mut good, mut idle] = [(); 2].map(|()| Game::new(&stage, None, seed).unwrap());
            follow_hints(&mut good, 60);
            wait(&mut idle, 60);
            assert_eq!(good.outlook(), Outlook::Ended(0), "{world} {seed}");
            assert!(matches!(idle.outlook(), Outlook::Ended(1..)), "{world} {seed}");
        }
    }
}

#[test]
fn no_damaged_save_panics_or_hangs() {
    let mut game = open(INN);
    game.set(&[game.world().parse_status("(dough)").unwrap()]).unwrap();
    play(&mut game, "chop");
    let text = serde_json::to_string(&game.save()).unwrap();
    // Most swaps of one piece between quotes for another leave JSON that parses.
    let pieces = Vec::from_iter(text.split('"'));
    let odd = ["", "(", ":4294967295,", ":[],", ":null,", ":-1}", "(not (not (wood)))"];
    let (mut random, mut loaded) = (ChaCha8Rng::seed_from_u64(0), 0);
    for _ in 0..3000 {
        let mut damaged = pieces.clone();
        for _ in 0..random.random_range(1..3) {
            let [at, from] = [pieces.len(), pieces.len() + 20].map(|it| random.random_range(0..it));
            damaged[at] = pieces.get(from).unwrap_or(&odd[from % odd.len()]);
        }
        let save = Save::parse(&damaged.join("\""));
        if let Ok((mut game, _)) = save.and_then(|save| Game::load(game.stage(), &save)) {
            wander(&mut game, 2, loaded);
            game.events().for_each(|it| _ = game.why(Some(it.number)).unwrap());
            loaded += 1;
        }
    }
    assert!(loaded > 100, "{loaded}");
}

/// Bram poisons the lord in secret, and Cy walks about, unseen unless he meets Ada.
const MANOR: &str = "local Person = kind 'Person' local who = Person 'who'
    local map = require('travel').new { who = Person, says = '{who} [go] to {to}' }
    local ada, bram, cy = Person.named 'Ada', Person.named 'Bram', Person.named 'Cy'
    local hall, yard, barn = map.Place.named 'the hall', map.Place.named 'the yard', map.Place.named 'the barn'
    local here = map.Place 'here'
    map.travel { secret = no(some(here) { map.together(here, ada, who) }) }
    local dead = fact 'dead' { says = 'the lord [be] dead', aims = '[kill] the lord' }
    local gloved, found, done = fact 'gloved' {}, fact 'found' {}, fact 'done' {}
    action 'glove' { by = bram, makes = gloved, says = 'Bram [put] on gloves' }
    action 'poison' { by = bram, needs = gloved, makes = dead, secret = true, says = 'Bram [poison] the lord' }
    happening 'scream' { needs = dead, makes = found, says = 'a maid [scream]' }
    action 'leave' { by = ada, needs = found, makes = done, secret = true, says = 'Ada [leave]' }
    start { map.route { barn, yard, hall }, map.together(hall, ada, bram), map.at(cy, barn) }
    start { wants(bram, dead), wants(cy, map.at(cy, hall)) }
    player(ada) ending { done, says = 'the house [stand] empty' }";

#[test]
fn a_secret_step_and_its_goal_stay_out_of_the_prose_until_a_told_step_rests_on_it() {
    let mut game = open(MANOR);
    follow_hints(&mut game, 8);
    let (text, secrets) = (prose(&game).join(" "), game.events().filter(|it| it.secret));
    let mut secrets = Vec::from_iter(secrets.map(|it| it.text.as_str()));
    secrets.sort();
    assert_eq!(secrets, ["Bram poisoned the lord.", "Cy went to the yard."], "{text}");
    for told in ["put on gloves", "went to the hall", "lord was dead", "maid screamed", "Ada left"]
    {
        assert!(text.contains(told), "{told}: {text}");
    }
    for kept in ["poison", "kill", "to the yard"] {
        assert!(!text.contains(kept), "{kept}: {text}");
    }
    let (loaded, _) = Game::load(game.stage(), &game.save()).unwrap();
    assert_eq!(prose(&loaded), prose(&game));
}

#[test]
fn an_ending_that_is_set_has_its_closing_words() {
    let mut game = open(MANOR);
    game.set(&[game.world().parse_status("(done)").unwrap()]).unwrap();
    assert_eq!(game.turn().text, "The house stood empty.");
}

#[test]
fn a_player_who_only_waits_has_three_empty_turns_before_the_others_go_ahead() {
    let mut game = open(
        "local Person = kind 'Person' local ada, bram = Person.named 'Ada', Person.named 'Bram'
        local lit, wrecked = fact 'lit' {}, fact 'wrecked' {}
        action 'light' { by = ada, makes = lit } action 'lure' { by = bram, makes = wrecked }
        start { wants(ada, lit), wants(bram, wrecked) } player(ada)
        ending 'harbour' { lit } ending 'wreck' { wrecked }",
    );
    wait(&mut game, 1);
    assert!(game.is_awaited().unwrap());
    wait(&mut game, 10);
    assert_eq!((game.outlook(), game.turn().number), (Outlook::Ended(1), 4));
}

#[test]
fn a_rare_happening_comes_sooner_than_a_fourth_empty_turn() {
    let mut game = open(
        "local Person = kind 'Person' local ada = Person.named 'Ada'
        local lit, dark = fact 'lit' {}, fact 'dark' {}
        action 'light' { by = ada, makes = lit } happening 'dusk' { makes = dark, weight = 0.0001 }
        start { wants(ada, lit) } player(ada) ending { lit }",
    );
    wait(&mut game, 3);
    assert_eq!(count(&game, "dusk"), 0);
    wait(&mut game, 1);
    assert_eq!(count(&game, "dusk"), 1);
}
