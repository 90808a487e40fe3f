//! What the editor shows beside the text: marks, fuel and names to complete.

use crate::model::Model;
use crate::wording::{self, brief, sentence};
use rehearsal_engine::check::Doubt;
use rehearsal_engine::explain::Severity;
use rehearsal_engine::host::{Call, ModuleInfo, Verdict};
use serde::Serialize;

/// A line that spends less than this share of the costliest line's fuel gets no bar.
const LEAST_SHARE: f64 = 0.01;

/// A message about one line, counted from 1.
#[derive(PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export))]
pub struct Mark {
    pub file: String,
    pub line: u32,
    severity: Severity,
    message: String,
}

/// What one line spent: in words, and as a share of the costliest line.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export))]
pub struct LineFuel {
    line: u32,
    label: String,
    share: f64,
}

/// Something that the module declares. A column names its table.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export))]
pub struct Name<'a> {
    kind: NameKind,
    label: &'a str,
    detail: String,
    table: Option<&'a str>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
enum NameKind {
    Table,
    Column,
    Key,
}

impl Mark {
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// The places that the last dry run names, the cause first.
pub fn marks(model: &Model) -> Vec<Mark> {
    let Some((_, account)) = &model.answers.forecast.last else { return Vec::new() };
    let mark = |diagnosis: &rehearsal_engine::explain::Diagnosis| {
        let at = diagnosis.place.as_ref()?;
        Some(Mark {
            file: at.file.to_string(),
            line: at.line,
            severity: diagnosis.severity,
            message: diagnosis.message.clone(),
        })
    };
    let doubt = |Doubt { message, at, .. }: &Doubt| {
        at.as_ref().map(|at| Mark {
            file: at.file.to_string(),
            line: at.line,
            severity: Severity::Warning,
            message: sentence(message),
        })
    };
    let doubts = account.conclusion.iter().flat_map(|conclusion| &conclusion.doubts).filter_map(doubt);
    account.diagnoses.iter().filter(|it| it.code != "assumption").filter_map(mark).chain(doubts).collect()
}

/// Fuel by line in `file`, from the costliest run of each function.
pub fn fuel(model: &Model, file: &str) -> Vec<LineFuel> {
    let samples = calls_of_draft(model).iter().flat_map(|call| &call.fuel_by_line);
    let most = samples.clone().map(|(_, fuel)| *fuel).max().unwrap_or_default() as f64;
    let mut lines: Vec<LineFuel> = Vec::new();
    for (at, fuel) in samples.filter(|(at, fuel)| &*at.file == file && *fuel as f64 / most >= LEAST_SHARE) {
        let spent = LineFuel { line: at.line, label: brief(*fuel), share: *fuel as f64 / most };
        match lines.iter_mut().find(|known| known.line == at.line) {
            Some(known) if known.share < spent.share => *known = spent,
            Some(_) => {}
            None => lines.push(spent),
        }
    }
    lines
}

/// The dry run's calls or, when the draft is what is running, the last step's.
fn calls_of_draft(model: &Model) -> &[Call] {
    let account = match model.forecast() {
        Some(forecast) if forecast.outcome.result == Verdict::NoUpdateNeeded => {
            let is_untouched = model.screen.subject == crate::model::Subject::Welcome;
            model.last_step().map(|(_, account)| account).filter(|_| !is_untouched)
        }
        forecast => forecast,
    };
    account.map_or(&[], |account| &account.report.calls)
}

pub fn names(module: &ModuleInfo) -> Vec<Name<'_>> {
    let mut names = Vec::new();
    for table in &module.tables {
        names.push(Name { kind: NameKind::Table, label: &table.name, detail: "table".into(), table: None });
        names.extend(table.columns.iter().map(|column| Name {
            kind: NameKind::Column,
            label: &column.name,
            detail: format!("{}: {}", table.name, wording::column(column)),
            table: (column.primary_key || column.unique || column.indexed).then_some(&table.name),
        }));
    }
    for key in &module.env_keys {
        let detail = if key.optional { "Option<String>" } else { "String" }.into();
        names.push(Name { kind: NameKind::Key, label: &key.name, detail, table: None });
    }
    names
}
