//! The database that a publish is checked against: the old module, its rows, and its views as clients hold them.

use super::Arguments;
use super::progress::Progress;
use rehearsal_engine::data::identities;
use rehearsal_engine::host::{Action, Ending, OWNER, Publish, Verdict, ViewInfo};
use rehearsal_engine::program::Source;
use rehearsal_engine::scenario::{Moment, Session};
use std::collections::BTreeMap;
use std::rc::Rc;

pub struct Deployment {
    pub session: Session,
    /// What was assumed.
    pub notes: Vec<String>,
    /// Why the database could not be set up.
    pub doubts: Vec<String>,
    /// The views that could not be materialized here but may be on the server, and why.
    unknown_views: BTreeMap<String, String>,
    progress: Rc<Progress>,
}

impl Deployment {
    pub fn new(arguments: &Arguments, source: Source) -> Self {
        let (mut session, progress) = (Session::new(), Rc::new(Progress::new()));
        // The session outlives the line on the terminal, which is wiped when this is dropped.
        let line = Rc::downgrade(&progress);
        session.on_progress(move |it| {
            line.upgrade().iter().for_each(|line| line.show(&format!("{}: {} fuel", it.function, it.fuel)))
        });
        session.define("old", source.into());
        if let Some(cap) = arguments.work_cap {
            session.play(Action::WorkCap(cap));
        }
        Self { session, notes: Vec::new(), doubts: Vec::new(), unknown_views: BTreeMap::new(), progress }
    }

    /// Tells whether it could be done. An error is the caller's mistake.
    pub fn set_up(&mut self, arguments: &Arguments, first: Publish) -> Result<bool, String> {
        if !self.require("the deployed module", Action::Publish(Publish { module: "old".into(), ..first }))? {
            return Ok(false);
        }
        let imports: Vec<_> = arguments.imports().collect::<Result<_, _>>()?;
        if imports.is_empty() && arguments.generate.is_empty() {
            self.notes.push("the tables hold only what `init` gives them: add rows with --data or --generate".into());
        }
        // A table's files stand for all its rows, also for those that `init` gave it.
        for (_, import) in &imports {
            self.play(Action::sql(&format!("DELETE FROM {}", quoted(&import.table))));
        }
        for (path, import) in imports {
            if !self.require(path, Action::Import(import))? {
                return Ok(false);
            }
        }
        for generate in &arguments.generate {
            if !self.require("--generate", Action::Generate(generate.clone()))? {
                return Ok(false);
            }
        }
        self.materialize_views(arguments)?;
        if let Some(budget) = arguments.budget {
            self.play(Action::Budget(budget));
        }
        Ok(true)
    }

    pub fn play(&mut self, action: Action) -> Rc<Moment> {
        self.progress.show(if let Action::Publish(_) = action { "publishing" } else { "filling the database" });
        self.session.play(action)
    }

    /// Why a publish that passed here might not on the server.
    pub fn doubts_about(&self, publish: &Moment) -> Vec<String> {
        let survives = |view: &str| publish.after.schema().is_some_and(|schema| schema.view(view).is_some());
        let runs_views = publish.outcome.result.passed() && publish.outcome.result != Verdict::NoUpdateNeeded;
        let unknown = self.unknown_views.iter().filter(|(view, _)| runs_views && survives(view));
        unknown
            .map(|(view, cause)| {
                format!("the view `{view}` could not be materialized (see --read and --unread): {cause}")
            })
            .collect()
    }

    fn require(&mut self, subject: &str, action: Action) -> Result<bool, String> {
        let moment = self.play(action);
        let complaint = || format!("{subject}: {}", complaint(&moment));
        match moment.outcome.result {
            result if result.passed() => Ok(true),
            Verdict::Unsupported => {
                self.doubts.push(complaint());
                Ok(false)
            }
            _ => Err(complaint()),
        }
    }

    fn materialize_views(&mut self, Arguments { unread, read, .. }: &Arguments) -> Result<(), String> {
        let views = self.session.server().describe().database.unwrap_or_default().module.views;
        let view_of = |reading: &String| reading.split('(').next().unwrap_or_default().trim().to_owned();
        let mut named = unread.iter().filter(|name| *name != "*").chain(read).map(view_of);
        if let Some(stranger) = named.find(|name| views.iter().all(|view| view.name != *name)) {
            return Err(format!("the deployed module has no view `{stranger}`"));
        }
        let mut senders = self.session.server().store().map(identities).unwrap_or_default();
        if senders.is_empty() {
            senders.push(OWNER.into());
        }
        for view in &views {
            let mut readings: Vec<String> =
                read.iter().filter(|reading| view_of(reading) == view.name).cloned().collect();
            if readings.is_empty() && !unread.iter().any(|name| name == "*" || *name == view.name) {
                readings.push(self.assumed_reading(view));
            }
            for reading in readings {
                self.materialize(view, &reading, if view.anonymous { &senders[..1] } else { &senders });
            }
        }
        Ok(())
    }

    fn assumed_reading(&mut self, view: &ViewInfo) -> String {
        if view.params.is_empty() {
            return quoted(&view.name);
        }
        let samples: Vec<String> = view.params.iter().map(|param| param.sample.replace('"', "'")).collect();
        let reading = format!("{}({})", view.name, samples.join(", "));
        self.notes.push(format!("`{}` is read as `{reading}`: give other arguments with --read", view.name));
        reading
    }

    fn materialize(&mut self, view: &ViewInfo, reading: &str, senders: &[String]) {
        let mut failures = Vec::new();
        for (done, sender) in senders.iter().enumerate() {
            self.progress.show(&format!("{}: reader {} of {}", view.name, done + 1, senders.len()));
            let mut trial = self.session.clone();
            let moment = trial
                .play(Action::Sql { statement: format!("SELECT * FROM {reading} LIMIT 1"), client: sender.clone() });
            if !moment.outcome.result.passed() {
                self.unknown_views.insert(view.name.clone(), complaint(&moment));
                break;
            } else if moment.report.calls.iter().all(|call| call.ending == Ending::Returned) {
                self.session = trial;
            } else {
                failures.push(sender);
            }
        }
        if let Some(first) = failures.first() {
            let whom = if view.anonymous {
                String::new()
            } else {
                format!(" for {} of its readers, such as {first}", failures.len())
            };
            self.notes.push(format!(
                "`{}` already fails in the deployed module{whom}, and is not materialized there",
                view.name
            ));
        }
    }
}

fn complaint(Moment { outcome, .. }: &Moment) -> String {
    let place = outcome.at.first().map(|at| format!(" ({at})")).unwrap_or_default();
    format!("{}{place}", outcome.errors.join("; "))
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}
