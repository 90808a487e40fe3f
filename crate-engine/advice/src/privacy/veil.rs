//! The private data in what a step gave.

use super::Mask;
use super::steps::{is_identity, without_private};
use rehearsal_database::migrate::Failure;
use rehearsal_host::{Action, Call, Cause, Ending, Outcome, Verdict};
use rehearsal_session::{Exposure, Marks, Moment, Step};
use serde::{Deserialize, Serialize};

/// What one audience does not get to see. The default shows everything.
///
/// A text is withheld whole, as [`Mask::COVER`], since there is no telling which part of it gives a secret away.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Veil {
    /// Withholds private values, and all that may be made of them.
    pub withholds_values: bool,
    /// Withholds private rows, and all that may be made of them.
    pub withholds_rows: bool,
    /// Covers these values inside the texts that may be made of one and are not withheld.
    pub hidden: Mask,
}

impl Veil {
    /// For an audience that may see nothing private.
    pub fn full() -> Self {
        Self { withholds_values: true, withholds_rows: true, hidden: Mask::default() }
    }

    pub fn withholds(&self, marks: &Marks) -> bool {
        (self.withholds_values && !marks.keys.is_empty()) || (self.withholds_rows && !marks.tables.is_empty())
    }

    /// A text that may be made of the data with these marks.
    pub fn text(&self, marks: &Marks, text: &str) -> String {
        if self.withholds(marks) {
            Mask::COVER.into()
        } else if marks.keys.is_empty() {
            text.into()
        } else {
            self.hidden.apply(text)
        }
    }

    /// A cell, or anything else that is copied out of a row.
    pub fn cell(&self, exposure: &Exposure, text: &str) -> String {
        self.text(&exposure.rows, text)
    }

    /// The value of an environment key.
    pub fn value(&self, exposure: &Exposure, key: &str, value: &str) -> String {
        self.text(&Marks { keys: exposure.keys.get(key).into_iter().cloned().collect(), ..Marks::default() }, value)
    }

    /// A client's name. One that is an identity may have been found in a row.
    pub fn client(&self, exposure: &Exposure, client: &str) -> String {
        if is_identity(client) { self.cell(exposure, client) } else { client.into() }
    }

    /// A panic's message, an error or a log line of the step's module, which may be made of the data with these marks.
    ///
    /// A message with nothing filled in, such as `attempt to divide by zero`, is made of no data, and is shown.
    pub fn message(&self, moment: &Moment, marks: &Marks, text: &str) -> String {
        let is_fixed = || {
            let language = moment.artifact().and_then(|it| Some((it, moment.before.languages().of(it)?)));
            language.is_some_and(|(artifact, language)| language.is_fixed_text(artifact, text))
        };
        if marks.is_empty() || *self == Self::default() || is_fixed() { text.into() } else { self.text(marks, text) }
    }

    /// Steps as they may be shown. One that holds what is withheld cannot be played any more, and says so.
    pub fn steps(&self, steps: &[Step]) -> Vec<Step> {
        let mut consent = Marks::default();
        for Step { action, private, .. } in steps {
            let is_hidden = |key: &String| match action {
                Action::Publish(publish) => {
                    let values = publish.env.get(key).into_iter().chain(publish.build.env.get(key));
                    values.into_iter().any(|value| self.hidden.apply(value) != *value)
                }
                Action::Adopt(_) => true,
                _ => false,
            };
            consent.keys.extend(private.keys.iter().filter(|key| !self.withholds_values && !is_hidden(key)).cloned());
            consent.tables.extend(private.tables.iter().filter(|_| !self.withholds_rows).cloned());
        }
        without_private(steps, &consent)
    }

    /// The server's answer to a step. It keeps its shape: as many errors, rows and log lines, each in its place.
    pub fn outcome(&self, moment: &Moment) -> Outcome {
        let (mut outcome, exposure) = (moment.outcome.clone(), &moment.exposure);
        if exposure.all().is_empty() || *self == Self::default() {
            return outcome;
        }
        outcome.errors.iter_mut().for_each(|error| *error = self.error(moment, error));
        let of_module = exposure.of_module();
        for line in &mut outcome.logs {
            let (level, message) = line.split_once(": ").unwrap_or(("", line));
            *line = format!("{level}: {}", self.message(moment, &of_module, message));
        }
        // The owner can select the values themselves, from `st_env`.
        let sent = outcome.sent.values_mut().flat_map(|tables| tables.values_mut());
        let rows = outcome.rows.iter_mut().chain(sent.flat_map(|sent| sent.insert.iter_mut().chain(&mut sent.delete)));
        let everything = exposure.all();
        rows.flatten().for_each(|cell| *cell = self.text(&everything, cell));
        outcome.disconnected.iter_mut().for_each(|client| *client = self.client(exposure, client));
        // Clients are keys here, so those whose names are withheld are numbered to keep them apart.
        let rename = |(number, (client, tables)): (u32, (String, _))| match self.client(exposure, &client) {
            shown if shown == client => (client, tables),
            cover => (format!("{cover} {number}"), tables),
        };
        outcome.sent = (1..).zip(outcome.sent).map(rename).collect();
        outcome
    }

    /// Only the messages that are known to quote no data are sure to be shown, so that a new kind starts out private.
    fn error(&self, moment: &Moment, error: &str) -> String {
        let returned = |call: &Call| if let Ending::Error(text) = &call.ending { Some(text.clone()) } else { None };
        match (moment.outcome.result, &moment.evidence.cause) {
            (Verdict::Unsupported, _) => error.into(),
            // The compiler sees no rows, and can only quote a build variable as it is.
            (Verdict::CompileError, _) => built_with(&moment.step).apply(error),
            (_, Some(Cause::Data(refusal))) if self.withholds(&moment.step.private) => {
                refusal.without_quotation().to_string()
            }
            (_, Some(Cause::Function)) => match moment.report.calls.last().and_then(returned) {
                Some(text) => error.replace(&text, &self.message(moment, &moment.exposure.of_module(), &text)),
                None => error.into(),
            },
            (
                _,
                Some(
                    Cause::Unloadable(_)
                    | Cause::Invalid(_)
                    | Cause::Environment(_)
                    | Cause::Refused(_)
                    | Cause::Unprintable(_)
                    | Cause::LifecycleParameters(_)
                    | Cause::BreaksClients
                    | Cause::Filter { .. }
                    | Cause::LostView(_)
                    | Cause::OrphanedReadSet(_)
                    | Cause::Migration(
                        Failure::SequenceInUse { .. }
                        | Failure::TableNotEmpty { .. }
                        | Failure::RowLayout { .. }
                        | Failure::OverlookedChange { .. }
                        | Failure::CreatingTable { .. }
                        | Failure::CreatingView { .. }
                        | Failure::Renaming(_)
                        | Failure::Crash(_)
                        | Failure::AddSchedule { .. }
                        | Failure::RemoveSchedule { .. },
                    ),
                ),
            ) => error.into(),
            _ => self.cell(&moment.exposure, error),
        }
    }
}

/// Covers the private build variables of a step.
pub(crate) fn built_with(step: &Step) -> Mask {
    let Action::Publish(publish) = &step.action else { return Mask::default() };
    // A short value, such as `1`, would only spoil the compiler's own words.
    let private = publish.build.env.iter().filter(|(key, value)| step.private.keys.contains(*key) && value.len() > 3);
    private.map(|(_, value)| value).collect()
}
