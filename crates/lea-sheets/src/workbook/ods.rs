//! The cells of an ods sheet, which holds the text that each displays.

use super::archive::{Archive, Node, Tag, Xml, append};
use super::locale::ColumnLocales;
use super::{CellText, Merge, RowBuilder, ScanItem, Visit, Workbook, filling};
use crate::error;
use crate::header::Preview;
use crate::limits::{self, MAX_CELL_CHARACTERS, MAX_SHEETS};
use crate::line::CellError;
use lea_core::Result;
use std::collections::HashSet;

const MANIFEST: &str = "META-INF/manifest.xml";

pub struct Ods(pub Archive);

pub fn is_encrypted(archive: &mut Archive) -> Result<bool> {
    if archive.has(MANIFEST) {
        let mut xml = archive.xml(MANIFEST)?;
        while let Some(node) = xml.next()? {
            if matches!(node, Node::Open(tag) if tag.name() == "encryption-data") {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

impl Workbook for Ods {
    fn preview(&mut self, _: &mut ColumnLocales, visit: &mut dyn FnMut(String, bool, Preview)) -> Result<()> {
        let mut sheets = Sheets::new(self.0.xml("content.xml")?);
        while let Some((name, is_hidden)) = sheets.next()? {
            let mut preview = Preview::default();
            scan_rows(&mut sheets.xml, &mut filling(&mut preview))?;
            visit(name, is_hidden, preview);
        }
        Ok(())
    }

    fn scan(&mut self, sheet: usize, _: &mut ColumnLocales, visit: Visit) -> Result<()> {
        let mut sheets = Sheets::new(self.0.xml("content.xml")?);
        for _ in 0..=sheet {
            sheets.next()?.ok_or_else(error::empty)?;
        }
        scan_rows(&mut sheets.xml, visit)
    }
}

struct Sheets<'a> {
    xml: Xml<'a>,
    hiding_styles: HashSet<String>,
    /// The depth of the `spreadsheet` element, once it is open.
    body: Option<usize>,
    count: usize,
}

impl<'a> Sheets<'a> {
    fn new(xml: Xml<'a>) -> Self {
        Self { xml, hiding_styles: HashSet::new(), body: None, count: 0 }
    }

    /// Opens the next sheet, and gives its name and whether it is hidden.
    fn next(&mut self) -> Result<Option<(String, bool)>> {
        let mut style = String::new();
        loop {
            if self.count.max(self.hiding_styles.len()) > MAX_SHEETS {
                return Err(limits::workbook_too_large());
            }
            let depth = self.xml.depth();
            let Some(node) = self.xml.next()? else {
                return self.body.map(|_| None).ok_or_else(error::not_a_table);
            };
            let Node::Open(tag) = node else { continue };
            match tag.name() {
                "style" => style = tag.text("name"),
                "table-properties" if tag.text("display") == "false" => drop(self.hiding_styles.insert(style.clone())),
                "spreadsheet" => self.body = Some(depth + 1),
                "table" if self.body == Some(depth) => {
                    self.count += 1;
                    return Ok(Some((tag.text("name"), self.hiding_styles.contains(&tag.text("style-name")))));
                }
                _ => {}
            }
        }
    }
}

fn count(tag: &Tag, attribute: &str) -> u32 {
    tag.number(attribute).unwrap_or(1).max(1)
}

fn scan_rows(xml: &mut Xml, visit: Visit) -> Result<()> {
    let (depth, mut next_number) = (xml.depth(), 1);
    while let Some(node) = xml.next_within(depth)? {
        let Node::Open(tag) = node else { continue };
        match tag.name() {
            "table-row" => {}
            "shapes" => {
                xml.skip()?;
                continue;
            }
            _ => continue,
        }
        let numbers = next_number..next_number + u64::from(count(&tag, "number-rows-repeated"));
        let mut builder = RowBuilder::new(next_number, tag.get("visibility").is_some_and(|state| state != "visible"));
        next_number = numbers.end;
        fill_row(xml, &mut builder, visit)?;
        if builder.line.is_blank() {
            continue;
        }
        for number in numbers {
            builder.line.number = number;
            if !visit(ScanItem::Line(builder.line.clone()))? {
                return Ok(());
            }
        }
    }
    Ok(())
}

fn fill_row(xml: &mut Xml, builder: &mut RowBuilder, visit: Visit) -> Result<()> {
    let (depth, row, mut column) = (xml.depth(), builder.line.number, 0usize);
    while let Some(node) = xml.next_within(depth)? {
        let Node::Open(tag) = node else { continue };
        let columns = column..column.saturating_add(count(&tag, "number-columns-repeated") as usize);
        let (height, width) = (count(&tag, "number-rows-spanned") - 1, count(&tag, "number-columns-spanned") - 1);
        if height > 0 || width > 0 {
            let (bottom, right) = (row + u64::from(height), column.saturating_add(width as usize));
            visit(ScanItem::Merge(Merge { rows: row..=bottom, columns: column..=right }))?;
        }
        column = columns.end;
        let cell = Cell::new(&tag);
        let shown = cell.shown(displayed_text(xml)?);
        if !shown.0.is_empty() || shown.1.is_some() {
            columns.into_iter().try_for_each(|column| builder.put(column, shown.clone()))?;
        }
    }
    Ok(())
}

struct Cell {
    is_error: bool,
    has_formula: bool,
    /// None if it has no value, or a formula that was never calculated.
    is_text: Option<bool>,
}

impl Cell {
    fn new(tag: &Tag) -> Self {
        Self {
            // LibreOffice and Gnumeric each have their own way to say so.
            is_error: tag.all("value-type").any(|kind| kind == "error") || tag.get("error-value").is_some(),
            has_formula: tag.get("formula").is_some(),
            is_text: tag.get("value-type").map(|kind| kind == "string"),
        }
    }

    fn shown(&self, displayed: Option<String>) -> CellText {
        let is_error_text =
            |text: &str| self.has_formula && text.starts_with('#') && (text == "#N/A" || text.ends_with(['!', '?']));
        match (displayed, self.is_text) {
            (Some(text), _) if self.is_error || is_error_text(&text) => (text, Some(CellError::ErrorValue)),
            // A form wants the minus sign of the keyboard.
            (Some(text), Some(false)) => (text.replace('−', "-").trim().into(), None),
            (Some(text), _) => (text, None),
            (None, Some(false)) => (String::new(), Some(CellError::NoValue)),
            (None, None) if self.has_formula => (String::new(), Some(CellError::NoValue)),
            (None, _) => (String::new(), None),
        }
    }
}

/// The paragraphs of the cell just opened, without its comments and drawings.
fn displayed_text(xml: &mut Xml) -> Result<Option<String>> {
    let (depth, mut text) = (xml.depth(), None::<String>);
    while let Some(node) = xml.next_within(depth)? {
        match node {
            Node::Open(tag) if tag.name() == "p" => {
                if let Some(text) = &mut text {
                    append(text, "\n");
                }
                append_paragraph(xml, text.get_or_insert_default())?;
            }
            Node::Open(_) => xml.skip()?,
            _ => {}
        }
    }
    Ok(text)
}

fn append_paragraph(xml: &mut Xml, text: &mut String) -> Result<()> {
    let depth = xml.depth();
    while let Some(node) = xml.next_within(depth)? {
        match node {
            Node::Text(more) => append(text, &more),
            Node::Open(tag) => match tag.name() {
                "s" => append(text, &" ".repeat((count(&tag, "c") as usize).min(MAX_CELL_CHARACTERS + 1))),
                "tab" => append(text, "\t"),
                "line-break" => append(text, "\n"),
                "annotation" => xml.skip()?,
                _ => {}
            },
            Node::Other => {}
        }
    }
    Ok(())
}
