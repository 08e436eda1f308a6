//! Temperatures as text: a line for each row of pixels.

use std::fmt::Write;

use super::{MAX_PIXELS, MIN_SIDE, Thermogram, Unit, check_size};
use crate::frame::Plane;
use crate::{Error, Result};

/// A comma comes after the separators that leave it free to be a decimal mark.
const SEPARATORS: [u8; 5] = *b";\t| ,";
/// How many lines of metadata may stand above the grid.
const MAX_PREAMBLE: usize = 200;
/// Eight characters for each of the most pixels.
const MAX_BYTES: usize = 8 * MAX_PIXELS as usize;

impl Thermogram {
    /// The temperatures in degrees Celsius with no header, if the unit is known.
    pub fn to_csv(&self) -> Option<String> {
        let (celsius, mut text) = (self.celsius()?, String::new());
        for (index, value) in celsius.values().iter().enumerate() {
            let end = if (index + 1) % celsius.width() == 0 { '\n' } else { ',' };
            write!(text, "{value:.3}{end}").expect("a string takes any text");
        }
        Some(text)
    }
}

/// Reads a grid. A file that is not text, or has no row of numbers near its top, gives `None`.
pub fn parse(bytes: &[u8]) -> Result<Option<Thermogram>> {
    if encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(512)]).0.contains('\0') {
        return Ok(None);
    }
    if bytes.len() > MAX_BYTES {
        return Err(Error::NotThermal("it is text, and over the limit of 128 MB for a grid".into()));
    }
    // Only the metadata can be in another encoding, so what does not decode does no harm.
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let lines =
        || (1..).zip(text.split_inclusive('\n').flat_map(|line| line.trim_end_matches(['\r', '\n']).split('\r')));
    let first = lines().take(MAX_PREAMBLE).find_map(|(number, line)| {
        let fits = |&separator: &u8| Row::of(line, separator).is_ok_and(|row| row.values.len() >= MIN_SIDE);
        Some((number, SEPARATORS.into_iter().find(fits)?))
    });
    let Some((first, separator)) = first else { return Ok(None) };

    let (mut rows, mut footer): (Vec<Vec<f32>>, _) = (Vec::new(), None);
    for (number, line) in lines().skip(first - 1) {
        let wrong = |what: String| Error::NotThermal(format!("line {number} {what}"));
        match Row::of(line, separator) {
            Ok(Row { values, .. }) if values.is_empty() => {}
            Err(cell) => footer = footer.or(Some(wrong(format!("has \"{cell}\" where a temperature belongs")))),
            Ok(Row { values, labelled: true }) if values.len() < MIN_SIDE => {
                footer = footer.or(Some(wrong("breaks the grid: export one frame to a file".into())));
            }
            Ok(Row { values, labelled }) => {
                if let Some(error) = footer {
                    return Err(error);
                }
                let width = rows.last().map_or(values.len(), Vec::len);
                // Column numbers have no cell above the row numbers.
                if values.len() != width && !(rows.len() == 1 && counts_up(rows[0].iter())) {
                    return Err(wrong(format!("has {} values and the one above has {width}", values.len())));
                }
                if labelled && rows.len() > 1 && line.trim_start_matches('"').starts_with("Frame") {
                    return Err(wrong("starts a second frame: export one frame to a file".into()));
                }
                rows.push(values);
            }
        }
    }
    let values = without_numbering(rows)?;
    if separator == b',' && is_split_at_decimal_commas(&values) {
        let advice = "export it with semicolons between the values, or with decimal points";
        return Err(Error::NotThermal(format!("its commas are both separators and decimal marks: {advice}")));
    }
    let stated = lines().take(first - 1).find_map(|(_, line)| stated_unit(line));
    let unit = stated.unwrap_or_else(|| Unit::of_scene(&values));
    Thermogram::new(values, unit).map(Some)
}

/// A line's numbers, after the label or the empty cell that may lead them.
struct Row {
    values: Vec<f32>,
    labelled: bool,
}

