//! A step's result in a few words. The verdict bar, the report and the timeline all show this one.

use crate::protocol::{Account, Slip};
use crate::wording::{count, sentence};
use rehearsal_engine::check::Forecast;
use rehearsal_engine::host::Verdict;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Light {
    /// It passes, and nothing was assumed, lost or left to say.
    Green,
    /// There is nothing to judge.
    Unlit,
    Warning,
    Unknown,
    RolledBack,
    Refused,
}

#[derive(Debug, PartialEq)]
pub struct Summary {
    pub light: Light,
    pub title: String,
}

impl Summary {
    fn new(light: Light, title: impl Into<String>) -> Self {
        Self { light, title: title.into() }
    }

    /// Of a dry run, which speaks of the real database and so goes by the check.
    pub fn of_forecast(account: &Account) -> Self {
        let (result, deleted) = (account.outcome.result, account.rows_deleted());
        match (account.conclusion.as_ref().map(|it| it.forecast), &account.slip) {
            (_, Some(Slip::EmptyModule)) => Self::new(Light::Warning, "The module is empty"),
            (Some(Forecast::WillFail), _) => Self::of_failure(result, false),
            (_, Some(Slip::UnnamedFile(_))) => Self::new(Light::Warning, "A file is not in the module"),
            (Some(Forecast::CannotTell) | None, _) => Self::new(Light::Unknown, "Cannot tell"),
            _ if deleted > 0 => Self::new(Light::Warning, format!("Will delete {}", count(deleted, "row"))),
            _ if result == Verdict::Created && account.had_database => {
                Self::new(Light::Warning, "Will delete all data")
            }
            _ if result == Verdict::Created => Self::new(Light::Unlit, "Nothing to compare with"),
            _ if result == Verdict::NoUpdateNeeded => Self::new(Light::Unlit, "Nothing to publish"),
            _ if result == Verdict::UpdatePerformedWithClientDisconnect => {
                Self::new(Light::Warning, "Will disconnect clients")
            }
            _ if !account.diagnoses.is_empty() => Self::new(Light::Warning, "Will pass, with warnings"),
            _ => Self::new(Light::Green, "Will pass"),
        }
    }

    /// Of a step that has been played, which says what happened to the database here.
    pub fn of_step(account: &Account) -> Self {
        let (result, deleted) = (account.outcome.result, account.rows_deleted());
        match account.conclusion.as_ref().map(|it| it.forecast) {
            _ if result == Verdict::Unsupported => Self::new(Light::Unknown, "Cannot tell"),
            _ if !result.passed() => Self::of_failure(result, true),
            Some(Forecast::WillFail) => Self::new(Light::Refused, "Published only here"),
            _ if result == Verdict::NoUpdateNeeded => Self::new(Light::Unlit, "Nothing changed"),
            _ if deleted > 0 => Self::new(Light::Warning, format!("Published, and {} deleted", count(deleted, "row"))),
            Some(Forecast::CannotTell) => Self::new(Light::Unknown, "Published, with doubts"),
            _ if result == Verdict::UpdatePerformedWithClientDisconnect => {
                Self::new(Light::Warning, "Published, and clients disconnected")
            }
            _ if account.slip.is_some() || !account.diagnoses.is_empty() => {
                Self::new(Light::Warning, "Published, with warnings")
            }
            _ => Self::new(Light::Green, "Published"),
        }
    }

    /// Of a publish that fails. If its result is a pass, it is `spacetime publish` that refuses it.
    pub fn of_failure(result: Verdict, played: bool) -> Self {
        let (light, future, past) = match result {
            Verdict::ErrorExecutingMigration => (Light::RolledBack, "Will roll back", "Rolled back"),
            Verdict::CompileError => (Light::Refused, "Will not compile", "Did not compile"),
            _ => (Light::Refused, "Will be refused", "Refused"),
        };
        Self::new(light, if played { past } else { future })
    }
}

/// The one line that says most about a dry run, with code between backticks.
///
/// The bar may have room for only its start. So a pass starts with the rows that it rests on, and any other verdict
/// with its cause.
pub fn reason(account: &Account) -> String {
    let Account { outcome, report, diagnoses, slip, conclusion, .. } = account;
    let refusal = report.refusals.first().map(|refusal| sentence(&refusal.message));
    let doubt = || conclusion.as_ref()?.doubts.first().map(|doubt| sentence(&doubt.message));
    let caution = refusal.or_else(|| slip.as_ref().map(of_slip)).or_else(doubt).or_else(|| of_creation(account));
    let diagnosis = diagnoses.first().map(|diagnosis| &diagnosis.message).or(outcome.errors.first()).cloned();
    let plan = || match (outcome.result, outcome.steps.len()) {
        (Verdict::NoUpdateNeeded, _) => "Edit the source or the environment.".into(),
        (_, 0) => "No migration is needed.".into(),
        (_, steps) => format!("{}.", count(steps as u64, "migration step")),
    };
    let sentences = match caution {
        None if outcome.result.passed() => [of_basis(account), Some(diagnosis.unwrap_or_else(plan))],
        caution => [caution.or(diagnosis), of_basis(account)],
    };
    Vec::from_iter(sentences.into_iter().flatten()).join(" ")
}

/// The rows that a publish was tried on, if it got as far as them.
pub fn of_basis(Account { outcome, conclusion, had_database, .. }: &Account) -> Option<String> {
    let is_tried = *had_database
        && matches!(
            outcome.result,
            Verdict::UpdatePerformed | Verdict::UpdatePerformedWithClientDisconnect | Verdict::ErrorExecutingMigration
        );
    conclusion.as_ref().filter(|_| is_tried).map(|conclusion| format!("Tried {}.", conclusion.rests_on))
}

pub fn of_slip(slip: &Slip) -> String {
    match slip {
        Slip::EmptyModule => "It declares no table, view or reducer.".into(),
        Slip::UnnamedFile(path) => format!("No `mod` line names `{path}`, so nothing in it is published."),
    }
}

/// What it means that a publish makes the database anew, if it does.
pub fn of_creation(account: &Account) -> Option<String> {
    (account.outcome.result == Verdict::Created).then(|| match account.rows_deleted() {
        _ if !account.had_database => {
            "No version is deployed, so this creates the database and tries no migration.".into()
        }
        rows => format!("It deletes the database, with its {}, and makes an empty one.", count(rows, "row")),
    })
}
