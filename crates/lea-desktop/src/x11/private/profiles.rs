//! Browsers and LibreOffice hand a new window to the copy that already has their profile, so a desk gives them another.
//! Variables also reach a program that a script or a link starts.

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::Command;

/// Pages that Firefox would put in front of the application's.
const FIREFOX_SETTINGS: &str = r#"user_pref("browser.aboutwelcome.enabled", false);
user_pref("browser.sessionstore.resume_from_crash", false);
user_pref("browser.shell.checkDefaultBrowser", false);
user_pref("browser.startup.couldRestoreSession.count", -1);
user_pref("browser.startup.homepage_override.mstone", "ignore");
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("termsofuse.bypassNotification", true);
"#;

pub fn keep_apart(folder: &Path, command: &mut Command) {
    command.env("CHROME_CONFIG_HOME", folder).env("UserInstallation", file_url(&folder.join("libreoffice")));
    // For Firefox alone, the variable would win over the command's own choice.
    let words = || command.get_args().flat_map(|word| word.to_str().unwrap_or_default().split_whitespace());
    if !words().any(|word| ["-P", "-profile", "--profile"].contains(&word)) {
        let profile = folder.join("firefox");
        if fs::create_dir(&profile).is_ok() {
            let _ = fs::write(profile.join("prefs.js"), FIREFOX_SETTINGS);
        }
        command.env("XRE_PROFILE_PATH", profile);
    }
}

fn file_url(path: &Path) -> String {
    let escaped = |byte: &u8| match byte.is_ascii_alphanumeric() || b"/-_.".contains(byte) {
        true => char::from(*byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    format!("file://{}", path.as_os_str().as_bytes().iter().map(escaped).collect::<String>())
}
