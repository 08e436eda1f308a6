//! A report as one HTML file that loads nothing else.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{Brief, MethodReport, Report, Sheet, plots};

impl Report {
    pub fn to_html(&self) -> String {
        let names: Vec<&str> = self.methods.iter().map(|method| &*method.name).collect();
        let rates = || self.methods.iter().map(|method| &method.rates);
        let protocol = format!("{:?}", self.settings.protocol).to_lowercase();
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { "Palmaris evaluation" }
                    style { (PreEscaped(include_str!("report.css"))) }
                }
                body { main {
                    h1 { "Palmaris evaluation" }
                    p { "Protocol “" (protocol) "”, with N = " (self.settings.enrol) ". " (self.summary()) }
                    @for note in &self.notes { p { strong { "Note. " } (note) } }
                    @for sheet in self.headlines() { (table(&sheet, false)) }
                    div.plots {
                        (figure("DET: a rate of zero is drawn on the axis", plots::det(rates().map(|it| &it.det)), &names))
                        (figure("CMC", plots::cmc(rates().map(|it| &it.cmc)), &names))
                    }
                    @for method in &self.methods { (section(method)) }
                    h2 { "Failures" }
                    @if self.failures.is_empty() { p { "Every row and image could be used." } }
                    @else { (table(&self.failure_sheet(), true)) }
                } }
            }
        };
        page.into_string()
    }
}

fn section(method: &MethodReport) -> Markup {
    let sweep = |title: &str, rate: fn(Brief) -> Option<f64>| {
        let scales = method.studies.weights.chunk_by(|a, b| a.scale == b.scale);
        let lines: Vec<plots::Line> = scales
            .map(|steps| steps.iter().filter_map(|it| Some((f64::from(it.weight), rate(it.rates)?))).collect())
            .collect();
        let caption = "The weighted sum on the probes: for study, not for choosing a weight";
        figure(caption, plots::weights(title, &lines), &["raw", "z", "min-max"])
    };
    html! {
        h2 { (method.name) }
        div.plots {
            @if !method.rates.histogram.genuine.is_empty() {
                (figure("Scores", plots::histogram(&method.rates.histogram), &["genuine", "impostor"]))
            }
            @if !method.studies.weights.is_empty() {
                (sweep("EER", |brief| brief.eer))
                (sweep("Missed at rank 1", |brief| Some(1.0 - brief.rank1?)))
            }
            @for sheet in method.sheets() { (table(&sheet, false)) }
        }
        details { summary { "Worst errors" } (table(&method.worst_sheet(), true)) }
    }
}

fn figure(caption: &str, svg: String, keys: &[&str]) -> Markup {
    html! {
        figure {
            figcaption { (caption) }
            div role="img" aria-label=(caption) { (PreEscaped(svg)) }
            @for (line, key) in keys.iter().enumerate() {
                @let colour = plots::colour(line);
                span.key style={ "border-color: rgb(" (colour.0) " " (colour.1) " " (colour.2) ")" } { (key) }
            }
        }
    }
}

fn table(sheet: &Sheet, of_words: bool) -> Markup {
    html! {
        div.sheet.words[of_words] tabindex="0" {
            table {
                caption { (sheet.title) }
                thead { tr { @for cell in &sheet.header { th scope="col" { (cell) } } } }
                tbody {
                    @for row in &sheet.rows { tr { th scope="row" { (row[0]) } @for cell in &row[1..] { td { (cell) } } } }
                }
            }
        }
    }
}
