//! Questions that are asked once, by a dialog or by a [script](crate::script), and not again after each change.
//!
//! Each has a type of its own, which knows the type of its answer: `ui.ask(ReadScenario(text))` gives a `Scenario`.
//! They travel as an [`Errand`] and an [`Answer`]. A new one is a line here, and an arm in `worker/errands.rs`.

use crate::protocol::Entry;
use crate::script;
use rehearsal_engine::data::{self, ExportFormat, Import};
use rehearsal_engine::explain::Fix;
use rehearsal_engine::probe::{self, HeadroomRequest, Survey};
use rehearsal_engine::project::{Search, Tree};
use rehearsal_engine::scenario::{Scenario, Step};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::rc::Rc;

/// One kind of errand.
pub trait Ask: Into<Errand> {
    type Answer;

    /// Gives nothing if the answer is to another kind of errand.
    fn take(answer: Answer) -> Option<Self::Answer>;
}

/// From each `Name(Question) -> Answer`, declares the struct `Name` and a variant `Name` of both enums.
macro_rules! errands {
    ($($(#[$doc:meta])* $name:ident($question:ty) -> $answer:ty,)*) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Errand {
            $($name($question),)*
            /// Only JavaScript writes these, so the page has no code to do so.
            #[serde(skip_serializing)]
            Script(Box<script::Call>),
        }

        #[derive(Clone, Debug, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Answer {
            $($name($answer),)*
            #[serde(skip_deserializing)]
            Script(Box<script::Return>),
        }

        $(
            $(#[$doc])*
            #[derive(Clone)]
            pub struct $name(pub $question);

            impl From<$name> for Errand {
                fn from($name(question): $name) -> Self {
                    Self::$name(question)
                }
            }

            impl Ask for $name {
                type Answer = $answer;

                fn take(answer: Answer) -> Option<$answer> {
                    if let Answer::$name(answer) = answer { Some(answer) } else { None }
                }
            }
        )*
    };
}

errands! {
    /// Reads the text of a scenario file.
    ReadScenario(String) -> Scenario,
    /// Gives the text of a scenario's file.
    WriteScenario(Scenario) -> String,
    /// Gives a `.env` file's values by key.
    ReadEnv(String) -> BTreeMap<String, String>,
    FindModule(Tree) -> Search,
    /// Gives the tables to pull, from a module's description.
    ListTables(String) -> Vec<String>,
    /// Reads a scenario that lies in a folder or a zip, with the files that it names.
    ReadScenarioIn(ScenarioRequest) -> Reading,
    /// Gives the first rows that an import would add.
    Preview(Import) -> data::Preview,
    /// Gives a file's text.
    Export(ExportRequest) -> String,
    /// Reads what was typed as a step, which the model then plays. There is none if nothing would change.
    MakeStep(Typed) -> Option<Step>,
    /// Gives the arguments of a view or a reducer in SATS-JSON.
    ReadArguments(Fields) -> String,
    /// Gives the files of a plan by name.
    WritePlan(PlanRequest) -> BTreeMap<String, String>,
    Headroom(HeadroomRequest) -> probe::Headroom,
    /// Runs a view for each identity in the rows.
    Senders(SendersRequest) -> Survey,
}

/// Text for the worker to read, since only it knows the types, and has the code that reads an import's cells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Typed {
    /// `row` is from [`Page::json`](rehearsal_engine::host::Page::json).
    Cell {
        table: String,
        row: String,
        column: usize,
        text: String,
    },
    Call {
        arguments: Fields,
        client: String,
    },
}

/// What was typed for each parameter of a view or a reducer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fields {
    pub function: String,
    pub texts: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScenarioRequest {
    pub path: String,
    pub tree: Tree,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reading {
    /// Put these files among the tree's texts, and ask again.
    Needs(Vec<String>),
    Done(Scenario),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExportRequest {
    pub table: String,
    pub instance: Option<usize>,
    pub format: ExportFormat,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlanRequest {
    pub diagnosed: Rc<Entry>,
    pub fix: Rc<Fix>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SendersRequest {
    pub view: String,
    pub args: String,
}

impl Errand {
    /// Whether it must wait until the timeline has been played.
    pub fn needs_database(&self) -> bool {
        !matches!(
            self,
            Self::ReadScenario(_)
                | Self::WriteScenario(_)
                | Self::ReadEnv(_)
                | Self::FindModule(_)
                | Self::ListTables(_)
                | Self::ReadScenarioIn(_)
        )
    }
}
