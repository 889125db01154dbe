//! The groups of problems, and each problem's files.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use crate::{
    Options,
    large::{self, Pddl},
    shuffle::shuffled,
};

const GLAIVES: [&str; 6] = ["space", "fantasy", "ark", "aladdin", "western", "heist"];
const WRITTEN: [&str; 5] = ["lighthouse", "harvest", "embassy", "inheritance", "smugglers"];
const UNSEEN: [&str; 4] = ["orbit", "boots", "pole", "siege"];

impl Pddl {
    fn read(folder: &Path, name: &str) -> Result<Self> {
        let read = |part| {
            let path = file(folder, name, part);
            fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))
        };
        Ok(Self { domain: read("domain")?, problem: read("problem")?, witness: None })
    }

    fn write(&self, folder: &Path, name: &str) -> Result<World> {
        let write = |part, text: &String| {
            let path = file(folder, name, part);
            fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
            anyhow::Ok(path)
        };
        Ok(World::Files {
            domain: write("domain", &self.domain)?,
            problem: write("problem", &self.problem)?,
            witness: self.witness.as_ref().map(|text| write("solution", text)).transpose()?,
        })
    }
}

fn file(folder: &Path, name: &str, part: &str) -> PathBuf {
    folder.join(format!("{name}-{part}.pddl"))
}

pub enum World {
    Bundled(&'static str),
    Files { domain: PathBuf, problem: PathBuf, witness: Option<PathBuf> },
}

impl World {
    fn in_folder(folder: &Path, name: &str) -> Self {
        let [domain, problem] = ["domain", "problem"].map(|part| file(folder, name, part));
        Self::Files { domain, problem, witness: None }
    }

    fn with_witness(folder: &Path, name: &str) -> Self {
        let [domain, problem, witness] =
            ["domain", "problem", "solution"].map(|part| file(folder, name, part));
        Self::Files { domain, problem, witness: Some(witness) }
    }
}

/// A row of the table. Every case has a story.
pub struct Case {
    /// `GROUP/NAME`.
    pub name: String,
    pub world: World,
    /// Whether to ask for IPOCL itself: plan-space search under the intentional rules.
    pub plan_space: bool,
    /// How many different stories a run must give.
    pub count: usize,
    pub with_glaive: bool,
}

impl Case {
    fn new(name: String, world: World) -> Self {
        Self { name, world, plan_space: false, count: 1, with_glaive: true }
    }
}

/// The cases that the options ask for. Generated worlds are written to `folder`.
pub fn chosen(options: &Options, folder: &Path) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    if let Some(problems) = &options.problems {
        for group in ["glaive", "shuffled"] {
            let world = |name| {
                let original = Pddl::read(problems, name)?;
                match group {
                    "glaive" => Ok(World::in_folder(problems, name)),
                    _ => shuffled(&original, options.seed)
                        .with_context(|| format!("cannot shuffle {name}"))?
                        .write(folder, &format!("shuffled-{name}")),
                }
            };
            for name in GLAIVES {
                cases.push(Case::new(format!("{group}/{name}"), world(name)?));
            }
            let ipocl = Case::new(format!("{group}/aladdin-ipocl"), world("aladdin")?);
            cases.push(Case { plan_space: true, with_glaive: false, ..ipocl });
        }
    }
    for name in WRITTEN {
        let world = World::in_folder(Path::new("benches/worlds"), name);
        cases.push(Case::new(format!("written/{name}"), world));
    }
    for (name, world) in large::worlds(options.seed) {
        let case = Case::new(format!("large/{name}"), world.write(folder, &name)?);
        cases.push(Case { with_glaive: options.glaive_on_large, ..case });
    }
    for name in UNSEEN {
        let world = World::with_witness(Path::new("benches/unseen"), name);
        cases.push(Case::new(format!("unseen/{name}"), world));
    }
    let variety = Case::new("variety/aladdin".into(), World::Bundled("aladdin"));
    cases.push(Case { count: 100, with_glaive: false, ..variety });

    let matches = |case: &Case, part: &String| case.name.contains(part);
    for part in &options.only {
        anyhow::ensure!(
            cases.iter().any(|case| matches(case, part)),
            "no problem's name contains `{part}`; the groups `glaive` and `shuffled` need --problems"
        );
    }
    cases.retain(|case| {
        options.only.is_empty() || options.only.iter().any(|part| matches(case, part))
    });
    Ok(cases)
}
