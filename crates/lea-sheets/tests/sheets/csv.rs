use crate::{FRENCH, Reader, check, check_error, refused, upload};
use lea_core::{Error, Language};
use lea_sheets::{ReadOptions, Source, column_letters};

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(order).collect()
}

#[test]
fn every_separator_line_end_and_encoding_gives_the_same_rows() {
    for (separator, end) in
        [";", ",", "\t", "|"].into_iter().flat_map(|sign| ["\n", "\r\n", "\r"].map(|end| (sign, end)))
    {
        let text = "Nom;Durée\nHélène;\"12,50 €\"\n\"a\nb\";00001234".replace(';', separator).replace('\n', end);
        let marked = format!("\u{feff}{text}{end}");
        let mut savings = vec![encoding_rs::WINDOWS_1252.encode(&text).0.into_owned()];
        for text in [text, marked] {
            savings.extend([utf16(&text, u16::to_le_bytes), utf16(&text, u16::to_be_bytes), text.into_bytes()]);
        }
        for bytes in savings {
            let table = check(bytes, &[["Hélène", "12,50 €"], ["a\nb", "00001234"]]);
            assert_eq!(table.header.names, ["Nom", "Durée"]);
        }
    }
}

#[test]
fn cells_stay_as_they_are_spelt() {
    check("Nom;Montant\nDurand;12,50\n", &[["Durand", "12,50"]]);
    check("Nom;Montant;Code\n=1+1;007,50;00123\n", &[["=1+1", "007,50", "00123"]]);
    check("Nom;Code\n\"Le Pin\" SARL;5\" 1/4\n'=x;\"a\"\"b\"", &[["\"Le Pin\" SARL", "5\" 1/4"], ["'=x", "a\"b"]]);
}

#[test]
fn what_cannot_be_seen_makes_no_difference() {
    check("Nom;Montant\nZoe\u{301}\0\0;1\u{202f}234\r\n\u{1a}", &[["Zoé", "1 234"]]);
    check("Nom, Montant\nDurand , \"12,50\"\n", &[["Durand", "12,50"]]);
}

#[test]
fn the_encoding_is_decided_on_the_whole_file() {
    let padding = "a;1\n".repeat(16_381);
    let late = |name: &[u8]| FRENCH.read([b"Nom;Code\n", padding.as_bytes(), name, b";2"].concat()).unwrap();
    // The first block ends inside this accent.
    assert_eq!(late("Zoé".as_bytes()).rows.last().unwrap().cells[0], "Zoé");
    let table = late(b"Chlo\xe9");
    assert_eq!(table.rows.last().unwrap().cells[0], "Chloé");
    assert!(table.remarks.contains("Windows-1252"));
}

#[test]
fn another_alphabet_is_read_in_its_own_code_page() {
    let bytes = encoding_rs::WINDOWS_1251.encode("Nom;Code\nИванов;1\nСидорова;2\n").0.into_owned();
    assert!(check(bytes, &[["Иванов", "1"], ["Сидорова", "2"]]).remarks.contains("Windows-1251"));
    check(b"Nom;Montant\nRoy;12\xa0\x80\n", &[["Roy", "12 €"]]);
}

#[test]
fn garbled_accents_are_refused() {
    refused(b"Nom;Code\nZo\xc3\xa9;1\nZo\xe9;2\n", "bad_encoding", "row 3, column A");
    refused(b"Nom;Code\nH\x82l\x8ane;1\n", "bad_encoding", "MS-DOS");
    refused(b"Nom;Code\rH\x8el\x8fne;1\r", "bad_encoding", "Macintosh");
}

#[test]
fn rows_have_the_numbers_that_a_spreadsheet_shows() {
    let table = check("Clients, mars\n\n;;\nNom;Code\n\"a\nb\";1\n\n ; \nc;2\n;\n\n", &[["a\nb", "1"], ["c", "2"]]);
    assert_eq!((table.header.line, table.lines()), (4, vec![5, 8]));
    assert!(table.remarks.contains("Clients, mars"));
    assert_eq!(check("sep=:\nNom:Code\na;b:1\n", &[["a;b", "1"]]).lines(), [2]);
    check("Nom\n\nNom;Ville\na;b\n", &[["a", "b"]]);
}

#[test]
fn empty_columns_keep_the_letters_right() {
    assert_eq!(
        check(";Nom;;Code;;\n;a;;1;;\n;b;;2\n", &[["", "a", "", "1"], ["", "b", "", "2"]]).header.names[1],
        "Nom"
    );
    check("Nom;Code\na;1;\nb;2;\n", &[["a", "1"], ["b", "2"]]);
    assert!(check("Nom;Code;\na;1;note\n", &[["a", "1"]]).remarks.contains("row 2, column C"));
    assert_eq!([0, 25, 26, 701, 702, 16_383].map(column_letters), ["A", "Z", "AA", "ZZ", "AAA", "XFD"]);
}

