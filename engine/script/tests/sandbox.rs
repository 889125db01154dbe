//! What any script may and may not do.

use std::{
    fs,
    sync::{Arc, Mutex, atomic::Ordering},
    thread,
    time::Duration,
};

use storyloom_script::{Limits, Options, Sandbox, Script, mlua::FromLuaMulti};

fn run_with<R: FromLuaMulti>(script: &Script, options: &Options) -> Result<R, String> {
    Sandbox::new(script, options).unwrap().run().map_err(|problems| problems.to_string())
}

fn run<R: FromLuaMulti>(source: &str) -> Result<R, String> {
    run_with(&Script::embedded("test.lua", source), &Options::default())
}

fn text(source: &str) -> String {
    run(source).unwrap()
}

fn error(source: &str) -> String {
    run::<()>(source).unwrap_err()
}

fn limited(milliseconds: u64, memory: usize) -> Options {
    let limits = Limits { time: Duration::from_millis(milliseconds), memory };
    Options { limits, ..Options::default() }
}

#[test]
fn nothing_outlasts_the_time_limit_and_the_line_is_named() {
    let spin = "function() while true do end end";
    let closing = format!("local x <close> = setmetatable({{}}, {{ __close = {spin} }})");
    for endless in [
        "while true do end".to_owned(),
        format!("while true do pcall({spin}) end"),
        format!("pcall({spin})"),
        format!("while true do xpcall({spin}, {spin}) end"),
        format!("xpcall(error, {spin})"),
        format!("while true do coroutine.resume(coroutine.create({spin})) end"),
        format!("coroutine.wrap(function() {closing} while true do end end)()"),
        format!("{closing} while true do end"),
        "local function f() local a <close> = setmetatable({}, { __close = f }) \
         local b <close> = setmetatable({}, { __close = f }) end f()"
            .to_owned(),
        "string.find(('a'):rep(10000), '.-.-.-.-b')".to_owned(),
        "pcall(string.gsub, ('a'):rep(10000), '(.*)(.*)(.*)(.*)b', '')".to_owned(),
        "for _ in ('a'):rep(10000):gmatch('a-a-a-a-b') do end".to_owned(),
        "_ = ('a'):rep(2000000):find(('a'):rep(30000) .. 'b', 1, true)".to_owned(),
        "table.sort({ 1, 2 }, function() while true do end end)".to_owned(),
    ] {
        let script = Script::embedded("test.lua", format!("\n\n{endless}"));
        assert_eq!(
            run_with::<()>(&script, &limited(100, 64 << 20)).unwrap_err(),
            "test.lua:3: the script was stopped here at its time limit of 0.1 s",
            "{endless}"
        );
    }
}

#[test]
fn loops_that_no_hook_could_stop_are_refused() {
    let endless = "setmetatable({}, { __len = function() return 1 << 60 end })";
    for (source, cause) in [
        ("setmetatable({}, { __gc = function() while true do end end })".to_owned(), "`__gc`"),
        ("table.move({}, 1, 1 << 60, 2)".to_owned(), "longer than memory"),
        (format!("table.insert({endless}, 1, 0)"), "longer than memory"),
        (format!("table.remove({endless}, 1)"), "longer than memory"),
        ("local s = ('x'):rep(1 << 40)".to_owned(), "memory limit"),
    ] {
        let message = error(&source);
        assert!(message.starts_with("test.lua:1: ") && message.contains(cause), "{message}");
    }
    assert_eq!(text("return (''):rep(1 << 60)"), "");
}

#[test]
fn running_out_of_memory_names_the_limit_and_the_line() {
    let script = Script::embedded("test.lua", "local t = {}\nfor i = 1, 1e9 do t[i] = {} end");
    assert_eq!(
        run_with::<()>(&script, &limited(60_000, 4 << 20)).unwrap_err(),
        "test.lua:2: test.lua needs more than its memory limit of 4 MiB"
    );
}

