//! The database that a publish goes onto.

use super::basis::Basis;
use super::holding::{Habits, Holding};
use super::unpulled::{Unpulled, doubt_of_description};
use super::{Doubt, Missing, environment, fuel};
use crate::privacy::is_identity;
use rehearsal_database::migrate::StepKind;
use rehearsal_database::value::Name;
use rehearsal_host::program::Artifact;
use rehearsal_host::{Action, Cause, Server, Verdict};
use rehearsal_session::{Moment, Session, Step};
use std::cell::OnceCell;
use std::rc::Rc;

/// A database as far as it is known. Keep it between checks: its views are materialized once, at the first.
#[derive(Clone)]
pub struct Deployment {
    pub(super) session: Session,
    /// The modules that were defined for checks alone.
    candidates: Vec<(String, Artifact)>,
    holding: Rc<OnceCell<Holding>>,
    /// Whether everyone is taken to hold every view. Otherwise the session's steps say who does.
    is_held_by_everyone: bool,
    habits: Habits,
    pub(super) knows_environment: bool,
    pub(super) notes: Vec<String>,
}

impl Deployment {
    /// The database that a session's steps have made, with the views that they read.
    ///
    /// A publish is played on just that. If it passes only because nobody has read a view, that is a doubt.
    pub fn new(session: Session) -> Self {
        Self {
            session,
            candidates: Vec::new(),
            holding: Rc::default(),
            is_held_by_everyone: false,
            habits: Habits::default(),
            knows_environment: true,
            notes: Vec::new(),
        }
    }

    /// A database whose views are held by everyone, but for those that the habits except.
    pub(super) fn held(session: Session, habits: &Habits, budget: Option<u64>) -> Self {
        let mut holding = Holding::of(session.server(), habits);
        if let Some(fuel) = budget {
            holding.server.play(&Action::Budget(fuel));
        }
        Self {
            holding: Rc::new(holding.into()),
            is_held_by_everyone: true,
            habits: habits.clone(),
            ..Self::new(session)
        }
    }

    /// The deployment once one of its checks has really happened. A table that this creates is known to be empty.
    pub(super) fn after(&self, moment: Moment) -> Self {
        let is_new = |name: &&Name| moment.before.schema().is_none_or(|schema| schema.table(name).is_none());
        let tables = moment.after.schema().into_iter().flat_map(|schema| &schema.tables).filter(|it| !it.is_event);
        let (added, mut session) =
            (Vec::from_iter(tables.map(|it| &it.name).filter(is_new).cloned()), self.session.clone());
        session.append(moment);
        added.iter().for_each(|table| drop(session.play(Action::Empty(table.to_string()))));
        let next = if self.is_held_by_everyone { Self::held(session, &self.habits, None) } else { Self::new(session) };
        Self { candidates: self.candidates.clone(), knows_environment: self.knows_environment, ..next }
    }

