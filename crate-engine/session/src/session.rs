//! A server, and every state that it has been in.

use super::{Exposure, Scenario, Step};
use rehearsal_host::program::{Artifact, Languages, Source};
use rehearsal_host::{Action, Evidence, Outcome, Played, Progress, Report, Server};
use std::rc::Rc;

/// Plays steps, and remembers them.
///
/// A clone is a snapshot that costs the same at any size of database: play on it, and this one does not change.
#[derive(Clone)]
pub struct Session {
    server: Server,
    timeline: Rc<Vec<Rc<Moment>>>,
}

/// A step that has been played.
#[derive(Clone)]
pub struct Moment {
    pub step: Step,
    pub outcome: Outcome,
    pub report: Report,
    pub evidence: Evidence,
    /// The server just before the step.
    pub before: Server,
    pub after: Server,
    /// How far private data has spread by the end of the step.
    pub exposure: Exposure,
}

impl Moment {
    /// Plays a step on a server that belongs to no timeline, and so holds nothing that is marked as private.
    pub fn play(before: &Server, step: Step) -> Self {
        Self::play_exposed(before, &Exposure::default(), step)
    }

    /// Plays a step on a server in which private data has spread this far.
    pub fn play_exposed(before: &Server, exposure: &Exposure, step: Step) -> Self {
        let mut after = before.clone();
        let Played { outcome, report, evidence } = after.play(&step.action);
        let mut moment =
            Self { step, outcome, report, evidence, before: before.clone(), after, exposure: Exposure::default() };
        let spells = |key: &str| moment.source().is_none_or(|it| it.files.values().any(|text| text.contains(key)));
        moment.exposure = exposure.after(&moment.step, &moment.report, spells);
        moment
    }

    /// The module that the step published or, for any other step, the one that was running.
    pub fn artifact(&self) -> Option<&Artifact> {
        match &self.step.action {
            Action::Publish(publish) => self.before.artifact(&publish.module),
            _ => self.before.running_artifact(),
        }
    }

    /// The [artifact](Self::artifact), if it is source.
    pub fn source(&self) -> Option<&Source> {
        self.artifact()?.source()
    }
}

impl Session {
    /// A session whose modules are in these languages. It has no database yet.
    pub fn with_languages(languages: Languages) -> Self {
        Self { server: Server::new(languages), timeline: Rc::default() }
    }

    /// Gives a module the name by which steps publish it.
    pub fn define(&mut self, name: &str, artifact: Artifact) {
        self.server.define(name, artifact);
    }

    /// Calls `listener` every few million fuel while a step runs.
    pub fn on_progress(&mut self, listener: impl Fn(&Progress) + 'static) {
        self.server.on_progress(Rc::new(listener));
    }

    /// Plays a step, and adds it to the timeline. A step that fails is a moment too, whose outcome says why.
    pub fn play(&mut self, step: impl Into<Step>) -> Rc<Moment> {
        self.append(Moment::play_exposed(&self.server, &self.exposure(), step.into()))
    }

    /// Takes a step that has already been played on this session's server, as by a check, as its next one.
    pub fn append(&mut self, moment: Moment) -> Rc<Moment> {
        let moment = Rc::new(moment);
        self.server = moment.after.clone();
        Rc::make_mut(&mut self.timeline).push(moment.clone());
        moment
    }

    /// What `play` would give, without its effects.
    pub fn dry_run(&self, step: impl Into<Step>) -> Rc<Moment> {
        self.clone().play(step)
    }

    /// Defines the scenario's modules, and plays a step each time that the iterator is advanced.
    pub fn play_all<'a>(&'a mut self, scenario: &'a Scenario) -> impl Iterator<Item = Rc<Moment>> + 'a {
        for (name, source) in &scenario.modules {
            self.define(name, source.clone());
        }
        scenario.steps.iter().map(|step| self.play(step.clone()))
    }

    /// The server as it is now.
    pub fn server(&self) -> &Server {
        &self.server
    }

    /// How far private data has spread by now.
    pub fn exposure(&self) -> Exposure {
        self.timeline.last().map(|last| last.exposure.clone()).unwrap_or_default()
    }

    /// The server as it was after this many steps.
    pub fn server_after(&self, steps: usize) -> &Server {
        self.timeline.get(steps).map_or(&self.server, |next| &next.before)
    }

    pub fn timeline(&self) -> impl DoubleEndedIterator<Item = &Rc<Moment>> + ExactSizeIterator {
        self.timeline.iter()
    }

    /// Keeps this many steps, and undoes the rest. Modules stay defined.
    pub fn rewind(&mut self, steps: usize) {
        if let Some(first_undone) = self.timeline.get(steps) {
            self.server.restore(&first_undone.before);
            Rc::make_mut(&mut self.timeline).truncate(steps);
        }
    }

    /// A scenario that plays the timeline again. Where one name stood for several sources, the later ones get a number.
    pub fn scenario(&self) -> Scenario {
        let mut scenario = Scenario::default();
        for moment in self.timeline() {
            let mut step = moment.step.clone();
            if let Action::Publish(publish) = &mut step.action
                && let Some(source) = moment.before.artifact(&publish.module)
            {
                let (stem, mut number) = (publish.module.clone(), 1);
                while scenario.modules.get(&publish.module).is_some_and(|taken| taken != source) {
                    number += 1;
                    publish.module = format!("{stem}_{number}");
                }
                scenario.modules.insert(publish.module.clone(), source.clone());
            }
            scenario.steps.push(step);
        }
        scenario
    }
}