#[test]
fn the_cancel_flag_stops_a_script() {
    let options = limited(600_000, 64 << 20);
    options.cancel.store(true, Ordering::Relaxed);
    let message = run_with::<()>(&Script::embedded("test.lua", "while true do end"), &options);
    assert_eq!(message.unwrap_err(), "test.lua:1: the script was interrupted");
}

#[test]
fn paused_time_is_not_the_scripts() {
    let script = Script::embedded("test.lua", "generate() for _ = 1, 1000 do end return 1");
    let sandbox = Sandbox::new(&script, &limited(500, 64 << 20)).unwrap();
    let clock = sandbox.clock();
    let generate = move |_: &_, ()| {
        clock.paused(|| thread::sleep(Duration::from_millis(600)));
        Ok(())
    };
    let lua = sandbox.lua();
    lua.globals().set("generate", lua.create_function(generate).unwrap()).unwrap();
    assert_eq!(sandbox.run(), Ok(1));
}

#[test]
fn there_are_no_files_processes_or_bytecode() {
    for name in ["io", "os", "debug", "package", "load", "loadfile", "dofile"] {
        let expected = format!("test.lua:1: `{name}` is not available in the sandbox");
        assert_eq!(error(&format!("return _G.{name}")), expected);
        assert!(error(&format!("require '{name}'")).contains("there is no"));
    }
    assert!(error("string.dump(print)").contains("string has no `dump`"));
    assert!(error("\x1bLua").contains("binary chunk"));
}

#[test]
fn print_goes_to_the_callback() {
    let lines = Arc::new(Mutex::new(Vec::new()));
    let sink = lines.clone();
    let print = Arc::new(move |line: &str| sink.lock().unwrap().push(line.to_owned()));
    let script = Script::embedded("test.lua", "print('a', 1, nil, {}) print()");
    run_with::<()>(&script, &Options { print, ..Options::default() }).unwrap();
    assert_eq!(*lines.lock().unwrap(), ["a\t1\tnil\ttable #1", ""]);
}