impl Row {
    /// Fails with the first cell that is not a number.
    fn of(line: &str, separator: u8) -> std::result::Result<Self, String> {
        let line = line.trim_end_matches([separator.into(), ' ']);
        // Quotes round every cell let a comma be both the separator and the decimal mark.
        let quoted = separator == b',' && line.trim_start_matches(',').starts_with('"') && line.ends_with('"');
        let cells: Vec<&str> = match separator {
            b' ' => line.split_ascii_whitespace().collect(),
            _ if quoted => line.split("\",\"").collect(),
            _ => line.split(char::from(separator)).collect(),
        };
        let mut cells = cells.into_iter().map(|cell| cell.trim().trim_matches('"')).skip_while(|cell| cell.is_empty());
        let first = cells.next().map(number);
        let rest = cells.map(|cell| number(cell).ok_or_else(|| cell.chars().take(20).collect()));
        let values = first.flatten().map(Ok).into_iter().chain(rest).collect::<std::result::Result<_, String>>()?;
        Ok(Self { values, labelled: first == Some(None) })
    }
}

fn number(cell: &str) -> Option<f32> {
    let respelt = || cell.trim_end_matches("°C").trim_matches([',', '"', ' ']).replace(',', ".").replace('−', "-");
    cell.parse().ok().or_else(|| respelt().parse().ok().filter(|_| !cell.ends_with(',')))
}

fn counts_up<'a>(mut values: impl Iterator<Item = &'a f32>) -> bool {
    let first = values.next().filter(|&&first| first == 0.0 || first == 1.0);
    first.is_some_and(|first| values.zip(1..).all(|(value, step)| *value == first + step as f32))
}

/// Drops a first row and a first column that only count.
fn without_numbering(mut rows: Vec<Vec<f32>>) -> Result<Plane> {
    if counts_up(rows[0].iter()) {
        rows.remove(0);
    }
    let skipped = usize::from(counts_up(rows.iter().map(|row| &row[0])));
    let width = rows.first().map_or(0, |row| row.len() - skipped);
    check_size(width, rows.len())?;
    Ok(Plane::from_fn(width, rows.len(), |x, y| rows[y][x + skipped]))
}

/// Whole degrees and their decimals then take turns, so a value is far more like its second neighbour than its first.
fn is_split_at_decimal_commas(values: &Plane) -> bool {
    let change = |gap: usize| -> f32 {
        let rows = (0..values.height()).map(|y| values.row(y));
        rows.flat_map(|row| (0..row.len() - 2).step_by(2).map(move |x| (row[x] - row[x + gap]).abs())).sum()
    };
    values.values().iter().all(|value| value.fract() == 0.0) && change(1) > 4.0 * change(2)
}

