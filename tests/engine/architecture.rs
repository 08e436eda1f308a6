//! The arrows of `docs/architecture.md` run one way.

use std::path::Path;

/// Each may import only from those before it.
const LAYERS: [&str; 15] = [
    "parallel",
    "table",
    "score",
    "ml",
    "frame",
    "hand",
    "methods",
    "gallery",
    "capture",
    "recogniser",
    "synth",
    "eval",
    "lessons",
    "lab",
    "wasm",
];

/// The files under a path of `src`, each without its comments and its tests.
fn sources(path: &str) -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(path);
    let files = walkdir::WalkDir::new(if root.exists() { root } else { root.with_extension("rs") });
    let files = files.into_iter().map(|file| file.unwrap().into_path());
    let code = |file: &Path| {
        let text = std::fs::read_to_string(file).unwrap();
        let lines = text.lines().take_while(|line| *line != "mod tests {");
        (file.display().to_string(), lines.filter(|line| !line.trim_start().starts_with("//")).collect())
    };
    files
        .filter(|file| file.extension() == Some("rs".as_ref()) && !file.ends_with("tests.rs"))
        .map(|it| code(&it))
        .collect()
}

#[test]
fn no_module_imports_from_a_later_one() {
    for (place, layer) in LAYERS.iter().enumerate() {
        for (file, code) in sources(layer) {
            let grouped = code.split("use crate::{").skip(1).flat_map(|rest| rest.split([';']).next());
            let grouped: Vec<_> = grouped.flat_map(|names| names.split([',', ' ', '}', ':'])).collect();
            let imports = |later: &&&str| code.contains(&format!("crate::{later}")) || grouped.contains(later);
            assert_eq!(LAYERS[place + 1..].iter().find(imports), None, "{file}");
        }
    }
    for (file, code) in sources("frame/decode") {
        assert!(!code.contains("thermal"), "{file}");
    }
}
