//! A task as a file, for another profile.

use lea_core::{Result, Task};

/// Sealed, or else readable by anyone. It holds no secret.
pub fn export(task: &Task, passphrase: Option<&str>) -> Result<Vec<u8>> {
    passphrase
        .map_or_else(|| task.to_toml().map(String::into_bytes), |passphrase| lea_store::seal_task(task, passphrase))
}

pub fn file_name(task: &Task, is_sealed: bool) -> String {
    format!("{}.{}", file_stem(&task.name), if is_sealed { "lea" } else { "toml" })
}

/// A task's name may hold signs that would lead to another folder, or be too long for a file.
pub(crate) fn file_stem(name: &str) -> String {
    let stem: String =
        name.chars().take(60).map(|sign| if sign.is_alphanumeric() || sign == '_' { sign } else { '-' }).collect();
    Some(stem.trim_matches('-')).filter(|stem| !stem.is_empty()).unwrap_or("task").to_owned()
}
