//! Plays scenarios on the published SpacetimeDB host and prints what each step did.
//!
//! Standard input holds one JSON job a line: `{"modules": {name: wasm path}, "steps": [...]}`.
//! Standard output gets one JSON array of outcomes a line. `record` prepares the jobs.
//! After a job with `"keep": true`, the next one goes on with the same database.

mod client;
mod request;
mod server;
mod socket;

use serde_json::{Value, json};

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let mut server = server::Server::start()?;
    for line in std::io::stdin().lines() {
        let job: Value = serde_json::from_str(&line?)?;
        let mut outcomes = Vec::new();
        for step in job["steps"].as_array().into_iter().flatten() {
            let outcome = server.play(step, &job["modules"]).await;
            outcomes.push(outcome.unwrap_or_else(|e| json!({"result": "Rejected", "errors": [format!("{e:#}")]})));
        }
        println!("{}", Value::Array(outcomes));
        if job["keep"] != true {
            server.delete_database().await;
            server.reset();
        }
    }
    std::process::exit(0)
}
