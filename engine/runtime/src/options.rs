//! Checks the options that a user sets against those that a plugin or a protocol declares.

use std::str::FromStr;

use storyloom_sdk::{Declaration, OptionSpec, OptionType, OptionValue, Options, RequestKind};
use storyloom_story::{Origin, Problem, Problems};

use crate::{Result, Settings, error::hint};

/// One option as the user set it, not yet checked.
#[derive(Clone, Debug, PartialEq)]
pub struct Assignment {
    /// The option's name.
    pub name: String,
    /// Its value. Text is read as whichever type the option has.
    pub value: OptionValue,
    /// Where it was written, unless that was the command line.
    pub origin: Option<Origin>,
}

impl Assignment {
    fn problem(&self, message: String) -> Problem {
        Problem { message, origin: self.origin.clone() }
    }
}

/// Reads `OPTION=VALUE`.
impl FromStr for Assignment {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let (name, value) = text.split_once('=').ok_or("write it as OPTION=VALUE")?;
        let value = OptionValue::Text(value.to_owned());
        Ok(Self { name: name.trim().to_owned(), value, origin: None })
    }
}

/// Checks `given` against `specs`, and fills in the defaults. Of two values for one option, the
/// later wins. `owner` names the plugin or protocol in messages.
pub fn check_options<'a>(
    owner: &str,
    specs: &[OptionSpec],
    given: impl IntoIterator<Item = &'a Assignment>,
) -> Result<Options> {
    let defaults = specs.iter().filter_map(|spec| Some((spec.name.clone(), spec.default.clone()?)));
    let mut options = Options(defaults.collect());
    let mut problems = Vec::new();
    for assignment in given {
        let Assignment { name, value, .. } = assignment;
        let Some(spec) = find(specs, name) else {
            let known: Vec<_> = specs.iter().map(|spec| spec.name.as_str()).collect();
            let hint = hint(name, &known, "options");
            problems.push(assignment.problem(format!("{owner} has no option `{name}`{hint}")));
            continue;
        };
        if holds_credentials(&value.to_string()) {
            problems.push(assignment.problem(format!(
                "{owner}'s option `{name}` is a URL with a user, a password or a key in it, and \
                 options are stored with runs; take that out of the URL"
            )));
            continue;
        }
        match convert(value, &spec.accepts) {
            Some(value) => drop(options.0.insert(spec.name.clone(), value)),
            None => problems.push(assignment.problem(format!(
                "{owner}'s option `{name}` takes {}, not `{value}`",
                accepted(&spec.accepts)
            ))),
        }
    }
    if problems.is_empty() { Ok(options) } else { Err(Problems(problems).into()) }
}

/// The values that an option takes, in words.
pub fn accepted(accepts: &OptionType) -> String {
    match accepts {
        OptionType::Boolean => "true or false".to_owned(),
        OptionType::Integer { min, max: i64::MAX } => format!("a whole number from {min} up"),
        OptionType::Integer { min, max } => format!("a whole number from {min} to {max}"),
        OptionType::Number { min, max } => {
            let [min, max] = [min, max]
                .map(|x| if x.to_string().len() < 8 { x.to_string() } else { format!("{x:e}") });
            format!("a number from {min} to {max}")
        }
        OptionType::Choice { choices } => format!("one of {}", choices.join(", ")),
        OptionType::List { choices } => {
            format!("any of {}, with commas between", choices.join(", "))
        }
        OptionType::Text => "any text".to_owned(),
    }
}

/// The options of one request: the files' settings, then the call's own, then the overrides.
///
/// The settings serve every request, so those that this one does not read are left out. One that
/// the call itself sets in vain is a mistake.
pub(crate) fn for_request(
    declaration: &Declaration,
    request: RequestKind,
    settings: &Settings,
    own: &[Assignment],
) -> Result<Options> {
    let Declaration { name: plugin, options: specs, .. } = declaration;
    let [user, local, overrides] =
        [&settings.options, &settings.local_options, &settings.overrides]
            .map(|table| table.get(&plugin.to_lowercase()).map_or(&[][..], Vec::as_slice));
    let mut options =
        check_options(plugin, specs, [user, local, own, overrides].into_iter().flatten())?;

    let any_spec = |given: &'_ [Assignment], wrong: &dyn Fn(&OptionSpec) -> bool| {
        given.iter().find(|assignment| find(specs, &assignment.name).is_some_and(wrong)).cloned()
    };
    // Free text can be a path, a command or an address, and this file may have been downloaded.
    if let Some(free) = any_spec(local, &|spec| spec.accepts == OptionType::Text) {
        let name = &free.name;
        let message = format!(
            "{plugin}'s option `{name}` takes free text, so only `--set` or your own settings can \
             set it"
        );
        return Err(free.problem(message).into());
    }
    if let Some(idle) = any_spec(own, &|spec| !spec.requests.contains(&request)) {
        let readers = find(specs, &idle.name).into_iter().flat_map(|spec| &spec.requests);
        let readers: Vec<_> = readers.map(|reader| reader.name()).collect();
        let message = format!(
            "{plugin} reads the option `{}` when it is asked to {}, and here it is asked to {}",
            idle.name,
            readers.join(" or "),
            request.name()
        );
        return Err(idle.problem(message).into());
    }
    options.0.retain(|name, _| find(specs, name).is_some_and(|s| s.requests.contains(&request)));
    Ok(options)
}

