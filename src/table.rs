//! CSV tables, as people and spreadsheets save them.

use std::borrow::Cow;

use crate::{Error, Result};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// How many rows of titles and notes may stand above the header.
const MAX_PREAMBLE: usize = 50;

/// The rows below a header, without the empty ones.
#[derive(Debug)]
pub struct Table {
    header: csv::StringRecord,
    rows: Vec<csv::StringRecord>,
}

impl Table {
    /// Finds the header by the columns that it must have, in any order and letter case, and the separator with it.
    pub fn parse(bytes: &[u8], required: &[&str]) -> Result<Self> {
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        if malformed {
            return Err(Error::Invalid("the table is not UTF-8 text: save it as \"CSV UTF-8\"".into()));
        }
        let is_header = |row: &csv::StringRecord| required.iter().all(|name| position(row, name).is_some());
        for separator in SEPARATORS {
            let mut reader = csv::ReaderBuilder::new();
            let reader = reader.has_headers(false).flexible(true).trim(csv::Trim::All).delimiter(separator);
            let mut rows = reader.from_reader(text.as_bytes()).into_records().flatten();
            if let Some(header) = rows.by_ref().take(MAX_PREAMBLE).find(is_header) {
                let twice = |name: &&&str| header.iter().filter(|cell| cell.eq_ignore_ascii_case(name)).count() > 1;
                if let Some(name) = required.iter().find(twice) {
                    return Err(Error::Invalid(format!("the table has two columns named {name}: rename one")));
                }
                let rows = rows.filter(|row| row.iter().any(|cell| !cell.is_empty()) && *row != header).collect();
                return Ok(Self { header, rows });
            }
        }
        Err(Error::Invalid(format!("the table needs a header row with the columns {}", required.join(", "))))
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> {
        self.rows.iter().map(|cells| Row { header: &self.header, cells })
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Row<'a> {
    header: &'a csv::StringRecord,
    cells: &'a csv::StringRecord,
}

impl<'a> Row<'a> {
    /// The cell under a column's name; empty if the table or the row lacks it.
    pub fn get(&self, column: &str) -> &'a str {
        position(self.header, column).and_then(|index| self.cells.get(index)).unwrap_or_default()
    }

    /// The line of the file on which the row starts, from 1.
    pub fn line(&self) -> u64 {
        self.cells.position().map_or(0, csv::Position::line)
    }
}

fn position(header: &csv::StringRecord, column: &str) -> Option<usize> {
    header.iter().position(|name| name.eq_ignore_ascii_case(column))
}

/// A user's text for a CSV cell, marked so that a spreadsheet does not run it as a formula.
pub fn text_cell(text: &str) -> Cow<'_, str> {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{text}").into() } else { text.into() }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn pairs(bytes: &[u8]) -> Result<Vec<[String; 2]>> {
        let table = Table::parse(bytes, &["reference", "probe"])?;
        Ok(table.rows().map(|row| ["reference", "probe"].map(|column| row.get(column).to_owned())).collect())
    }

    #[test]
    fn a_spreadsheets_file_reads_as_the_clean_one() {
        let clean = pairs(b"reference,probe\n\"a,1.jpg\",b.jpg\n").unwrap();
        assert_eq!(clean, [["a,1.jpg", "b.jpg"]]);
        let saved = "\u{feff}My pairs;;\r\n\r\nnote; Probe ;REFERENCE\r\n;;\r\nx;b.jpg ;a,1.jpg\r\n";
        assert_eq!(pairs(saved.as_bytes()).unwrap(), clean);
        let utf16: Vec<u8> = saved.replace(';', "\t").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(pairs(&utf16).unwrap(), clean);
    }

    #[test]
    fn an_unclear_table_is_refused_with_its_cause() {
        assert!(pairs(b"reference,other\na,b").unwrap_err().to_string().contains("reference, probe"));
        assert!(pairs(b"reference,probe,Probe\na,b,c").unwrap_err().to_string().contains("two columns named probe"));
        assert!(pairs(b"reference,probe\n\xe9,b").unwrap_err().to_string().contains("UTF-8"));
    }

    #[test]
    fn a_formula_stays_text() {
        assert_eq!(text_cell("=1+1"), "'=1+1");
        assert_eq!(text_cell("a=1"), "a=1");
    }

    proptest! {
        #![proptest_config(crate::seeded(200))]
        #[test]
        fn whatever_is_written_is_read_back(cells in prop::array::uniform2("[a-z][,;\"\t\n é]{0,6}[a-z]"), separator in 0..4usize) {
            let mut writer = csv::WriterBuilder::new().delimiter(SEPARATORS[separator]).from_writer(vec![]);
            writer.write_record(["reference", "probe"]).and_then(|()| writer.write_record(&cells)).unwrap();
            prop_assert_eq!(pairs(&writer.into_inner().unwrap()).unwrap(), [cells]);
        }
    }
}
