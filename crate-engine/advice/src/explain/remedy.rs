//! Something that may help, and has not been tried yet.

use rehearsal_database::value::Name;
use rehearsal_host::Publish;
use rehearsal_host::program::Source;
use rehearsal_session::{Marks, Step};

/// Its parts are played in this order: `preparation`, `interim`, and then the diagnosed step with `source` and `request`.
#[derive(Clone, Default)]
pub struct Remedy {
    pub title: String,
    /// The costs that playing it does not show.
    pub costs: Vec<String>,
    /// A step that is written from private data carries the marks of that data.
    pub preparation: Vec<Step>,
    /// The table that the preparation empties. Playing it does not show that if the table has no rows here.
    pub empties: Option<Name>,
    /// A module to publish on the way.
    pub interim: Option<Source>,
    /// The module to publish in the end. Before a step that is not a publish, it gets a publish of its own.
    pub source: Option<Source>,
    /// What to ask for instead of the diagnosed publish.
    pub request: Option<Request>,
    /// It gives up a part of the change.
    pub takes_back: bool,
    /// It is only described, and never offered as a fix, as when it changes a module that has no editor.
    pub is_only_told: bool,
}

/// A publish, with the marks of the values in it.
#[derive(Clone)]
pub struct Request {
    pub publish: Publish,
    pub private: Marks,
}

impl Remedy {
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    /// Plays something, and then the diagnosed step as it was.
    pub fn first(title: impl Into<String>, step: impl Into<Step>) -> Self {
        Self { preparation: vec![step.into()], ..Self::new(title) }
    }

    /// Whether it only edits the module or the request.
    pub fn is_mild(&self) -> bool {
        let deletes_data = self.request.as_ref().is_some_and(|request| request.publish.delete_data);
        self.preparation.is_empty() && self.interim.is_none() && !deletes_data
    }

    /// Two mild remedies as one.
    ///
    /// `next` was made for the failure that remained after this one was played, so its source and its request already
    /// hold this one's changes. After "add a default to `nights`", it is a module in which `nights` and `notes` have one.
    pub fn and(&self, next: &Self) -> Self {
        let mut title = next.title.chars();
        let initial = title.next().unwrap_or_default().to_ascii_lowercase();
        Self {
            costs: [&*self.costs, &next.costs].concat(),
            source: next.source.clone().or(self.source.clone()),
            takes_back: self.takes_back || next.takes_back,
            request: next.request.clone().or(self.request.clone()),
            ..Self::new(format!("{}, and {initial}{}", self.title, title.as_str()))
        }
    }

    pub fn costing(mut self, cost: impl Into<String>) -> Self {
        self.costs.push(cost.into());
        self
    }

    /// Says whether the value that the request gives this key is private, where that is not as for the key's old value.
    pub fn marking(mut self, key: &str, is_private: bool) -> Self {
        if let Some(Request { private, .. }) = &mut self.request {
            private.keys.remove(key);
            private.keys.extend(is_private.then(|| key.into()));
        }
        self
    }
}
