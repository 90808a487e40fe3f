//! Writes a test for each recorded case, since a test on wasm32 cannot list a folder.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

const CASES: &str = "../conformance";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={CASES}");
    // This build has no QuickJS. browser/typescript.test.ts plays the twins on wasm32, through the npm package.
    let is_played = |path: &&PathBuf| path.is_dir() && !path.ends_with("twins");
    let mut tests = String::new();
    for folder in entries(&Path::new(&env::var("CARGO_MANIFEST_DIR")?).join(CASES))?.iter().filter(is_played) {
        for scenario in entries(folder)?.iter().filter(|path| path.extension().is_some_and(|ending| ending == "toml")) {
            let recording = scenario.with_extension("expected.json");
            let (folder, name) = (identifier(folder), identifier(scenario));
            writeln!(tests, "case!({folder}_{name}, {folder:?}, {scenario:?}, {recording:?});")?;
        }
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("cases.rs"), tests)?;

    if env::var("CARGO_CFG_TARGET_ARCH")? == "wasm32" {
        // The same stack as the page's worker has.
        println!("cargo::rustc-link-arg-tests=-zstack-size={}", 16 << 20);
    }
    Ok(())
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect()
}

fn identifier(path: &Path) -> String {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    name.to_ascii_lowercase().replace(|letter: char| !letter.is_ascii_alphanumeric(), "_")
}
