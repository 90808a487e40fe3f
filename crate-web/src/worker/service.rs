//! Answers requests, with no knowledge of how they travel.

use super::{account, errands};
use crate::errand::Errand;
use crate::protocol::{Entry, Question, Reply, Request};
use rehearsal_engine::host::{Action, Progress};
use rehearsal_engine::scenario::Session;
use std::collections::BTreeMap;
use std::rc::Rc;

pub struct Service {
    /// Every session is a clone of this one, so that they share the compiler's work.
    blank: Session,
    sessions: BTreeMap<u32, Session>,
}

impl Service {
    pub fn new(on_progress: impl Fn(&Progress) + 'static) -> Self {
        let mut blank = Session::new();
        blank.on_progress(on_progress);
        Self { blank, sessions: BTreeMap::new() }
    }

    pub fn answer(&mut self, Request { session: id, after, question }: Request) -> Reply {
        let session = self.sessions.entry(id).or_insert_with(|| self.blank.clone());
        if after > session.timeline().len() {
            return Reply::Fault(format!("step {after} has not been played"));
        }
        match question {
            Question::Play(entry) => play(session, after, &entry),
            Question::DryRun(entry) => play(&mut session.clone(), after, &entry),
            Question::Errand(errand) => {
                let is_last = matches!(*errand, Errand::Close);
                let answer = errands::run(Rc::unwrap_or_clone(errand), session, after);
                if is_last {
                    self.sessions.remove(&id);
                }
                Reply::Done(answer.map_err(|cause| cause.to_string()))
            }
            Question::Describe => Reply::Description(session.server_after(after).describe().into()),
            Question::Page(request) => {
                Reply::Page(session.server_after(after).page(&request).unwrap_or_default().into())
            }
            Question::Inspect(source) => Reply::Inspection(session.server_after(after).inspect(&source).into()),
        }
    }
}

fn play(session: &mut Session, after: usize, entry: &Entry) -> Reply {
    session.rewind(after);
    if let (Action::Publish(publish), Some(source)) = (&entry.step.action, &entry.source) {
        session.define(&publish.module, source.clone());
    }
    let moment = session.play(entry.step.clone());
    Reply::Account(account::of(&moment, session.server()).into())
}
