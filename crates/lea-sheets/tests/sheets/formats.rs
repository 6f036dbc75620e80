//! Numbers and dates of xlsx cells.

use crate::zipped::xlsx;
use crate::{AMERICAN, FRENCH, Reader, check, refused};
use lea_core::Code;

fn cell(format: &str, stored: &str) -> Vec<u8> {
    xlsx("", format, &format!(r#"<row><c s="1"><v>{stored}</v></c></row>"#))
}

#[track_caller]
fn shows(reader: Reader, format: &str, stored: &str, expected: &str) -> String {
    let table = reader.read(cell(format, stored)).unwrap();
    assert_eq!(table.cells(), [[expected]], "{format}");
    table.remarks
}

#[test]
fn general_has_no_noise_and_no_exponent() {
    for (stored, expected) in [
        ("12.5", "12,5"),
        ("0.30000000000000004", "0,3"),
        ("9.9999999999994316E-2", "0,1"),
        ("0.33333333333333331", "0,333333333"),
        ("1.23456789012345E+14", "123456789012345"),
        ("1234567890123456789", "1234567890123456789"),
        ("-1E-7", "-0,0000001"),
        ("-5.5511151231257827E-17", "0"),
        ("2.9999999999999996", "3"),
    ] {
        shows(FRENCH, "id0", stored, expected);
    }
    refused(cell("id0", "4970101234567890"), "lost_digits", "row 2, column A");
    refused(cell("0", "1.23456789012346E+17"), "lost_digits", "Text format");
}

#[test]
fn a_number_takes_its_format() {
    for (format, stored, expected) in [
        ("00000", "123", "00123"),
        ("000.00", "7.5", "007,50"),
        ("id2", "1.005", "1,01"),
        ("id2", "-0.001", "0,00"),
        ("id10", "0.055", "5,50%"),
        ("id4", "-1234567.5", "-1 234 567,50"),
        ("#,##0,", "1999", "2"),
        (r"#,##0.00\ [$€-40C];[Red]\-#,##0.00\ [$€-40C]", "-1234.5", "-1 234,50 €"),
        (r#"_-* #,##0.00\ "€"_-;\-* #,##0.00\ "€"_-;_-* "-"??\ "€"_-;_-@_-"#, "2", "2,00 €"),
        (r###"0#" "##" "##" "##" "##"###, "612345678", "06 12 34 56 78"),
        (r"00\.00\.00\.00\.00", "612345678", "06.12.34.56.78"),
        (r"[<=9999999]###\-####;\(###\)\ ###\-####", "2125551234", "(212) 555-1234"),
        (r#""N° "General"#, "123456789012", "N° 123456789012"),
        ("@", "12.5", "12,5"),
    ] {
        shows(FRENCH, format, stored, expected);
    }
    refused(cell("[Red][<100]0;0", "-5"), "bad_cell_format", "row 2, column A");
}

#[test]
fn a_date_is_never_a_serial_number() {
    for (format, stored, expected) in [
        ("id14", "46381", "25/12/2026"),
        ("id22", "46381.354166666664", "25/12/2026 08:30"),
        ("id15", "46381", "25-déc.-26"),
        ("dd.mm.yyyy_)", "46381.99999999999", "26.12.2026"),
        (r"[$-409]mmmm\ d\,\ yyyy;@", "46381", "December 25, 2026"),
        (r"[$-F800]dddd\,\ mmmm\ dd\,\ yyyy", "46381", "vendredi 25 décembre 2026"),
        (r#"hh"h"mm"#, "0.354166666666666", "08h30"),
        ("[h]:mm", "1.5", "36:00"),
    ] {
        shows(FRENCH, format, stored, expected);
    }
    check(xlsx(r#"<workbookPr date1904="1"/>"#, "id14", r#"<row><c s="1"><v>44919</v></c></row>"#), &[["25/12/2026"]]);
    check(xlsx("", "id22", r#"<row><c s="1" t="d"><v>2026-12-25T08:30:00</v></c></row>"#), &[["25/12/2026 08:30"]]);
    refused(cell("id14", "-3"), "bad_cell_format", "row 2, column A");
    refused(cell("ss.000000000000", "0.5"), "bad_cell_format", "row 2, column A");
    refused(cell("id14", "1E+300"), "bad_cell_format", "row 2, column A");
}

#[test]
fn the_taught_value_wins_over_the_locale_where_it_is_clear() {
    let taught = |reader, example| Reader { example: Some(example), ..reader };
    for (reader, format, expected, reason) in [
        (AMERICAN, "id14", "2/1/2026", "regional"),
        (Reader { locale: "en-GB", ..FRENCH }, "id14", "01/02/2026", "regional"),
        (Reader { locale: "", ..FRENCH }, "id14", "2026-02-01", "regional"),
        (taught(AMERICAN, "25/12/2026"), "id14", "01/02/2026", "taught"),
        (taught(FRENCH, "12/25/26"), "id14", "02/01/26", "taught"),
        (taught(FRENCH, "2026-12-25"), "id14", "2026-02-01", "taught"),
        (taught(FRENCH, "03.04.2026"), "id14", "01.02.2026", "regional"),
        (AMERICAN, "id4", "46,054.00", "regional"),
        (taught(AMERICAN, "12,50 €"), "id4", "46 054,00", "taught"),
        (taught(FRENCH, "1.234,5"), "id4", "46.054,00", "taught"),
        (taught(FRENCH, "0.125"), "id2", "46054.00", "taught"),
        (taught(FRENCH, "1.234"), "id2", "46054,00", "regional"),
    ] {
        assert!(shows(reader, format, "46054", expected).contains(reason), "{expected}");
    }
    assert_eq!(shows(FRENCH, "id0", "12", "12"), "");
}

#[test]
fn amounts_round_like_decimals() {
    let mut random = fastrand::Rng::with_seed(2);
    let thousandths: Vec<u64> = (0..1000).map(|index| random.u64(..10u64.pow(3 + index % 10)) / 5 * 5).collect();
    let row = |amount: &u64| format!(r#"<row><c s="1"><v>{}.{:03}</v></c></row>"#, amount / 1000, amount % 1000);
    let table = FRENCH.read(xlsx("", "0.00", &thousandths.iter().map(row).collect::<String>())).unwrap();
    for (amount, row) in thousandths.iter().zip(table.rows) {
        let cents = (amount + 5) / 10;
        assert_eq!(row.cells[0], format!("{},{:02}", cents / 100, cents % 100), "{amount}");
    }
}

#[test]
fn any_format_shows_or_refuses() {
    let pieces = [
        "0",
        "#",
        "?",
        ".",
        ",",
        ";",
        "%",
        "\"",
        "\\",
        "é",
        "€",
        "_",
        "*",
        "/",
        "E+",
        "[",
        "]",
        "[h]",
        "[$-40C]",
        "d",
        "m",
        "yy",
        "s",
        "@",
        "General",
        "[<1]",
        "AM/PM",
        " ",
        "00000000000000000000000",
        "???????????????????????",
    ];
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..1500 {
        let format: String = (0..random.usize(1..9)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let stored = ["0", "-1.5", "46381.7", "999999999999999", "1E-300", "-1E+300"][random.usize(..6)];
        if let Err(error) = FRENCH.read(cell(&format, stored)) {
            assert!([Code::BadCellFormat, Code::LostDigits, Code::NoRows].contains(&error.code), "{format}: {error}");
        }
    }
}
