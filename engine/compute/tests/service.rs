//! The `network` service as a plugin meets it.

use std::sync::Mutex;

use storyloom_compute::{DeviceChoice, Networks};
use storyloom_sdk::{
    Host, Message, Notice, Result,
    network::{
        Cache, Cell, Command, Description, Draw, Network, NetworkId, Part::Value, Request,
        Sampling, Update, Weight,
    },
};

const SMALL: Description = Description {
    cell: Cell::Elman,
    vocabulary: 9,
    embedding: 4,
    hidden: 6,
    layers: 1,
    tied: false,
    cutoffs: Vec::new(),
};
const UPDATE: Update =
    Update { step: 0, learning_rate: 0.05, clip: 1.0, weight_decay: 0.0, dropout: 0.0, seed: 0 };
const PLAIN: Sampling = Sampling { temperature: 1.0, top_k: 0, top_p: 1.0 };
const CACHE: Cache = Cache { size: 10, sharpness: 1.0, share: 0.1 };

struct Engine(Networks, Mutex<Vec<String>>);

impl Engine {
    fn new(choice: DeviceChoice) -> Self {
        Self(Networks::new(choice), Mutex::default())
    }
}

impl Host for Engine {
    fn notify(&self, _: Notice) {}

    fn cancelled(&self) -> bool {
        false
    }

    fn service(&self, _: &str, request: Message) -> Result<Message> {
        self.0.serve(request, &|line| self.1.lock().unwrap().push(line.into()))
    }
}

