//! The worker as the page sees it: what it is doing, and when to give up on it.

use super::{Model, Subject};
use crate::protocol::{Question, Reply, Request};
use rehearsal_engine::host::{Progress, Verdict};

/// Work that takes longer than this, in milliseconds, shows its progress and can be stopped.
const SLOW: f64 = 400.0;
/// How long outdated work that reports no progress may go on. It is most likely compiling, which the next run reuses.
const PATIENCE_WITH_SILENCE: f64 = 3000.0;

#[derive(Clone, Default)]
pub struct Engine {
    pub status: Status,
    /// What went wrong with a worker that has since been replaced.
    pub incident: Option<String>,
    /// Workers lost since the last new answer.
    strikes: u32,
    /// How many milliseconds each step of the timeline took, and so would take a new worker.
    step_times: Vec<f64>,
}

#[derive(Clone, Default)]
pub enum Status {
    /// No worker has been started yet.
    #[default]
    Absent,
    Loading,
    Idle,
    Working(Job),
    /// There is no worker, for this reason, until the user tries again.
    Down(String),
}

/// What the model needs done to the worker.
pub enum Command {
    /// Ends the worker, if there is one, and starts another.
    Start,
    Send(Request),
}

#[derive(Clone)]
pub struct Job {
    pub request: Request,
    pub progress: Option<Progress>,
    /// The result of a failing dry run whose fixes are still being tried.
    pub verdict: Option<Verdict>,
    pub slow: bool,
    /// The workspace has changed so that the answer will be dropped.
    pub outdated: bool,
    started: f64,
}

impl Model {
    /// What the page must do to the worker now. Call it until there is nothing.
    pub fn next_command(&mut self, now: f64) -> Option<Command> {
        match self.engine.status {
            Status::Absent | Status::Idle if !self.is_settled() && self.next_errand().is_none() => None,
            Status::Absent => {
                self.answers.forget_worker();
                self.engine.status = Status::Loading;
                Some(Command::Start)
            }
            Status::Idle => {
                let mut request =
                    self.next_errand().or_else(|| self.answers.next_request(&self.workspace, &self.interest()))?;
                request.hidden = self.mask_for(request.after, &request.question);
                let job = Job {
                    request: request.clone(),
                    progress: None,
                    verdict: None,
                    slow: false,
                    outdated: false,
                    started: now,
                };
                self.engine.status = Status::Working(job);
                Some(Command::Send(request))
            }
            Status::Down(ref cause) => {
                self.errands.drain(..).for_each(|asked| (asked.reply)(Err(cause.clone())));
                None
            }
            _ => None,
        }
    }

    pub(super) fn receive(&mut self, reply: Reply, now: f64) {
        match (reply, &mut self.engine.status) {
            (Reply::Ready, status) => *status = Status::Idle,
            (Reply::Fault(cause), _) => self.lose_worker(cause),
            (Reply::Progress(progress), Status::Working(job)) => job.progress = Some(progress),
            (Reply::Verdict(verdict), Status::Working(job)) => job.verdict = Some(verdict),
            (reply, status @ Status::Working(_)) => {
                if let Status::Working(job) = std::mem::replace(status, Status::Idle)
                    && !job.outdated
                {
                    self.accept(job.request, reply, now - job.started);
                }
            }
            _ => {}
        }
    }

    fn accept(&mut self, request: Request, reply: Reply, took: f64) {
        if !self.answers.is_replay(&request) {
            self.engine.strikes = 0;
        }
        if let Reply::Done(answer) = reply {
            return self.finish_errand(answer);
        }
        if let Question::Play(_) = request.question {
            self.engine.step_times.truncate(request.after);
            self.engine.step_times.push(took);
        }
        self.answers.accept(request, reply);
    }

    /// Notes that work is slow, and ends it if its answer is no longer wanted.
    ///
    /// A worker cannot be interrupted, only replaced, and the new one must play the timeline again. So if the timeline
    /// took 5 seconds, an outdated dry run is given 5 seconds to end by itself.
    pub(super) fn tick(&mut self, now: f64) {
        let awaits_step = self.awaits_step();
        let Status::Working(job) = &mut self.engine.status else { return };
        let is_futile = job.outdated || (awaits_step && matches!(job.request.question, Question::DryRun(_)));
        let elapsed = now - job.started;
        job.slow = elapsed > SLOW;
        let patience = if job.progress.is_some() { SLOW } else { PATIENCE_WITH_SILENCE };
        if is_futile && elapsed > patience.max(self.engine.step_times.iter().sum()) {
            self.engine.status = Status::Absent;
        }
    }

    /// Whether there is long work that the user may end.
    pub fn can_stop(&self) -> bool {
        matches!(&self.engine.status, Status::Working(job) if job.slow)
    }

    pub(super) fn stop(&mut self) {
        if self.can_stop() {
            self.abandon_job();
            self.engine.status = Status::Absent;
        }
    }

    /// A first loss may be chance, so the work is tried again. After a second, the work is taken to be the cause.
    pub(super) fn lose_worker(&mut self, cause: String) {
        self.engine.strikes += 1;
        self.engine.status = if let Status::Loading = self.engine.status {
            Status::Down(format!("The engine could not be loaded: {cause}."))
        } else if self.engine.strikes < 2 || self.abandon_job() {
            self.engine.incident = Some(format!("The engine stopped, and was started again: {cause}."));
            Status::Absent
        } else {
            Status::Down(format!("The engine keeps stopping: {cause}."))
        };
    }

    pub(super) fn retry(&mut self) {
        self.engine.strikes = 0;
        self.answers.retry();
        if let Status::Down(_) = self.engine.status {
            self.engine.status = Status::Absent;
        }
    }

    /// Sees to it that the job in hand is not asked for again, and tells whether that could be done.
    fn abandon_job(&mut self) -> bool {
        let Status::Working(Job { request, outdated, .. }) = self.engine.status.clone() else { return false };
        if outdated {
            return true;
        }
        if let Question::Errand(_) = request.question {
            self.finish_errand(Err("It was stopped before it had an answer.".into()));
            return true;
        }
        let Question::Play(entry) = &request.question else { return self.answers.abandon(&request.question) };
        // The step stays in the timeline with all that follow it, and is not played while the cursor is before it.
        self.edit(|workspace| workspace.cursor = request.after);
        if self.workspace.draft.is_left_by(entry) {
            // The dry run of the same publish would be just as long.
            self.answers.abandon(&Question::DryRun(entry.clone()));
        }
        self.last_keystroke = None;
        self.screen.show_report(Subject::StoppedStep);
        true
    }
}
