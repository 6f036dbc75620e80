//! The applications in the desktop's menu.

use crate::host::Application;
use freedesktop_desktop_entry::{DesktopEntry, desktop_entries};

/// Sorted by their names in `language`, such as `fr`.
pub fn applications(language: &str) -> Vec<Application> {
    let languages = [language.to_owned()];
    let mut entries = desktop_entries(&languages);
    // The user's own entries come first, and replace the system's.
    let mut seen = std::collections::HashSet::new();
    entries.retain(|entry| seen.insert(entry.appid.clone()));
    let mut all: Vec<_> = entries.iter().filter_map(|entry| application(entry, &languages)).collect();
    all.sort_by_cached_key(|application| lea_core::text::fold(&application.name));
    all
}

fn application(entry: &DesktopEntry, languages: &[String]) -> Option<Application> {
    let is_listed = entry.type_() == Some("Application") && !(entry.no_display() || entry.hidden() || entry.terminal());
    let words = shlex::split(entry.exec().filter(|_| is_listed && entry.appid != "lea")?)?;
    // A field code, such as %U, stands for the files to open.
    let is_code = |word: &str| (word.len() == 2 && word.starts_with('%')) || word.starts_with("@@");
    Some(Application {
        id: entry.appid.clone(),
        name: entry.name(languages)?.into_owned(),
        command: words.iter().filter(|word| !is_code(word)).map(|word| word.replace("%%", "%")).collect(),
        is_browser: entry.categories().is_some_and(|all| all.contains(&"WebBrowser")),
    })
}
