//! A generator that requests can pick by its id, and the options that they can set.

use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock},
    thread,
};

use serde_json::{Value, json};
use storyloom_play::Stage;
use storyloom_runtime::{Assignment, Generator, Settings, Silent, check_options};
use storyloom_sdk::{Declaration, OptionSpec, OptionType, OptionValue, RequestKind};

use super::lane::Lane;
use crate::{
    Config, limits,
    reply::{Refusal, Result, at_most},
};

/// Options by name, as a request sets them.
pub type Choices = BTreeMap<String, OptionValue>;

pub struct Offered {
    pub id: String,
    pub suggesting: Arc<Lane>,
    /// A whole story can take long, and so has workers apart from those that writers wait for.
    pub telling: Arc<Lane>,
    /// Nor does a player wait for either.
    pub playing: Arc<Lane>,
    /// What its games share, once there has been one.
    pub stage: OnceLock<Result<Arc<Stage>>>,
}

impl Offered {
    /// The name of its model's folder or its plugin, with a number if that is `taken`.
    pub(super) fn id(generator: &Generator, taken: impl Fn(&str) -> bool) -> String {
        let folder = generator.model().and_then(|model| model.file_name());
        untaken(&folder.map_or(generator.name().into(), |name| name.to_string_lossy()), taken)
    }

    /// A text model suggests alike in any world, so it keeps its `earlier` workers.
    pub(super) fn new(
        id: String,
        generator: &Generator,
        earlier: Option<&Self>,
        config: &Config,
    ) -> Self {
        let lane = || Arc::new(Lane::new(&id, generator, &config.workers));
        let suggesting = match earlier {
            _ if generator.plans() => lane(),
            Some(earlier) => earlier.suggesting.clone(),
            None => {
                let (lane, log) = (lane(), config.log.clone());
                let early = lane.clone();
                // So the first writer does not wait for the model to be read.
                thread::spawn(move || {
                    early.generator.prepare(&Silent).map_err(|it| log(&format!("error: {it}")))
                });
                lane
            }
        };
        Self { suggesting, telling: lane(), playing: lane(), stage: OnceLock::new(), id }
    }

    pub fn plans(&self) -> bool {
        self.suggesting.generator.plans()
    }

    pub fn declaration(&self) -> Declaration {
        self.suggesting.generator.plugin().declaration().clone()
    }

    pub fn assignments(&self, choices: &Choices) -> Result<Vec<Assignment>> {
        assignments(&self.declaration(), choices)
    }

    pub fn describe(&self, settings: &Settings) -> Value {
        let plugin = self.declaration();
        let request = if self.plans() { RequestKind::Plan } else { RequestKind::Continue };
        json!({
            "id": self.id,
            "plugin": plugin.name,
            "about": plugin.about,
            "plans": self.plans(),
            "options": form(&plugin, request, settings),
        })
    }
}

/// A name, or the first of `NAME-2`, `NAME-3` and so on that is not `taken`.
pub fn untaken(name: &str, taken: impl Fn(&str) -> bool) -> String {
    let mut names = [name.to_owned()].into_iter().chain((2..).map(|n| format!("{name}-{n}")));
    names.find(|name| !taken(name)).expect("the numbers outlast the names")
}

/// The options that a request can set, with the defaults that the settings give them.
pub fn form(plugin: &Declaration, request: RequestKind, settings: &Settings) -> Vec<OptionSpec> {
    let bare = plugin.options.iter().map(|spec| OptionSpec { default: None, ..spec.clone() });
    let bare = Vec::from_iter(bare);
    let [user, local, fixed] = [&settings.options, &settings.local_options, &settings.overrides]
        .map(|table| table.get(&plugin.name.to_lowercase()).into_iter().flatten())
        .map(|given| check_options(&plugin.name, &bare, given).unwrap_or_default().0);
    let settable = plugin.options.iter().filter(|spec| {
        spec.requests.contains(&request)
            && spec.accepts != OptionType::Text
            && !fixed.contains_key(&spec.name)
    });
    let with_default = |spec: &OptionSpec| {
        let default = local.get(&spec.name).or(user.get(&spec.name)).or(spec.default.as_ref());
        OptionSpec { default: default.cloned(), ..spec.clone() }
    };
    settable.map(with_default).collect()
}

/// Checks a request's options. Free text can be a path, a command or an address, so it is refused.
pub fn assignments(plugin: &Declaration, choices: &Choices) -> Result<Vec<Assignment>> {
    at_most(choices.len(), limits::OPTIONS, "options in a request")?;
    let given = Vec::from_iter(choices.iter().map(|(name, value)| Assignment {
        name: name.clone(),
        value: value.clone(),
        origin: None,
    }));
    // The engine matches names loosely, so it is asked which options these are.
    let free = plugin.options.iter().filter(|spec| spec.accepts == OptionType::Text);
    for spec in free.map(|spec| [OptionSpec { default: None, ..spec.clone() }]) {
        if given.iter().any(|it| check_options(&plugin.name, &spec, [it]).is_ok()) {
            return Err(Refusal::invalid(format!(
                "{}'s option `{}` takes free text, so only `--set` or your own settings can set it",
                plugin.name, spec[0].name
            )));
        }
    }
    check_options(&plugin.name, &plugin.options, &given)?;
    Ok(given)
}
