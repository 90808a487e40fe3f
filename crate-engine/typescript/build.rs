//! Takes QuickJS from npm, where its makers publish it as wasm. Nothing of it is kept in this repository.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// package.json has the same version, for the site.
const PACKAGE: &str = "quickjs-wasi@3.11.1";
const FILE: &str = "node_modules/quickjs-wasi/quickjs.wasm";
const DIGEST: &str = "0600684c425be33474a12c50f5f8787d591b9bc23bc35f3513e192716b348e04";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_FEATURE_LINKED").is_none() {
        return Ok(());
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let engine = read(Path::new("../..")).or_else(|| download(&out));
    if engine.is_none() {
        // A file that is missing makes cargo run this again at the next build, when npm may be there.
        println!("cargo::rerun-if-changed=../../{FILE}");
        println!("cargo::warning=npm could not install {PACKAGE}, so this build cannot run TypeScript modules");
    }
    Ok(fs::write(out.join("quickjs.wasm"), engine.unwrap_or_default())?)
}

fn read(project: &Path) -> Option<Vec<u8>> {
    fs::read(project.join(FILE)).ok().filter(|bytes| blake3::hash(bytes).to_string() == DIGEST)
}

fn download(folder: &Path) -> Option<Vec<u8>> {
    let mut npm = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    npm.args(["install", "--no-save", "--ignore-scripts", "--no-audit", "--no-fund", PACKAGE, "--prefix"]).arg(folder);
    npm.output().ok().and_then(|_| read(folder))
}
