//! The sandbox's pattern functions against Lua's own.

use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use storyloom_script::{
    Limits, Options, Sandbox, Script,
    mlua::{Function, Lua},
};

/// Returns a function that gives the results of all four as one text.
const ALL_FOUR: &str = r#"
    local function show(...)
      local parts = table.pack(...)
      for i = 1, parts.n do parts[i] = type(parts[i]) .. ":" .. tostring(parts[i]) end
      return table.concat(parts, ",")
    end
    return function(text, pattern, init)
      local lines = {
        show(text:find(pattern, init)),
        show(text:find(pattern, init, true)),
        show(text:match(pattern, init)),
        show(text:gsub(pattern, "<%0%%%1>")),
        show(text:gsub(pattern, show, init)),
        show(text:gsub(pattern, { a = "A", b = false })),
      }
      for a, b in text:gmatch(pattern, init) do lines[#lines + 1] = show(a, b) end
      return table.concat(lines, "\n")
    end"#;

#[test]
fn random_patterns_match_as_they_do_in_lua() {
    let limits = Limits { time: std::time::Duration::from_secs(600), ..Limits::default() };
    let options = Options { limits, ..Options::default() };
    let sandbox = Sandbox::new(&Script::embedded("test.lua", ALL_FOUR), &options).unwrap();
    let ours: Function = sandbox.run().unwrap();
    let lua = Lua::new();
    let theirs: Function = lua.load(ALL_FOUR).eval().unwrap();

    let letters = ["a", "a", "b", "B", "1", " ", "(", ")", "-", "]", "^", "%", "é", "\u{b}"];
    let pieces: Vec<_> =
        "a a b . . * + - ? ^ $ () (a*) (.) (%w+) ((a)b?) (.-)%1 %a %d %s %S %u %p \
        %% %( %b() %baa %f[%w] %f[^a] [ab] [^a] [a-c1] []a] [^]] [%d-] [a%]] ]"
            .split(' ')
            .collect();
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut compared = 0;
    for _ in 0..5000 {
        let mut some = |of: &[&str], most| -> String {
            (0..rng.random_range(0..most)).map(|_| *of.choose(&mut rng).unwrap()).collect()
        };
        let case = (some(&letters, 9), some(&pieces, 5), rng.random_range(-3..5));
        // Lua finds a malformed pattern only if matching gets that far.
        if let Ok(expected) = theirs.call::<storyloom_script::mlua::BString>(case.clone()) {
            assert_eq!(sandbox.call(&ours, case.clone()), Ok(expected), "{case:?}");
            compared += 1;
        }
    }
    assert!(compared > 4000);
}
