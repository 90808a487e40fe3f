//! How a real database's catalog, its deployed module and the source that is believed to be deployed differ.

use crate::explain::words::names;
use rehearsal_database::migrate::{Plan, PlanError, Step, StepKind};
use rehearsal_database::schema::Schema;
use rehearsal_database::value::Name;
use rehearsal_host::program::{Artifact, BuildOptions};
use rehearsal_host::{Action, Drift, Server, Verdict};
use std::collections::BTreeSet;
use std::rc::Rc;

/// What would mend the views of a catalog.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Repair {
    /// Statements for the owner, which have been tried here and leave no drift.
    Statements(Vec<String>),
    /// Nothing short of deleting all data is known to work on the real server.
    DeleteData,
}

/// How the catalog differs from the deployed module, as a sentence for each way.
pub fn differences(server: &Server) -> Vec<String> {
    let Drift { lost, stray } = server.drift();
    let lost = (!lost.is_empty()).then(|| format!("the catalog lacks {}, which the module declares", views(&lost)));
    let stray = (!stray.is_empty()).then(|| format!("the catalog has {}, which the module lacks", views(&stray)));
    lost.into_iter().chain(stray).chain(server.discrepancies().iter().cloned()).collect()
}

fn views(list: &[String]) -> String {
    format!("the view{} {}", if list.len() == 1 { "" } else { "s" }, names(list))
}

/// `None` if no view has drifted.
pub fn repair(server: &Server) -> Option<Repair> {
    let is_sound = |server: &Server| server.drift() == Drift::default();
    if is_sound(server) {
        return None;
    }
    let (statements, mut trial) = (renamings(server), server.clone());
    let is_played = statements.iter().all(|it| trial.play(&Action::sql(it)).outcome.result == Verdict::Ok);
    Some(if is_played && is_sound(&trial) { Repair::Statements(statements) } else { Repair::DeleteData })
}

/// Gives each row of `st_view` that was renamed the name of the view whose table it points to.
fn renamings(server: &Server) -> Vec<String> {
    let statement = |(id, name)| format!("UPDATE st_view SET view_name = '{name}' WHERE view_id = {id}");
    server.renamed_views().into_iter().map(statement).collect()
}

/// How the schema of `source` differs from the deployed one, as the steps or the refusals of a publish of it.
///
/// # Errors
///
/// If there is no database, or what the source declares cannot be told.
pub fn from_source(server: &Server, source: &Artifact, options: &BuildOptions) -> Result<Vec<String>, String> {
    let deployed = server.schema().ok_or("there is no database")?;
    let program = server.languages().build(source, options).program;
    let program = program.map_err(|_| "the source cannot be read: `rehearse inspect` says why")?;
    let schema = Rc::new(program.declarations().validate().map_err(|invalid| invalid.to_string())?);
    // Each view and each filter that stays has steps of its own, although it has not changed.
    let is_routine = |step: &Step| match step.kind {
        StepKind::AddRowLevelSecurity | StepKind::RemoveRowLevelSecurity => {
            [deployed, &schema].iter().all(|side| side.filters.iter().any(|filter| filter.sql == step.name))
        }
        kind => kind == StepKind::UpdateView,
    };
    let mut found: Vec<String> = match Plan::between(deployed, &schema) {
        Ok(plan) => plan.steps.iter().filter(|step| !is_routine(step)).map(ToString::to_string).collect(),
        Err(PlanError::Refused(refusals)) => refusals.iter().map(ToString::to_string).collect(),
        Err(_) => return Err("the two schemas cannot be compared: `rehearse check` says why".into()),
    };
    for (side, has, lacks) in [("source", &schema, deployed), ("deployed module", deployed, &schema)] {
        let functions = |schema: &Schema| -> BTreeSet<Name> {
            schema.reducers.iter().chain(&schema.procedures).map(|function| function.name.clone()).collect()
        };
        found.extend((&functions(has) - &functions(lacks)).iter().map(|name| format!("only the {side} has `{name}`")));
    }
    Ok(found)
}
