//! Every recorded case, as a test. `cargo test --test conformance views/` runs one folder.

mod agreement;
mod citations;
mod differential;
mod edits;
mod examples;
mod explanations;
mod fuel;
mod limits;
mod messages;
mod mistakes;
mod semantics;
mod stack;

use libtest_mimic::{Arguments, Trial};
use std::path::{Path, PathBuf};
use std::{fs, io};

struct Case {
    name: String,
    scenario: String,
    recording: String,
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn cases() -> io::Result<Vec<Case>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../conformance");
    let mut cases = Vec::new();
    for folder in entries(&root)?.iter().filter(|path| path.is_dir()) {
        for path in entries(folder)?.iter().filter(|path| path.extension().is_some_and(|ending| ending == "toml")) {
            cases.push(Case {
                name: path.strip_prefix(&root).unwrap_or(path).with_extension("").display().to_string(),
                scenario: fs::read_to_string(path)?,
                recording: fs::read_to_string(path.with_extension("expected.json"))?,
            });
        }
    }
    Ok(cases)
}

fn main() -> io::Result<()> {
    let trial = |Case { name, scenario, recording }| {
        let folder = name.split('/').next().unwrap_or_default().to_owned();
        Trial::test(name.clone(), move || {
            messages::check(&name, &agreement::check(&folder, &scenario, &recording)?)?;
            Ok(explanations::check(&scenario, &recording)?)
        })
    };
    let mut trials: Vec<_> = cases()?.into_iter().map(trial).collect();
    for path in entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/conformance/mistakes"))? {
        let topic = path.file_stem().unwrap_or_default().to_string_lossy();
        trials.extend(mistakes::trials(&topic, &fs::read_to_string(&path)?));
    }
    trials.extend(differential::trials());
    trials.extend(examples::trials()?);
    trials.extend(limits::CASES.iter().map(|case| Trial::test(format!("limits/{}", case.name), || Ok(case.check()?))));
    trials.extend(semantics::trials());
    trials.extend(edits::trials());
    trials.push(Trial::test("fuel", || fuel::check(&cases()?)));
    trials.push(Trial::test("citations", || citations::check(&cases()?)));
    trials.push(Trial::test("stack", stack::check));
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}