#[test]
fn pairs_and_next_go_in_order_and_allow_clearing() {
    let table =
        "local t, seen = { 'x', 'y', b = 1, a = 1, [true] = 1, [false] = 1, [-0.5] = 1 }, {}";
    for iterator in ["pairs(t)", "next, t"] {
        let source = format!(
            "{table} for key in {iterator} do
               seen[#seen + 1], t[key], t.b = tostring(key), nil, nil
               next(t)
             end
             return table.concat(seen, ' ')"
        );
        assert_eq!(text(&source), "-0.5 1 2 a false true");
    }
    assert!(error("pairs { [{}] = 1, [{}] = 2 }").contains("no repeatable order"));
}

#[test]
fn sorting_is_stable() {
    let source = "local list = {}
        for i = 1, 1001 do list[i] = { key = math.random(7), place = i } end
        table.sort(list, function(a, b) return a.key < b.key end)
        for i = 2, 1001 do
          local a, b = list[i - 1], list[i]
          assert(a.key < b.key or a.key == b.key and a.place < b.place)
        end
        return #list";
    assert_eq!(run(source), Ok(1001));
}

#[test]
fn random_numbers_follow_the_seed_alone() {
    let script = Script::embedded(
        "test.lua",
        "local a = math.random(0) math.randomseed() return a, math.random(0)",
    );
    let draw = |seed| run_with::<(i64, i64)>(&script, &Options { seed, ..Options::default() });
    assert_eq!(draw(1), draw(1));
    assert_ne!(draw(1), draw(2));
}

#[test]
fn no_address_reaches_a_script() {
    assert_eq!(
        text("return ('%s %s %5.1f%%p'):format({}, print, 1)"),
        "table #1 function #2   1.0%p"
    );
    assert!(error("string.format('%p', {})").contains("`%p`"));
}

#[test]
fn a_misspelt_name_gets_the_line_and_the_nearest_name() {
    for (source, message) in [
        ("pirnt(1)", "`pirnt` is not defined; did you mean `print`?"),
        ("local a, count = 1, 2 return cuont", "`cuont` is not defined; did you mean `count`?"),
        ("total = 1 return totl", "`totl` is not defined; did you mean `total`?"),
        ("math.flor(1)", "math has no `flor`; did you mean `floor`?"),
        ("_ = ('a'):uper()", "string has no `uper`; did you mean `upper`?"),
        ("_ = strict { ada = 1 }.adda", "the table has no `adda`; did you mean `ada`?"),
        ("require('travel').neww()", "travel has no `neww`; did you mean `new`?"),
        ("check_keys({ sed = 1 }, 'it', { 'seed' })", "it has no key `sed`; did you mean `seed`?"),
    ] {
        assert_eq!(error(&format!("\n{source}")), format!("test.lua:2: {message}"));
    }
}

#[test]
fn errors_have_the_users_line_and_no_traceback() {
    for (source, message) in [
        ("x = = 1", "unexpected symbol near '='"),
        ("error 'no: 12: good'", "no: 12: good"),
        ("x = “Ada”", "unexpected symbol such as a curly quote or a long dash; type a plain one"),
        ("error {}", "the script raised a table as an error"),
        ("_ = 1 + {}", "attempt to perform arithmetic on a table value"),
        ("coroutine.wrap(function() error 'inner' end)()", "inner"),
        ("string.find('a', '[')", "malformed pattern (missing ']')"),
        ("local function f() return 1 + f() end f()", "stack overflow"),
    ] {
        assert_eq!(error(&format!("\n{source}")), format!("test.lua:2: {message}"));
    }
}

#[test]
fn a_script_reads_the_same_however_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(format!("{}.lua", "a long näme ".repeat(8)));
    let source = "#!/usr/bin/env lua\nlocal name = 'Zoë'\nerror(name)\n";
    let utf16 = format!("\u{feff}{source}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let (marked, crlf) = (format!("\u{feff}{source}"), source.replace('\n', "\r\n"));
    let read = |bytes: Vec<u8>| {
        fs::write(&path, bytes).unwrap();
        run_with::<()>(&Script::File(path.clone()), &Options::default()).unwrap_err()
    };
    for bytes in [source.into(), marked.into(), crlf.into(), utf16] {
        assert_eq!(read(bytes), format!("{}:3: Zoë", path.display()));
    }
    assert!(
        read(b"\n-- Zo\xeb\n".into())
            .ends_with(":2: this is not UTF-8 text; save the script as UTF-8")
    );
    assert!(read(vec![b' '; 17 << 20]).ends_with("over the limit of 16 MiB"));
}

#[test]
fn require_reaches_the_scripts_folder_and_no_further() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("world");
    fs::create_dir_all(folder.join("town")).unwrap();
    let secret = root.path().join("secret.lua");
    fs::write(&secret, "return 'secret'").unwrap();
    fs::write(folder.join("town/people.lua"), "loads = loads + 1 return 'Ada'").unwrap();
    fs::write(folder.join("broken.lua"), "\nlocal = 1").unwrap();
    fs::write(folder.join("circle.lua"), "require 'circle'").unwrap();
    let main = folder.join("main.lua");
    let run = |source: &str| {
        fs::write(&main, source).unwrap();
        run_with::<String>(&Script::File(main.clone()), &Options::default())
    };
    let twice = "loads = 0 return require 'town.people' .. require 'town/people' .. loads";
    assert_eq!(run(twice).unwrap(), "AdaAda1");
    assert!(run("require 'broken'").unwrap_err().contains("broken.lua:2: "));
    assert!(run("require 'brokn'").unwrap_err().ends_with("did you mean `broken`?"));
    assert!(run("require 'circle'").unwrap_err().contains("requires itself"));
    for outside in ["../secret", "..secret", "town/../../secret", secret.to_str().unwrap()] {
        assert!(
            run(&format!("return require [[{outside}]]")).unwrap_err().contains("cannot require")
        );
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&secret, folder.join("link.lua")).unwrap();
        std::os::unix::fs::symlink(root.path(), folder.join("up")).unwrap();
        for link in ["link", "up.secret"] {
            assert!(
                run(&format!("return require '{link}'")).unwrap_err().contains("a link out of")
            );
        }
    }
}
