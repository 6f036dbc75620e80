use crate::zipped::{ods, xlsx};
use crate::{check, check_error, refused, upload};
use lea_sheets::{MAX_ROWS, ReadOptions};

#[test]
fn the_last_allowed_row_passes_and_the_next_is_refused() {
    let options = ReadOptions {
        is_per_line: &|_| false,
        is_column: &|name| name == "Nom",
        sheet: None,
        locale: &Default::default(),
        example: &|_| None,
    };
    let read = |rows: u64| {
        let (source, mut count) = (upload(format!("Nom\n{}", "1\n".repeat(rows as usize))), 0);
        let add = |(): &mut (), _| {
            count += 1;
            Ok(())
        };
        (lea_sheets::read(&source, &options, |_| Ok(()), add).err(), count)
    };
    assert_eq!(read(MAX_ROWS), (None, MAX_ROWS));
    let (error, count) = read(MAX_ROWS + 1);
    check_error(&error.unwrap(), "too_many_rows", "1048576");
    assert_eq!(count, 0);
}

#[test]
fn text_is_bounded() {
    let longest = "é".repeat(32_767);
    check(format!("Nom\n{longest}"), &[[longest.as_str()]]);
    refused(format!("Nom\n{longest}a"), "cell_too_long", "row 2, column A");
    refused(format!("Nom;Code\n{}", "a;".repeat(16_384)), "too_many_columns", "row 2");
    refused(format!("sep=;\nNom\n{}", "a".repeat(5 << 20)), "row_too_long", "row 2");
}

#[test]
#[cfg(unix)]
fn a_huge_file_is_refused_unread() {
    let sparse = tempfile::NamedTempFile::new().unwrap();
    sparse.as_file().set_len(2 << 30).unwrap();
    check_error(
        &crate::FRENCH.read_source(&lea_sheets::Source::File(sparse.path().into())).unwrap_err(),
        "file_too_large",
        "1024 MB",
    );
}

#[test]
fn a_small_workbook_cannot_ask_for_much() {
    let row = |cell: &str| ods(&["Un"], &format!("<table-row>{cell}</table-row>"));
    refused(
        row(r#"<table-cell number-columns-repeated="4000000000"><p>a</p></table-cell>"#),
        "too_many_columns",
        "row 2",
    );
    refused(row(r#"<table-cell><p>a<s c="4000000000"/></p></table-cell>"#), "cell_too_long", "row 2");
    refused(
        row(r#"<table-cell number-columns-repeated="9999"><p>a<s c="9999"/></p></table-cell>"#),
        "row_too_long",
        "row 2",
    );
    refused(xlsx("", "", r#"<row><c r="ZZZZZZZZZ2"><v>1</v></c></row>"#), "too_many_columns", "row 2");
    refused(xlsx("", "", &"<a>".repeat(300)), "file_too_large", "limit");

    let mut announced = row("");
    let entry = announced.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    announced[entry + 27] = 0xf0;
    refused(announced, "file_too_large", "2048 MB unzipped");
}
