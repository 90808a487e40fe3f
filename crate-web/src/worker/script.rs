//! Runs the [calls of the JavaScript API](crate::script).

use super::script_check;
use crate::script::{Call, Definition, Given, Loaded, Project, Return, Timed};
use rehearsal_engine::explain::Explained;
use rehearsal_engine::host::Action;
use rehearsal_engine::project::{Search, Tree};
use rehearsal_engine::scenario::{Scenario, Session, Step};
use rehearsal_engine::testing::{Failure, identity};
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
            Return::Outcomes(steps.into_iter().map(|step| play(&mut present, step, Judged::IfItExpects)).collect())
        }
        Call::Define(Given(definition)) => {
            let Definition { name, source } = definition?;
            session.define(&name, source.into());
            Return::Nothing
        }
        Call::Play(Given(step)) => {
            let outcome = play(&mut present, step?, Judged::IfItExpects);
            *session = present;
            Return::Outcome(outcome.into())
        }
        Call::Invoke { step: Given(step), args } => {
            let mut step = step?;
            let Action::Call { reducer, client, .. } = &step.action else {
                return Err("only a call takes arguments".into());
            };
            step.action = present.calling(client, reducer, &args)?;
            let outcome = play(&mut present, step, Judged::Always);
            *session = present;
            Return::Outcome(outcome.into())
        }
        Call::Rows { query, client, marker } => {
            let json = present.rows_as_json(&client, &query, Some(&marker))?;
            *session = present;
            Return::Text(json)
        }
        Call::Identity(client) => Return::Text(identity(&client)),
        Call::Load(Given(project)) => Return::Loaded(load(session, project?)?),
        Call::DryRun(Given(step)) => Return::Outcome(play(&mut present, step?, Judged::IfItExpects).into()),
        Call::Check { publish: Given(publish), deployed } => {
            let deployed = deployed.map(|Given(deployed)| deployed.map(|it| *it)).transpose()?;
            Return::Answer(script_check::answer(present, publish?, deployed)?.into())
        }
        Call::Close => Return::Nothing,
    })
}

/// Whether a step that goes otherwise than expected is a mismatch. One that expects nothing is then expected to pass.
#[derive(PartialEq)]
enum Judged {
    Always,
    IfItExpects,
}

fn play(session: &mut Session, step: Step, judged: Judged) -> Timed {
    let start = milliseconds();
    let micros = || ((milliseconds() - start) * 1000.0).ceil() as u64;
    let moment = session.play(step);
    let play_micros = micros();
    let mismatch =
        Failure::of(&moment).filter(|_| judged == Judged::Always || moment.step.expects_something()).map(|it| it.0);
    Timed { explained: Explained::from(&*moment), micros: micros(), play_micros, mismatch }
}

fn load(session: &mut Session, Project { name, paths, texts }: Project) -> Result<Loaded, String> {
    match (Tree { paths, texts, ..Tree::default() }).search(session.server().languages()) {
        Search::Needs(needs) => Ok(Loaded { needs, ..Loaded::default() }),
        Search::Found { source, features, .. } => {
            session.define(&name, source.into());
            Ok(Loaded { features: features.into_iter().collect(), ..Loaded::default() })
        }
        Search::Several(names) => Err(format!("the folder has several modules: {}", names.join(", "))),
        Search::Invalid(cause) => Err(cause),
        Search::Nothing => Err("the folder has no module: there is no src/lib.rs or src/index.ts in it".into()),
    }
}