    /// Gives a module the name by which a check publishes it.
    pub fn define(&mut self, name: &str, artifact: Artifact) {
        self.candidates.retain(|(earlier, _)| earlier != name);
        self.candidates.push((name.into(), artifact));
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    fn holding(&self) -> &Holding {
        self.holding.get_or_init(|| Holding::of(self.session.server(), &Habits::default()))
    }

    pub(super) fn play(&self, step: Step) -> Moment {
        if self.is_held_by_everyone { self.play_held(step) } else { self.play_on(self.session.server().clone(), step) }
    }

    fn play_held(&self, step: Step) -> Moment {
        let Holding { server, added, .. } = self.holding();
        let mut server = server.clone();
        server.set_work_cap(server.work_cap().saturating_add(Server::WORK_FOR_EACH_READER * *added as u64));
        self.play_on(server, step)
    }

    fn play_on(&self, mut server: Server, step: Step) -> Moment {
        self.candidates.iter().for_each(|(name, artifact)| server.define(name, artifact.clone()));
        Moment::play_exposed(&server, &self.session.exposure(), step)
    }

    pub(super) fn notes(&self) -> Vec<String> {
        let of_views = self.holding.get().filter(|_| self.is_held_by_everyone).into_iter().flat_map(|it| &it.notes);
        self.notes.iter().chain(of_views).cloned().collect()
    }

    /// Why a publish may go otherwise on the real database, whether it passed or not, since the copy is not whole.
    pub(super) fn doubts_of_copy(&self, publish: &Moment, basis: &Basis) -> Vec<Doubt> {
        let mut doubts = Vec::from_iter(doubt_of_description(self.session.server(), publish));
        let unpulled = Unpulled::of(&self.session, basis);
        if unpulled.is_empty() {
            return doubts;
        }
        let matters = |view: &str| match publish.evidence.cause {
            Some(Cause::Function) => publish.report.calls.last().is_some_and(|call| call.function == view),
            _ => publish.outcome.result.passed() && self.may_run_views(publish) && keeps_instances(publish, view),
        };
        doubts
            .extend(unpulled.doubts_of_views(publish, self.holding().inputs.iter().filter(|(view, _)| matters(view))));
        doubts.extend(unpulled.doubts_of_values(publish));
        doubts
    }

    fn may_run_views(&self, publish: &Moment) -> bool {
        match publish.outcome.result {
            Verdict::Created => false,
            Verdict::NoUpdateNeeded => {
                (!self.knows_environment && environment::may_change(publish))
                    || publish.after.running_build().is_some_and(|build| build.has_unread_files)
            }
            _ => true,
        }
    }

    /// Why a publish that passed here may not pass on the real database, leaving its rows aside.
    pub(super) fn doubts(&self, publish: &Moment, basis: &Basis) -> Vec<Doubt> {
        if !self.may_run_views(publish) {
            return Vec::new();
        }
        let gaps = self.holding().gaps.iter().filter(|(view, _)| keeps_instances(publish, view));
        let declared = |view: &str| publish.after.schema()?.view(view)?.at.as_ref();
        let mut doubts: Vec<Doubt> = gaps.map(|(view, gap)| gap.doubt(view, basis).at(declared(view))).collect();
        if !self.is_held_by_everyone && self.holding().added > 0 {
            doubts.extend(unread_view(&self.play_held(publish.step.clone())));
        }
        if !self.knows_environment {
            doubts.extend(environment::doubts(publish));
        }
        doubts
    }
}

/// A view that is removed, or removed and added again, starts with no instances.
fn keeps_instances(publish: &Moment, view: &str) -> bool {
    let mut steps = publish.evidence.plan.iter().flat_map(|plan| &plan.steps);
    !steps.any(|step| step.kind == StepKind::RemoveView && &*step.name == view)
}

/// The doubt that comes of trying a publish again, with every view held by everyone.
fn unread_view(held: &Moment) -> Option<Doubt> {
    if held.outcome.result.passed() {
        return fuel::doubt(held);
    }
    let Some(call) = held.report.calls.last() else {
        return Some(Doubt::new("the publish fails if its views have been read", Missing::Nothing));
    };
    let view = held.evidence.schema.as_ref().and_then(|schema| schema.view(&call.function));
    let doubt = match &held.report.unsupported {
        Some(lack) => Doubt::new(
            format!("a client may hold the view `{}`, which Rehearsal cannot run: {}", call.function, lack.reason),
            Missing::Readers(call.function.clone()),
        ),
        None => {
            let client = call.sender.clone().unwrap_or_else(|| rehearsal_host::OWNER.into());
            let missing = match call.args.is_empty() {
                true => {
                    Missing::Read { view: call.function.clone(), client: Some(client).filter(|it| !is_identity(it)) }
                }
                false => Missing::Readers(call.function.clone()),
            };
            let message = format!("the view `{}` fails for a reader who has not read it here", call.function);
            Doubt::new(format!("{message}, and the publish rolls back if they hold it"), missing)
        }
    };
    Some(doubt.at(view.and_then(|view| view.at.as_ref())))
}
