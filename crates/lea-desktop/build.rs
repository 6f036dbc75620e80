//! Names the back ends that the target can have, so that `cfg(unix)` is left to what every Unix shares.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(x11, atspi)");
    // Their dependencies in Cargo.toml are under the same condition.
    if std::env::var("CARGO_CFG_TARGET_OS").as_deref() == Ok("linux") {
        println!("cargo::rustc-cfg=x11");
        println!("cargo::rustc-cfg=atspi");
    }
}
