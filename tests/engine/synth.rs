//! `palmaris synth`

use std::path::Path;
use std::process::{Command, Output};

fn synth(folder: &Path, arguments: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_palmaris"));
    command.current_dir(folder).arg("synth").args(arguments.split(' ')).output().unwrap()
}

#[test]
fn people_come_with_a_manifest_that_a_second_run_leaves_alone() {
    let folder = tempfile::tempdir().unwrap();
    let people = folder.path().join("people");
    assert!(synth(folder.path(), "people people --count 2 --shots 1 --masks --size 64x48").status.success());
    let manifest = std::fs::read_to_string(people.join("manifest.csv")).unwrap();
    assert!(manifest.starts_with("path,subject,session,device\n001-right-1-1.png,001-right,1,synthetic\n"));
    assert_eq!(manifest.lines().count(), 5);
    for name in manifest.lines().skip(1).map(|row| row.split(',').next().unwrap()) {
        for file in [people.join(name), people.join("masks").join(name)] {
            assert_eq!(image::image_dimensions(file).unwrap(), (64, 48));
        }
    }
    assert_eq!(synth(folder.path(), "people people --count 1").status.code(), Some(2));
    assert_eq!(std::fs::read_to_string(people.join("manifest.csv")).unwrap(), manifest);
}

#[test]
fn a_clip_holds_every_frame_in_video_colours() {
    let folder = tempfile::tempdir().unwrap();
    assert!(synth(folder.path(), "clip a.y4m --seconds 1 --fps 3 --size 48x64 --backdrop skin").status.success());
    let clip = std::fs::read(folder.path().join("a.y4m")).unwrap();
    let frames = clip.strip_prefix(b"YUV4MPEG2 W48 H64 F3:1 Ip A1:1 C420jpeg\n").unwrap();
    assert_eq!(frames.len(), 3 * (6 + 48 * 64 * 3 / 2));
    // Skin has less blue than grey has, and more red.
    let (blues, reds) = frames[frames.len() - 48 * 32..].split_at(24 * 32);
    assert!(blues.iter().all(|&blue| blue < 128) && reds.iter().all(|&red| red > 128));
}

#[test]
fn no_hand_leaves_the_mask_empty() {
    let folder = tempfile::tempdir().unwrap();
    assert!(synth(folder.path(), "image a.png --mask b.png --with no-hand --size 64x48").status.success());
    assert!(image::open(folder.path().join("b.png")).unwrap().as_bytes().iter().all(|&level| level == 0));
}

#[test]
fn wrong_settings_are_named_and_write_nothing() {
    let folder = tempfile::tempdir().unwrap();
    for (arguments, cause) in [
        ("clip a.mp4", ".y4m"),
        ("clip a.y4m --size 65x48", "even"),
        ("image a.png --size 0x9", "640x480"),
        ("image a.png --pose wave", "fist"),
    ] {
        let output = synth(folder.path(), arguments);
        assert_eq!(output.status.code(), Some(2), "{arguments}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{arguments}");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
