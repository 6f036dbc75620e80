//! Files that resemble earlier ones, run here or pushed. Each case is judged by what the form saved.

use crate::harness::*;
use crate::nats::Nats;
use crate::worker::open_queue;
use lea_app::queue::push;
use lea_app::rows::{BatchOptions, enter};
use lea_core::Code::{self, BackupRestored, FileChanged, FileNotNew, RowsEnteredBefore};
use lea_core::FileIs::{self, Corrected, New, Same, Separate};
use lea_fleet::Queue;
use lea_sheets::Source;
use std::cell::Cell;
use std::fs;

const MARCH: &str = "Aubert;Lyon Caron;Metz Dumas;Pau";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Way {
    Run,
    /// Pushed, and entered by a worker.
    Queue,
    Push,
}

struct Office {
    user: User,
    queue: Queue,
    _nats: Nats,
    way: Way,
    again: bool,
    /// How many saved records have been looked at.
    seen: Cell<usize>,
}

fn office(way: Way) -> Office {
    println!("{way:?}");
    let nats = Nats::of(1);
    Office {
        user: User::taught(),
        queue: open_queue(&nats).unwrap(),
        _nats: nats,
        way,
        again: false,
        seen: Cell::new(0),
    }
}

fn both_ways(case: impl Fn(&Office)) {
    [Way::Run, Way::Queue].into_iter().for_each(|way| case(&office(way)));
}

impl Office {
    /// Gives the names that were saved, sorted, or the code of a refusal that saved none.
    fn enter(&self, path: &str, rows: &str, file_is: Option<FileIs>) -> Result<String, Code> {
        let (path, columns) = (self.user.path(path), rows.split(' ').next().unwrap().split(';').count());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, format!("{}\n{}\n", ["Name", "City", "Month"][..columns].join(";"), rows.replace(' ', "\n")))
            .unwrap();
        let file =
            BatchOptions { file_is, again: self.again, keep_going: true, ..BatchOptions::of(Source::File(path)) };
        let outcome = match self.way {
            Way::Run => enter(self.user.app(), &options(&[]), &file).map(drop),
            _ => push(self.user.app(), (&options(&[]), &file), 120, &self.queue).map(drop),
        };
        if self.way == Way::Queue {
            self.user.drain(&self.queue).unwrap();
        }
        let saved = self.newly_saved();
        outcome.inspect_err(|error| assert_eq!(saved, "", "{error}")).map(|()| saved).map_err(|error| error.code)
    }

    fn newly_saved(&self) -> String {
        let mut saved = self.user.saved();
        let mut new = saved.split_off(self.seen.replace(saved.len()));
        new.sort();
        new.join(" ")
    }

    #[track_caller]
    fn check_enters(&self, path: &str, rows: &str, file_is: Option<FileIs>, names: &str) {
        assert_eq!(self.enter(path, rows, file_is), Ok(names.into()));
    }

    /// It is asked about, `answer` enters `names`, and the same file then raises no question and enters nothing.
    #[track_caller]
    fn check_asks(&self, path: &str, rows: &str, (code, answer): (Code, FileIs), names: &str) {
        for _ in 0..2 {
            assert_eq!(self.enter(path, rows, None), Err(code));
        }
        self.check_enters(path, rows, Some(answer), names);
        self.check_enters(path, rows, None, "");
    }
}

#[test]
fn a_copy_is_asked_about_whole_or_in_part() {
    both_ways(|office| {
        office.check_enters("march.csv", MARCH, None, "Aubert Caron Dumas");
        assert_eq!(office.enter("march (1).csv", MARCH, None), Err(RowsEnteredBefore));
        assert_eq!(office.enter("one.csv", "Caron;Metz", None), Err(RowsEnteredBefore));
        let week = "Dumas;Pau Faure;Albi Gros;Agen Hue;Caen";
        office.check_asks("week.csv", week, (RowsEnteredBefore, Same), "Faure Gros Hue");
        office.check_asks(
            "v2.csv",
            "Aubert;Lyon Carron;Metz Dumas;Pau Imbert;Sens",
            (RowsEnteredBefore, Corrected),
            "Imbert",
        );
        office.check_asks("again.csv", "Aubert;Lyon", (RowsEnteredBefore, New), "Aubert");
    });
}

#[test]
fn a_corrected_row_is_not_entered_again() {
    both_ways(|office| {
        office.check_enters("march.csv", MARCH, None, "Aubert Caron Dumas");
        office.check_asks(
            "march.csv",
            "Aubert;Lyon Faure;Albi Carron;Metz Dumas;Pau",
            (FileChanged, Corrected),
            "Faure",
        );
        // Two rows that changed in every cell cannot be told from new ones.
        let untraceable = "Aubert;Lyon Faure;Albi Karon;Mets Duma;Po";
        assert_eq!(office.enter("march.csv", untraceable, Some(Corrected)), Err(FileChanged));

        office.check_enters("one.csv", "Gros;Agen", None, "Gros");
        office.check_asks("one.csv", "Gros;Agde", (FileChanged, Corrected), "");
    });
}

#[test]
fn a_new_file_under_an_old_name_loses_no_row() {
    both_ways(|office| {
        office.check_enters("export.csv", MARCH, None, "Aubert Caron Dumas");
        let april = "Faure;Albi Aubert;Lyon Gros;Agen";
        office.check_asks("export.csv", april, (FileChanged, New), "Aubert Faure Gros");
        assert_eq!(office.enter("export.csv", april, Some(New)), Err(FileNotNew));
        // The earlier batch is still known.
        assert_eq!(office.enter("old.csv", "Caron;Metz Dumas;Pau", None), Err(RowsEnteredBefore));

        office.check_enters("march/rent.csv", "Hue;Caen;March", None, "Hue");
        office.check_asks("march/rent.csv", "Hue;Caen;April", (FileChanged, New), "Hue");
        office.check_asks("may/rent.csv", "Hue;Caen;April Imbert;Sens;May", (FileChanged, New), "Hue Imbert");
    });
}

