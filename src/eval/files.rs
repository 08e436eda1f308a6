//! Every score, in files that other tools read.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use super::Evaluation;
use crate::table::text_cell;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ScoreFile {
    /// Who was compared with whom, for a spreadsheet.
    Table,
    /// `1` or `-1` and the score, for `bob.measure`.
    Bob,
    /// One score to a line, for `pyeer`.
    Genuine,
    Impostor,
}

impl ScoreFile {
    pub const ALL: [Self; 4] = [Self::Table, Self::Bob, Self::Genuine, Self::Impostor];

    /// A file name that every system allows.
    pub fn name(self, method: &str) -> String {
        let ending = match self {
            Self::Table => "csv",
            Self::Bob => "bob.txt",
            Self::Genuine => "genuine.txt",
            Self::Impostor => "impostor.txt",
        };
        format!("{}.{ending}", method.replace(':', "_"))
    }
}

impl Evaluation {
    /// Writes the scores of the method at this place in the report.
    pub fn write_scores(&self, method: usize, file: ScoreFile, mut out: impl Write) -> io::Result<()> {
        let view = self.view(self.specs.get(method).ok_or_else(|| io::Error::other("there is no such method"))?);
        if file == ScoreFile::Table {
            let mut table = csv::Writer::from_writer(out);
            table.write_record(["probe", "subject", "reference", "claimed", "genuine", "score"])?;
            for search in view.all() {
                for any in &search.comparisons {
                    let reference = self.plan.galleries[search.gallery][any.slot][0];
                    let [probe, reference] =
                        [search.probe, reference].map(|image| text_cell(&self.entries()[image].path));
                    let [subject, claimed] =
                        [search.subject, any.subject].map(|id| text_cell(&self.plan.subjects.names[id]));
                    table.serialize((
                        probe,
                        subject,
                        reference,
                        claimed,
                        u8::from(any.subject == search.subject),
                        any.score,
                    ))?;
                }
            }
            return table.flush();
        }
        for search in view.all() {
            for any in &search.comparisons {
                match (file, any.subject == search.subject) {
                    (ScoreFile::Bob, genuine) => writeln!(out, "{} {}", if genuine { 1 } else { -1 }, any.score)?,
                    (ScoreFile::Genuine, true) | (ScoreFile::Impostor, false) => writeln!(out, "{}", any.score)?,
                    _ => {}
                }
            }
        }
        out.flush()
    }
}
