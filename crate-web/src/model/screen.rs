//! Where the user is looking. None of it is work, so none of it is saved or undone.

use rehearsal_engine::host::PageRequest;
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Screen {
    /// The one that a narrow page shows.
    pub pane: Pane,
    pub tab: Tab,
    pub subject: Subject,
    pub file: String,
    /// A line of that file to show. Each request to show one is a new `Rc`.
    pub reveal: Option<Rc<u32>>,
    /// The rows that the grid needs.
    pub page: Option<PageRequest>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Pane {
    #[default]
    Source,
    Output,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tab {
    #[default]
    Publish,
    Data,
    Console,
    Clients,
    Module,
}

/// What the Publish tab is about. Each is named by its place at the cursor, and any change goes back to the forecast.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Subject {
    #[default]
    Welcome,
    Forecast,
    /// The publish just before the cursor.
    LastStep,
    /// The step just after the cursor, which was stopped.
    StoppedStep,
}

impl Screen {
    pub(super) fn show_report(&mut self, subject: Subject) {
        (self.pane, self.tab, self.subject) = (Pane::Output, Tab::Publish, subject);
    }
}
