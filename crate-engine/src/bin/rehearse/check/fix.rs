//! `--fix` and `--diff`: the one edit that makes a publish pass.

use super::arguments::Arguments;
use super::patch::{self, Change};
use super::{Decision, Format, output};
use crate::folder::Home;
use crate::rewrite;
use crate::terminal::{self, printable, remark};
use rehearsal_engine::check::Forecast;
use rehearsal_engine::explain::Fix;
use std::fs;
use std::io::{self, IsTerminal};

impl Decision {
    /// The best fix that is one publish of an edited module. It loses no row, and none of the user's change.
    pub(super) fn one_step_fix(&self) -> Option<(&Fix, Vec<Change>)> {
        let cause =
            self.answer.publish.as_ref()?.diagnoses.first().filter(|_| self.answer.verdict == Forecast::WillFail)?;
        let is_one_edit = |fix: &&Fix| fix.steps.len() == 1 && fix.modules.len() == 1 && fix.result.passed();
        let fix = cause.fixes.iter().filter(|fix| fix.keeps_rows && !fix.takes_back).find(is_one_edit)?;
        Some((fix, patch::changes(&self.module, &self.module.source, fix.modules.values().next()?)))
    }
}

/// Gives the fix, if there was one to apply.
pub(super) fn apply<'d>(arguments: &Arguments, decision: &'d Decision) -> Result<Option<&'d Fix>, String> {
    if let Home::Revision { .. } = decision.module.home {
        return Err(format!("`--fix` edits a folder, and {} is a git revision", arguments.stages.last_place()));
    }
    let Some((fix, changes)) = decision.one_step_fix() else { return Ok(None) };
    if let Some(stale) = changes.iter().find(|it| fs::read_to_string(&it.path).ok().as_ref() != Some(&it.before)) {
        return Err(format!("{} is not as it was read, so nothing is fixed", stale.path.display()));
    }
    for Change { path, after, .. } in &changes {
        rewrite::replace(path, after).map_err(|cause| format!("{}: {cause}", path.display()))?;
    }
    Ok(Some(fix))
}

/// Standard output has the patch alone, so that it can be piped.
pub(super) fn print_diff(arguments: &Arguments, decision: &Decision) -> Result<(), String> {
    let (fix, base) = (decision.one_step_fix(), patch::base(&decision.module));
    let place = (base != std::path::Path::new("")).then(|| format!("its paths count from {}", base.display()));
    let said =
        fix.as_ref().map(|(fix, _)| format!("fix: {}", fix.title)).into_iter().chain(place.filter(|_| fix.is_some()));
    let lines: Vec<String> =
        said.chain(advice(arguments, decision)).chain([output::headline(decision, arguments)]).collect();
    remark(&printable(&(lines.join("\n") + "\n")));
    let text = fix.map(|(_, changes)| patch::unified(&changes, &base)).unwrap_or_default();
    terminal::print(|out| write!(out, "{}", if io::stdout().is_terminal() { printable(&text) } else { text }))
}

/// The option that takes the best fix away.
pub(super) fn advice(arguments: &Arguments, decision: &Decision) -> Option<String> {
    let is_asked = arguments.fix || arguments.diff;
    let has_plan = decision.way_through().is_some_and(|fix| fix.plan.is_some());
    let advice = match (decision.one_step_fix(), has_plan) {
        _ if decision.answer.verdict != Forecast::WillFail || arguments.stages.0.len() > 1 => return None,
        (Some((fix, _)), _) if !is_asked => format!("`--fix` makes this edit, and `--diff` prints it: {}", fix.title),
        (None, true) => {
            "no one edit keeps both the rows and the change: `--plan FOLDER` writes the stages that do".into()
        }
        (None, false) if is_asked => "no one edit keeps both the rows and the change".into(),
        _ => return None,
    };
    (is_asked || arguments.format() == Format::Text).then_some(advice)
}
