//! Holds the C header equal to the Rust tables: the C compiler checks assertions made from them.
#![cfg(unix)]

use std::{
    ffi::c_void,
    io::Write,
    mem::offset_of,
    process::{Command, Stdio},
};

use storyloom_sdk::abi::{Bytes, ENTRY, Entry, HostTable, PluginTable, Reply, VERSION};

const HEADER: &str = include_str!("../include/storyloom.h");

/// A Rust type as C spells it.
trait InC {
    fn spelt() -> String;
}

macro_rules! plain {
    ($($rust:ty => $c:literal),*) => {$(
        impl InC for $rust {
            fn spelt() -> String {
                $c.into()
            }
        }
    )*};
}

plain!(() => "void", c_void => "void", bool => "bool", u8 => "uint8_t", u32 => "uint32_t");
plain!(usize => "size_t", Bytes => "StoryloomBytes", Reply => "StoryloomReply");
plain!(HostTable => "StoryloomHost", PluginTable => "StoryloomPlugin");

impl<T: InC> InC for *const T {
    fn spelt() -> String {
        format!("{} const *", T::spelt())
    }
}

impl<T: InC> InC for *mut T {
    fn spelt() -> String {
        format!("{} *", T::spelt())
    }
}

impl<T: InC> InC for Option<T> {
    fn spelt() -> String {
        T::spelt()
    }
}

macro_rules! functions {
    ($(($($argument:ident),*))*) => {$(
        impl<R: InC, $($argument: InC),*> InC for unsafe extern "C" fn($($argument),*) -> R {
            fn spelt() -> String {
                let arguments: &[String] = &[$($argument::spelt()),*];
                let list = if arguments.is_empty() { "void".into() } else { arguments.join(", ") };
                format!("{} (*)({list})", R::spelt())
            }
        }
    )*};
}

functions!(()(A)(A, B)(A, B, C)(A, B, C, D));

fn has_type<S, T: InC>(value: &str, _field: fn(&S) -> &T) -> String {
    format!("_Generic({value}, {}: 1, default: 0)", T::spelt())
}

/// The pattern fails to compile unless it names every field.
macro_rules! claims {
    ($rust:ident { $($field:ident),* }) => {{
        let _ = |$rust { $($field: _),* }: $rust| ();
        let c = $rust::spelt();
        [
            format!("sizeof({c}) == {}", size_of::<$rust>()),
            format!("_Alignof({c}) == {}", align_of::<$rust>()),
            $(
                format!("offsetof({c}, {}) == {}", stringify!($field), offset_of!($rust, $field)),
                has_type(&format!("(({c} *)0)->{}", stringify!($field)), |it: &$rust| &it.$field),
            )*
        ]
    }};
}

/// What the compiler has against a header.
fn objections(header: &str) -> String {
    let entry = has_type(&format!("&{}", ENTRY.to_str().unwrap()), |it: &Entry| it);
    let claims = [
        &[format!("STORYLOOM_ABI_VERSION == {VERSION}"), entry][..],
        &claims!(Bytes { ptr, len }),
        &claims!(Reply { failed, json, data }),
        &claims!(HostTable { version, size, context, notify, cancelled, service, free }),
        &claims!(PluginTable { version, size, describe, create, call, free, destroy }),
    ];
    let assertions =
        claims.concat().into_iter().map(|it| format!("_Static_assert({it}, {it:?});\n"));
    let source = header.to_owned() + &String::from_iter(assertions);
    let mut cc = Command::new("cc");
    cc.args(["-std=c11", "-Wall", "-Wextra", "-pedantic", "-fsyntax-only", "-x", "c", "-"]);
    let mut cc = cc.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    cc.stdin.take().unwrap().write_all(source.as_bytes()).unwrap();
    String::from_utf8(cc.wait_with_output().unwrap().stderr).unwrap()
}

#[test]
fn the_header_has_the_sizes_offsets_signatures_and_constants_of_the_rust_tables() {
    assert_eq!(objections(HEADER), "");
}

#[test]
fn a_header_that_differs_is_caught() {
    for (right, wrong) in [
        ("size_t len;", "uint32_t len;"),
        ("bool (*cancelled)", "int (*cancelled)"),
        ("void **instance", "void *instance"),
        ("} StoryloomPlugin;", "void *more; } StoryloomPlugin;"),
        ("ABI_VERSION 1", "ABI_VERSION 0"),
    ] {
        assert_ne!(objections(&HEADER.replace(right, wrong)), "", "{wrong}");
    }
}
