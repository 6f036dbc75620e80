//! Which posted events a program takes, by the toolkit that its process has loaded.

use crate::PostCapabilities;

const ALL: PostCapabilities =
    PostCapabilities { clicks: true, keys: true, wheel: true, drags: true, popups: true, lists: true };
const NONE: PostCapabilities =
    PostCapabilities { clicks: false, keys: false, wheel: false, drags: false, popups: false, lists: false };

/// Parts of the names of mapped files. The first that fits counts, since many toolkits load GTK for its themes.
const TOOLKITS: [(&[&str], PostCapabilities); 5] = [
    (&["/libxul.so", "/libawt", "/libgtk-4."], NONE),
    (&["/resources.pak"], PostCapabilities { drags: false, ..ALL }),
    (&["/libQt5Gui.", "/libQt6Gui."], PostCapabilities { wheel: false, lists: false, ..ALL }),
    (&["/libtk8.", "/libtcl9tk9."], PostCapabilities { lists: false, ..ALL }),
    (&["/libgtk-3."], ALL),
];

pub fn post_capabilities(process: u32) -> PostCapabilities {
    let maps = std::fs::read(format!("/proc/{process}/maps")).unwrap_or_default();
    let maps = String::from_utf8_lossy(&maps);
    TOOLKITS
        .iter()
        .find(|(files, _)| files.iter().any(|file| maps.contains(file)))
        .map_or(NONE, |(_, post_capabilities)| *post_capabilities)
}
