//! Answers requests, with no knowledge of how they travel.

use super::{account, beside, errands};
use crate::errand::Errand;
use crate::protocol::{Entry, Question, Reply, Request};
use crate::script::Call;
use rehearsal_engine::check::{Checked, Deployment, Forecast, check};
use rehearsal_engine::host::{Action, Page, PageRequest};
use rehearsal_engine::privacy::Veil;
use rehearsal_engine::program::BuildOptions;
use rehearsal_engine::scenario::Session;
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Clone)]
pub struct Service {
    /// Every session is a clone of this one, so that they share the compiler's work.
    blank: Session,
    sessions: BTreeMap<u32, Session>,
    /// The database of the last check. The next keystroke is checked on the same one, whose views are materialized by then.
    deployment: Option<Deployment>,
    tell: Rc<dyn Fn(Reply)>,
}

impl Service {
    /// `tell` is given the replies that come ahead of an answer.
    pub fn new(tell: impl Fn(Reply) + 'static) -> Self {
        let (mut blank, tell) = (Session::with_languages(beside::languages()), Rc::new(tell));
        let listener = tell.clone();
        blank.on_progress(move |progress| listener(Reply::Progress(progress.clone())));
        Self { blank, sessions: BTreeMap::new(), deployment: None, tell }
    }

    pub fn answer(&mut self, Request { session: id, after, question, hidden }: Request) -> Reply {
        let veil = Veil { hidden, ..Veil::default() };
        let session = self.sessions.entry(id).or_insert_with(|| self.blank.clone());
        if after > session.timeline().len() {
            return Reply::Fault(format!("step {after} has not been played"));
        }
        match question {
            Question::Play(entry) => {
                session.rewind(after);
                let (moment, conclusion) = match checked(&mut self.deployment, session, after, &entry) {
                    Some(Checked { moment, conclusion }) => (session.append(moment), Some(conclusion)),
                    None => (session.play(entry.step.clone()), None),
                };
                Reply::Account(account::of(&moment, conclusion, &veil).into())
            }
            Question::DryRun(entry) => {
                let Some(Checked { moment, conclusion }) = checked(&mut self.deployment, session, after, &entry) else {
                    return Reply::Fault("only a publish has a dry run".into());
                };
                if conclusion.forecast == Forecast::WillFail {
                    (self.tell)(Reply::Verdict(moment.outcome.result));
                }
                Reply::Account(account::of(&moment, Some(conclusion), &veil).into())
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
            Question::Page(request) => Reply::Page(page(session, after, &request, &veil).into()),
            Question::Inspect(source) => {
                Reply::Inspection(session.server_after(after).inspect(&source.into(), &BuildOptions::default()).into())
            }
        }
    }
}

/// Checks the entry on the database after so many steps, if it is a publish. The `last` deployment serves if it is that one.
fn checked(last: &mut Option<Deployment>, session: &Session, after: usize, entry: &Entry) -> Option<Checked> {
    let (Action::Publish(publish), Some(source)) = (&entry.step.action, &entry.source) else { return None };
    let end = session.timeline().take(after).next_back().map(Rc::as_ptr);
    last.take_if(|deployment| deployment.session().timeline().next_back().map(Rc::as_ptr) != end);
    let deployment = last.get_or_insert_with(|| {
        let mut past = (**session).clone();
        past.rewind(after);
        Deployment::new(past)
    });
    deployment.define(&publish.module, source.clone().into());
    Some(check(deployment, entry.step.clone()))
}

fn page(session: &Session, after: usize, request: &PageRequest, veil: &Veil) -> Page {
    let mut page = session.server_after(after).page(request).unwrap_or_default();
    if let Some(last) = session.timeline().take(after).next_back() {
        let is_table = last.after.store().is_some_and(|store| store.named(&request.table).is_some());
        let made_of = if is_table { last.exposure.rows.clone() } else { last.exposure.all() };
        page.rows.iter_mut().flatten().for_each(|cell| *cell = veil.text(&made_of, cell));
    }
    page
}
