//! `lea dialog`, on drawn pictures.

use crate::user::{User, check_contains};

/// A dialog on a dimmed form, or the form alone.
fn draw(user: &User, dialog: Option<(&str, [&str; 2])>) {
    let mut drawing = "text 20,30 'File    Edit    View    Help' text 20,90 'Deleted items' text 20,130 'Client' text 20,500 'Cancel'".to_owned();
    if let Some((message, [left, right])) = dialog {
        drawing += &format!(
            " fill '#0008' rectangle 0,0 900,600 fill white rectangle 220,200 680,350 fill black text 240,250 '{message}' text 480,320 '{left}' text 590,320 '{right}'"
        );
    }
    let font = lea_testkit::font_file("DejaVuSans");
    let arguments = [
        "-size",
        "900x600",
        "xc:#eee",
        "-font",
        font.to_str().unwrap(),
        "-pointsize",
        "15",
        "-draw",
        &drawing,
        "screen.png",
    ];
    assert!(user.command("convert", &arguments).status().unwrap().success());
}

fn verdict(user: &User) -> String {
    let answer = user.lea(&["dialog", "screen.png"]).json();
    format!("{} {}", answer["kind"].as_str().unwrap(), answer["policy"].as_str().unwrap())
}

#[test]
fn only_the_dialog_counts_on_a_whole_screen_and_users_add_wordings() {
    let user = User::new();
    for (dialog, expected) in [
        (None, "unknown ask_human"),
        (Some(("The report is ready.", ["", "OK"])), "notice auto_dismiss"),
        (Some(("The report is ready.", ["Print", "Close"])), "unknown ask_human"),
        (Some(("Enregistrer les modifications ?", ["Oui", "Non"])), "save declarative"),
        (Some(("The ward will be emptied tonight.", ["", "OK"])), "notice auto_dismiss"),
    ] {
        draw(&user, dialog);
        assert_eq!(verdict(&user), expected, "{dialog:?}");
    }
    assert!(!user.path("data").exists());
    std::fs::create_dir(user.path("data")).unwrap();
    user.write("data/dialogs.toml", "[[dialog]]\nkind = 'destructive'\nsays = ['be emptied']");
    assert_eq!(verdict(&user), "destructive ask_human");
    user.write("data/dialogs.toml", "[[dialog]]\nkind = 'harmless'\nsays = ['be emptied']");
    check_contains(&user.lea(&["dialog", "screen.png"]).fails(2, "bad_catalogue"), "line 2");
}
