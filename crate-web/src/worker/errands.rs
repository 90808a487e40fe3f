//! Runs [errands](crate::errand).

use crate::errand::{Definition, Errand};
use rehearsal_engine::explain::Explained;
use rehearsal_engine::scenario::{Scenario, Session, Step};
use rehearsal_engine::{data, probe};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::error::Error;

const PREVIEW_ROWS: usize = 8;
const NO_DATABASE: &str = "There is no database yet.";

type Answer = Result<String, Box<dyn Error>>;

#[wasm_bindgen::prelude::wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn milliseconds() -> f64;
}

pub(super) fn run(errand: Errand, session: &mut Session, after: usize) -> Answer {
    let mut present = session.clone();
    present.rewind(after);
    match errand {
        Errand::ReadScenario(text) => json(&Scenario::from_toml(&text)?),
        Errand::WriteScenario(scenario) => json(&read::<Scenario>(scenario)?.to_toml()?),
        Errand::ReadEnv(text) => json(&data::read_env_file(&text)?),
        Errand::FindModule(tree) => json(&tree.search()),

        Errand::Preview(import) => json(&import.preview(present.server().store().ok_or(NO_DATABASE)?, PREVIEW_ROWS)?),
        Errand::Export { table, instance, format } => {
            json(&present.server().export(&table, instance, format).ok_or("There are no rows to export.")?)
        }
        Errand::Headroom(request) => json(&probe::headroom(&present, &request)?),
        Errand::Senders { view, args } => json(&probe::senders(&present, &view, &args)?),

        Errand::Run(text) => {
            let Scenario { modules, steps, .. } = Scenario::from_toml(&text)?;
            modules.into_iter().for_each(|(name, source)| present.define(&name, source));
            let outcomes = steps.into_iter().map(|step| play(&mut present, step)).collect::<Result<Vec<_>, _>>()?;
            Ok(format!("[{}]", outcomes.join(",")))
        }
        Errand::Define(definition) => {
            let Definition { name, source } = read(definition)?;
            session.define(&name, source.into());
            json(&())
        }
        Errand::Play(step) => {
            let answer = play(&mut present, read(step)?);
            *session = present;
            answer
        }
        Errand::DryRun(step) => play(&mut present, read(step)?),
        Errand::Close => json(&()),
    }
}

fn play(session: &mut Session, step: Step) -> Answer {
    #[derive(Serialize)]
    struct Timed {
        #[serde(flatten)]
        explained: Explained,
        micros: u64,
    }

    let start = milliseconds();
    let moment = session.play(step);
    let explained = Explained::from(&*moment);
    json(&Timed { explained, micros: ((milliseconds() - start) * 1000.0).ceil() as u64 })
}

/// The error leaves out its place, since the caller wrote an object and never saw this text.
fn read<T: DeserializeOwned>(text: String) -> Result<T, String> {
    serde_json::from_str(&text).map_err(|cause| {
        let message = cause.to_string();
        message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause).to_owned()
    })
}

fn json(answer: &impl Serialize) -> Answer {
    Ok(serde_json::to_string(answer)?)
}
