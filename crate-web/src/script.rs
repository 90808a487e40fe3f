//! The calls of the JavaScript API, and what they return. `static/api` is the other side.

use rehearsal_engine::explain::Explained;
use rehearsal_engine::program::Source;
use rehearsal_engine::scenario::Step;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Call {
    /// Plays the scenario in this TOML.
    Run(String),
    Define(Given<Definition>),
    Play(Given<Step>),
    DryRun(Given<Step>),
    /// Forgets the session.
    Close,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Definition {
    pub name: String,
    pub source: Source,
}

/// An argument that a script wrote, or what is wrong with it.
///
/// Reading one never fails, so a step such as `{ pubish: "v1" }` is refused in the answer to its own call, and the
/// message around it is still understood.
#[derive(Clone, Debug, PartialEq)]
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
pub enum Return {
    Nothing,
    Outcome(Box<Timed>),
    Outcomes(Vec<Timed>),
}

/// A step's whole outcome, as the command line prints it, and its time.
#[derive(Clone, Debug, Serialize)]
pub struct Timed {
    #[serde(flatten)]
    pub explained: Explained,
    /// How long the engine took to play and diagnose this step, in microseconds.
    pub micros: u64,
}
