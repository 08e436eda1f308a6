//! Which images there are, and whose they are.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::table::Table;
use crate::{Error, Result};

/// The files of a folder that count as images. A clip gives one.
const EXTENSIONS: [&str; 10] = ["bmp", "heic", "heif", "jpeg", "jpg", "png", "tif", "tiff", "webp", "y4m"];

/// One image. What is not known is empty.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default)]
pub struct Entry {
    pub path: String,
    /// One hand.
    pub subject: String,
    pub session: String,
    pub device: String,
    /// Whose hand it is, where two subjects are one person's.
    pub person: String,
    /// `left` or `right`.
    pub side: String,
    /// The path of a thermal image taken with this one.
    pub thermal: String,
}

/// A row or an image that could not be used.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Failure {
    pub path: String,
    pub reason: String,
    /// The methods that failed on it; none if it never reached them.
    pub methods: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default)]
pub struct Manifest {
    pub entries: Vec<Entry>,
    pub bad_rows: Vec<Failure>,
}

impl Manifest {
    /// Reads a CSV table with the columns `path` and `subject`, and any other fields of [`Entry`].
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let table = Table::parse(bytes, &["path", "subject"])?;
        let mut manifest = Self::default();
        let mut listed = HashSet::new();
        for row in table.rows() {
            let cell = |column| row.get(column).to_owned();
            let fault = match (row.get("path"), row.get("subject")) {
                ("", _) => "has no path",
                (_, "") => "has no subject",
                // It would be compared with itself.
                key if !listed.insert((key, row.get("thermal"))) => "repeats an earlier row",
                _ => {
                    manifest.entries.push(Entry {
                        path: cell("path"),
                        subject: cell("subject"),
                        session: cell("session"),
                        device: cell("device"),
                        person: cell("person"),
                        side: cell("side"),
                        thermal: cell("thermal"),
                    });
                    continue;
                }
            };
            manifest.reject(cell("path"), format!("line {} of the manifest {fault}", row.line()));
        }
        manifest.filled("the manifest has no row with both a path and a subject")
    }

    /// Takes the files of a folder as `subject/image` or `subject/session/image`, with `2` before `10`.
    pub fn from_paths(mut paths: Vec<String>) -> Result<Self> {
        paths.sort_by_cached_key(|path| natural_order(path));
        let mut manifest = Self::default();
        for path in paths {
            let extension = path.rsplit_once('.').unwrap_or_default().1.to_lowercase();
            let pieces: Vec<&str> = path.split('/').collect();
            let hidden = pieces.iter().any(|piece| piece.starts_with('.') || *piece == "__MACOSX");
            match pieces[..] {
                _ if hidden || !EXTENSIONS.contains(&extension.as_str()) => {}
                [subject, ref session @ .., _] => {
                    let (subject, session) = (subject.into(), session.join("/"));
                    manifest.entries.push(Entry { path, subject, session, ..Entry::default() });
                }
                _ => manifest.reject(path, "it is not in a person's subfolder".into()),
            }
        }
        manifest.filled("the folder has no subfolders with images: give it one for each person, or use a manifest")
    }

    fn reject(&mut self, path: String, reason: String) {
        self.bad_rows.push(Failure { path, reason, methods: Vec::new() });
    }

    fn filled(self, otherwise: &str) -> Result<Self> {
        if self.entries.is_empty() { Err(Error::Invalid(otherwise.into())) } else { Ok(self) }
    }
}

/// Runs of digits by their value, and the rest by its letters.
fn natural_order(text: &str) -> Vec<(usize, Vec<u8>)> {
    let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| match run[0].is_ascii_digit() {
        true => {
            let digits: Vec<u8> = run.iter().copied().skip_while(|&digit| digit == b'0').collect();
            (digits.len(), digits)
        }
        false => (usize::MAX, run.to_ascii_lowercase()),
    })
    .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bad_rows_are_named_and_the_rest_are_kept() {
        let manifest = Manifest::parse(b"Subject;Path\n1;a.jpg\n;b.jpg\n2;\n1;a.jpg\n2;c.jpg").unwrap();
        assert_eq!(manifest.entries.iter().map(|entry| &entry.path).collect::<Vec<_>>(), ["a.jpg", "c.jpg"]);
        let reasons: Vec<_> = manifest.bad_rows.iter().map(|row| row.reason.replace(" of the manifest", "")).collect();
        assert_eq!(reasons, ["line 3 has no subject", "line 4 has no path", "line 5 repeats an earlier row"]);
    }

    #[test]
    fn a_folder_is_read_in_the_order_that_a_person_would() {
        let paths = ["b/day 1/x.png", "a/10.JPG", "a/2.jpg", "a/._2.jpg", "a/notes.txt", "loose.png"];
        let manifest = Manifest::from_paths(paths.map(String::from).to_vec()).unwrap();
        let rows: Vec<_> = manifest.entries.iter().map(|entry| [&entry.path, &entry.subject, &entry.session]).collect();
        assert_eq!(rows, [["a/2.jpg", "a", ""], ["a/10.JPG", "a", ""], ["b/day 1/x.png", "b", "day 1"]]);
        assert_eq!(manifest.bad_rows.len(), 1);
    }
}
