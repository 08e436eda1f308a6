//! `palmaris synth`

mod clip;
mod sets;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context as _;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ValueEnum, value_parser};
use glam::Vec2;
use palmaris::hand::Side;
use palmaris::synth::{Backdrop, Hand, Person, Pose, Rendering, Shot};

/// Draw hands that belong to nobody
#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    what: What,
    #[command(flatten)]
    look: Look,
}

#[derive(clap::Subcommand)]
enum What {
    People(sets::People),
    Thermal(sets::Pairs),
    /// One picture, in the format that its extension names
    Image {
        file: PathBuf,
        /// Also write the true silhouette
        #[arg(long, value_name = "FILE")]
        mask: Option<PathBuf>,
    },
    /// A .y4m clip of a swaying hand, which Chromium can play as its camera
    Clip {
        file: PathBuf,
        /// A multiple of 4 loops without a jump
        #[arg(long, default_value_t = 4, value_parser = value_parser!(u32).range(1..=600))]
        seconds: u32,
        /// Frames in a second
        #[arg(long, default_value_t = 10, value_parser = value_parser!(u32).range(1..=60))]
        fps: u32,
    },
}

#[derive(clap::Args)]
struct Look {
    /// The person's seed
    #[arg(long, global = true, default_value_t = 1)]
    person: u32,
    /// The seed of the placing, the light and the room
    #[arg(long, global = true, default_value_t = 1)]
    shot: u32,
    /// Draw the left hand instead of the right
    #[arg(long, global = true)]
    left: bool,
    /// Several poses, with commas between, share a clip's time or take turns in a visit
    #[arg(long, global = true, value_delimiter = ',', value_parser = pose_parser())]
    pose: Vec<Pose>,
    #[arg(long, global = true, value_enum, default_value = "room")]
    backdrop: Behind,
    /// Anything else about the picture, with commas between
    #[arg(long, global = true, value_enum, value_delimiter = ',')]
    with: Vec<Twist>,
    /// In pixels; 480x640 is a portrait
    #[arg(long, global = true, default_value = "640x480", value_parser = parse_size)]
    size: (usize, usize),
}

#[derive(Clone, Copy, ValueEnum)]
enum Behind {
    Room,
    Dark,
    Light,
    Skin,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Twist {
    Far,
    Near,
    Dark,
    Blur,
    Grey,
    Shake,
    Ring,
    Sleeve,
    Glove,
    MissingFinger,
    TwoHands,
    NoHand,
}

fn pose_parser() -> impl TypedValueParser<Value = Pose> {
    let named = |name: String| Pose::NAMED.iter().find(|pose| pose.0 == name).map(|pose| pose.1).ok_or("no such pose");
    PossibleValuesParser::new(Pose::NAMED.map(|pose| pose.0)).try_map(named)
}

fn parse_size(text: &str) -> Result<(usize, usize), &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (16..=8192).contains(side));
    let sides = text.split_once(['x', 'X']).and_then(|(width, height)| side(width).zip(side(height)));
    sides.ok_or("give a width and a height from 16 to 8192, as in 640x480")
}

/// A person's hand, and the stranger's that may share its pictures.
struct Participant<'a> {
    look: &'a Look,
    hand: Hand,
    stranger: Option<Hand>,
}

impl Look {
    fn has(&self, twist: Twist) -> bool {
        self.with.contains(&twist)
    }

    fn side(&self) -> Side {
        if self.left { Side::Left } else { Side::Right }
    }

    fn participant(&self, seed: u64) -> Participant<'_> {
        let side = self.side();
        let person = Person { missing_finger: self.has(Twist::MissingFinger).then_some(3), ..Person::new(seed) };
        let stranger = self.has(Twist::TwoHands).then(|| Person::new(seed + 1).hand(side));
        Participant { look: self, hand: person.hand(side), stranger }
    }

    /// The shot with one seed, in the room and light of another.
    fn shot(&self, seed: u64, room: u64) -> Shot {
        let (usual, (width, height)) = (Shot::new(seed), self.size);
        let times = |twist, factor: f32| if self.has(twist) { factor } else { 1.0 };
        let mut light = Shot::new(room).light;
        light.brightness *= times(Twist::Dark, 0.15);
        Shot {
            width,
            height,
            light,
            backdrop: match self.backdrop {
                Behind::Room => Backdrop::Room(room),
                Behind::Dark => Backdrop::Dark,
                Behind::Light => Backdrop::Light,
                Behind::Skin => Backdrop::SkinWall,
            },
            centre: usual.centre - Vec2::X * if self.has(Twist::TwoHands) { 0.22 } else { 0.0 },
            scale: usual.scale * times(Twist::Far, 0.33) * times(Twist::Near, 1.8),
            blur: usual.blur * times(Twist::Blur, 6.0),
            grey: self.has(Twist::Grey),
            ring: self.has(Twist::Ring),
            sleeve: self.has(Twist::Sleeve),
            glove: self.has(Twist::Glove),
            ..usual
        }
    }

    /// The shot in the pose that lies `place` poses along the list, which starts again at its end.
    fn posed(&self, shot: Shot, place: f32) -> Shot {
        if self.pose.is_empty() {
            return shot;
        }
        let [held, next] = [0, 1].map(|step| self.pose[(place as usize + step) % self.pose.len()]);
        // Each pose is held for three quarters of its time.
        Shot { pose: held.blend(next, (4.0 * place.fract() - 3.0).max(0.0)), ..shot }
    }
}

impl Participant<'_> {
    fn render(&self, shot: Shot, seconds: f32) -> Rendering {
        let mut shot = if self.look.has(Twist::Shake) { shot.shaken(seconds, 0.12) } else { shot };
        let beside = Shot { centre: Vec2::new(1.0 - shot.centre.x, shot.centre.y), scale: 0.88 * shot.scale, ..shot };
        if self.look.has(Twist::NoHand) {
            shot.centre.y = 100.0;
        }
        self.hand.render_before(&shot, self.stranger.as_ref().map(|hand| (hand, beside)).as_slice())
    }
}

pub fn run(Arguments { what, look }: Arguments) -> anyhow::Result<ExitCode> {
    let (person, shot) = (u64::from(look.person), look.shot(look.shot.into(), look.shot.into()));
    match what {
        What::People(people) => people.write(&look)?,
        What::Thermal(pairs) => pairs.write(&look)?,
        What::Image { file, mask } => {
            let rendering = look.participant(person).render(look.posed(shot, 0.0), 0.0);
            rendering.frame.pixels().save(&file).with_context(|| cannot_write(&file))?;
            if let Some(file) = mask {
                rendering.mask.image().save(&file).with_context(|| cannot_write(&file))?;
            }
        }
        What::Clip { file, seconds, fps } => {
            clip::write(&file, &look.participant(person), shot, seconds, fps).with_context(|| cannot_write(&file))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
