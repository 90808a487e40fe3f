//! Turns the examples into JSON, so that the page can show one before the engine has loaded, with no TOML parser.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

const EXAMPLES: &str = "../static/examples";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={EXAMPLES}");
    let mut index = read("index")?;
    let examples = index.get_mut("example").and_then(toml::Value::as_array_mut).ok_or("the index lists no example")?;
    for example in examples.iter_mut().filter_map(toml::Value::as_table_mut) {
        let name = example.get("name").and_then(toml::Value::as_str).ok_or("an example has no name")?;
        example.insert("scenario".into(), read(name)?.into());
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("examples.json"), serde_json::to_string(examples)?)?;

    if env::var("CARGO_CFG_TARGET_ARCH")? == "wasm32" {
        // The default of 1 MiB ends before the browser's own stack does, and within the engine's nesting limits.
        println!("cargo::rustc-link-arg-bin=worker=-zstack-size={}", 16 << 20);
        // scripts/split cuts the programs by what each function refers to, which only the linker knows.
        println!("cargo::rustc-link-arg-bins=--emit-relocs");
    }
    Ok(())
}

fn read(name: &str) -> Result<toml::Table, Box<dyn Error>> {
    let path = format!("{EXAMPLES}/{name}.toml");
    let text = fs::read_to_string(&path).map_err(|cause| format!("{path}: {cause}"))?;
    Ok(text.parse().map_err(|cause| format!("{path}: {cause}"))?)
}
