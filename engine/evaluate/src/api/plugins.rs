//! `plugins`: what there is to compare.

use storyloom_script::{
    make_strict,
    mlua::{Lua, Result, Table, Value},
};
use storyloom_sdk::RequestKind;

use super::{Session, arguments::read};

impl Session<'_> {
    /// The plugins of these names, or else those that the user has added to this run and that load.
    pub(super) fn plugins(&self, lua: &Lua, names: Value) -> Result<Vec<Table>> {
        let names: Option<Vec<String>> = read(&names, "the argument of `plugins`")?;
        let warn = |error| self.observer.log(&format!("warning: {error}"));
        let plugins: Vec<_> = self.perform(lua, || match names {
            Some(names) => names.iter().map(|name| self.engine.plugin(name)).collect(),
            None => {
                let added = self.engine.added_plugins(self.observer)?.into_iter();
                Ok(added.filter_map(|plugin| plugin.map_err(warn).ok()).collect())
            }
        })?;
        let abilities = [
            ("plans", RequestKind::Plan),
            ("continues", RequestKind::Continue),
            ("scores", RequestKind::Score),
            ("embeds", RequestKind::Embed),
            ("trains", RequestKind::Train),
        ];
        let mut tables = Vec::new();
        for plugin in plugins {
            let table = lua.create_table_from(abilities.map(|it| (it.0, plugin.answers(it.1))))?;
            table.set("name", plugin.declaration().name.as_str())?;
            make_strict(lua, &table, "a plugin")?;
            tables.push(table);
        }
        Ok(tables)
    }
}
