//! The scenario format, and a session that knows every language.

pub use rehearsal_session::*;

use std::ops::{Deref, DerefMut};

/// A [session](rehearsal_session::Session) that can publish a module in any language that Rehearsal has.
#[derive(Clone)]
pub struct Session(rehearsal_session::Session);

impl Session {
    /// It has no database yet.
    pub fn new() -> Self {
        Self::with_languages(crate::languages())
    }

    pub fn with_languages(languages: crate::program::Languages) -> Self {
        Self(rehearsal_session::Session::with_languages(languages))
    }
}

impl Default for Session {
    fn default() -> Self {
        Self::new()
    }
}

impl Deref for Session {
    type Target = rehearsal_session::Session;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Session {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}
