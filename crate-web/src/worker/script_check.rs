//! `session.check`: the deployment check, with its options and its advice in a script's terms.

use crate::script::Deployed;
use rehearsal_engine::check::{Answer, Deployment, Doubt, Missing, Setup, SetupError, Start, check};
use rehearsal_engine::data::{Generate, Import, Remedy};
use rehearsal_engine::host::{Action, Publish};
use rehearsal_engine::privacy::Veil;
use rehearsal_engine::program::Artifact;
use rehearsal_engine::scenario::{Session, Step};

/// Checks a publish on the database that is `deployed` or, without that, on the one that the session's steps have made.
///
/// Nothing is withheld from the answer, since it goes back to the very script that gave the rows and the values.
///
/// # Errors
///
/// If the step is no publish, if a module is not defined, or if no real database can be as `deployed` says.
pub(super) fn answer(mut session: Session, step: Step, deployed: Option<Deployed>) -> Result<Answer, String> {
    let Action::Publish(publish) = &step.action else { return Err("only a publish can be checked".into()) };
    let (candidate, veil) = (defined(&session, &publish.module)?, Veil::default());
    let Some(deployed) = deployed else {
        return Ok(Answer::new(&check(&Deployment::new((*session).clone()), step), &veil, with_step));
    };

    let work_cap = session.server().work_cap();
    session.rewind(0);
    session.play(Action::WorkCap(work_cap));
    let mut deployment =
        match setup(&session, deployed, publish)?.deploy((*session).clone(), &veil, Remedy::in_a_scenario) {
            Ok(deployment) => deployment,
            Err(SetupError::Unsupported(reason)) => return Ok(Answer::without_database(reason)),
            Err(SetupError::Wrong(reason)) => return Err(reason),
        };
    deployment.define(&publish.module, candidate);
    Ok(Answer::new(&check(&deployment, step), &veil, with_options))
}

fn defined(session: &Session, name: &str) -> Result<Artifact, String> {
    session.server().artifact(name).cloned().ok_or_else(|| format!("no module `{name}` has been defined"))
}

/// As on the command line, the deployed module is built with the features and variables of the `next` one.
fn setup(session: &Session, deployed: Deployed, next: &Publish) -> Result<Setup, String> {
    let (data, mut skipped) = (deployed.data.unwrap_or_default(), deployed.skip_columns.unwrap_or_default());
    if let Some(table) = skipped.keys().find(|table| !data.contains_key(*table)) {
        return Err(format!("`skip_columns` names `{table}`, which has no `data`"));
    }
    let import = |(table, text): (String, String)| {
        let skip_columns = skipped.remove(&table).unwrap_or_default();
        (table.clone(), Import { table, text, dates: deployed.dates, skip_columns })
    };
    let generate = |(table, rows)| Generate { table, rows, seed: 0 };
    Ok(Setup {
        start: Start::Published {
            module: defined(session, &deployed.module)?,
            knows_environment: deployed.env.is_some(),
            publish: Publish {
                env: deployed.env.unwrap_or_default(),
                build: next.build.clone(),
                skip_init: deployed.skip_init.unwrap_or_default(),
                ..Publish::default()
            },
        },
        imports: data.into_iter().map(import).collect(),
        empty: deployed.empty.unwrap_or_default(),
        generate: deployed.generate.into_iter().flatten().map(generate).collect(),
        unread: deployed.unread.unwrap_or_default(),
        read: deployed.read.unwrap_or_default(),
        budget: deployed.budget,
    })
}

/// A doubt, with the step that would settle it.
fn with_step(doubt: &Doubt) -> String {
    let step = doubt.action().map(|action| serde_json::to_string(&Step::from(action)).expect("a step is plain data"));
    let advice = step.map(|step| match &doubt.missing {
        Missing::Rows(_) => format!("; import its rows or, if it has none, play `{step}`"),
        _ => format!("; play `{step}`"),
    });
    placed(doubt, &advice.unwrap_or_default())
}

/// A doubt, with the options of [`Deployed`] that would settle it.
fn with_options(doubt: &Doubt) -> String {
    let advice = match &doubt.missing {
        Missing::Rows(_) => "; give its rows in `data`, or list it in `empty`",
        Missing::Arguments(_) => "; give them in `read`, or list the view in `unread`",
        Missing::Readers(_) | Missing::Read { .. } => "; if nobody reads it, list it in `unread`",
        Missing::Environment => "; give the deployed environment in `env`",
        Missing::Nothing => "",
    };
    placed(doubt, advice)
}

fn placed(Doubt { message, at, .. }: &Doubt, advice: &str) -> String {
    format!("{}{message}{advice}", at.as_ref().map(|at| format!("{at}: ")).unwrap_or_default())
}
