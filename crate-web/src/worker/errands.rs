//! Runs [errands](crate::errand).

use super::{plan, rows, script};
use crate::errand::{Answer, Errand, ExportRequest, SendersRequest};
use rehearsal_engine::scenario::{Scenario, Session};
use rehearsal_engine::{data, probe, pull};
use std::error::Error;

/// Runs an errand `after` so many steps of a session. An error is in words for the user.
pub(super) fn run(errand: Errand, session: &mut Session, after: usize) -> Result<Answer, Box<dyn Error>> {
    let mut present = session.clone();
    present.rewind(after);
    Ok(match errand {
        Errand::ReadScenario(text) => Answer::ReadScenario(Scenario::from_toml(&text)?),
        Errand::WriteScenario(scenario) => Answer::WriteScenario(scenario.to_toml()?),
        Errand::ReadEnv(text) => Answer::ReadEnv(data::read_env_file(&text)?),
        Errand::ReadScenarioIn(request) => {
            Answer::ReadScenarioIn(super::files::read_scenario(&request, present.server().languages())?)
        }
        Errand::FindModule(tree) => Answer::FindModule(tree.search(present.server().languages())),
        Errand::ListTables(description) => {
            Answer::ListTables(pull::tables_in(&description)?.iter().map(|table| table.name.to_string()).collect())
        }
        Errand::Preview(import) => Answer::Preview(rows::preview(present.server(), &import)?),
        Errand::MakeStep(typed) => Answer::MakeStep(rows::action(present.server(), typed)?.map(Into::into)),
        Errand::ReadArguments(fields) => Answer::ReadArguments(rows::arguments(present.server(), &fields)?),
        Errand::Export(ExportRequest { table, instance, format }) => {
            Answer::Export(present.server().export(&table, instance, format).ok_or("There are no rows to export.")?)
        }
        Errand::WritePlan(request) => {
            Answer::WritePlan(plan::files(&request, present).ok_or("Only a publish has a plan.")?)
        }
        Errand::Headroom(request) => Answer::Headroom(probe::headroom(&present, &request)?),
        Errand::Senders(SendersRequest { view, args }) => Answer::Senders(probe::senders(&present, &view, &args)?),
        Errand::Script(call) => Answer::Script(script::run(*call, session, present)?.into()),
    })
}
