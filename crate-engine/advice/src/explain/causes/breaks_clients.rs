//! The plan disconnects every client: an error if the publish did not allow that, and a warning if it did.

use super::table_not_empty;
use crate::explain::Fact;
use crate::explain::case::Case;
use crate::explain::finding::Finding;
use crate::explain::remedy::Remedy;
use crate::explain::words::{count, listed};
use rehearsal_database::migrate::{Plan, Step, StepKind};
use rehearsal_database::value::Location;
use rehearsal_host::program::Change;

pub fn find(case: &Case) -> Option<Finding> {
    let plan = case.evidence.plan.as_deref()?;
    let message = |why| format!("This publish has to disconnect every client, because {why}, and is not allowed to.");
    let allow = case.republish("Allow the disconnect", |publish| publish.break_clients = true);
    let finding = explain(plan, |why| Finding::error("breaks-clients", "", message(why)));
    Some(finding.remedies(plan.steps.iter().filter_map(|step| keep_name(case, plan, step)).flatten()).remedies(allow))
}

pub fn warn(case: &Case) -> Option<Finding> {
    let clients = &case.outcome.disconnected;
    let plan = case.evidence.plan.as_deref().filter(|plan| plan.breaks_clients() && !clients.is_empty())?;
    let message = |why| format!("This publish disconnects {}, because {why}.", count(clients.len(), "client"));
    let finding = explain(plan, |why| Finding::warning("clients-disconnected", "", message(why)));
    let remedies = plan.steps.iter().filter_map(|step| keep_name(case, plan, step)).flatten();
    Some(finding.fact("Clients", listed(clients.iter().map(|client| case.client(client)))).remedies(remedies))
}

/// Makes a finding of the first reason, and gives it the others as evidence.
fn explain(plan: &Plan, finding: impl FnOnce(String) -> Finding) -> Finding {
    let mut reasons = plan.steps.iter().filter_map(|step| reason(plan, step));
    let filters =
        || ("it changes the row-level security".into(), plan.new.filters.first().and_then(|it| it.at.as_ref()));
    let (why, at) = reasons.next().unwrap_or_else(filters);
    finding(why).at(at).facts(reasons.map(|(why, at)| Fact::new("Also because", why).placed(at)))
}

fn reason<'a>(plan: &'a Plan, step: &Step) -> Option<(String, Option<&'a Location>)> {
    let name = &step.name;
    Some(match step.kind {
        StepKind::RemoveView => match plan.new.view(name) {
            Some(view) => (format!("it changes the columns, key or parameters of the view `{name}`"), view.at.as_ref()),
            None => (format!("it removes the view `{name}`"), None),
        },
        StepKind::RemoveTable => (format!("it removes the table `{name}`"), None),
        StepKind::AddColumns => {
            let added = plan.new_table(step)?.columns.get(plan.old_table(step)?.columns.len())?;
            (format!("it adds the column `{}` to `{name}`", added.name), added.at.as_ref())
        }
        StepKind::ReschemaEventTable => {
            (format!("it changes the columns of the event table `{name}`"), plan.new_table(step)?.at.as_ref())
        }
        _ => return None,
    })
}

/// Avoids the disconnect for a table or a view that was only renamed, by keeping the name that the server knows.
fn keep_name(case: &Case, plan: &Plan, step: &Step) -> Option<Vec<Remedy>> {
    match step.kind {
        StepKind::RemoveTable => Some(table_not_empty::keep_name(case, plan.old_table(step)?)),
        StepKind::RemoveView if plan.new.view(&step.name).is_none() => {
            let row = plan.old.view(&step.name)?.row_name.as_ref().map(|row| &row.name);
            let mut added = plan.new.views.iter().filter(|view| plan.old.view(&view.name).is_none());
            let renamed = added.find(|view| view.row_name.as_ref().map(|row| &row.name) == row)?;
            let keep = Remedy::new(format!("Keep the old name `{}`", step.name));
            Some(case.changing(Change::NameView { view: renamed, name: &step.name }, keep))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::*;

    #[test]
    fn a_renamed_view_can_keep_its_name() {
        let diagnoses = example("view-renamed", &[]);
        check(
            &diagnoses,
            r#"
            breaks-clients: This publish has to disconnect every client, because it removes the view `featured`, and
              is not allowed to.
            Fix: Keep the old name with `name = "featured"` => UpdatePerformed
            Fix: Allow the disconnect => UpdatePerformedWithClientDisconnect
            - Disconnects alice."#,
        );
        check_edit(&diagnoses, "accessor = spotlight, name = \"featured\", public");
    }

    #[test]
    fn an_allowed_disconnect_names_the_clients() {
        let diagnoses = recorded("core/remove-view", 5);
        check(
            &diagnoses,
            "
            clients-disconnected: This publish disconnects 1 client, because it removes the view `leaders`.
            Clients: alice",
        );
    }
}
