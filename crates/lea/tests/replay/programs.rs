//! Real programs from Debian.

use crate::desk::Desk;
use lea_testkit::{wait_for, wait_until};
use std::fs;
use std::process::Stdio;

fn start(desk: &Desk, program: &[&str], title: &str) -> u32 {
    let mut command = desk.display.command(program[0]);
    command.args(&program[1..]).stderr(Stdio::null());
    let process = desk.display.spawn(command);
    desk.display.wait_for_window(title);
    process
}

fn restart(desk: &Desk, process: u32, program: &[&str], title: &str) {
    desk.display.kill(process);
    wait_until("the program to close", || !desk.display.run("wmctrl", &["-l"]).contains(title));
    start(desk, program, title);
}

fn saved(desk: &Desk, file: &str) -> String {
    wait_for(file, || fs::read_to_string(desk.display.home().join(file)).ok().filter(|text| !text.is_empty()))
}

/// The title gains a star while the text is typed, and then the file's name.
#[test]
fn mousepad_types_a_letter_and_saves_it_under_a_name() {
    let desk = Desk::new();
    let program = ["mousepad", "--disable-server"];
    let process = start(&desk, &program, "Mousepad");
    desk.teach("letter", &["Untitled"], |person| {
        person.finds("File");
        person.types("Dear colleague,").presses("Return").types("see you on Monday.");
        person.clicks_text("File").clicks_text("Save As...").finds("Cancel");
        person.pause();
        person.presses("ctrl+a").types("first.txt").presses("Return");
        assert_eq!(saved(&desk, "first.txt"), "Dear colleague,\nsee you on Monday.");
    });
    restart(&desk, process, &program, "Mousepad");
    let letter = "Chère Hélène,\nÇa coûte 12,50 € (n° 7).";
    desk.run("letter", &[&format!("text={letter}"), "name=lettre à Hélène.txt"]).assert_done();
    assert_eq!(saved(&desk, "lettre à Hélène.txt"), letter);
}

/// As Excel does, it completes a cell from its column, and Tab or Enter would accept that.
#[test]
fn gnumeric_fills_cells_and_saves_them() {
    let desk = Desk::new();
    let sheet = desk.display.home().join("stock.gnumeric");
    let blank = || {
        fs::write(desk.display.home().join("stock.csv"), "Item,Count\nGants,3\n").unwrap();
        desk.display.run("ssconvert", &["stock.csv", "stock.gnumeric"]);
        fs::read(&sheet).unwrap()
    };
    let cells_once_changed = |before: &[u8]| {
        wait_until("the sheet to be saved", || fs::read(&sheet).is_ok_and(|now| now != before));
        desk.display.run("ssconvert", &["stock.gnumeric", "out.csv"]);
        saved(&desk, "out.csv")
    };
    let (before, program) = (blank(), ["gnumeric", "--no-splash", "stock.gnumeric"]);
    let process = start(&desk, &program, "stock");
    desk.teach("stock", &["stock"], |person| {
        let (header, above) = (person.finds("Item"), person.finds("Gants"));
        person.clicks_at(above.centre() + lea_core::Point::new(0, above.centre().y - header.centre().y));
        person.types("Masks").presses("Tab").types("40").presses("Return").clicks_text("File").clicks_text("Save");
        assert_eq!(cells_once_changed(&before), "Item,Count\nGants,3\nMasks,40\n");
    });
    let before = blank();
    restart(&desk, process, &program, "stock");
    desk.run("stock", &["item=Gant", "count=125"]).assert_done();
    assert_eq!(cells_once_changed(&before), "Item,Count\nGants,3\nGant,125\n");
}

/// A terminal has no fields: typing goes where the keyboard is, and what is never echoed is a secret.
#[test]
fn a_terminal_prompt_is_answered() {
    let desk = Desk::new();
    let script = r#"printf 'Patient: '; read -r name; stty -echo; printf 'Code: '; read -r code
                    echo "$name/$code" >> answers; printf '\nWelcome aboard\n'; read -r _"#;
    let program = ["xterm", "-fa", "DejaVu Sans Mono", "-fs", "11", "-T", "Admissions", "-e", "sh", "-c", script];
    let process = start(&desk, &program, "Admissions");
    let task = desk.teach("admit", &["Admissions"], |person| {
        person.finds("Patient:");
        person.types("Dupont").presses("Return").types("open sesame").presses("Return").finds("Welcome aboard");
    });
    assert!(!task.contains("sesame"), "{task}");
    restart(&desk, process, &program, "Admissions");
    assert!(desk.run_command("admit", &["patient=Zoé Roy"]).env("LEA_SECRET_CODE", "x9!").status().unwrap().success());
    assert_eq!(saved(&desk, "answers"), "Dupont/open sesame\nZoé Roy/x9!\n");
}