#[track_caller]
fn refused<T>(result: Result<T>, cause: &str) {
    let message = result.err().expect("an error").to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn the_device_opens_once_at_the_first_network() {
    let engine = Engine::new(DeviceChoice::Cpu);
    refused(
        engine.service("", Message::new(&Request::Free(NetworkId(0))).unwrap()),
        "no network 0",
    );
    assert!(engine.1.lock().unwrap().is_empty());
    for _ in 0..100 {
        Network::create(&engine, SMALL, None).unwrap().free(&engine).unwrap();
    }
    assert_eq!(*engine.1.lock().unwrap(), ["running on the CPU"]);
}

#[test]
fn absurd_networks_are_refused() {
    let engine = Engine::new(DeviceChoice::Cpu);
    let create = |description| Network::create(&engine, description, None);
    refused(create(Description { vocabulary: 0, ..SMALL }), "vocabulary's size is 0");
    refused(create(Description { hidden: usize::MAX, ..SMALL }), "hidden layer's size");
    refused(create(Description { embedding: 0, ..SMALL }), "embedding's size");
    refused(create(Description { vocabulary: 200_000, hidden: 4000, ..SMALL }), "200000 × 4000");
    refused(create(Description { layers: 0, ..SMALL }), "layers is 0");
    refused(create(Description { cutoffs: vec![4, 4], ..SMALL }), "cutoff is 4");
    refused(create(Description { cutoffs: vec![9], ..SMALL }), "cutoff is 9");
    refused((0..17).try_for_each(|_| create(SMALL).map(drop)), "number of networks");
}

#[test]
fn a_malformed_request_is_refused_and_changes_nothing() {
    let engine = &Engine::new(DeviceChoice::Cpu);
    let network = Network::create(engine, SMALL, Some(1)).unwrap();
    network.set_state(engine, &[0.5; 12]).unwrap();
    let weights = network.weights(engine, Weight::Output(0), Value).unwrap();
    let draws = |chance, forbidden: &[u32]| vec![Draw { chance, forbidden: forbidden.into() }; 2];
    let raw = |command, bytes| {
        engine
            .service("", Message::with_data(&Request::Use(NetworkId(0), command), vec![0; bytes])?)
    };

    refused(engine.service("", Message { json: b"{".into(), data: vec![] }), "malformed");
    refused(raw(Command::Step, 7), "7 bytes");
    refused(raw(Command::Score, 20), "needs 2 targets, but was given 3");
    refused(network.step(engine, &[]), "tokens in a batch is 0");
    refused(network.step(engine, &[1; 20_000]), "tokens in a batch is 20000");
    refused(network.step(engine, &[1, 2, 3]), "3 tokens do not fill 2 rows");
    refused(network.step(engine, &[1, u32::MAX]), "a token is 4294967295");
    refused(network.train(engine, &[1, 2], &[3, 9], UPDATE), "a token is 9");
    refused(network.train(engine, &[1, 2], &[3, 4], Update { clip: 0.0, ..UPDATE }), "clip is 0");
    refused(network.sample(engine, &[1, 2], PLAIN, vec![]), "needs 2 draws");
    refused(network.sample(engine, &[1; 4], PLAIN, draws(0.5, &[])), "needs 2 inputs");
    refused(
        network.sample(engine, &[1, 2], Sampling { temperature: -1.0, ..PLAIN }, draws(0.5, &[])),
        "temperature",
    );
    refused(network.sample(engine, &[1, 2], PLAIN, draws(1.0, &[])), "chance");
    refused(network.sample(engine, &[1, 2], PLAIN, draws(0.5, &[9])), "a token is 9");
    refused(network.sample(engine, &[1, 2], PLAIN, draws(0.5, &Vec::from_iter(0..9))), "forbidden");
    refused(network.weights(engine, Weight::Input(1), Value), "no weights `input.1`");
    refused(network.set_weights(engine, Weight::Output(0), Value, &[0.0; 5]), "needs 216 bytes");
    refused(
        network.set_weights(engine, Weight::Output(0), Value, &[f32::NAN; 54]),
        "value 0 is NaN",
    );
    refused(network.set_state(engine, &[]), "rows is 0");
    refused(network.set_state(engine, &[0.0; 7]), "values of state");
    refused(network.train(engine, &[1, 2], &[3, 4], Update { dropout: 1.0, ..UPDATE }), "dropout");
    refused(network.set_cache(engine, Some(Cache { size: 0, ..CACHE }), &[]), "cache's size");
    refused(network.set_cache(engine, Some(CACHE), &[0; 30]), "bytes of cache");
    network.set_cache(engine, Some(CACHE), &[]).unwrap();
    refused(network.step(engine, &[1, 2]), "needs 1 row");

    assert_eq!(network.state(engine).unwrap(), [0.5; 12]);
    assert_eq!(network.weights(engine, Weight::Output(0), Value).unwrap(), weights);
}

#[test]
fn a_batch_may_change_shape_from_one_request_to_the_next() {
    let engine = &Engine::new(DeviceChoice::Cpu);
    let network = Network::create(engine, SMALL, Some(1)).unwrap();
    let first = network.score(engine, &[1], &[2]).unwrap()[0];
    for (rows, length) in [(1, 40), (40, 1), (3, 2), (20, 30), (64, 1)] {
        network.set_state(engine, &vec![0.0; rows * SMALL.hidden]).unwrap();
        let scores =
            network.score(engine, &vec![1; rows * length], &vec![2; rows * length]).unwrap();
        assert!(scores[..rows].iter().all(|score| (score - first).abs() < 1e-6));
    }
}

#[test]
fn devices_are_named_in_any_case() {
    assert_eq!("GPU".parse(), Ok(DeviceChoice::Gpu));
    assert!("cuda".parse::<DeviceChoice>().unwrap_err().to_string().contains("auto, cpu or gpu"));
}

/// The Vulkan loader reads its drivers from the environment, so this test runs itself afresh.
#[cfg(target_os = "linux")]
#[test]
fn with_no_driver_auto_takes_the_cpu_and_gpu_is_an_error() {
    const NOWHERE: &str = "/no/such/driver.json";
    if std::env::var("VK_DRIVER_FILES").as_deref() != Ok(NOWHERE) {
        let run = std::process::Command::new(std::env::current_exe().unwrap())
            .arg("with_no_driver")
            .envs([("VK_DRIVER_FILES", NOWHERE), ("VK_ICD_FILENAMES", NOWHERE)])
            .output()
            .unwrap();
        let report = String::from_utf8(run.stdout).unwrap();
        return assert!(report.contains("ok. 1 passed"), "{report}");
    }
    refused(Network::create(&Engine::new(DeviceChoice::Gpu), SMALL, None), "try the device `cpu`");
    let engine = Engine::new(DeviceChoice::Auto);
    Network::create(&engine, SMALL, None).unwrap();
    assert!(engine.1.lock().unwrap()[0].starts_with("running on the CPU ("));
}

#[cfg(target_os = "linux")]
#[test]
fn a_network_that_memory_cannot_hold_is_an_error_and_no_panic() {
    if std::env::var_os("STORYLOOM_TEST_CONFINED").is_none() {
        let run = std::process::Command::new("sh")
            .args(["-c", r#"ulimit -d 500000 && exec "$0" memory_cannot_hold --nocapture"#])
            .arg(std::env::current_exe().unwrap())
            .envs([("STORYLOOM_TEST_CONFINED", "1"), ("RAYON_NUM_THREADS", "2")])
            .output()
            .unwrap();
        let report = String::from_utf8([run.stdout, run.stderr].concat()).unwrap();
        return assert!(
            report.contains("ok. 1 passed") && !report.contains("panicked"),
            "{report}"
        );
    }
    let engine = Engine::new(DeviceChoice::Cpu);
    let small = Network::create(&engine, SMALL, None).unwrap();
    let vast = Description { cell: Cell::Lstm, hidden: 2800, layers: 8, ..SMALL };
    refused(Network::create(&engine, vast, None), "out of memory");
    refused(small.step(&engine, &[1]), "out of memory");
}
