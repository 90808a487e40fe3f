//! A session as the tests of a module use it: values in, and values out.
//!
//! Values are plain JSON, as an [import](crate::data) reads it and an export writes it. An option is `null` or its value, a
//! variant is its name or `{"name": payload}`, and an identity, a time or bytes are a string.

use crate::check::{Answer, Deployment, check};
use crate::data::{Import, row_from_json, rows_to_json};
use crate::host::{Action, Publish, identity_of};
use crate::privacy::Veil;
use crate::program::{Artifact, BuildOptions, Languages};
use crate::project::{Search, Tree};
use crate::scenario::{Moment, Session, Step};
use crate::schema::Column;
use crate::value::Value;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::collections::BTreeSet;
use std::path::Path;
use std::rc::Rc;
use std::{fmt, fs};

/// Why a test cannot go on. It prints as its words, also through `unwrap`.
#[derive(Clone, PartialEq, Eq)]
pub struct Failure(pub String);

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Failure {}

fn failure(cause: impl ToString) -> Failure {
    Failure(cause.to_string())
}

impl Failure {
    /// How a step differs from what it expects, with the server's errors and the module's panic.
    pub fn of(moment: &Moment) -> Option<Self> {
        let (mismatches, outcome) = (Some(moment.mismatches()).filter(|it| !it.is_empty())?, &moment.outcome);
        let said = outcome.errors.iter().chain(outcome.logs.iter().filter(|line| line.starts_with("Panic: "))).cloned();
        let lines = Vec::from_iter(mismatches.into_iter().map(|it| it.text).chain(said));
        Some(Self(format!("{}: {}", moment.step.action, lines.join("\n"))))
    }
}

impl Session {
    /// Defines the module of a project's folder or of a `.wasm` file. Gives its publish, with the features that
    /// `spacetime.json` turns on. On wasm32, which has no files, [define](Self::define) an [`Artifact::Binary`].
    pub fn load(&mut self, path: impl AsRef<Path>) -> Result<Publish, Failure> {
        let module = path.as_ref().display().to_string();
        let (artifact, features) =
            read(path.as_ref(), self.server().languages()).map_err(|cause| failure(format!("{module}: {cause}")))?;
        self.define(&module, artifact);
        Ok(Publish { module, build: BuildOptions { features, ..BuildOptions::default() }, ..Publish::default() })
    }

    /// Plays a step, and fails unless it is [as it expects](Moment::is_as_expected).
    pub fn expect(&mut self, step: impl Into<Step>) -> Result<Rc<Moment>, Failure> {
        let moment = self.play(step);
        Failure::of(&moment).map_or(Ok(moment), Err)
    }

    /// Calls a reducer or a procedure, and fails unless that passes. `args` is a tuple, or a struct by parameter name.
    pub fn call(&mut self, client: &str, function: &str, args: impl Serialize) -> Result<Rc<Moment>, Failure> {
        self.expect(self.calling(client, function, &serde_json::to_string(&args).map_err(failure)?)?)
    }

    /// The action of such a call, from its arguments as JSON. The function may be named as the source spells it.
    pub fn calling(&self, client: &str, function: &str, args: &str) -> Result<Action, Failure> {
        let schema =
            self.server().schema().ok_or_else(|| failure("there is no database yet: publish a module first"))?;
        let found = schema
            .reducers
            .iter()
            .chain(&schema.procedures)
            .find(|it| *it.name == *function || *it.accessor == *function);
        let found = found.ok_or_else(|| failure(format!("the module has no reducer or procedure `{function}`")))?;
        let columns = Vec::from_iter(found.parameters.iter().map(|it| Column::new(&it.name, it.ty.clone())));
        // A tuple of nothing is written as `null`.
        let values = row_from_json(if args == "null" { "[]" } else { args }, &columns);
        let values = values.map_err(|cause| failure(format!("the arguments of `{function}`: {cause}")))?;
        let args = Vec::from_iter(values.iter().zip(&columns).map(|(value, it): (&Value, _)| value.to_json(&it.ty)));
        let (name, args, client) = (found.name.to_string(), format!("[{}]", args.join(", ")), client.into());
        Ok(match found.returns {
            Some(_) => Action::Procedure { procedure: name, args, client },
            None => Action::Call { reducer: name, args, client },
        })
    }

    /// The rows of a query as this client sees them, each read by column name.
    pub fn rows<Row: DeserializeOwned>(&mut self, client: &str, query: &str) -> Result<Vec<Row>, Failure> {
        serde_json::from_str(&self.rows_as_json(client, query, None)?).map_err(failure)
    }

    /// The same as JSON. Given a `marker`, a number that JavaScript's JSON would lose is `{marker: "digits"}`.
    pub fn rows_as_json(&mut self, client: &str, query: &str, marker: Option<&str>) -> Result<String, Failure> {
        let moment = self.expect(Action::Sql { statement: query.into(), client: client.into() })?;
        let (columns, rows) =
            moment.evidence.selected.as_deref().map_or((&[][..], &[][..]), |(columns, rows)| (columns, rows));
        Ok(rows_to_json(columns, rows, marker))
    }

    /// Adds rows to a table, each by column name.
    pub fn import(&mut self, table: &str, rows: impl Serialize) -> Result<Rc<Moment>, Failure> {
        let text = serde_json::to_string(&rows).map_err(failure)?;
        self.expect(Action::Import(Import { table: table.into(), text, dates: None, skip_columns: Vec::new() }))
    }

    /// Whether a publish will pass on the database that the session's steps have made. The session does not change.
    pub fn check(&self, publish: impl Into<Step>) -> Answer {
        Answer::new(&check(&Deployment::new((**self).clone()), publish.into()), &Veil::default(), |doubt| {
            doubt.message.clone()
        })
    }
}

/// A client's identity, as rows have it.
pub fn identity(client: &str) -> String {
    format!("0x{:064x}", identity_of(client))
}

fn read(path: &Path, languages: &Languages) -> Result<(Artifact, BTreeSet<String>), String> {
    if !path.is_dir() {
        return Ok((Artifact::Binary(fs::read(path).map_err(|cause| cause.to_string())?.into()), BTreeSet::new()));
    }
    let mut tree = Tree { paths: files_in(path, 0), ..Tree::default() };
    loop {
        match tree.search(languages) {
            Search::Needs(files) => {
                tree.texts.extend(files.into_iter().map(|it| (it.clone(), fs::read_to_string(path.join(it)).ok())))
            }
            Search::Found { source, features, .. } => return Ok((source.into(), features)),
            Search::Several(names) => return Err(format!("it has several modules: {}", names.join(", "))),
            Search::Invalid(cause) => return Err(cause),
            Search::Nothing => return Err("it has no module".into()),
        }
    }
}

/// Cargo marks its build folders with a tag. Links may lead in a circle.
fn files_in(folder: &Path, depth: usize) -> Vec<String> {
    let entries = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter(|_| depth < 16 && !folder.join("CACHEDIR.TAG").exists());
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok()).filter(|name| !Tree::skips(name));
    let within = |name: String| match folder.join(&name) {
        inner if inner.is_dir() => files_in(&inner, depth + 1).iter().map(|file| format!("{name}/{file}")).collect(),
        _ => vec![name],
    };
    names.flat_map(within).collect()
}