/// The unit that a line of metadata gives to the grid, as "Units: °F" does and "Reflected temperature: 68 °F" need not.
fn stated_unit(line: &str) -> Option<Unit> {
    let line = line.to_lowercase();
    let words: Vec<&str> = line.split(|letter: char| !letter.is_ascii_alphabetic()).collect();
    if line.contains(|letter: char| letter.is_ascii_digit()) || !(line.contains("unit") || line.contains("temp")) {
        return None;
    }
    words.into_iter().find_map(|word| match word {
        "c" | "degc" | "celsius" => Some(Unit::Celsius),
        "f" | "degf" | "fahrenheit" => Some(Unit::Fahrenheit),
        "k" | "kelvin" => Some(Unit::Kelvin),
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn scene() -> Plane {
        Plane::from_fn(10, 9, |x, y| 20.25 + 0.5 * x as f32 + y as f32)
    }

    /// The scene with each line made from its row's number and its cells.
    fn text(cell: impl Fn(f32) -> String, line: impl Fn(usize, Vec<String>) -> String) -> String {
        (0..9).map(|y| line(y, scene().row(y).iter().map(|&value| cell(value)).collect())).collect()
    }

    fn read(text: impl AsRef<[u8]>) -> Result<Plane> {
        Ok(parse(text.as_ref())?.expect("there is a grid").celsius().expect("the unit is known").clone())
    }

    #[test]
    fn grids_as_programs_export_them_read_as_the_clean_one() {
        let (point, comma) = (|value: f32| value.to_string(), |value: f32| value.to_string().replace('.', ","));
        let clean = text(point, |_, cells| cells.join(",") + "\n");
        let label = |y| if y == 0 { "Frame 1" } else { "" };
        for saved in [
            format!("\u{feff}Camera: X\nEmissivity,0.95\nReflected temperature,68 °F\n\n{clean}\n,,,\nMax,33\n"),
            text(point, |_, cells| cells.join(", ") + "\r"),
            text(comma, |_, cells| cells.join(";") + ";\r\n"),
            text(comma, |_, cells| cells.join("\t") + "\n\n"),
            text(comma, |_, cells| format!("  {}\n", cells.join("  "))),
            text(comma, |_, cells| format!("\"{}\"\n", cells.join("\",\""))),
            text(point, |y, cells| format!("{},{}\n", label(y), cells.join(","))),
            ",0,1,2,3,4,5,6,7,8,9\n".to_owned() + &text(point, |y, cells| format!("{y},{}\n", cells.join(","))),
            "Units: °F\n".to_owned() + &text(|value| point(value * 1.8 + 32.0), |_, cells| cells.join(",") + "\n"),
            text(|value| point(value + 273.15), |_, cells| cells.join(",") + "\n"),
        ] {
            let error = read(&saved).unwrap().zip(&scene(), |a, b| (a - b).abs());
            assert!(error.range().1 < 1e-3 && error.values().len() == 90, "{saved}");
        }
        let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(read(utf16), Ok(scene()));
        assert_eq!(read([b"Unit;\xb0C\n", clean.as_bytes()].concat()), Ok(scene()));
    }

    #[test]
    fn an_unclear_grid_is_refused_with_its_cause() {
        let clean = text(|value| value.to_string(), |_, cells| cells.join(",") + "\n");
        for (saved, cause) in [
            (clean.replace("26.25,26.75\n", "26.25\n"), "line 3 has 9 values"),
            (clean.replace("26.25,26.75\n", "hot,26.75\n"), "line 3 has \"hot\""),
            (clean.replace('.', ","), "decimal marks"),
            (format!("Frame 1,{clean}Frame 2,{clean}"), "line 10 starts a second frame"),
            (clean.lines().take(3).collect::<Vec<_>>().join("\n"), "10 by 3 pixels"),
        ] {
            let message = read(&saved).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
        assert_eq!(parse(b"path,subject\na.jpg,1\n"), Ok(None));
    }

    #[test]
    fn values_that_could_be_in_either_unit_are_given_none() {
        let warm = text(|value| (value + 50.0).to_string(), |_, cells| cells.join(",") + "\n");
        assert_eq!(parse(warm.as_bytes()).unwrap().unwrap().celsius(), None);
    }

    proptest! {
        #![proptest_config(crate::seeded(200))]
        #[test]
        fn whatever_is_written_is_read_back(values in prop::collection::vec(-20.0f32..45.0, 72)) {
            let written = Thermogram::new(Plane::from_values(9, 8, values), Unit::Celsius).unwrap();
            let error = read(written.to_csv().unwrap()).unwrap().zip(written.values(), |a, b| (a - b).abs());
            prop_assert!(error.range().1 < 1e-3);
        }

        #[test]
        fn any_text_gives_finite_values_or_a_message(text in "((([0-9]{1,2}|-1e39|NaN|é|\"1,5\")?[,;]){7,9}[0-9]\n){0,12}") {
            if let Ok(Some(grid)) = parse(text.as_bytes()) {
                prop_assert!(grid.values().values().iter().all(|value| value.is_finite()));
            }
        }
    }
}
