//! The manual's commands, read from its pages and run in a shell on synthetic files.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use palmaris::hand::Side;
use palmaris::methods::{About, Matcher, Options, Pairwise};
use palmaris::synth::{Backdrop, Person, Shot, Warmth};
use palmaris::{Input, Sample};
use tempfile::TempDir;

use crate::thermal_files::Flir;

#[path = "../../docs/lengths.rs"]
mod lengths;

const PHOTOS: &str = "palmaris synth image a.jpg && palmaris synth image b.jpg --shot 2";
/// An example is run as it is written, except that it draws fewer people and shorter clips.
const MOST: [(&str, u32); 2] = [("--count", 3), ("--seconds", 4)];

fn read(file: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(file)).unwrap()
}

/// Somebody in an empty folder, with an empty gallery.
struct Reader(TempDir);

impl Reader {
    fn new() -> Self {
        // Fills the cache of networks once, before several commands would.
        std::sync::LazyLock::force(&crate::NETWORKS);
        Self(tempfile::tempdir().unwrap())
    }

    /// A command must use all its images, and succeed unless its comment says that it "exits with 1".
    fn run(&self, command: &str) -> String {
        let Output { status, stdout, stderr } = Command::new("sh")
            .args(["-c", &format!("palmaris() {{ \"$PROGRAM\" \"$@\"; }}; {command}")])
            .current_dir(&self.0)
            .env("PROGRAM", env!("CARGO_BIN_EXE_palmaris"))
            .envs([("PALMARIS_GALLERY", "gallery"), ("PALMARIS_PASSPHRASE", "two words")])
            .output()
            .unwrap();
        let said = String::from_utf8([stdout, stderr].concat()).unwrap();
        assert_eq!(status.code(), Some(command.contains("exits with 1").into()), "{command}\n{said}");
        assert!(!said.contains("Not used") && !said.contains("could not be trained"), "{command}\n{said}");
        said
    }

    /// Follows a page from top to bottom, and gives what its commands printed.
    fn follow(&self, page: &str) -> String {
        let (text, mut said) = (read(page).replace("\\\n", ""), String::new());
        assert!(text.contains("\npalmaris ") || text.contains("cargo run -- "), "{page} has no command to run");
        for (kind, block) in text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
            match kind.split_once(' ').unwrap_or((kind, "")) {
                ("sh", _) => said.extend(block.lines().map(|line| self.example(line.trim()))),
                // A table is the reader's to write, or else shows how one begins that a command wrote.
                ("csv", name) => match fs::read_to_string(self.0.path().join(name)) {
                    Ok(table) => assert!(table.starts_with(block), "{name} in {page}"),
                    Err(_) => self.save(name, block),
                },
                _ => assert_eq!(page, "README.md", "nothing runs a block of {kind:?}"),
            }
        }
        said
    }

    fn example(&self, line: &str) -> String {
        let mut words: Vec<String> = line.replace("cargo run --", "palmaris").split(' ').map(String::from).collect();
        for (option, most) in MOST {
            if let Some(at) = words.iter().position(|word| word == option) {
                words[at + 1] = most.min(words[at + 1].parse().unwrap()).to_string();
            }
        }
        match &*words[0] {
            "palmaris" => return self.run(&words.join(" ")),
            // The browser tests start their camera so.
            "chromium" => {
                let mut flags = words[1..].iter().filter_map(|flag| flag.split('=').next());
                assert!(flags.all(|flag| read("scripts/chromium.js").contains(flag)), "{line}");
            }
            // Building and installing have tests of their own.
            program => assert!(["", "#", "npm", "cargo", "git", "cd"].contains(&program), "nothing runs {line}"),
        }
        String::new()
    }

    fn save(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }
}

#[test]
fn the_readme_and_the_pages_that_draw_their_own_hands_run() {
    let reader = Reader::new();
    reader.run(PHOTOS);
    assert!(reader.follow("README.md").contains("Match"));
    for page in ["command-line", "evaluation", "synthetic-hands", "teaching"] {
        Reader::new().follow(&format!("docs/{page}.md"));
    }
}

