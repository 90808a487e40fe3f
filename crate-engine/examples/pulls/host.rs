//! The real host, behind the routes that a pull uses.

use crate::front::{Reply, Request};
use anyhow::{Context, Result};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use tempfile::TempDir;

pub struct Host {
    process: Child,
    output: BufReader<ChildStdout>,
    messages: TempDir,
}

/// A recorded case whose modules are binaries.
pub struct Case {
    pub steps: Vec<Value>,
    /// Each module's path.
    pub modules: Value,
}

impl Case {
    pub fn read(path: &Path) -> Result<Self> {
        let mut case: Value = toml::from_str(&std::fs::read_to_string(path)?)?;
        let folder = path.canonicalize()?.with_file_name("");
        for module in case["modules"].as_object_mut().context("no modules")?.values_mut() {
            *module = json!(folder.join(module["path"].as_str().context("a module that is no binary")?));
        }
        Ok(Self { steps: serde_json::from_value(case["steps"].take())?, modules: case["modules"].take() })
    }
}

impl Host {
    pub fn start() -> Result<Self> {
        let mut command = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../tools/reference/record"));
        let mut process = command.arg("--host").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let output = BufReader::new(process.stdout.take().context("no pipe")?);
        Ok(Self { process, output, messages: TempDir::new()? })
    }

    pub fn play(&mut self, step: &Value, modules: &Value) -> Result<Value> {
        Ok(self.run(&json!({ "steps": [step], "modules": modules, "keep": true }))?[0].take())
    }

    pub fn delete_database(&mut self) -> Result<()> {
        self.run(&json!({ "steps": [] })).map(drop)
    }

    fn run(&mut self, job: &Value) -> Result<Value> {
        writeln!(self.process.stdin.as_mut().context("no pipe")?, "{job}")?;
        let mut line = String::new();
        self.output.read_line(&mut line)?;
        serde_json::from_str(&line).context("the host has died")
    }

    /// A token is a client's name. The statuses are those that the server's HTTP layer gives.
    pub fn answer(&mut self, request: &Request, token: &str) -> Result<Reply> {
        let (mut step, refusal) = match request {
            Request::Open => (json!({ "socket": "open" }), 403),
            Request::Socket(text) => (json!({ "socket": "send", "request": text.as_bytes() }), 400),
            Request::Close => (json!({ "socket": "close" }), 400),
            Request::Schema => (json!({ "describe": true }), 404),
            Request::Sql(statement) => (json!({ "sql": statement, "as_reply": true }), 400),
            Request::Other(_) => return Ok(Reply::Refusal(404, String::new(), "No such database.".into())),
        };
        (step["as"], step["into"]) = (json!(token), json!(self.messages.path()));
        let outcome = self.play(&step, &Value::Null)?;
        Ok(match (&outcome["messages"], &outcome["reply"], &outcome["schema"]) {
            (Value::Number(count), ..) => {
                let read = |number: u64| std::fs::read(self.messages.path().join(number.to_string()));
                Reply::Parts((0..count.as_u64().unwrap_or_default()).map(read).collect::<Result<_, _>>()?)
            }
            (_, Value::String(reply), _) => Reply::Parts(vec![reply.clone().into()]),
            (.., schema @ Value::Object(_)) => Reply::Parts(vec![schema.to_string().into()]),
            _ => Reply::Refusal(refusal, String::new(), outcome["errors"].to_string()),
        })
    }
}
