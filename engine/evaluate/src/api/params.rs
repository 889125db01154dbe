//! What any request to a generator may have: its seed, its style and its plugin's options.

use std::slice;

use storyloom_runtime::{Assignment, Params, Plugin, check_options};
use storyloom_script::{
    mlua::{Error, Lua, Result, Table},
    origin,
};
use storyloom_sdk::{Declaration, OptionSpec, OptionType, OptionValue};

use super::{
    Session,
    arguments::{Named, entries, read},
};

impl Session<'_> {
    /// Counts a request, and reads the `seed` and `options` that any may have.
    pub(super) fn params(&self, lua: &Lua, plugin: &Plugin, given: &Named) -> Result<Params> {
        let named = given.get::<Option<String>>("style")?;
        let style = named.map(|name| self.style(lua, Some(name))).transpose()?;
        Ok(Params { seed: self.draw(given)?, style, ..self.plugin_options(lua, plugin, given)? })
    }

    /// The run's seed and time limit, with the `options` that the protocol gives a plugin.
    pub(super) fn plugin_options(
        &self,
        lua: &Lua,
        plugin: &Plugin,
        given: &Named,
    ) -> Result<Params> {
        let mut params = self.engine.params();
        let options = given.get::<Option<Table>>("options")?;
        for (name, value) in options.map_or(Ok(Vec::new()), |table| entries(&table, "`options`"))? {
            let value: OptionValue = read(&value, &format!("the option `{name}`"))?;
            let option = Assignment { name, value, origin: origin(lua) };
            self.refuse_free_text(plugin, &option)?;
            let name = plugin.declaration().name.to_lowercase();
            let overrides = self.engine.settings().overrides.get(&name).into_iter().flatten();
            for set in overrides.filter(|set| {
                set.name == option.name && set.value.to_string() != option.value.to_string()
            }) {
                let (option, value, own) = (&set.name, &set.value, &option.value);
                self.observer.log(&format!(
                    "warning: `--set {name}.{option}={value}` overrides the protocol's {own}"
                ));
            }
            params.options.push(option);
        }
        Ok(params)
    }

    /// Counts a request, and gives its seed.
    pub(super) fn draw(&self, given: &Named) -> Result<u64> {
        self.requests.update(|count| count + 1);
        // Each request is a separate draw unless it names its seed, and `--seed` changes them all.
        let draw =
            given.get::<Option<i64>>("seed")?.map_or(self.requests.get() | 1 << 62, |n| n as u64);
        Ok(self.seed_of(draw))
    }

    /// The seed that a protocol's own number stands for in this run.
    pub(super) fn seed_of(&self, draw: u64) -> u64 {
        self.engine.params().seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ draw
    }

    /// Free text can be a path or an address, through which a protocol would leave its sandbox.
    fn refuse_free_text(&self, plugin: &Plugin, option: &Assignment) -> Result<()> {
        let Declaration { name: plugin, options: specs, .. } = plugin.declaration();
        let value = option.value.to_string();
        let is_free = |spec: &&OptionSpec| {
            spec.accepts == OptionType::Text
                && check_options(plugin, slice::from_ref(spec), [option]).is_ok()
        };
        match specs.iter().find(is_free) {
            Some(OptionSpec { name, .. }) if !self.access.is_named(&value) => {
                Err(Error::runtime(format!(
                    "{plugin}'s option `{name}` takes free text, so only the user can set it: \
                     `--set {plugin}.{name}=VALUE`"
                )))
            }
            _ => Ok(()),
        }
    }
}
