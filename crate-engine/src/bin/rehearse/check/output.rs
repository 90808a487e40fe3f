//! A check's conclusion as text, JSON or GitHub's annotations, without its secrets.

use super::Forecast;
use super::arguments::Format;
use crate::folder::Module;
use crate::terminal::{self, printable};
use rehearsal_engine::Mask;
use rehearsal_engine::explain::{Diagnosis, Explained, Severity, render};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The values of these keys are Rehearsal's own words and places, and are left whole even if a secret is spelled alike.
const OWN_WORDS: [&str; 8] = ["verdict", "result", "code", "severity", "at", "expect", "runner", "advance"];
const MAX_LOG_LINES: usize = 20;

#[derive(Serialize, Deserialize)]
pub struct Conclusion {
    pub verdict: Forecast,
    /// `None` if the database could not be set up.
    pub publish: Option<Explained>,
    pub notes: Vec<String>,
    /// Why the verdict is "cannot tell", where the publish does not say so itself.
    pub doubts: Vec<String>,
    #[serde(skip)]
    pub module: Module,
}

pub fn print(conclusion: &Conclusion, mask: &Mask, format: Format) -> Result<(), String> {
    let shown = || -> serde_json::Result<String> {
        let module = Module { source: masked(&conclusion.module.source, mask)?, ..conclusion.module.clone() };
        let conclusion = Conclusion { module, ..masked(conclusion, mask)? };
        Ok(match format {
            Format::Text => printable(&conclusion.text()),
            Format::Json => serde_json::to_string_pretty(&conclusion)?,
            Format::Github => printable(&conclusion.annotations()),
        })
    };
    terminal::print(|out| writeln!(out, "{}", shown()?))
}

/// Goes through JSON so as to reach every text, also in a field that is added later.
fn masked<T: Serialize + DeserializeOwned>(data: &T, mask: &Mask) -> serde_json::Result<T> {
    fn cover(value: &mut Value, mask: &Mask) {
        match value {
            Value::String(text) => *text = mask.apply(text),
            Value::Array(items) => items.iter_mut().for_each(|item| cover(item, mask)),
            Value::Object(fields) => {
                for (key, field) in fields.iter_mut().filter(|(key, _)| !OWN_WORDS.contains(&key.as_str())) {
                    match field {
                        // A user's key may be spelled like one of ours.
                        Value::Object(values) if key.ends_with("env") => {
                            values.values_mut().for_each(|it| cover(it, mask))
                        }
                        _ => cover(field, mask),
                    }
                }
            }
            _ => {}
        }
    }
    let mut value = serde_json::to_value(data)?;
    cover(&mut value, mask);
    serde_json::from_value(value)
}

impl Conclusion {
    fn headline(&self) -> String {
        let words = match self.verdict {
            Forecast::WillPass => "will pass",
            Forecast::WillFail => "will fail",
            Forecast::CannotTell => "cannot tell",
        };
        let result = self.publish.as_ref().filter(|_| self.doubts.is_empty()).map(|publish| publish.outcome.result);
        result.map_or(words.into(), |result| format!("{words}: {result}"))
    }

    fn diagnoses(&self) -> impl Iterator<Item = &Diagnosis> {
        self.publish.iter().flat_map(|publish| &publish.diagnoses)
    }

    fn errors(&self) -> impl Iterator<Item = &String> {
        self.publish.iter().flat_map(|publish| &publish.outcome.errors)
    }

    fn text(&self) -> String {
        let mut lines: Vec<String> = self.diagnoses().map(|diagnosis| render(diagnosis, &self.module.source)).collect();
        if let Some(Explained { outcome, .. }) = &self.publish {
            lines.extend(outcome.steps.iter().map(|step| format!("plan: {step}")));
            lines.extend(outcome.logs.iter().rev().take(MAX_LOG_LINES).rev().map(|line| format!("log: {line}")));
        }
        lines.extend(self.notes.iter().map(|note| format!("note: {note}")));
        lines.push(self.headline());
        lines.extend(self.errors().chain(&self.doubts).map(|reason| format!("  {}", reason.replace('\n', "\n  "))));
        lines.join("\n")
    }

    fn annotations(&self) -> String {
        let mut lines: Vec<String> = self.diagnoses().map(|diagnosis| self.annotation(diagnosis)).collect();
        lines.extend(self.notes.iter().map(|note| format!("::notice::{}", escaped(note))));
        let reasons: Vec<&str> = self.errors().chain(&self.doubts).map(String::as_str).collect();
        let level = match self.verdict {
            Forecast::WillPass => "notice",
            Forecast::WillFail => "error",
            Forecast::CannotTell => "warning",
        };
        lines.push(format!(
            "::{level} title=Rehearsal::{}",
            escaped(format!("{}\n{}", self.headline(), reasons.join("\n")).trim_end())
        ));
        lines.join("\n")
    }

    fn annotation(&self, diagnosis: &Diagnosis) -> String {
        let property = |text: &str| escaped(text).replace(':', "%3A").replace(',', "%2C");
        let place = diagnosis
            .at
            .as_ref()
            .map(|at| format!("file={},line={},", property(&self.module.path_of(&at.file)), at.line));
        let facts = diagnosis.evidence.iter().map(|fact| format!("\n{}: {}", fact.label, fact.text));
        let fixes = diagnosis.fixes.iter().map(|fix| format!("\nfix: {}", fix.title));
        let message = diagnosis.message.clone() + &facts.chain(fixes).collect::<String>();
        let level = if diagnosis.severity == Severity::Error { "error" } else { "warning" };
        format!("::{level} {}title={}::{}", place.unwrap_or_default(), property(&diagnosis.code), escaped(&message))
    }
}

/// A line break would let a module's text start a workflow command of its own.
fn escaped(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}
