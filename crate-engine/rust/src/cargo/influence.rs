//! What may set a `cfg` or a compiler's variable without Rehearsal seeing it.

/// A build script, or a part of cargo's configuration.
#[derive(Clone)]
pub(crate) struct Influence {
    pub subject: String,
    /// Whatever it sets is named in this text, unless it may set any.
    text: String,
    may_set_any_cfg: bool,
    may_set_any_variable: bool,
}

impl Influence {
    /// `has_crates` says that the script can call code that Rehearsal has not read.
    pub(super) fn of_script(subject: String, code: String, has_crates: bool) -> Influence {
        Influence {
            subject,
            may_set_any_cfg: has_crates || code.contains("rustc-cfg"),
            may_set_any_variable: has_crates || code.contains("rustc-env"),
            text: code,
        }
    }

    pub(super) fn naming(subject: &str, text: String) -> Influence {
        Influence { subject: subject.into(), text, may_set_any_cfg: false, may_set_any_variable: false }
    }

    pub fn may_set_cfg(&self, name: &str) -> bool {
        match name {
            "feature" => self.text.contains("feature="),
            _ => self.may_set_any_cfg || self.text.contains(name),
        }
    }

    pub fn may_set_variable(&self, name: &str) -> bool {
        self.may_set_any_variable || self.text.contains(name)
    }
}
