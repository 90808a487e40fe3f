//! `rehearse check`: will this publish pass on that database?

mod arguments;
mod deployment;
mod output;
mod progress;

pub use arguments::Arguments;

use deployment::Deployment;
use output::Conclusion;
use rehearsal_engine::Mask;
use rehearsal_engine::explain::{Explained, diagnose};
use rehearsal_engine::host::{Action, Publish, Verdict};
use rehearsal_engine::program::BuildOptions;
use serde::{Deserialize, Serialize};
use std::process::ExitCode;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Forecast {
    WillPass,
    WillFail,
    CannotTell,
}

pub fn check(arguments: &Arguments) -> Result<ExitCode, String> {
    let environments = arguments.environments()?;
    let mask: Mask = environments.values().filter(|_| !arguments.show_secrets).collect();
    let conclusion = conclude(arguments, environments).map_err(|message| mask.apply(&message))?;
    output::print(&conclusion, &mask, arguments.format())?;
    Ok(ExitCode::from(match conclusion.verdict {
        Forecast::WillPass => 0,
        Forecast::WillFail => 1,
        Forecast::CannotTell => 3,
    }))
}

fn conclude(arguments: &Arguments, environments: arguments::Environments) -> Result<Conclusion, String> {
    let (old, new) = (arguments.module(&arguments.from)?, arguments.module(&arguments.to)?);
    let mut deployment = Deployment::new(arguments, old.source);
    let first = Publish {
        env: environments.old,
        build: BuildOptions { env: environments.build.clone(), ..BuildOptions::default() },
        skip_init: arguments.skip_init,
        ..Publish::default()
    };
    if !deployment.set_up(arguments, first)? {
        let Deployment { notes, doubts, .. } = deployment;
        return Ok(Conclusion { verdict: Forecast::CannotTell, publish: None, notes, doubts, module: new });
    }

    deployment.session.define("new", new.source.clone().into());
    let moment = deployment.play(Action::Publish(Publish {
        module: "new".into(),
        replace_env: environments.new.is_some(),
        env: environments.new.unwrap_or_default(),
        build: BuildOptions { env: environments.build, ..BuildOptions::default() },
        break_clients: arguments.break_clients,
        ..Publish::default()
    }));
    let publish = Explained { outcome: moment.outcome.clone(), diagnoses: diagnose(&moment) };
    let doubts = deployment.doubts_about(&moment);
    let verdict = match moment.outcome.result {
        Verdict::Unsupported => Forecast::CannotTell,
        result if !result.passed() => Forecast::WillFail,
        _ if doubts.is_empty() => Forecast::WillPass,
        _ => Forecast::CannotTell,
    };
    Ok(Conclusion { verdict, publish: Some(publish), notes: deployment.notes, doubts, module: new })
}
