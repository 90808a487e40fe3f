//! What the user does to the work. Each of these is recorded as a [`Change`].

use super::{Change, Changes, Draft, Keystroke, Message, Model, Notice, Subject, Tab, Workspace};
use crate::protocol::Entry;
use crate::wording::count;
use rehearsal_engine::explain::Fix;
use rehearsal_engine::host::Action;
use std::collections::BTreeMap;
use std::rc::Rc;

const ADJUSTING: &str = "the change of a setting";

impl Model {
    pub(super) fn type_in(&mut self, file: String, text: Rc<str>, now: f64) {
        self.keystroke(&format!("typing in {file}"), now, |it| drop(it.draft.source.files.insert(file, text)));
    }

    pub(super) fn revise(&mut self, draft: Draft, now: f64) {
        let draft = self.workspace.marked_draft(draft);
        match draft.edit_since(&self.workspace.draft) {
            (what, true) => self.keystroke(&what, now, |workspace| workspace.revise(draft)),
            (what, false) => self.change(&what, |workspace| workspace.revise(draft)),
        }
    }

    pub(super) fn replace(&mut self, draft: Draft, notice: String) {
        let draft = self.workspace.marked_draft(draft);
        self.announced("the change of files", notice, |workspace| workspace.replace_draft(draft));
    }

    /// Sets the values of a `.env` file for the next publish, hidden.
    pub(super) fn load_env(&mut self, values: BTreeMap<String, String>) {
        let mut draft = self.workspace.draft.clone();
        for (key, value) in &values {
            draft.set_key(key, Some(value), self.database().and_then(|it| it.env.get(key)).map(String::as_str));
        }
        let draft = self.workspace.marked_draft(draft);
        let notice = format!("Loaded {} for the next publish, hidden.", count(values.len() as u64, "key"));
        self.hide(crate::sorted::names(self.hidden.iter().chain(values.keys())));
        self.announced("loading keys", notice, |workspace| workspace.revise(draft));
    }

    pub(super) fn publish(&mut self) {
        if !self.is_just_published() {
            self.change("the publish", Workspace::publish);
        }
        self.screen.show_report(Subject::LastStep);
    }

    /// Whether a publish now would only repeat the last step, as the second click of a double click does.
    fn is_just_published(&self) -> bool {
        let Workspace { draft, sent, cursor, .. } = &self.workspace;
        let Some(made) = self.workspace.past().last().and_then(|entry| Draft::of(entry)) else { return false };
        match self.last_step().map(|(_, account)| account.outcome.result.passed()) {
            Some(true) => *draft == made.settled(),
            Some(false) => *draft == made,
            None => *sent == Some(cursor - 1) && draft.source == made.source,
        }
    }

    pub(super) fn play(&mut self, action: Action) {
        let what = format!("step {}", self.workspace.cursor + 1);
        let step = self.workspace.marked(action, &self.exposure());
        self.change(&what, |workspace| workspace.play(step));
    }

    /// Takes a keystroke in the field of a setting, in place of the keystrokes before it.
    ///
    /// Typing `5M` passes through `5`, and typing `1,5M` through `1`. Neither of those may stay behind as a step.
    pub(super) fn adjust(&mut self, action: Option<Action>, now: f64) {
        if self.last_keystroke.take_if(|last| *last.what == *ADJUSTING).is_some() {
            self.travel_by(Changes::retract);
        }
        if let Some(action) = action {
            self.keystroke(ADJUSTING, now, |workspace| workspace.play(action.into()));
        }
    }

    pub(super) fn apply(&mut self, fix: &Fix, diagnosed: &Entry, played: bool) {
        // A step that failed changed nothing and can stay. One that passed is what the fix replaces.
        let replaces = played && self.last_step().is_some_and(|(_, account)| account.outcome.result.passed());
        let before = self.workspace.clone();
        self.announced("the fix", format!("Applied: {}.", fix.title), |it| it.apply(fix, diagnosed, replaces));
        self.hide_moved_values(&before);
    }

    pub(super) fn visit(&mut self, steps: usize) {
        self.last_keystroke = None;
        self.edit(|workspace| workspace.cursor = steps.min(workspace.timeline.len()));
        let is_publish = self.workspace.past().last().is_some_and(|entry| entry.source.is_some());
        self.screen.subject = if is_publish { Subject::LastStep } else { Subject::Forecast };
        if matches!(self.screen.tab, Tab::Publish | Tab::Console) {
            self.screen.tab = if is_publish { Tab::Publish } else { Tab::Console };
        }
    }

    /// Undoes or redoes a change. Typing is shown in its file, and anything else gets a notice.
    pub(super) fn travel(
        &mut self,
        way: fn(&mut Changes, &mut Workspace) -> Option<Change>,
        verb: &str,
        way_back: (&'static str, Message),
    ) {
        let old = self.workspace.draft.source.clone();
        let Some(Change { what, is_typing, .. }) = self.travel_by(way) else { return };
        let files = &self.workspace.draft.source.files;
        let changed: Vec<&String> = files.keys().filter(|path| files.get(*path) != old.file(path)).collect();
        if let Some(first) = changed.first().filter(|_| !changed.contains(&&self.screen.file)) {
            self.screen.file.clone_from(first);
        }
        if !is_typing || changed.is_empty() {
            self.notice = Some(Notice { text: format!("{verb} {what}."), offer: Some(way_back) });
        }
    }

    fn travel_by<T>(&mut self, way: impl FnOnce(&mut Changes, &mut Workspace) -> T) -> T {
        let mut reached = self.workspace.clone();
        let told = way(&mut self.changes, &mut reached);
        self.touch(|workspace| *workspace = reached);
        told
    }

    pub(super) fn change(&mut self, what: &str, edit: impl FnOnce(&mut Workspace)) {
        if let Some(before) = self.touch(edit) {
            self.changes.record(Change { what: what.into(), is_typing: false, other_side: before.into() });
        }
    }

    fn keystroke(&mut self, what: &str, time: f64, edit: impl FnOnce(&mut Workspace)) {
        let keystroke = Keystroke { what: what.into(), time };
        let joins = self.last_keystroke.as_ref().is_some_and(|last| keystroke.follows(last));
        let Some(before) = self.touch(edit) else { return };
        if !joins {
            self.changes.record(Change { what: what.into(), is_typing: true, other_side: before.into() });
        }
        self.last_keystroke = Some(keystroke);
    }

    /// A change that gets a notice of its own, ahead of any about a branch.
    fn announced(&mut self, what: &str, text: String, edit: impl FnOnce(&mut Workspace)) {
        let revision = self.revision;
        self.change(what, edit);
        let text = self.notice.take().into_iter().fold(text, |text, branched| text + " " + &branched.text);
        self.notice = Some(Notice { text, offer: (revision != self.revision).then_some(("Undo", Message::Undo)) });
    }

    /// An edit by the user. It gives the workspace as it was, if that is different.
    fn touch(&mut self, edit: impl FnOnce(&mut Workspace)) -> Option<Workspace> {
        let before = self.edit(edit);
        (self.last_keystroke, self.notice, self.screen.subject) = (None, None, Subject::Forecast);
        if before == self.workspace {
            return None;
        }
        self.revision += 1;
        let left = self.workspace.branches.last().filter(|newest| !before.branches.contains(newest));
        if left.is_some_and(|left| left.timeline == before.timeline && left.draft == before.draft) {
            let text = "What you had before is kept as a branch.".into();
            self.notice = Some(Notice { text, offer: Some(("Undo", Message::Undo)) });
        }
        Some(before)
    }
}
