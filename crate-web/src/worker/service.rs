//! Answers requests, with no knowledge of how they travel.

use super::{account, errands};
use crate::errand::Errand;
use crate::protocol::{Entry, Question, Reply, Request};
use crate::script::Call;
use rehearsal_engine::host::Action;
use rehearsal_engine::program::BuildOptions;
use rehearsal_engine::scenario::{Moment, Session};
use std::collections::BTreeMap;
use std::rc::Rc;

pub struct Service {
    /// Every session is a clone of this one, so that they share the compiler's work.
    blank: Session,
    sessions: BTreeMap<u32, Session>,
    tell: Rc<dyn Fn(Reply)>,
}

impl Service {
    /// `tell` is given the replies that come ahead of an answer.
    pub fn new(tell: impl Fn(Reply) + 'static) -> Self {
        let (mut blank, tell) = (Session::new(), Rc::new(tell));
        let listener = tell.clone();
        blank.on_progress(move |progress| listener(Reply::Progress(progress.clone())));
        Self { blank, sessions: BTreeMap::new(), tell }
    }

    pub fn answer(&mut self, Request { session: id, after, question }: Request) -> Reply {
        let session = self.sessions.entry(id).or_insert_with(|| self.blank.clone());
        if after > session.timeline().len() {
            return Reply::Fault(format!("step {after} has not been played"));
        }
        match question {
            Question::Play(entry) => Reply::Account(account::of(&play(session, after, &entry)).into()),
            Question::DryRun(entry) => {
                let moment = play(&mut session.clone(), after, &entry);
                (self.tell)(Reply::Verdict(moment.outcome.result));
                Reply::Account(account::of(&moment).into())
            }
            Question::Errand(errand) => {
                let is_last = matches!(&*errand, Errand::Script(call) if **call == Call::Close);
                let answer = errands::run(Rc::unwrap_or_clone(errand), session, after);
                if is_last {
                    self.sessions.remove(&id);
                }
                Reply::Done(answer.map(Rc::new).map_err(|cause| cause.to_string()))
            }
            Question::Describe => Reply::Description(session.server_after(after).describe().into()),
            Question::Page(request) => {
                Reply::Page(session.server_after(after).page(&request).unwrap_or_default().into())
            }
            Question::Inspect(source) => {
                Reply::Inspection(session.server_after(after).inspect(&source.into(), &BuildOptions::default()).into())
            }
        }
    }
}

fn play(session: &mut Session, after: usize, entry: &Entry) -> Rc<Moment> {
    session.rewind(after);
    if let (Action::Publish(publish), Some(source)) = (&entry.step.action, &entry.source) {
        session.define(&publish.module, source.clone().into());
    }
    session.play(entry.step.clone())
}
