//! What each crate must not know, as far as manifests and sources show it.

use std::fs;
use std::path::{Path, PathBuf};

const INPUT_AND_OUTPUT: &[&str] = &["std::fs", "std::net", "std::process", "std::env"];
const PRINTING: &[&str] = &["println!", "print!", "dbg!"];
const TERMINAL: &[&str] = &["stdin()", "stdout()", "stderr()"];
const PLATFORM: &[&str] = &["cfg(unix)", "cfg(windows)", "cfg(target_os"];
/// A front end gives the desktop, so that a test can give a simulated one.
const OPENING_A_DESKTOP: &[&str] = &["lea_desktop::open"];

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

/// Each crate, the crates that it may use, and what its sources must not mention. A crate may use only those above it.
const LAYERS: &[(&str, &str, &[&[&str]])] = &[
    ("lea-core", "", &[INPUT_AND_OUTPUT]),
    // The platform, perception and storage, which know nothing of one another's work.
    ("lea-desktop", "lea-core x11rb", &[&["Task"]]),
    ("lea-overlay", "lea-core lea-desktop", &[PLATFORM, &["Task"]]),
    ("lea-vision", "lea-core", &[INPUT_AND_OUTPUT, &["Task"]]),
    ("lea-models", "lea-core lea-vision", &[&["Task"]]),
    ("lea-sheets", "lea-core", &[&["Task"]]),
    ("lea-store", "lea-core rusqlite", &[]),
    ("lea-fleet", "lea-core lea-store", &[&["Desktop"]]),
    ("lea-learn", "lea-core", &[INPUT_AND_OUTPUT]),
    ("lea-formula", "lea-core", &[INPUT_AND_OUTPUT, &["Task"]]),
    ("lea-engine", "lea-core lea-desktop lea-formula lea-vision", &[PLATFORM, TERMINAL, OPENING_A_DESKTOP]),
    (
        "lea-app",
        "lea-core lea-desktop lea-engine lea-fleet lea-learn lea-models lea-overlay lea-sheets lea-store lea-vision",
        &[PLATFORM, TERMINAL, OPENING_A_DESKTOP, &["ExitCode", "shell_word"]],
    ),
    // The front ends.
    ("lea-console", "lea-app lea-core lea-learn lea-sheets lea-store", &[TERMINAL, &["std::process", "std::fs"]]),
    ("lea-mcp", "lea-app lea-core lea-store", &[]),
    (
        "lea",
        "lea-app lea-console lea-core lea-desktop lea-fleet lea-learn lea-mcp lea-models lea-sheets lea-store",
        &[],
    ),
    // For tests alone.
    ("lea-sim", "lea-core lea-desktop", &[]),
    ("lea-testkit", "x11rb", &[]),
];

/// The engine's modules, the ones that each may use, and what its sources must not mention.
const ENGINE: &[(&str, &str, &[&str])] = &[
    ("perception", "", &["Task", "Step", "Input"]),
    ("demonstration", "perception", &["Task", "Step"]),
    ("driver", "perception demonstration", &["Task", "Step", "Agent"]),
    ("prepared", "perception", &[]),
    ("compile", "perception demonstration driver prepared", &[]),
    ("replay", "perception driver prepared", &[]),
    ("agent", "perception demonstration driver prepared", &[]),
    ("record", "perception demonstration driver prepared compile", &[]),
    ("watch", "perception demonstration driver prepared compile replay", &[]),
];

/// Each source file of the crate, without its tests.
fn product(name: &str) -> Vec<(PathBuf, String)> {
    let read = |path: PathBuf| {
        let source = fs::read_to_string(&path).unwrap();
        (path, source.split("#[cfg(test)]\nmod tests {").next().unwrap().replace("Task Scheduler", ""))
    };
    sources(&crate_folder(name).join("src")).into_iter().map(read).collect()
}

#[test]
fn every_crate_has_a_layer() {
    for folder in fs::read_dir(crate_folder("lea").parent().unwrap()).unwrap() {
        let name = folder.unwrap().file_name();
        assert!(LAYERS.iter().any(|(own, ..)| *own == name), "{name:?} has no layer");
    }
}

#[test]
fn imports_only_go_down() {
    assert!(dependencies("lea-app").contains(&"lea-engine".to_owned()), "the manifests are not understood");
    for (index, (name, may_use, _)) in LAYERS.iter().enumerate() {
        let is_restricted = |own: &String| own.starts_with("lea") || ["x11rb", "rusqlite"].contains(&own.as_str());
        for dependency in dependencies(name).into_iter().filter(is_restricted) {
            assert!(may_use.split(' ').any(|own| own == dependency), "{name} depends on {dependency}");
            assert!(LAYERS[index..].iter().all(|(later, ..)| *later != dependency), "{name} is below {dependency}");
        }
    }
}

#[test]
fn the_engine_has_layers_of_its_own() {
    let root = crate_folder("lea-engine").join("src");
    for (path, source) in product("lea-engine").into_iter().filter(|(path, _)| !path.ends_with("lib.rs")) {
        let inner = path.strip_prefix(&root).unwrap();
        let layer = ENGINE.iter().find(|(name, ..)| inner.starts_with(name));
        let (name, may_use, forbidden) = layer.unwrap_or_else(|| panic!("{} has no layer", inner.display()));
        // As many `super`s as the file is deep lead to the crate's root too.
        let depth = inner.iter().count() - usize::from(inner.ends_with("mod.rs"));
        let source = source.replace(&"super::".repeat(depth), "crate::");
        let words = |text: &str| {
            text.split(|sign: char| !sign.is_alphanumeric() && sign != '_').map(str::to_owned).collect::<Vec<_>>()
        };
        for used in source.split("crate::").skip(1).map(|rest| words(rest).remove(0)) {
            assert!(
                used == *name || may_use.split(' ').any(|own| own == used && !own.is_empty()),
                "{} uses crate::{used}",
                inner.display()
            );
        }
        let mut code = source.lines().filter(|line| !line.trim_start().starts_with("//")).flat_map(words);
        if let Some(word) = code.find(|word| forbidden.contains(&word.as_str())) {
            panic!("{} mentions {word}", inner.display());
        }
    }
}

#[test]
fn only_the_gate_sends_input() {
    let sending = ["click(", "move_pointer(", "drag(", "scroll(", "press(", "press_if(", "type_text(", "request("];
    for (path, source) in product("lea-engine").into_iter().filter(|(path, _)| !path.ends_with("input_gate.rs")) {
        let source: String = source.split_whitespace().collect();
        // The lease only gives the person their pointer back.
        for call in sending.into_iter().filter(|call| !(path.ends_with("focus_lease.rs") && *call == "move_pointer(")) {
            assert!(!source.contains(&format!("desktop.{call}")), "{} calls {call}", path.display());
        }
    }
}

/// All printing goes through the command line's `Output`, which survives a closed pipe and keeps JSON clean.
#[test]
fn each_crate_keeps_to_its_job() {
    for (name, _, forbidden) in LAYERS.iter().filter(|(name, ..)| *name != "lea-testkit") {
        for (path, source) in product(name) {
            for word in forbidden.concat().iter().chain(PRINTING) {
                assert!(!source.contains(word), "{} mentions {word}", path.display());
            }
        }
    }
}

#[test]
fn the_command_line_only_starts_the_other_front_ends() {
    for (path, source) in product("lea") {
        for (front_end, command) in [("lea_console", "commands/console.rs"), ("lea_mcp", "commands/mcp.rs")] {
            assert!(path.ends_with(command) || !source.contains(front_end), "{} uses {front_end}", path.display());
        }
    }
}
