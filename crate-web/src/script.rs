//! The calls of the JavaScript API, and what they return. `static/api` is the other side.

use rehearsal_engine::check::Answer;
use rehearsal_engine::data::DateOrder;
use rehearsal_engine::explain::Explained;
use rehearsal_engine::program::Source;
use rehearsal_engine::scenario::Step;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export))]
pub enum Call {
    /// Plays the scenario in this TOML.
    Run(String),
    Define(Given<Definition>),
    /// Defines the module of a project, unless it needs more of its files.
    Load(Given<Project>),
    Play(Given<Step>),
    /// Plays a call whose arguments are plain values. `step` has its other keys, with a `call` that names the function.
    Invoke {
        step: Given<Step>,
        args: String,
    },
    /// Gives a query's rows as JSON, with this marker for a number that JSON would lose.
    Rows {
        query: String,
        client: String,
        marker: String,
    },
    Identity(String),
    DryRun(Given<Step>),
    Check {
        publish: Given<Step>,
        #[cfg_attr(feature = "typescript", ts(optional))]
        deployed: Option<Given<Box<Deployed>>>,
    },
    /// Forgets the session.
    Close,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Definition {
    pub name: String,
    pub source: Source,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Project {
    pub name: String,
    pub paths: Vec<String>,
    /// The files that have been asked for. `null` is one that is not there.
    pub texts: BTreeMap<String, Option<String>>,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Loaded {
    pub needs: Vec<String>,
    /// Those that `spacetime.json` turns on.
    pub features: Vec<String>,
}

/// What is known of a deployed database, as the options of `rehearse check` tell it.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a deployed database, such as { module: \"v1\" }")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Deployed {
    /// The name under which its module was defined.
    pub module: String,
    /// Its whole environment.
    pub env: Option<BTreeMap<String, String>>,
    /// By table, all the rows, as the text of a CSV or JSON file or the output of `spacetime sql`.
    pub data: Option<BTreeMap<String, String>>,
    pub dates: Option<DateOrder>,
    /// By table, the columns of its `data` to leave out.
    pub skip_columns: Option<BTreeMap<String, Vec<String>>>,
    /// The tables that are known to have no rows. `*` is each that is given none.
    pub empty: Option<Vec<String>>,
    /// By table, how many plausible rows to add.
    pub generate: Option<BTreeMap<String, u64>>,
    pub skip_init: Option<bool>,
    /// The views that nobody reads. `*` is each that `read` does not name.
    pub unread: Option<Vec<String>>,
    /// How clients read the views that have parameters, such as `top(10)`.
    pub read: Option<Vec<String>>,
    /// The fuel that one call of a view may spend in the publish.
    pub budget: Option<u64>,
}

/// An argument that a script wrote, or what is wrong with it.
///
/// Reading one never fails, so a step such as `{ pubish: "v1" }` is refused in the answer to its own call, and the
/// message around it is still understood.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(type = "T", bound = "T: ts_rs::TS"))]
pub struct Given<T>(pub Result<T, String>);

impl<'de, T: DeserializeOwned> Deserialize<'de> for Given<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // serde-wasm-bindgen shows a struct only the keys that it asks for. A tree has them all, the misspelt too.
        Ok(Self(match serde_json::Value::deserialize(deserializer) {
            Ok(tree) => T::deserialize(tree).map_err(|cause| cause.to_string()),
            Err(_) => Err("an argument can hold only plain data, and no integer of more than 64 bits".into()),
        }))
    }
}

/// What a call's promise resolves to.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export))]
pub enum Return {
    Nothing,
    Outcome(Box<Timed>),
    Outcomes(Vec<Timed>),
    Answer(Box<Answer>),
    Loaded(Loaded),
    Text(String),
}

/// A step's whole outcome, as the command line prints it, and its time.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "Outcome"))]
pub struct Timed {
    #[serde(flatten)]
    pub explained: Explained,
    /// How long the engine took to play and diagnose this step, in microseconds.
    pub micros: u64,
    /// The part of `micros` that went to playing it.
    pub play_micros: u64,
    /// How the step differs from what it expects, if it expects anything.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub mismatch: Option<String>,
}
