//! The key goes to its own host and nowhere else, and only the user chooses the endpoint.

use std::{fs, path::Path};

use super::{
    mock::{Mock, chat, error, http},
    suggest,
};
use crate::user::User;

const KEY: &str = "sk-0123456789abcdef";

const PROTOCOL: &str = r#"experiment {
  title = "trial",
  items = { { after = "A fox came." }, { after = "A hen came." } },
  generators = { generator "llm" },
  metrics = { "length" },
}"#;

fn user_with(variable: &'static str) -> User {
    let mut user = User::new();
    user.environment.push((variable, KEY.into()));
    user
}

fn keyholder() -> User {
    user_with("STORYLOOM_LLM_KEY_127_0_0_1")
}

/// The content of every file under a folder.
fn stored(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| stored(&entry.unwrap().path())).collect(),
        Err(_) => String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into(),
    }
}

#[test]
fn only_the_hosts_own_key_is_sent() {
    let mock = Mock::new([chat("It ate.")]);
    suggest(&keyholder(), &mock, "").exits(0);
    assert!(mock.requests()[0].head.contains(&format!("authorization: Bearer {KEY}\r\n")));
    for variable in ["OPENAI_API_KEY", "STORYLOOM_LLM_KEY_API_OPENAI_COM"] {
        suggest(&user_with(variable), &mock, "").exits(0);
        assert!(!mock.requests()[0].head.contains("authorization"));
    }
}

#[test]
fn neither_a_redirect_nor_a_proxy_takes_a_local_request_elsewhere() {
    let (mut user, other) = (keyholder(), Mock::new([chat("It ate.")]));
    user.environment
        .extend([("ALL_PROXY", other.url.replace("/v1", "")), ("NO_PROXY", "x".into())]);
    for status in [302, 307] {
        let location = format!("location: {}/chat/completions", other.url);
        suggest(&user, &Mock::new([http(status, &[&location], "")]), "").exits(1).says("redirects");
    }
    assert!(other.requests().is_empty());
}

#[test]
fn a_key_that_the_server_repeats_is_neither_shown_nor_stored() {
    let user = keyholder();
    user.write("trial.lua", PROTOCOL);
    let echoes = [
        error(401, "invalid_api_key", "Incorrect API key provided: sk-0123****cdef"),
        error(500, "", &format!("Bearer {KEY} broke it")),
        chat(&format!("It said {KEY} twice.")),
    ];
    for (at, echo) in echoes.into_iter().enumerate() {
        let mock = Mock::new([echo]);
        let run = user.run(&format!("eval trial.lua {} --out run{at}", mock.flags()));
        let stored = stored(&user.path(format!("run{at}")));
        assert!(stored.contains(&mock.url) && !mock.requests().is_empty(), "{run:#?}");
        let all = format!("{run:?}{:?}{stored}", suggest(&user, &mock, ""));
        assert!(!all.contains("sk-0123"), "{all}");
    }
}

#[test]
fn a_url_with_credentials_is_refused_before_it_is_stored() {
    let (user, mock) = (User::new(), Mock::new([chat("It ate.")]));
    user.write("trial.lua", PROTOCOL);
    for url in [mock.url.replace("//", &format!("//me:{KEY}@")), format!("{}?key={KEY}", mock.url)]
    {
        let line =
            format!("eval trial.lua --set llm.endpoint={url} --set llm.model=tiny --out run");
        let run = user.run(&line).exits(1).says("take that out of the URL");
        assert!(!format!("{run:?}{}", stored(&user.path("run"))).contains(KEY));
    }
    assert!(mock.requests().is_empty());
}

#[test]
fn a_download_cannot_choose_the_endpoint() {
    let (user, mock) = (keyholder(), Mock::new([chat("It ate.")]));
    let options = format!("endpoint = '{}'", mock.url);
    user.write("world/fair.lua", user.read("fair.lua"));
    user.write("world/storyloom.toml", format!("generator = 'llm'\n[options.llm]\n{options}"));
    user.run("tell world/fair.lua --set llm.model=tiny").exits(1).says("free text");

    user.write("study/storyloom.toml", format!("[protocols.trial]\n{options}"));
    for protocol in [
        format!("suggest(generator 'llm', {{ after = '', options = {{ {options} }} }})"),
        PROTOCOL.replace(
            "generator \"llm\"",
            &format!("{{ 'a', generator 'llm', options = {{ {options} }} }}"),
        ),
        "suggest(generator 'llm', { after = '', options = { endpoint = set.endpoint } })".into(),
        // A word of an option's help could be a host, a file or a program.
        "suggest(generator 'llm', { after = '', options = { endpoint = 'base' } })".into(),
    ] {
        let declare = "local set = options { endpoint = { default = '', help = 'Where' } }";
        user.write("study/trial.lua", format!("{declare}\n{protocol}"));
        user.run("eval study/trial.lua --set llm.model=tiny").exits(1).says("only the user");
    }
    assert!(mock.requests().is_empty());
}
