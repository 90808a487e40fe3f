//! The page's examples do what they say, and each whose source fails has a fix after which it passes.

use libtest_mimic::{Failed, Trial};
use rehearsal_engine::explain::diagnose;
use rehearsal_engine::program::Artifact;
use rehearsal_engine::scenario::{Files, FoundModule, Scenario, Session};
use serde::Deserialize;
use std::{fs, io};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../static/examples");

#[derive(Deserialize)]
struct Index {
    example: Vec<Example>,
}

#[derive(Deserialize)]
struct Example {
    name: String,
    message: Option<String>,
}

struct Binaries;

impl Files for Binaries {
    fn module(&self, path: &str, _: Option<&str>) -> Result<FoundModule, String> {
        Ok(Artifact::Binary(fs::read(format!("{FOLDER}/{path}")).map_err(|cause| cause.to_string())?.into()).into())
    }

    fn text(&self, path: &str) -> Result<String, String> {
        Err(format!("the page cannot fetch {path}"))
    }
}

pub fn trials() -> io::Result<Vec<Trial>> {
    let index: Index =
        toml::from_str(&fs::read_to_string(format!("{FOLDER}/index.toml"))?).map_err(io::Error::other)?;
    Ok(index.example.into_iter().map(|it| Trial::test(format!("examples/{}", it.name), move || check(&it))).collect())
}

fn check(Example { name, message }: &Example) -> Result<(), Failed> {
    let scenario = Scenario::from_bytes_among(&fs::read(format!("{FOLDER}/{name}.toml"))?, &Binaries)?;
    for moment in Session::new().play_all(&scenario) {
        let (result, errors, diagnoses) = (moment.outcome.result, &moment.outcome.errors, diagnose(&moment));
        let is_as_told = match moment.step.expect {
            None => result.passed() && diagnoses.is_empty(),
            Some(expected) => {
                result == expected
                    && message.as_ref().is_none_or(|message| errors.iter().any(|error| error.starts_with(message)))
                    && (moment.source().is_none() || diagnoses[0].fixes.iter().any(|fix| fix.result.passed()))
            }
        };
        if !is_as_told {
            return Err(format!("{}: {result} {errors:?} {diagnoses:#?}", moment.step.action).into());
        }
    }
    Ok(())
}
