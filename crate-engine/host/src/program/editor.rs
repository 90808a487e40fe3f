//! How a remedy becomes text.
//!
//! A diagnosis says what should change in the schema's terms, such as "this column gets a default". Only a language
//! knows that this is written `#[default(0)]`, and where. An editor may get it wrong, which is safe: no rewrite is
//! offered as a fix before it has been built and played.

use super::{BuildMessage, Converter, Source, Staging};
use rehearsal_database::migrate::Move;
use rehearsal_database::schema::{CasePolicy, Column, EnvironmentVariable, Index, TableSchema, ViewSchema};
use rehearsal_database::value::{Location, Member, Name, Row, Type};

/// Reads and rewrites the source of one [`Language`](super::Language).
pub trait Editor {
    /// The ways to make a change to `source`, the best first, or none if the editor cannot make it.
    ///
    /// `published` is the running module, which holds the text of whatever a change brings back.
    fn rewrite(&self, change: Change<'_>, source: &Source, published: Option<&Source>) -> Vec<Rewrite>;

    /// What to do about an error or a refusal that this language's build gave for `source`.
    fn advise(&self, message: &BuildMessage, source: &Source) -> Option<BuildAdvice>;

    /// The first `most` places where the text has this, whether or not they ever run.
    fn find(&self, usage: Usage<'_>, source: &Source, most: usize) -> Vec<Mention>;

    /// The function that makes a move's new rows.
    fn converter(&self, moving: &Move, policy: CasePolicy, source: &Source) -> Option<Converter>;

    /// A module that declares nothing but how its names are converted.
    fn blank(&self, policy: CasePolicy) -> Source;

    /// The language's word for something, with code between backticks.
    fn spell(&self, term: Term<'_>) -> String;
}

/// A change to a module. A field called `published` belongs to the running module, and the others to the edited one.
#[derive(Clone, Copy, Debug)]
pub enum Change<'a> {
    /// Takes back the renaming of a column or of an index's accessor, wherever the code uses it.
    KeepAccessor {
        accessor: &'a str,
        published: &'a str,
    },
    /// Takes back the renaming of a field or a variant, wherever the code uses it.
    KeepMemberName {
        member: &'a Member,
        published: &'a Member,
    },
    /// Gives a table the name by which the server knows it, and leaves its accessor alone.
    NameTable {
        table: &'a TableSchema,
        name: &'a str,
    },
    NameView {
        view: &'a ViewSchema,
        name: &'a str,
    },
    NameIndex {
        index: &'a Index,
        name: &'a str,
    },

    /// Gives a column the plainest default of its type. `has_rows` says whether any stored row will get it.
    AddDefault {
        column: &'a Column,
        has_rows: bool,
    },
    /// Makes a column optional and absent by default, if its own type can have no default.
    MakeColumnOptional {
        table: &'a TableSchema,
        column: &'a Column,
    },
    /// Brings back the column that was at `position`.
    RestoreColumn {
        table: &'a TableSchema,
        published: &'a TableSchema,
        position: usize,
    },
    RestoreType {
        column: &'a Column,
        published: &'a Column,
    },
    RestoreVariants {
        ty: &'a Type,
        published: &'a Type,
    },
    /// Puts columns, fields or variants in their published order, with the new ones last. `among` is where any one is.
    RestoreOrder {
        among: Option<&'a Location>,
        order: &'a [Name],
        published: &'a [Name],
    },
    /// Keeps an index on a column, and drops its unique constraint.
    DropUnique {
        column: &'a Column,
    },
    DropSequence {
        column: &'a Column,
    },

    MakePublic {
        table: &'a TableSchema,
    },
    SetEvent {
        table: &'a TableSchema,
        is_event: bool,
    },

    RestoreView {
        view: &'a ViewSchema,
        published: &'a ViewSchema,
    },
    DropViewKey {
        view: &'a ViewSchema,
    },
    /// Has a view go on where it panicked. `is_in_view` is false if `at` is in a function that the view called.
    AvoidPanic {
        view: &'a ViewSchema,
        at: Option<&'a Location>,
        is_in_view: bool,
    },

    MakeKeyOptional {
        key: &'a EnvironmentVariable,
    },
    /// Declares a table that the module has lost, as a private one that no code uses.
    KeepTable {
        published: &'a TableSchema,
        policy: CasePolicy,
    },
    /// Adds a reducer, with this accessor and no parameters, that inserts these rows.
    AddRows {
        table: &'a TableSchema,
        rows: &'a [Row],
        reducer: &'a str,
    },
    Stage(&'a Staging),
}

impl Change<'_> {
    /// Whether it gives up something that the module's author set out to do, rather than finding a way to do it.
    pub fn takes_back(&self) -> bool {
        matches!(
            self,
            Self::RestoreType { .. }
                | Self::RestoreVariants { .. }
                | Self::RestoreView { .. }
                | Self::DropUnique { .. }
                | Self::DropSequence { .. }
                | Self::DropViewKey { .. }
                | Self::SetEvent { .. }
        )
    }

    /// Whether an editor needs the running module's source to make it.
    pub fn copies_published_text(&self) -> bool {
        matches!(
            self,
            Self::KeepMemberName { .. }
                | Self::RestoreColumn { .. }
                | Self::RestoreType { .. }
                | Self::RestoreVariants { .. }
                | Self::RestoreView { .. }
        )
    }
}

/// A module with one [`Change`] made.
#[derive(Clone, Debug)]
pub struct Rewrite {
    pub source: Source,
    /// What was done, where the language has more exact words for it than the diagnosis.
    pub title: Option<String>,
    /// A side effect of this way of making the change, as a sentence.
    pub cost: Option<String>,
}

/// An editor's answer to a message of its language's build.
#[derive(Clone, Debug)]
pub struct BuildAdvice {
    pub help: String,
    /// Modules that may no longer get the message, each after its title, the best first.
    pub rewrites: Vec<(String, Source)>,
}

/// Something that a module's text shows and its schema does not.
#[derive(Clone, Copy, Debug)]
pub enum Usage<'a> {
    /// A read of this key of the environment.
    Key(&'a str),
    /// A reducer that is marked to run at each update. The mark never reaches the server.
    UpdateHook,
}

/// Where a [`Usage`] was found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    /// The function that it is in, as the source spells it.
    pub function: String,
    pub at: Location,
}

/// Something that a diagnosis speaks of, and that each language writes in its own way.
#[derive(Clone, Copy, Debug)]
pub enum Term<'a> {
    Type(&'a Type),
    /// What gives a column a default.
    Default,
    /// What gives a column a sequence.
    AutoInc,
    /// What gives a table or a function a name other than its accessor.
    Name,
    /// What gives a type another name.
    TypeName,
    /// What an optional value is while it is absent.
    Absent,
}

impl Term<'_> {
    /// The term for a module that has no editor.
    pub fn in_plain_words(self) -> String {
        match self {
            Self::Type(ty) => format!("`{}`", ty.rust()),
            Self::Default => "default".into(),
            Self::AutoInc => "`auto_inc`".into(),
            Self::Name | Self::TypeName => "a name of its own".into(),
            Self::Absent => "no value".into(),
        }
    }
}
