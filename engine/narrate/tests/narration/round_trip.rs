//! What is narrated is read back as the same events, with nothing left unread.

use std::{env, fs, path::Path};

use crate::*;

fn assert_round_trips(world: &World, plans: &[Plan], seeds: u64) {
    let styles = [
        stock("tale"),
        stock("plain"),
        try_style("based_on 'tale' choose { tense = 'present' }").unwrap(),
    ];
    for style in &styles {
        let (narrator, mut reader) =
            (Narrator::new(world, style), Reader::new(world, &[style]).unwrap());
        for (seed, plan) in (0..seeds).zip(plans.iter().cycle()) {
            let order = if seed % 3 == 2 { Order::Shuffled(seed) } else { Order::Threads };
            let plan = arrange(plan, order);
            let pad_to = (seed % 5 == 4).then_some(Length::Sentences(80));
            let text =
                narrator.narrate(&plan, Telling { seed, intentions: seed % 7 != 6, pad_to }).text();
            let reading = read(&mut reader, &text);
            assert_eq!(reading.doubts, [], "{} with seed {seed}:\n{text}", world.name);
            assert_eq!(
                reading.steps,
                real_steps(&plan),
                "{} with seed {seed}:\n{text}",
                world.name
            );
        }
    }
}

fn open(folder: &Path, name: &str) -> (World, Option<Plan>) {
    let text = |part: &str| fs::read_to_string(folder.join(format!("{name}-{part}.pddl")));
    let (domain, problem) = (text("domain").unwrap(), text("problem").unwrap());
    let source = |text| pddl::Source { file: name, text };
    let world = pddl::read(source(&domain), source(&problem)).unwrap();
    let solution = text("solution").ok().map(|text| {
        let steps = pddl::read_solution(pddl::Source { file: name, text: &text }, &world).unwrap();
        validate(&world, &steps, world.rules).unwrap()
    });
    (world, solution)
}

fn assert_folder_round_trips(folder: &Path) {
    let files =
        fs::read_dir(folder).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap());
    let names: Vec<_> =
        files.filter_map(|it| Some(it.strip_suffix("-domain.pddl")?.to_owned())).collect();
    assert!(!names.is_empty());
    for name in names {
        let (world, solution) = open(folder, &name);
        assert_round_trips(&world, &solution.map_or_else(|| planned(&world, 2), |it| vec![it]), 20);
    }
}

#[test]
fn in_every_bundled_world() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../worlds");
    let files = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    for file in files.filter(|it| it.is_file()) {
        let world = load_world(&Script::File(file), &Options::default()).world.unwrap();
        assert_round_trips(&world, &planned(&world, 40), 200);
    }
}

#[test]
fn in_the_benchmarks_worlds_which_have_no_templates() {
    for folder in ["../../benches/worlds", "../../benches/unseen"] {
        assert_folder_round_trips(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
    }
}

#[test]
fn in_glaives_worlds() {
    match env::var_os("STORYLOOM_DATA") {
        Some(data) => assert_folder_round_trips(&Path::new(&data).join("benchmarks/glaive")),
        None => eprintln!("skipped: STORYLOOM_DATA is not set"),
    }
}
