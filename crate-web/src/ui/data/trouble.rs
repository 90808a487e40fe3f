//! What a write did to the views, where that is not what its author expects.

use crate::ui::Ui;
use crate::ui::text::prose;
use crate::wording::short_sender;
use rehearsal_engine::host::{Action, Call, DatabaseInfo, Ending, FunctionKind};
use rehearsal_engine::program::Stop;
use yew::prelude::*;

/// Says why the last step was refused, and which view failed in it. Both can happen to a step that this tab makes.
pub fn last_failure(ui: &Ui) -> Html {
    let Some((entry, account)) = ui.last_step() else { return Html::default() };
    let failed_view = account.report.calls.iter().find(|call| is_a_failed_view(call)).map(failure);
    let words = match (&entry.step.action, failed_view) {
        (Action::Publish(_) | Action::Call { .. }, _) => return Html::default(),
        (_, Some(failure)) if account.outcome.result.passed() => format!("In the last step, {failure}."),
        (_, Some(failure)) => format!("The last step changed nothing, because {failure}."),
        (_, None) if account.outcome.result.passed() => return Html::default(),
        (_, None) => format!("The last step changed nothing. {}", account.outcome.errors.join(" ")),
    };
    html! { <p class="note bad" role="alert">{prose(&words)}</p> }
}

/// Whether some reader of the view has rows that no longer follow the tables.
pub fn is_stale(database: &DatabaseInfo, view: &str) -> bool {
    database.instances.iter().any(|instance| instance.stale && instance.view == view)
}

/// Stands above the rows of an instance that is out of date.
pub fn stale_rows() -> Html {
    html! {
        <p class="note warn" role="status">
            <strong>{"These rows are out of date. "}</strong>
            {"A view failed when it was to run, so the server goes on giving readers what it had before."}
        </p>
    }
}

fn is_a_failed_view(call: &Call) -> bool {
    call.kind == FunctionKind::View && call.ending != Ending::Returned
}

fn failure(Call { function, sender, ending, .. }: &Call) -> String {
    let reader = sender.as_deref().map(|sender| format!(", read as {},", short_sender(sender))).unwrap_or_default();
    format!("the view `{function}`{reader} {}", what_it_does(ending))
}

/// How a view fails, in words that follow its name.
pub fn what_it_does(ending: &Ending) -> String {
    match ending {
        Ending::Stopped(Stop::Panic { message, .. }) => format!("panics: {message}"),
        Ending::Stopped(Stop::BudgetExceeded { .. }) => "exhausts the budget".into(),
        Ending::Stopped(Stop::WorkCap { .. }) => "reaches Rehearsal's work cap".into(),
        Ending::Stopped(Stop::Unsupported(lack)) => format!("needs what Rehearsal cannot run: {}", lack.reason),
        Ending::DuplicateKey { column, key, .. } => format!("gives two rows with {column} = {key}"),
        Ending::BadQuery { error, .. } | Ending::Error(error) => format!("fails: {error}"),
        _ => "traps".into(),
    }
}
