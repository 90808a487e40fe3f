//! A check's answer as text, JSON or GitHub's annotations.

use crate::folder::Module;
use crate::terminal::{self, abridged, printable, without_controls};
use clap::ValueEnum;
use rehearsal_engine::check::{Answer, Forecast};
use rehearsal_engine::explain::{Diagnosis, Explained, Severity, render};
use rehearsal_engine::host::Verdict;
use rehearsal_engine::privacy::Mask;

/// The most of each kind that text and annotations have. The JSON has them all.
const MOST_DIAGNOSES: usize = 30;
const MOST_LINES: usize = 20;
const MOST_PLAN_STEPS: usize = 200;
const LONGEST_LINE: usize = 2_000;
const WITHHELD: &str = "`***` stands for text that may hold private data: see --show-rows and --show-secrets";

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    /// Annotations for GitHub Actions.
    Github,
}

impl Format {
    /// The format that a command line asks of `check`. It is needed also when the rest of the line makes no sense.
    pub fn asked_for(arguments: &[String]) -> Self {
        let words: Vec<&str> = arguments.iter().flat_map(|argument| argument.splitn(2, '=')).collect();
        let named =
            words.windows(2).find(|pair| pair[0] == "--format").and_then(|pair| Self::from_str(pair[1], false).ok());
        match words.first() {
            Some(&"check") if words.contains(&"--json") => Self::Json,
            Some(&"check") => named.unwrap_or(Self::Text),
            _ => Self::Text,
        }
    }

    /// What standard output says of a wrong call. In text, that is left to standard error.
    pub fn of_a_wrong_call(self, message: &str) -> Option<String> {
        let answer =
            serde_json::json!({ "verdict": null, "publish": null, "notes": [], "doubts": [], "error": message });
        match self {
            Self::Text => None,
            Self::Json => Some(json(&answer)),
            Self::Github => Some(command("error", "title=Rehearsal", message)),
        }
    }
}

pub fn print(answer: &Answer, module: &Module, format: Format) -> Result<(), String> {
    let report = Report { answer, module };
    let text = match format {
        Format::Text => printable(&report.text()),
        Format::Json => json(answer),
        Format::Github => report.annotations(),
    };
    terminal::print(|out| writeln!(out, "{text}"))
}

/// A CI runner takes `##[` anywhere in a line for a command. Inside a string, the escape is the same text to a reader.
fn json(answer: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(answer).unwrap_or_default().replace("##", "#\\u0023")
}

struct Report<'a> {
    answer: &'a Answer,
    module: &'a Module,
}

impl Report<'_> {
    fn text(&self) -> String {
        let mut lines: Vec<String> = self.diagnoses().map(|diagnosis| render(diagnosis, &self.module.source)).collect();
        if let Some(Explained { outcome, .. }) = &self.answer.publish {
            lines.extend(abridged(outcome.steps.iter().map(|step| format!("plan: {step}")), MOST_PLAN_STEPS));
            // A panic is the last line of the log.
            let last = outcome.logs.iter().rev().take(MOST_LINES).rev();
            lines.extend(last.map(|line| format!("log: {}", shortened(line).replace('\n', "\n   | "))));
        }
        lines.extend(self.notes(&lines).iter().map(|note| format!("note: {note}")));
        lines.push(self.headline());
        lines.extend(self.reasons().iter().map(|reason| format!("  {}", reason.replace('\n', "\n  "))));
        lines.join("\n")
    }

    fn annotations(&self) -> String {
        let mut lines: Vec<String> = self.diagnoses().map(|diagnosis| self.annotation(diagnosis)).collect();
        lines.extend(self.notes(&lines).iter().map(|note| command("notice", "title=Rehearsal", note)));
        let level = match self.answer.verdict {
            Forecast::WillPass => "notice",
            Forecast::WillFail => "error",
            Forecast::CannotTell => "warning",
        };
        let verdict: Vec<String> = [self.headline()].into_iter().chain(self.reasons()).collect();
        lines.push(command(level, "title=Rehearsal", &verdict.join("\n")));
        lines.join("\n")
    }

    fn annotation(&self, diagnosis: &Diagnosis) -> String {
        let property = |text: &str| escaped(text).replace(':', "%3A").replace(',', "%2C");
        let place = diagnosis
            .place
            .iter()
            .map(|at| format!("file={},line={},", property(&self.module.path_of(&at.file)), at.line));
        let facts = diagnosis.evidence.iter().map(|fact| format!("\n{}: {}", fact.label, fact.text));
        let fixes = diagnosis.fixes.iter().map(|fix| format!("\nfix: {}", fix.title));
        let level = if diagnosis.severity == Severity::Error { "error" } else { "warning" };
        let properties = format!("{}title={}", place.collect::<String>(), property(&diagnosis.code));
        command(level, &properties, &(diagnosis.message.clone() + &facts.chain(fixes).collect::<String>()))
    }

    /// Such as "will pass: UpdatePerformed, on 2 rows of `player`".
    fn headline(&self) -> String {
        let Answer { verdict, publish, rests_on, .. } = self.answer;
        let Some(Explained { outcome, .. }) = publish else { return verdict.to_string() };
        if *verdict == Forecast::WillFail && (outcome.result.passed() || outcome.result == Verdict::Unsupported) {
            return format!("{verdict}: `spacetime publish` refuses to send the module");
        }
        let agrees = outcome.result.passed() == (*verdict == Forecast::WillPass) && self.answer.doubts.is_empty();
        if agrees { format!("{verdict}: {}, {rests_on}", outcome.result) } else { format!("{verdict}, {rests_on}") }
    }

    fn reasons(&self) -> Vec<String> {
        let errors = self.answer.publish.iter().flat_map(|publish| &publish.outcome.errors);
        abridged(errors.chain(&self.answer.doubts).map(|reason| shortened(reason)), MOST_LINES)
    }

    fn all_diagnoses(&self) -> &[Diagnosis] {
        self.answer.publish.as_ref().map_or(&[], |publish| &publish.diagnoses)
    }

    fn diagnoses(&self) -> impl Iterator<Item = &Diagnosis> {
        self.all_diagnoses().iter().take(MOST_DIAGNOSES)
    }

    /// `above` is what the report has said so far.
    fn notes(&self, above: &[String]) -> Vec<String> {
        let mut notes = abridged(self.answer.notes.iter().cloned(), MOST_LINES);
        if let unshown @ 1.. = self.all_diagnoses().len().saturating_sub(MOST_DIAGNOSES) {
            notes.push(format!("{unshown} more diagnoses are in `--format json`"));
        }
        notes.extend(above.iter().any(|line| line.contains(Mask::COVER)).then(|| WITHHELD.into()));
        notes
    }
}

fn shortened(text: &str) -> String {
    let mut characters = text.chars();
    let start: String = characters.by_ref().take(LONGEST_LINE).collect();
    if characters.next().is_some() { start + "…" } else { start }
}

fn command(level: &str, properties: &str, message: &str) -> String {
    without_controls(&format!("::{level} {properties}::{}", escaped(message)))
}

/// A line break would let a module's text start a workflow command of its own.
fn escaped(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}