#[test]
fn the_methods_page_runs_on_stand_ins_for_its_data_sets() {
    let reader = Reader::new();
    reader.run(&format!("{PHOTOS} && palmaris synth image c.jpg --shot 3"));
    reader.run("palmaris synth people dorsal --count 3 --backdrop dark --size 320x240 && ln -s dorsal coep");
    reader.run("palmaris synth people tongji --count 2 --shots 6 --with near --size 128x128 && ln -s tongji lights");
    assert!(reader.follow("docs/methods.md").contains("Verified first"));
}

#[test]
fn the_thermal_page_runs_on_a_synthetic_cameras_files() {
    let reader = Reader::new();
    let [ada, bo] = [1, 2].map(|seed| Person::new(seed).hand(Side::Right));
    let take = |hand: &palmaris::synth::Hand, day: u64, chill: f32| {
        let shot = Shot::new(day).on_table();
        let mut warmth = Warmth { cold: [chill; 5], ..Warmth::new(day, 1, &shot) };
        warmth.lens.degrees = 0.0;
        (hand.render_pair(&shot, &warmth), 2.0 * warmth.lens.scale)
    };
    for (day, [photo, grid]) in (1..).zip([["a1.jpg", "a1.csv"], ["a2.jpg", "a2.csv"], ["photo.jpg", "heat.csv"]]) {
        let (pair, _) = take(&ada, day, 0.0);
        pair.visible.frame.pixels().save(reader.0.path().join(photo)).unwrap();
        reader.save(grid, pair.thermal.to_csv().unwrap());
    }
    for (day, (name, chill)) in (4..).zip([("FLIR0001", 0.0), ("FLIR0002", 0.0), ("FLIR0003", 0.0), ("cold", 1.0)]) {
        let (pair, zoom) = take(&bo, day, chill);
        let photo = Some(pair.visible.frame.pixels().clone());
        reader.save(&format!("{name}.jpg"), Flir { photo, zoom, ..Flir::of(pair.thermal.values().clone()) }.bytes());
    }
    reader.run("mkdir frames");
    take(&ada, 1, 0.0).0.centikelvin().save(reader.0.path().join("frames/1.tif")).unwrap();
    let said = reader.follow("docs/thermal.md");
    assert!(said.contains("Resembles first"), "{said}");
}

#[test]
fn every_option_that_the_text_names_exists() {
    let commands = "compare inspect enrol verify delete import eval train models 'synth people' 'synth thermal'";
    let help = Reader::new().run(&format!("for it in {commands}; do palmaris $it --help; done"));
    for page in ["command-line", "evaluation", "thermal", "synthetic-hands", "methods", "teaching", "accuracy"] {
        let text: String = read(&format!("docs/{page}.md")).split("```").step_by(2).collect();
        let spans = text.split('`').skip(1).step_by(2).filter(|span| !span.starts_with("cargo"));
        for option in spans.flat_map(str::split_whitespace).filter(|word| word.starts_with("--")) {
            assert!(help.split_whitespace().any(|known| known == option), "{option} in {page}");
        }
    }
}

#[test]
fn the_exercises_method_tells_two_people_apart() {
    let method = Matcher::of::<lengths::Lengths>(Options::default()).unwrap();
    let [reference, own, other] = [(1, 1), (1, 2), (3, 2)].map(|(person, shot)| {
        let shot = Shot { backdrop: Backdrop::Dark, pitch: 0.0, yaw: 0.0, ..Shot::new(shot) };
        let drawn = Person::new(person).hand(Side::Right).render(&shot);
        method.extract(&Sample::new(&drawn.frame, Input::Hand, None)).unwrap()
    });
    let model = method.train(&[]).unwrap();
    let template = method.enrol(&model, &[&reference]).unwrap();
    assert!(method.similarity(&model, &template, &own) > method.similarity(&model, &template, &other));
}
