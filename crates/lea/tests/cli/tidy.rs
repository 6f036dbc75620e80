//! What each crate must not know, as far as manifests and sources show it.

use std::fs;
use std::path::{Path, PathBuf};

const INPUT_AND_OUTPUT: &[&str] = &["std::fs", "std::net", "std::process", "std::env", "println!"];

fn crate_folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(name)
}

/// Those of the crate's dependencies that it is built with, leaving out its tests'.
fn dependencies(name: &str) -> Vec<String> {
    let manifest = fs::read_to_string(crate_folder(name).join("Cargo.toml")).unwrap();
    let tables = manifest.split("\n[").filter_map(|table| table.split_once("]\n"));
    let lines =
        tables.filter(|(title, _)| title.rsplit('.').next() == Some("dependencies")).flat_map(|(_, body)| body.lines());
    lines.filter_map(|line| line.split([' ', '.']).next()).map(str::to_owned).collect()
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    files
        .filter(|path| path.extension().is_some_and(|extension| extension == "rs") && !path.ends_with("tests.rs"))
        .collect()
}

#[track_caller]
fn check(name: &str, may_use: &[&str], must_not_mention: &[&str]) {
    let dependencies = dependencies(name);
    assert!(!dependencies.is_empty());
    for dependency in dependencies {
        let is_restricted = dependency.starts_with("lea-") || ["x11rb", "rusqlite"].contains(&dependency.as_str());
        assert!(!is_restricted || may_use.contains(&dependency.as_str()), "{name} depends on {dependency}");
    }
    for path in sources(&crate_folder(name).join("src")) {
        let source = fs::read_to_string(&path).unwrap();
        let product = source.split("#[cfg(test)]").next().unwrap().replace("Task Scheduler", "");
        for word in must_not_mention {
            assert!(!product.contains(word), "{} mentions {word}", path.display());
        }
    }
}

#[test]
fn each_crate_keeps_to_its_job() {
    check("lea-core", &[], INPUT_AND_OUTPUT);
    check("lea-vision", &["lea-core"], &[INPUT_AND_OUTPUT, &["Task"]].concat());
    check("lea-desktop", &["lea-core", "x11rb"], &["Task", "println!"]);
    check("lea-store", &["lea-core", "rusqlite"], &["println!"]);
    check(
        "lea-engine",
        &["lea-core", "lea-desktop", "lea-store", "lea-vision"],
        &["cfg(unix)", "cfg(windows)", "println!"],
    );
    check("lea-sheets", &["lea-core"], &["Task", "println!"]);
    check(
        "lea-console",
        &["lea-core", "lea-learn", "lea-sheets", "lea-store"],
        &["println!", "std::process", "std::fs"],
    );
    check("lea-learn", &["lea-core"], INPUT_AND_OUTPUT);
    check("lea-overlay", &["lea-core", "lea-desktop"], &["Task", "cfg(unix)", "cfg(windows)", "println!"]);
    check("lea-models", &["lea-core", "lea-vision"], &["Task", "println!"]);
    check("lea-fleet", &["lea-core", "lea-store"], &["println!", "Desktop"]);
    check("lea-mcp", &[], &["println!"]);
    // All printing goes through `Output`, which survives a closed pipe and keeps JSON clean.
    check(
        "lea",
        &[
            "lea-console",
            "lea-core",
            "lea-desktop",
            "lea-engine",
            "lea-fleet",
            "lea-learn",
            "lea-mcp",
            "lea-models",
            "lea-overlay",
            "lea-sheets",
            "lea-store",
            "lea-vision",
        ],
        &["println!"],
    );
}
