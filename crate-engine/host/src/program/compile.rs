//! From a module's text to something that the host can call.

use super::{FuelBand, Instance, Runner, Unseen, Unsupported};
use rehearsal_database::schema::Declarations;
use rehearsal_database::value::Location;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

#[derive(Clone)]
pub struct Build {
    pub program: Result<Rc<dyn Program>, BuildFailure>,
    /// What Rehearsal took on trust. If one of these is false, the real build may differ.
    pub assumptions: Vec<BuildMessage>,
    /// What Rehearsal could not see into. A publish takes on trust those that the running module lacks.
    pub unseen: Vec<Unseen>,
    /// Whether every opaque type is defined by something in `unseen`, and so cannot change unless that does.
    pub opaque_types_are_unseen: bool,
    /// Whether it includes a file that the artifact lacks, so that the binary may differ where the fingerprint does not.
    pub has_unread_files: bool,
    /// Why `spacetime publish` would not send the module, whatever the server would make of it.
    pub refusals: Vec<BuildMessage>,
}

impl Build {
    /// A build that assumes nothing.
    pub fn of(program: Result<Rc<dyn Program>, BuildFailure>) -> Self {
        let (assumptions, unseen, refusals) = Default::default();
        Self { program, assumptions, unseen, opaque_types_are_unseen: false, has_unread_files: false, refusals }
    }
}

impl From<BuildFailure> for Build {
    fn from(failure: BuildFailure) -> Self {
        Self::of(Err(failure))
    }
}

#[derive(Clone, Debug)]
pub enum BuildFailure {
    /// The real compiler would refuse the module. The first error is the surest.
    Errors(Vec<BuildMessage>),
    /// It compiles, and the server cannot load the binary. The message is the server's, and the help says why.
    Unloadable(Box<BuildMessage>),
    /// Rehearsal cannot tell what the module declares.
    Unsupported(Unsupported),
}

/// An error or a warning about the source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BuildMessage {
    pub message: String,
    pub at: Option<Location>,
    /// What to write instead, if that is known.
    pub help: Option<String>,
    /// What kind of error it is, if the language's [editor](super::Editor) has advice for that kind.
    pub mistake: Option<Mistake>,
}

impl BuildMessage {
    pub fn new(message: impl Into<String>, at: Option<Location>) -> Self {
        Self { message: message.into(), at, help: None, mistake: None }
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

/// The cause of a compile error, so that nothing has to read the error's wording. Names are as the source spells them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mistake {
    /// Nothing in scope has this name.
    UnknownName { name: String },
    /// The type `owner` has no field, variant or method of this name.
    UnknownMember { name: String, owner: String },
    /// What was named exists, but only once `path` is imported.
    NotImported { path: String },
    /// A value of the type `owner` is written without this field, and perhaps without later ones.
    MissingField { field: String, owner: String },
    /// A variable is changed, and its declaration does not allow that.
    Immutable { variable: String },
}

/// A digest of all that decides a program's binary. The server takes a publish of the running binary for no update.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint(pub [u8; 32]);

/// A module that has been built.
pub trait Program {
    /// Two programs may share a fingerprint only if they are sure to be the very same binary.
    fn fingerprint(&self) -> Fingerprint;

    fn declarations(&self) -> &Declarations;

    /// The first thing that Rehearsal could not run in this function, by its accessor, or in one that it may call.
    fn first_lack(&self, function: &str) -> Option<Unsupported>;

    /// How far the fuel of its calls may be from what the server would charge.
    fn fuel_band(&self) -> FuelBand {
        FuelBand::EXACT
    }

    /// The runner that the server would give it. A scenario's `runner` step overrides this.
    fn runner(&self) -> Runner {
        Runner::Wasm
    }

    /// A new instance, with its statics as they are before any call.
    fn instantiate(self: Rc<Self>) -> Box<dyn Instance>;
}
