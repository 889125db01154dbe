//! What an installed program needs, and what comes with it.

use std::process::{Command, Stdio};

use crate::user::{Running, User};

#[test]
fn it_works_read_only_with_two_first_runs_at_once_and_with_no_home() {
    let mut smoke = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../release/smoke"));
    smoke.arg(env!("CARGO_BIN_EXE_storyloom")).stdout(Stdio::piped()).stderr(Stdio::piped());
    Running::new(&mut smoke).finish().exits(0).prints("ok: no-writable-home");
}

#[test]
fn bash_completes_commands_and_flags_but_not_the_hidden_worker() {
    let script = User::new().run("completions bash").exits(0).out;
    let user = User::new();
    user.write("completions", script);
    let complete = |line: &str| {
        let ask = format!(
            "source completions; COMP_WORDS=({line}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); \
             _storyloom storyloom ${{COMP_WORDS[COMP_CWORD]}} ${{COMP_WORDS[COMP_CWORD - 1]}}; \
             echo ${{COMPREPLY[*]}}"
        );
        let output = Command::new("bash").args(["-c", &ask]).current_dir(user.path(".")).output();
        String::from_utf8(output.unwrap().stdout).unwrap().trim().to_owned()
    };
    assert_eq!(complete("storyloom sug"), "suggest");
    assert_eq!(complete("storyloom suggest --aft"), "--after --after-file");
    assert_eq!(complete("storyloom work"), "");
}