#[test]
fn one_column_keeps_its_commas() {
    check("Montant\n12,50\n\"3,20\"\n7\n", &[["12,50"], ["3,20"], ["7"]]);
    check("Montnat\n12,50\n13,50\n", &[["12,50"], ["13,50"]]);
}

#[test]
fn a_misspelt_header_is_still_found() {
    let table = check("Export, mars\n\nNmo;Montnat\nDurand, Léo;12,50\n", &[["Durand, Léo", "12,50"]]);
    assert_eq!(table.header.names, ["Nmo", "Montnat"]);
}

#[test]
fn what_a_spreadsheet_leaves_in_a_cell_is_not_entered() {
    check("Code;Nom\n=\"00123\";\"=\"\"a\"\"\"\n12E+15;=\"a\"&\"b\"", &[["00123", "a"], ["12E+15", "=\"a\"&\"b\""]]);
    for number in ["3,01762E+12", "3.01762e+12", "1E+15"] {
        refused(format!("Nom;Code\na;{number}\n"), "lost_digits", "row 2, column B");
    }
    assert_eq!(Reader { example: Some("2E+9"), ..FRENCH }.read("Code\n1E+15").unwrap().cells(), [["1E+15"]]);
    refused("Nom;Code\na;#VALEUR!\n", "error_cell", "row 2, column B");
}

#[test]
fn a_broken_table_is_refused_with_its_place() {
    refused("Nom,Montant\na,1\nb,12,50\n", "ragged_row", "row 3 has 3 cells instead of 2: column C");
    refused("Nom,Montant,Code\nb,12,50,\n", "ragged_row", "row 2");
    refused("Nom;Montant;Code\nb;c;1;\nd;2;\n", "ragged_row", "row 2");
    refused("Nom;Montant\na\n", "ragged_row", "column B is missing");
    refused("Nom;Code\na;\"1\nb;2\n", "unclosed_quote", "row 2, column B");
    refused("Nom;Code\n\"a;1\n\"b\";2\n", "unclosed_quote", "row 2, column A");
    refused("\"Nom;Code\na;1\n", "unclosed_quote", "row 1, column A");
    refused("Durée;Nom; DUREE\n1;2;3\n", "doubled_column", "columns A and C");
}

#[test]
fn what_is_not_a_table_is_refused() {
    for empty in ["", "\u{feff}", "\n ;;\n", "Nom;Code\n;\n"] {
        refused(empty, "no_rows", "no data");
    }
    refused(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0", "damaged_workbook", "incomplete");
    let picture = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x06";
    for bytes in [&picture[..], b"%PDF-1.7\n", b"\x7fELF\x02\x01\x01\0", b"<html><p>", &[0; 100]] {
        refused(bytes, "not_a_table", "not a CSV");
    }
}

#[test]
fn only_files_are_opened() {
    let folder = tempfile::tempdir().unwrap();
    let read = |path: &std::path::Path| FRENCH.read_source(&Source::File(path.into()));
    let path = folder.path().join("clients.xlsx");
    let missing = read(&path).unwrap_err();
    check_error(&missing, "cannot_read", "clients.xlsx: there is no such file");
    assert_eq!(missing.cause.text(Language::French), "clients.xlsx : ce fichier n'existe pas.");
    check_error(&read(folder.path()).unwrap_err(), "cannot_read", "folder");
    #[cfg(unix)]
    check_error(&read("/dev/null".as_ref()).unwrap_err(), "not_a_file", "pipe");
    std::fs::write(&path, "Nom\na\n").unwrap();
    assert_eq!(read(&path).unwrap().cells(), [["a"]]);
}

#[test]
fn the_callers_error_comes_back_untouched() {
    let options = ReadOptions {
        is_per_line: &|_| false,
        is_column: &|_| true,
        sheet: None,
        locale: &Default::default(),
        example: &|_| None,
    };
    let outcome = lea_sheets::read(&upload("a\nb\n"), &options, |_| Ok(()), |(), _| Err(Error::internal("mine")));
    assert_eq!(outcome.unwrap_err(), Error::internal("mine"));
}

#[test]
fn any_text_is_read_or_refused_on_one_line() {
    let pieces: [&[u8]; 14] =
        [b"Nom", b"code", b";", b",", b"\t", b"\"", b"\n", b"\r", b" ", b"\xe9", b"\xc3\xa9", b"sep=", b"{\"", b"\x1b"];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..1000 {
        let bytes: Vec<u8> =
            (0..random.usize(..25)).flat_map(|_| pieces[random.usize(..pieces.len())]).copied().collect();
        let said = FRENCH.read(&bytes).map_or_else(|error| error.to_string(), |table| table.remarks.replace('\n', ""));
        assert!(!said.contains(char::is_control) && !said.contains("Internal"), "{bytes:?}: {said}");
    }
}
