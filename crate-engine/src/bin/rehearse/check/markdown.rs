//! A check's answer as a summary for a pull request.

use super::output::Report;
use rehearsal_engine::explain::markdown::{code_block, prose};
use rehearsal_engine::explain::{Diagnosis, Severity};

impl Report<'_> {
    pub(super) fn markdown(&self) -> String {
        let mut parts = vec![format!("### Rehearsal: {}", prose(&self.headline()))];
        parts.extend(Some(self.reasons()).filter(|reasons| !reasons.is_empty()).map(code_block));
        parts.extend(self.diagnoses().map(|diagnosis| self.section(diagnosis)));
        parts.extend(Some(self.censuses()).filter(|lines| !lines.is_empty()).map(code_block));
        let plan = Some(self.plan()).filter(|steps| !steps.is_empty());
        parts.extend(plan.map(|steps| {
            format!("<details><summary>The server's plan</summary>\n\n{}\n\n</details>", code_block(steps))
        }));
        let notes = self.notes(&parts).into_iter().map(|note| format!("Note: {}", prose(&note)));
        parts.extend(Vec::from_iter(notes));
        parts.join("\n\n")
    }

    fn section(&self, Diagnosis { code, severity, message, place, evidence, fixes, .. }: &Diagnosis) -> String {
        let level = if *severity == Severity::Error { "Error" } else { "Warning" };
        let place = place.iter().map(|at| prose(&format!(" at `{}:{}`", self.module.path_of(&at.file), at.line)));
        let facts = evidence.iter().map(|fact| format!("{}: {}", fact.label, fact.text));
        let fixes = fixes
            .iter()
            .map(|fix| format!("Fix: {}.{}", fix.title, if fix.keeps_rows { "" } else { " This loses rows." }));
        let items: String = facts.chain(fixes).map(|item| format!("\n- {}", prose(&item))).collect();
        format!("**{level}** `{code}`{}: {}{items}", place.collect::<String>(), prose(message))
    }
}