/// Whether a text is a URL with a user before its host, or with a secret's name in its query.
fn holds_credentials(text: &str) -> bool {
    let url = text.trim().to_lowercase();
    let Some((_, address)) = url.split_once("://").filter(|it| !it.0.contains(' ')) else {
        return false;
    };
    let (place, query) = address.split_once('?').unwrap_or((address, ""));
    let is_secret = |(name, _): (&str, &str)| {
        ["key", "token", "secret", "password", "sig", "signature"]
            .iter()
            .any(|it| name.ends_with(it))
    };
    place.split('/').next().is_some_and(|host| host.contains('@'))
        || query.split('&').filter_map(|pair| pair.split_once('=')).any(is_secret)
}

/// People write `learning-rate` for `learning_rate`, and no two options differ only so.
pub(crate) fn find<'a>(specs: &'a [OptionSpec], name: &str) -> Option<&'a OptionSpec> {
    let plain = |name: &str| name.to_lowercase().replace('-', "_");
    specs.iter().find(|spec| plain(&spec.name) == plain(name))
}

/// Every value is read from its text, so `3`, `3.0` and `"3"` mean the same wherever they came from.
fn convert(value: &OptionValue, accepts: &OptionType) -> Option<OptionValue> {
    let text = value.to_string();
    let word = text.trim().to_lowercase();
    let choose = |choices: &[String], word: &str| {
        choices.iter().find(|choice| choice.to_lowercase() == word).cloned()
    };
    Some(match accepts {
        OptionType::Boolean => OptionValue::Boolean(word.parse().ok()?),
        OptionType::Integer { min, max } => {
            OptionValue::Integer(word.parse().ok().filter(|n| (*min..=*max).contains(n))?)
        }
        OptionType::Number { min, max } => {
            OptionValue::Number(word.parse().ok().filter(|x| (*min..=*max).contains(x))?)
        }
        OptionType::Choice { choices } => OptionValue::Text(choose(choices, &word)?),
        OptionType::List { choices } => {
            let words = word.split([',', '+', ' ']).filter(|word| !word.is_empty());
            let chosen: Option<Vec<_>> = words.map(|word| choose(choices, word)).collect();
            OptionValue::Text(chosen?.join(","))
        }
        OptionType::Text => OptionValue::Text(text),
    })
}

#[cfg(test)]
mod tests {
    use OptionValue::{Boolean, Integer, Number, Text};

    use super::*;

    fn check(given: &[(&str, OptionValue)]) -> Result<Vec<OptionValue>> {
        let spec = |name: &str, accepts, default| OptionSpec {
            name: name.into(),
            accepts,
            default,
            help: String::new(),
            requests: Vec::new(),
        };
        let specs = [
            spec("epochs", OptionType::Integer { min: 1, max: 9 }, Some(Integer(1))),
            spec("learning_rate", OptionType::Number { min: 0.0, max: 1e9 }, None),
            spec("shortest", OptionType::Boolean, None),
        ];
        let assign = |(name, value): &(&str, OptionValue)| Assignment {
            name: name.to_string(),
            value: value.clone(),
            origin: None,
        };
        let given: Vec<_> = given.iter().map(assign).collect();
        Ok(check_options("rnn", &specs, &given)?.0.into_values().collect())
    }

    #[test]
    fn a_value_takes_its_options_type_however_it_was_written() {
        let given = [
            ("epochs", Number(3.0)),
            ("Learning-Rate", Integer(2)),
            ("shortest", Text(" TRUE".into())),
        ];
        assert_eq!(check(&given).unwrap(), [Integer(3), Number(2.0), Boolean(true)]);
    }

    #[test]
    fn a_list_takes_only_its_own_words() {
        let list = OptionType::List { choices: vec!["clause".into(), "story".into()] };
        let read = |text: &str| convert(&Text(text.into()), &list);
        assert_eq!(read(" Story, clause,"), Some(Text("story,clause".into())));
        assert_eq!(read("story,../clause"), None);
    }

    #[test]
    fn the_last_value_wins_and_the_default_comes_first() {
        assert_eq!(check(&[]).unwrap(), [Integer(1)]);
        assert_eq!(check(&[("epochs", Integer(2)), ("epochs", Integer(5))]).unwrap(), [Integer(5)]);
    }

    #[test]
    fn a_url_with_credentials_is_told_from_one_without() {
        for url in ["https://me:pw@a.test/v1", " redis://pw@a.test", "https://a.test?v=1&API-Key=x"]
        {
            assert!(holds_credentials(url), "{url}");
        }
        for text in ["https://a.test/@me/v1?api-version=1", "me@a.test", "Is the key=lost?"] {
            assert!(!holds_credentials(text), "{text}");
        }
    }

    #[test]
    fn every_wrong_value_is_reported_at_once() {
        let given = [
            ("epochs", Number(2.5)),
            ("epochs", Integer(10)),
            ("learning_rate", Text("NaN".into())),
            ("shortest", Integer(1)),
        ];
        let problems = check(&given).unwrap_err().problems();
        assert_eq!(problems.len(), 4);
        let expected = "rnn's option `learning_rate` takes a number from 0 to 1e9, not `NaN`";
        assert_eq!(problems[2].message, expected);
    }
}
