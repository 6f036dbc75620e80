//! Fixed text, such as help, in the user's language.

pub use lea_app::locale::language;
use lea_core::Language;

pub fn tr(english: &'static str, french: &'static str) -> &'static str {
    match language() {
        Language::English => english,
        Language::French => french,
    }
}
