//! All that can happen to the model.

use super::{Arrival, Asked, Branch, Draft, Pane, Tab, Work, Workspace};
use crate::protocol::{Entry, Reply};
use rehearsal_engine::explain::Fix;
use rehearsal_engine::host::{Action, PageRequest};
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Clone)]
pub enum Message {
    Type {
        file: String,
        text: Rc<str>,
    },
    /// An edit of the draft's files, environment or options.
    Revise(Draft),
    /// A draft that takes the place of the present one, with the words for its notice.
    Replace(Draft, String),
    LoadEnv(BTreeMap<String, String>),
    Publish,
    Play(Action),
    /// A keystroke in the field of a setting. It takes the place of those before it, and sets nothing if it is refused.
    Adjust(Option<Action>),
    LeaveField,
    /// Applies a fix for the draft, or for the step just before the cursor.
    Apply {
        fix: Rc<Fix>,
        diagnosed: Rc<Entry>,
        played: bool,
    },
    /// Shows a file of the draft, after adding it with this text if it is not there.
    AddFile {
        file: String,
        text: Rc<str>,
    },
    /// Gives the publish before the cursor the draft's source, and goes on to the end of the timeline.
    Amend,
    /// Takes the step at this position out of the timeline.
    Skip(usize),
    ReturnTo(Rc<Branch>),
    DeleteBranch(Rc<Branch>),
    Undo,
    Redo,

    /// Moves the cursor to just after this many steps.
    Visit(usize),
    /// Hides or shows the private values of a key.
    ToggleSecret(String),
    /// Saves the rows and values of a snapshot with the rest of the work.
    SavePulled,
    Open(Rc<Workspace>),
    /// Goes on with work that was made elsewhere: from the shelf, a backup, a link or a scenario file.
    Resume(Rc<Work>, Rc<Arrival>),
    /// The page has opened the last work and any link, so the work in hand is the one to play.
    Settle,
    /// Shows a notice.
    Tell(String),
    DismissNotice,

    ShowPane(Pane),
    ShowTab(Tab),
    ShowForecast,
    ShowFile(String),
    ShowLine {
        file: String,
        line: u32,
    },
    ShowRows(PageRequest),

    Ask(Asked),
    Reply(Reply),
    WorkerLost(String),
    Tick,
    Stop,
    Retry,
    DismissIncident,
}
