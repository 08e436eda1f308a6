//! The report's plots, as SVG. Their legends are HTML, so no user's text goes into them.

use std::ops::Range;

use plotters::coord::ranged1d::{AsRangedCoord, ValueFormatter};
use plotters::prelude::*;

use super::rates::Histogram;
use super::sheets::chosen;

pub(super) type Line = Vec<(f64, f64)>;

/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS: [(u8, u8, u8); 7] =
    [(0, 114, 178), (213, 94, 0), (0, 158, 115), (204, 121, 167), (230, 159, 0), (86, 180, 233), (60, 60, 60)];

/// The lowest rates on the DET plot; a rate of zero is drawn there.
const DET_FLOOR: f64 = 1e-5;

/// Each further round of the colours is paler.
pub(super) fn colour(line: usize) -> RGBColor {
    let (red, green, blue) = COLOURS[line % COLOURS.len()];
    let pale = |level: u8| 255 - (f32::from(255 - level) * 0.6f32.powi((line / COLOURS.len() % 3) as i32)) as u8;
    RGBColor(pale(red), pale(green), pale(blue))
}

struct Axis<'a, R> {
    title: &'a str,
    range: R,
    label: fn(&f64) -> String,
}

fn plot<X, Y>(x: Axis<X>, y: Axis<Y>, lines: &[Line]) -> String
where
    X: AsRangedCoord<Value = f64, CoordDescType: ValueFormatter<f64>>,
    Y: AsRangedCoord<Value = f64, CoordDescType: ValueFormatter<f64>>,
{
    let mut svg = String::new();
    let draw = |svg: &mut String| -> Result<(), Box<dyn std::error::Error>> {
        let area = SVGBackend::with_string(svg, (520, 380)).into_drawing_area();
        let mut chart = ChartBuilder::on(&area);
        let chart = chart.margin(12).margin_right(24).x_label_area_size(44).y_label_area_size(72);
        let mut chart = chart.build_cartesian_2d(x.range, y.range)?;
        let mut mesh = chart.configure_mesh();
        mesh.x_desc(x.title)
            .x_labels(7)
            .x_label_formatter(&x.label)
            .y_desc(y.title)
            .y_labels(7)
            .y_label_formatter(&y.label);
        mesh.light_line_style(TRANSPARENT).bold_line_style(BLACK.mix(0.1)).label_style(("sans-serif", 15)).draw()?;
        for (index, line) in lines.iter().enumerate() {
            chart.draw_series(LineSeries::new(line.iter().copied(), colour(index).stroke_width(2)))?;
        }
        Ok(area.present()?)
    };
    draw(&mut svg).expect("drawing to a string cannot fail");
    svg
}

fn rate(rate: &f64) -> String {
    chosen(*rate)
}

fn plain(value: &f64) -> String {
    (*value as f32 + 0.0).to_string()
}

/// The heights of the lines and `anchor`, with a little room.
fn heights(lines: &[Line], anchor: f64) -> Range<f64> {
    let all = lines.iter().flatten().map(|point| point.1);
    let (low, high) = all.fold((anchor, anchor), |(low, high), y| (low.min(y), high.max(y)));
    let room = 0.05 * (high - low).max(0.02);
    (low - room).max(0.0)..(high + room).min(1.0)
}

/// Takes each method's pairs of FMR and FNMR.
pub(super) fn det<'a>(curves: impl Iterator<Item = &'a Vec<[f64; 2]>>) -> String {
    let line =
        |curve: &Vec<[f64; 2]>| curve.iter().map(|[fmr, fnmr]| (fmr.max(DET_FLOOR), fnmr.max(DET_FLOOR))).collect();
    let axis = |title| Axis { title, range: (DET_FLOOR..1.0).log_scale(), label: rate };
    plot(axis("False match rate"), axis("False non-match rate"), &curves.map(line).collect::<Vec<_>>())
}

pub(super) fn cmc<'a>(curves: impl Iterator<Item = &'a Vec<f64>>) -> String {
    let lines: Vec<Line> = curves.map(|shares| (1..).map(f64::from).zip(shares.iter().copied()).collect()).collect();
    let ranks = lines.iter().map(Vec::len).max().unwrap_or(0).max(2) as f64;
    let found = Axis { title: "Identified", range: heights(&lines, 1.0), label: rate };
    plot(Axis { title: "Rank", range: 1.0..ranks, label: plain }, found, &lines)
}

/// Genuine scores, then impostors'.
pub(super) fn histogram(bars: &Histogram) -> String {
    let [low, high] = [bars.low, bars.high].map(f64::from);
    let edge = |bar: usize| low + (high - low) * bar as f64 / bars.genuine.len() as f64;
    let steps = |shares: &Vec<f64>| {
        (0..).zip(shares).flat_map(|(bar, &share)| [(edge(bar), share), (edge(bar + 1), share)]).collect()
    };
    let lines = [&bars.genuine, &bars.impostor].map(steps);
    let share = Axis { title: "Share of comparisons", range: heights(&lines, 0.0), label: rate };
    plot(Axis { title: "Score", range: low..high, label: plain }, share, &lines)
}

/// An error rate against the first method's weight.
pub(super) fn weights(title: &str, lines: &[Line]) -> String {
    let weight = Axis { title: "Weight of the first method", range: 0.0..1.0, label: plain };
    plot(weight, Axis { title, range: heights(lines, 0.0), label: rate }, lines)
}