#[test]
fn ordinary_changes_raise_no_question() {
    both_ways(|office| {
        office.check_enters("a.csv", "Aubert;Lyon; Caron;Atlantis; Dumas;Pau;", None, "Aubert Dumas");
        // Sorted, with a remark, a refused row mended, and a row added.
        office.check_enters("a.csv", "Dumas;Pau;seen Faure;Albi; Caron;Metz; Aubert;Lyon;", None, "Caron Faure");
        // The next day's export, then another file where one row recurs.
        office.check_enters("a.csv", "Gros;Agen Hue;Caen Imbert;Sens", None, "Gros Hue Imbert");
        office.check_enters("b.csv", "Joly;Dax Hue;Caen Klein;Foix", None, "Hue Joly Klein");
    });
}

#[test]
fn a_row_added_to_a_batch_is_compared_with_the_others() {
    both_ways(|office| {
        office.check_enters("a.csv", "Aubert;Lyon", None, "Aubert");
        office.check_enters("b.csv", "Caron;Metz", None, "Caron");
        office.check_asks("a.csv", "Aubert;Lyon Caron;Metz", (RowsEnteredBefore, Separate), "Caron");
    });
}

#[test]
fn a_new_file_that_was_cut_off_goes_on_with_the_same_command() {
    let office = office(Way::Run);
    office.check_enters("export.csv", "Aubert;Lyon Hue;Caen", None, "Aubert Hue");
    office.user.kill_after.set(Some((4, 1)));
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| office.enter("export.csv", MARCH, Some(New))))
        .unwrap_err();
    assert_eq!(office.newly_saved(), "Aubert Caron");
    assert_eq!(office.enter("export.csv", "Aubert;Lyon Caron;Metz Dumas;Dax", Some(New)), Err(FileNotNew));
    office.check_enters("export.csv", MARCH, Some(New), "Dumas");
}

#[test]
fn an_unfinished_fresh_start_does_not_swallow_the_next_file() {
    let office = Office { again: true, ..office(Way::Run) };
    office.check_enters("export.csv", "Aubert;Lyon Caron;Atlantis Dumas;Pau", None, "Aubert Dumas");
    let april = "Aubert;Lyon Faure;Albi";
    assert_eq!(office.enter("export.csv", april, None), Err(FileChanged));
    office.check_enters("export.csv", april, Some(New), "Aubert Faure");
}

#[test]
fn a_person_at_the_terminal_is_asked() {
    both_ways(|office| {
        office.check_enters("march.csv", "Aubert;Lyon", None, "Aubert");
        for (answer, outcome) in
            [("", Err(RowsEnteredBefore)), ("9", Err(RowsEnteredBefore)), ("1", Ok("Caron".into()))]
        {
            office.user.answers.replace(vec![answer]);
            assert_eq!(office.enter("copy.csv", "Aubert;Lyon Caron;Metz", None), outcome);
        }
    });
}

#[test]
fn a_queue_and_a_local_run_know_of_each_other() {
    let mut office = office(Way::Push);
    office.check_enters("march.csv", MARCH, None, "");
    office.way = Way::Run;
    assert_eq!(office.enter("copy.csv", MARCH, None), Err(RowsEnteredBefore));
    office.check_asks("march.csv", &format!("{MARCH} Faure;Albi"), (RowsEnteredBefore, Same), "Faure");
    office.check_enters("april.csv", "Gros;007,50 Hue;Caen", None, "Gros Hue");

    office.way = Way::Queue;
    office.check_enters("march.csv", &format!("{MARCH} Faure;Albi"), None, "Aubert Caron Dumas");
    office.check_enters("april.csv", "Gros;7,5 Hue;Caen Imbert;Sens", None, "Imbert");
    office.check_asks("copy.csv", "Gros;7,5 Joly;Dax", (RowsEnteredBefore, Same), "Joly");
}

#[test]
fn a_correction_takes_the_place_of_a_row_that_still_waits() {
    let mut office = office(Way::Push);
    office.check_enters("march.csv", "Aubert;Lyon Carron;Metz Dumas;Pau", None, "");
    office.check_asks("march.csv", MARCH, (FileChanged, Corrected), "");
    office.way = Way::Queue;
    office.check_enters("march.csv", MARCH, None, "Aubert Caron Dumas");
}

#[test]
fn a_restored_vault_asks_before_it_enters_what_it_may_have_forgotten() {
    let mut office = office(Way::Run);
    office.check_enters("march.csv", "Aubert;Lyon", None, "Aubert");
    let (backup, home) = (office.user.path("lea.backup"), office.user.path("restored"));
    fs::write(&backup, office.user.vault.backup("cheval").unwrap()).unwrap();
    office.check_enters("march.csv", MARCH, None, "Caron Dumas");
    office.check_enters("april.csv", "Faure;Albi", None, "Faure");

    office.user.vault =
        lea_store::restore(&home, (&backup, &std::fs::read(&backup).unwrap()), false, || Ok("cheval".into()))
            .unwrap()
            .0;
    office.check_enters("march.csv", "Aubert;Lyon", None, "");
    assert_eq!(office.enter("april.csv", "Faure;Albi", None), Err(BackupRestored));
    office.check_asks("may.csv", "Gros;Agen", (BackupRestored, Same), "Gros");
    office.check_enters("june.csv", "Hue;Caen", None, "Hue");
    assert_eq!(office.enter("march.csv", MARCH, None), Err(BackupRestored));
}
