//! The only fonts that tests see, so that the machine's own change no result.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

/// Each font's file name without `.ttf`, and its content.
fn all() -> [(&'static str, &'static [u8]); 10] {
    [
        ("DejaVuSans", dejavu::sans::regular()),
        ("DejaVuSans-Bold", dejavu::sans::bold()),
        ("DejaVuSansMono", dejavu::sans_mono::regular()),
        ("DejaVuSansMono-Bold", dejavu::sans_mono::bold()),
        ("DejaVuSerif", dejavu::serif::regular()),
        ("DejaVuSerif-Bold", dejavu::serif::bold()),
        ("LiberationSans-Regular", include_bytes!("../fonts/LiberationSans-Regular.ttf")),
        ("LiberationSerif-Regular", include_bytes!("../fonts/LiberationSerif-Regular.ttf")),
        ("LiberationMono-Regular", include_bytes!("../fonts/LiberationMono-Regular.ttf")),
        ("NotoSans-Regular", include_bytes!("../fonts/NotoSans-Regular.ttf")),
    ]
}

pub fn font(name: &str) -> &'static [u8] {
    all().into_iter().find(|(own, _)| *own == name).unwrap_or_else(|| panic!("no test font is named {name}")).1
}

pub fn font_file(name: &str) -> PathBuf {
    folder().join(name).with_extension("ttf")
}

/// It is beside the test programs, which share it and its fontconfig cache.
fn folder() -> &'static Path {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let folder = env::current_exe().expect("the test's path").with_file_name("fonts");
        fs::create_dir_all(&folder).expect("a folder for fonts");
        let lock = fs::File::open(&folder).expect("the folder");
        lock.lock().expect("a lock");
        for file in fs::read_dir(&folder).expect("the folder").map(|entry| entry.expect("a file").path()) {
            if !all().iter().any(|(name, _)| file.file_stem() == Some(name.as_ref())) {
                fs::remove_file(file).expect("a font that is no longer used");
            }
        }
        for (name, bytes) in all() {
            let file = folder.join(name).with_extension("ttf");
            if !fs::read(&file).is_ok_and(|written| written == bytes) {
                fs::write(file, bytes).expect("a font file");
            }
        }
        folder
    });
    &FOLDER
}

/// A fontconfig file in which `family` is the default.
pub fn fontconfig(family: &str) -> String {
    fontconfig_for(&folder().display().to_string(), family)
}

pub(crate) fn fontconfig_for(fonts: &str, family: &str) -> String {
    let escaped = |path: &str| path.replace('&', "&amp;").replace('<', "&lt;");
    let cache = format!("{}-cache", folder().display());
    include_str!("../fonts/fonts.conf")
        .replace("%FOLDER%", &escaped(fonts))
        .replace("%CACHE%", &escaped(&cache))
        .replace("%DEFAULT%", family)
}

#[cfg(test)]
mod tests {
    use crate::Display;

    #[test]
    fn programs_see_the_test_fonts_and_no_other() {
        let display = Display::start_bare(&[]);
        let family = |asked| display.run("fc-match", &["--format=%{family[0]}", asked]);
        assert_eq!(display.run("fc-list", &[]).lines().count(), super::all().len());
        assert_eq!(
            ["", "Sans", "Cantarell", "monospace", "serif", "Arial"].map(family),
            ["DejaVu Sans", "DejaVu Sans", "DejaVu Sans", "DejaVu Sans Mono", "DejaVu Serif", "Liberation Sans"]
        );
        display.set_default_font("Noto Sans");
        assert_eq!(["", "sans-serif", "monospace"].map(family), ["Noto Sans", "Noto Sans", "DejaVu Sans Mono"]);
    }
}
