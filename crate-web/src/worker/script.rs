//! Runs the [calls of the JavaScript API](crate::script).

use super::script_check;
use crate::script::{Call, Definition, Given, Return, Timed};
use rehearsal_engine::explain::Explained;
use rehearsal_engine::scenario::{Scenario, Session, Step};
use std::error::Error;

#[wasm_bindgen::prelude::wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn milliseconds() -> f64;
}

/// `present` is `session`, less the steps that the script has rewound. Only a malformed argument is an error.
pub(super) fn run(call: Call, session: &mut Session, mut present: Session) -> Result<Return, Box<dyn Error>> {
    Ok(match call {
        Call::Run(text) => {
            let Scenario { modules, steps, .. } = Scenario::from_toml(&text)?;
            modules.into_iter().for_each(|(name, source)| present.define(&name, source));
            Return::Outcomes(steps.into_iter().map(|step| play(&mut present, step)).collect())
        }
        Call::Define(Given(definition)) => {
            let Definition { name, source } = definition?;
            session.define(&name, source.into());
            Return::Nothing
        }
        Call::Play(Given(step)) => {
            let outcome = play(&mut present, step?);
            *session = present;
            Return::Outcome(outcome.into())
        }
        Call::DryRun(Given(step)) => Return::Outcome(play(&mut present, step?).into()),
        Call::Check { publish: Given(publish), deployed } => {
            let deployed = deployed.map(|Given(deployed)| deployed.map(|it| *it)).transpose()?;
            Return::Answer(script_check::answer(present, publish?, deployed)?.into())
        }
        Call::Close => Return::Nothing,
    })
}

fn play(session: &mut Session, step: Step) -> Timed {
    let start = milliseconds();
    let micros = || ((milliseconds() - start) * 1000.0).ceil() as u64;
    let moment = session.play(step);
    let play_micros = micros();
    Timed { explained: Explained::from(&*moment), micros: micros(), play_micros }
}
