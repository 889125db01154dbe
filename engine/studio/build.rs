//! Has a new file in `pages` embedded, which the compiler would not notice by itself.

fn main() {
    println!("cargo::rerun-if-changed=pages");
}
