//! What the views ask of the model.

use super::answers::Interest;
use super::{Model, Tab};
use crate::protocol::{Account, Entry};
use crate::wording::short_sender;
use rehearsal_engine::host::{DatabaseInfo, Description, ModuleInfo};
use rehearsal_engine::program::Source;
use std::rc::Rc;

impl Model {
    /// The steps up to the cursor that have been played, each with its account.
    pub fn history(&self) -> impl DoubleEndedIterator<Item = (&Rc<Entry>, &Rc<Account>)> + ExactSizeIterator {
        self.workspace.past().iter().zip(&self.answers.accounts)
    }

    /// The step just before the cursor, once it has been played.
    pub fn last_step(&self) -> Option<(&Rc<Entry>, &Rc<Account>)> {
        self.history().nth(self.workspace.cursor.checked_sub(1)?)
    }

    /// The dry run of the draft as it is now.
    pub fn forecast(&self) -> Option<&Rc<Account>> {
        self.answers.forecast.fresh().map(|(_, account)| account)
    }

    pub fn server(&self) -> Option<&Description> {
        self.answers.description.last.as_deref()
    }

    pub fn database(&self) -> Option<&DatabaseInfo> {
        self.server()?.database.as_ref()
    }

    /// The source of the module that is running.
    pub fn published_source(&self) -> Option<&Source> {
        let mut passed = self.history().rev().filter(|(_, account)| account.outcome.result.passed());
        passed.find_map(|(entry, _)| entry.source.as_ref())
    }

    /// What the draft declares or, while it does not get as far as running, what the running module does.
    pub fn declarations(&self) -> Option<&ModuleInfo> {
        let drafted = self.answers.forecast.last.as_ref().and_then(|(_, account)| account.module.as_ref());
        drafted.or(self.database().map(|database| &database.module))
    }

    /// A text in which the identity of each client who has a name reads as `alice (c200f1a3b4…beef)`.
    pub fn named(&self, text: &str) -> String {
        let identities = text.split(|it: char| !it.is_ascii_hexdigit()).filter(|digits| digits.len() == 64);
        identities.fold(text.into(), |text: String, identity| {
            let mut clients = self.answers.accounts.iter().map(|account| &account.client);
            let Some((_, name)) = clients.find(|(known, name)| known == identity && !name.contains(identity)) else {
                return text;
            };
            let named = format!("{name} ({})", short_sender(identity));
            text.replace(&format!("0x{identity}"), &named).replace(identity, &named)
        })
    }

    pub(super) fn interest(&self) -> Interest {
        let tab = self.screen.tab;
        Interest { page: self.screen.page.clone().filter(|_| tab == Tab::Data), inspection: tab == Tab::Module }
    }
}
