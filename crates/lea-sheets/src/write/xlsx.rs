//! A workbook of one sheet of text. Rows go straight into the archive, so no copy is left in memory or on disk.

use super::{Rows, cannot_write};
use crate::limits::{self, MAX_COLUMNS, MAX_ROWS};
use crate::line::column_letters;
use lea_core::{Code, Error, Result, msg};
use std::fmt::Write as _;
use std::io::{Seek, Write};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

const DECLARATION: &str = r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?>"#;
const MAIN: &str = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
const PACKAGE: &str = "http://schemas.openxmlformats.org/package/2006";
const LINKS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const TYPES: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml";

/// Widths come before the rows in the file, so they are measured on the first ones.
const MEASURED_ROWS: usize = 200;
/// Positions in `cellXfs`. Both have the Text format, so that editing a cell does not turn it into a formula.
const PLAIN: u8 = 1;
const BOLD: u8 = 2;

pub fn write(to: impl Write + Seek, header: &[String], rows: Rows) -> Result<()> {
    let first_rows = rows.take(MEASURED_ROWS).collect::<Result<Vec<_>>>()?;
    let mut archive = ZipWriter::new(to);
    let options = SimpleFileOptions::default().compression_level(Some(3));
    archive.start_file("xl/worksheets/sheet1.xml", options).map_err(cannot_write)?;
    archive.write_all((sheet_start(header, &first_rows) + &row(1, header, BOLD)?).as_bytes()).map_err(cannot_write)?;
    let mut last_row = 1;
    for cells in first_rows.into_iter().map(Ok).chain(rows) {
        last_row += 1;
        archive.write_all(row(last_row, &cells?, PLAIN)?.as_bytes()).map_err(cannot_write)?;
    }
    let last_column = column_letters(header.len().saturating_sub(1));
    let area = format!("A1:{last_column}{last_row}");
    write!(
        archive,
        r#"</sheetData><autoFilter ref="{area}"/><ignoredErrors><ignoredError sqref="{area}" numberStoredAsText="1"/></ignoredErrors></worksheet>"#
    )
    .map_err(cannot_write)?;
    for (name, content) in other_parts(&format!("$A$1:${last_column}${last_row}")) {
        archive.start_file(name, options).map_err(cannot_write)?;
        write!(archive, "{DECLARATION}{content}").map_err(cannot_write)?;
    }
    archive.finish().map(drop).map_err(cannot_write)
}

fn sheet_start(header: &[String], rows: &[Vec<String>]) -> String {
    let mut columns = String::new();
    for (index, name) in header.iter().enumerate() {
        let widest = rows.iter().filter_map(|row| row.get(index)).map(|cell| cell.chars().count()).max().unwrap_or(0);
        // The header shares its cell with the filter's button.
        let (number, width) = (index + 1, (widest + 2).max(name.chars().count() + 5).clamp(8, 60));
        let _ = write!(columns, r#"<col min="{number}" max="{number}" width="{width}" customWidth="1"/>"#);
    }
    format!(
        r#"{DECLARATION}<worksheet xmlns="{MAIN}"><sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews><cols>{columns}</cols><sheetData>"#
    )
}

fn row(number: u64, cells: &[String], style: u8) -> Result<String> {
    if number > MAX_ROWS || cells.len() > MAX_COLUMNS || cells.iter().any(|cell| limits::is_too_long(cell)) {
        return Err(Error::bad_input(
            Code::TooLargeForXlsx,
            msg!(
                "Row {number} of the results is beyond what a workbook can hold.",
                "La ligne {number} des résultats dépasse ce qu'un classeur peut contenir."
            ),
            msg!("Write them as .csv or .jsonl.", "Écrivez-les en .csv ou en .jsonl."),
        ));
    }
    let mut xml = format!(r#"<row r="{number}">"#);
    for (index, cell) in cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
        let column = column_letters(index);
        let _ = write!(xml, r#"<c r="{column}{number}" s="{style}" t="inlineStr"><is><t xml:space="preserve">"#);
        push_escaped(&mut xml, cell);
        xml.push_str("</t></is></c>");
    }
    Ok(xml + "</row>")
}

/// What XML cannot hold is spelt `_x001B_`, so a text that looks like that has its own underscore spelt so.
fn push_escaped(xml: &mut String, text: &str) {
    for (index, letter) in text.char_indices() {
        match letter {
            '&' => xml.push_str("&amp;"),
            '<' => xml.push_str("&lt;"),
            '>' => xml.push_str("&gt;"),
            '_' if text[index..].starts_with("_x") => xml.push_str("_x005F_"),
            '\0'..='\u{8}' | '\u{b}'..='\u{1f}' | '\u{fffe}' | '\u{ffff}' => {
                let _ = write!(xml, "_x{:04X}_", u32::from(letter));
            }
            _ => xml.push(letter),
        }
    }
}

fn other_parts(filtered_area: &str) -> [(&'static str, String); 5] {
    let link = |id, kind, target| format!(r#"<Relationship Id="{id}" Type="{LINKS}/{kind}" Target="{target}"/>"#);
    let links = |links: &[String]| {
        format!(r#"<Relationships xmlns="{PACKAGE}/relationships">{}</Relationships>"#, links.concat())
    };
    let types = format!(
        r#"<Types xmlns="{PACKAGE}/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
<Override PartName="/xl/workbook.xml" ContentType="{TYPES}.sheet.main+xml"/>
<Override PartName="/xl/worksheets/sheet1.xml" ContentType="{TYPES}.worksheet+xml"/>
<Override PartName="/xl/styles.xml" ContentType="{TYPES}.styles+xml"/>
</Types>"#
    );
    let workbook = format!(
        r#"<workbook xmlns="{MAIN}" xmlns:r="{LINKS}">
<bookViews><workbookView/></bookViews>
<sheets><sheet name="Léa" sheetId="1" r:id="rId1"/></sheets>
<definedNames>
<definedName name="_xlnm._FilterDatabase" localSheetId="0" hidden="1">'Léa'!{filtered_area}</definedName>
</definedNames>
</workbook>"#
    );
    let styles = format!(
        r#"<styleSheet xmlns="{MAIN}">
<fonts count="2">
<font><sz val="11"/><name val="Calibri"/></font>
<font><b/><sz val="11"/><name val="Calibri"/></font>
</fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="3">
<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
<xf numFmtId="49" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
<xf numFmtId="49" fontId="1" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/>
</cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>"#
    );
    let inner_links = [link("rId1", "worksheet", "worksheets/sheet1.xml"), link("rId2", "styles", "styles.xml")];
    [
        ("[Content_Types].xml", types),
        ("_rels/.rels", links(&[link("rId1", "officeDocument", "xl/workbook.xml")])),
        ("xl/workbook.xml", workbook),
        ("xl/_rels/workbook.xml.rels", links(&inner_links)),
        ("xl/styles.xml", styles),
    ]
}
