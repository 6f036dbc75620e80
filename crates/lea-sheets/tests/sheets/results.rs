use crate::{FRENCH, check_error};
use lea_core::{Error, Result};
use lea_sheets::{FileFormat, write};
use std::io::{Cursor, Read};

const FORMS: [FileFormat; 3] = [FileFormat::Csv, FileFormat::Xlsx, FileFormat::JsonLines];

fn written(form: FileFormat, header: &[&str], rows: &[Vec<String>]) -> Result<Vec<u8>> {
    let (mut file, header) = (Cursor::new(Vec::new()), Vec::from_iter(header.iter().map(|name| name.to_string())));
    write(form, &mut file, &header, rows.iter().cloned().map(Ok)).map(|()| file.into_inner())
}

#[test]
fn the_extension_gives_the_form() {
    let form = |name: &str| FileFormat::of(name.as_ref());
    assert_eq!(["a.TSV", "a.b.xlsx", "a.jsonl"].map(|name| form(name).unwrap()), FORMS);
    check_error(&form("a.xls").unwrap_err(), "unknown_result_form", ".xlsx, .csv, .tsv or .jsonl");
}

#[test]
fn csv_opens_in_french_and_english_excel_with_no_formula() {
    for (cell, expected) in [
        ("Hélène €", "Hélène €"),
        ("=1+1", "'=1+1"),
        ("+33 6", "'+33 6"),
        ("@a", "'@a"),
        ("-1+1", "'-1+1"),
        ("  =a", "'  =a"),
        ("\0=a", "'=a"),
        ("\ta", "\"'\ta\""),
        ("\ra", "\"'\ra\""),
        ("a;=1", "\"a;=1\""),
        ("-12.50", "-12.50"),
        ("-12,50", "\"-12,50\""),
    ] {
        let text = format!("\u{feff}Nom\tCode\r\n{expected}\t1\r\n");
        let bytes = written(FileFormat::Csv, &["Nom", "Code"], &[vec![cell.into(), "1".into()]]).unwrap();
        assert_eq!(bytes, Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)), "{cell:?}");
    }
}

#[test]
fn xlsx_has_text_cells_under_a_frozen_filter() {
    let bytes = written(FileFormat::Xlsx, &["Nom", "Code"], &[vec!["=1+1".into(), "0".repeat(20)]]).unwrap();
    let (mut archive, mut sheet) = (zip::ZipArchive::new(Cursor::new(bytes)).unwrap(), String::new());
    archive.by_name("xl/worksheets/sheet1.xml").unwrap().read_to_string(&mut sheet).unwrap();
    assert_eq!(sheet.matches("t=\"inlineStr\"").count(), 4);
    for expected in ["state=\"frozen\"", "<autoFilter ref=\"A1:B2\"/>", "width=\"22\""] {
        assert!(sheet.contains(expected), "{expected}");
    }
    check_error(
        &written(FileFormat::Xlsx, &["a"], &[vec!["a".repeat(40_000)]]).unwrap_err(),
        "too_large_for_xlsx",
        "Row 2",
    );
}

#[test]
fn what_is_written_reads_back() {
    let pieces = [
        "a", "é", "€", "🙂", " ", "\t", "\n", "\"", "'", ",", ";", "=", "+", "-", "@", "0", "1.50", "<", "&amp;",
        "_x0041_", "_x", "\\", "\u{1b}", "{",
    ];
    let mut random = fastrand::Rng::with_seed(4);
    for round in 0..100 {
        let header = &["Nom", "Durée", "a, \"b\"", "=c"][..random.usize(1..=4)];
        let mut cell = || (0..random.usize(..5)).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>();
        let mut rows: Vec<Vec<String>> =
            (0..if round == 0 { 300 } else { 8 }).map(|_| header.iter().map(|_| cell()).collect()).collect();
        rows.retain(|row| !row.concat().trim().is_empty());
        for form in FORMS {
            let table = FRENCH.read(written(form, header, &rows).unwrap()).unwrap();
            assert_eq!(table.header.names, header, "{form:?}");
            assert_eq!(table.cells(), rows, "{form:?}");
        }
    }
}

#[test]
fn a_failure_comes_back() {
    for form in FORMS {
        let (header, failing) = (["a".to_owned()], [Err(Error::internal("mine"))]);
        assert_eq!(write(form, Cursor::new(Vec::new()), &header, failing.into_iter()), Err(Error::internal("mine")));
        let outcome = write(form, Cursor::new(&mut [0u8; 4][..]), &header, [Ok(vec!["b".to_owned()])].into_iter());
        check_error(&outcome.unwrap_err(), "cannot_write", "results");
    }
}
