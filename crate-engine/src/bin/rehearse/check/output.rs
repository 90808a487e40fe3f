//! A check's answer as text, JSON, Markdown or GitHub's annotations.

use super::{Arguments, Decision};
use crate::folder::Module;
use crate::terminal::{self, abridged, folded, painted, printable, without_controls};
use clap::ValueEnum;
use rehearsal_engine::check::{Answer, Census, Forecast};
use rehearsal_engine::explain::markdown::code_block;
use rehearsal_engine::explain::{Diagnosis, Explained, Severity, render_with_paths};
use rehearsal_engine::host::Verdict;
use rehearsal_engine::privacy::Mask;
use std::collections::BTreeSet;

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
    /// A summary for a pull request.
    Markdown,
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
            Self::Markdown => {
                Some(printable(&format!("### Rehearsal could not check\n\n{}", code_block([message.into()]))))
            }
            Self::Github => Some(command("error", "title=Rehearsal", message)),
        }
    }
}

pub(super) fn print(decision: &Decision, arguments: &Arguments) -> Result<(), String> {
    let report = Report::new(decision, arguments);
    let text = match arguments.format() {
        Format::Text if arguments.quiet => painted(&report.headline()),
        Format::Text => painted(&report.text()),
        // Each verdict of a watch is one line, so that a program can read them as they come.
        Format::Json if arguments.watch => defused(serde_json::to_string(report.answer)),
        Format::Json => json(report.answer),
        Format::Github => report.annotations(),
        Format::Markdown => printable(&report.markdown()),
    };
    if let Some(path) = &arguments.summary {
        let file = std::fs::OpenOptions::new().create(true).append(true).open(path);
        let written =
            file.and_then(|mut file| std::io::Write::write_all(&mut file, (report.markdown() + "\n").as_bytes()));
        written.map_err(|cause| format!("{}: {cause}", path.display()))?;
    }
    terminal::print(|out| writeln!(out, "{text}"))
}

pub(super) fn headline(decision: &Decision, arguments: &Arguments) -> String {
    Report::new(decision, arguments).headline()
}

fn json(answer: &impl serde::Serialize) -> String {
    defused(serde_json::to_string_pretty(answer))
}

/// A CI runner takes `##[` anywhere in a line for a command. Inside a string, the escape is the same text to a reader.
fn defused(json: serde_json::Result<String>) -> String {
    json.unwrap_or_default().replace("##", "#\\u0023")
}

pub(super) struct Report<'a> {
    answer: &'a Answer,
    pub module: &'a Module,
    is_denied: bool,
}

impl<'a> Report<'a> {
    fn new(decision: &'a Decision, arguments: &Arguments) -> Self {
        Self { answer: &decision.answer, module: &decision.module, is_denied: decision.is_denied(arguments) }
    }

    /// The verdict comes first, for whoever reads from the top, and last, where a terminal shows it.
    fn text(&self) -> String {
        let path = |file: &str| self.module.path_from_here(file).display().to_string();
        let mut lines: Vec<String> =
            self.diagnoses().map(|it| render_with_paths(it, &self.module.source, &path)).collect();
        lines.extend(self.plan().iter().map(|step| format!("plan: {step}")));
        // A panic is the last line of the log.
        let logs = self.answer.publish.iter().flat_map(|it| it.outcome.logs.iter().rev().take(MOST_LINES).rev());
        lines.extend(logs.map(|line| format!("log: {}", shortened(line).replace('\n', "\n   | "))));
        lines.extend(self.censuses());
        lines.extend(self.notes(&lines).iter().map(|note| format!("note: {note}")));
        lines.extend(self.reasons().iter().map(|reason| format!("reason: {}", reason.replace('\n', "\n  "))));
        if !lines.is_empty() {
            lines.insert(0, format!("{}\n", self.headline()));
        }
        lines.push(self.headline());
        lines.join("\n")
    }

    pub fn plan(&self) -> Vec<String> {
        let steps = self.answer.publish.as_ref().map_or(&[][..], |publish| &publish.outcome.steps);
        abridged(folded(steps).into_iter(), MOST_PLAN_STEPS)
    }

    /// A table with a line for each stage, and a column for each of the database's tables whose rows change.
    pub fn censuses(&self) -> Vec<String> {
        let stages = &self.answer.stages;
        let names: BTreeSet<&String> = stages.iter().flat_map(|stage| stage.rows.keys()).collect();
        let changes = |name: &&String| stages.iter().any(|stage| stage.rows.get(*name) != stages[0].rows.get(*name));
        let names: Vec<&String> = names.into_iter().filter(changes).collect();
        let line = |stage: &Census| {
            let counts = names.iter().map(|&name| stage.rows.get(name).map_or("-".into(), u64::to_string));
            let result = stage.result.map(|result| result.to_string()).unwrap_or_default();
            [shortened(&stage.step), result]
                .into_iter()
                .chain(counts)
                .chain([stage.rows.values().sum::<u64>().to_string()])
                .collect()
        };
        let heading = ["stage", "result"].into_iter().chain(names.iter().map(|name| &***name)).chain(["all rows"]);
        let heading = stages.first().map(|_| heading.map(String::from).collect());
        terminal::aligned(&Vec::from_iter(heading.into_iter().chain(stages.iter().map(line))))
    }

    fn annotations(&self) -> String {
        let mut lines: Vec<String> = self.diagnoses().map(|diagnosis| self.annotation(diagnosis)).collect();
        lines.extend(self.notes(&lines).iter().map(|note| command("notice", "title=Rehearsal", note)));
        let level = match self.answer.verdict {
            Forecast::WillPass if !self.is_denied => "notice",
            Forecast::WillPass | Forecast::WillFail => "error",
            Forecast::CannotTell => "warning",
        };
        let verdict: Vec<String> = [self.headline()].into_iter().chain(self.reasons()).chain(self.censuses()).collect();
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
    pub fn headline(&self) -> String {
        let Answer { verdict, publish, rests_on, .. } = self.answer;
        let Some(Explained { outcome, .. }) = publish else { return verdict.to_string() };
        if *verdict == Forecast::WillFail && (outcome.result.passed() || outcome.result == Verdict::Unsupported) {
            return format!("{verdict}: `spacetime publish` refuses to send the module");
        }
        let agrees = outcome.result.passed() == (*verdict == Forecast::WillPass) && self.answer.doubts.is_empty();
        let denial = if self.is_denied { ", but with warnings, which are denied" } else { "" };
        if agrees {
            format!("{verdict}: {}, {rests_on}{denial}", outcome.result)
        } else {
            format!("{verdict}, {rests_on}")
        }
    }

    pub fn reasons(&self) -> Vec<String> {
        let errors = self.answer.publish.iter().flat_map(|publish| &publish.outcome.errors);
        abridged(errors.chain(&self.answer.doubts).map(|reason| shortened(reason)), MOST_LINES)
    }

    fn all_diagnoses(&self) -> &[Diagnosis] {
        self.answer.publish.as_ref().map_or(&[], |publish| &publish.diagnoses)
    }

    pub fn diagnoses(&self) -> impl Iterator<Item = &Diagnosis> {
        self.all_diagnoses().iter().take(MOST_DIAGNOSES)
    }

    /// `above` is what the report has said so far.
    pub fn notes(&self, above: &[String]) -> Vec<String> {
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
