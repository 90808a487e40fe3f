//! `rehearse drift`: what differs between a database's catalog, its deployed module and the source.

use crate::folder::{self, Choice};
use crate::pull::Remote;
use crate::terminal::{self, printable};
use rehearsal_engine::drift::{self, Repair};
use rehearsal_engine::host::Action;
use rehearsal_engine::program::BuildOptions;
use rehearsal_engine::scenario::Session;
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
#[command(after_help = "Exits with 0 if nothing differs, 1 if something does, and 2 for a wrong call.")]
pub struct Arguments {
    /// A snapshot. Without it, the database is pulled.
    #[arg(long, value_name = "FOLDER", conflicts_with_all = ["server", "token_env", "sample", "skip"])]
    from: Option<PathBuf>,
    /// The module that is believed to be deployed: a .wasm file, a folder, or else a git revision.
    #[arg(long, value_name = "MODULE")]
    source: Option<String>,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    remote: Remote,
}

pub fn drift(arguments: &Arguments) -> Result<ExitCode, String> {
    let Arguments { from, source, choice, remote } = arguments;
    let source = source.as_ref().map(|place| folder::read(place, None, choice)).transpose()?;
    let snapshot = from.as_deref().map_or_else(|| remote.pull(".".as_ref(), choice), folder::snapshot::read)?;
    let (mut session, name) = (Session::new(), snapshot.name.clone());
    let adopted = session.play(Action::Adopt(snapshot.into()));
    if !adopted.outcome.result.passed() {
        return Err(format!("the deployed module: {}", adopted.outcome.errors.join("; ")));
    }

    let server = session.server();
    let mut comparisons = vec![("the catalog and the deployed module", drift::differences(server))];
    if let Some(module) = source {
        let options = BuildOptions { features: module.features, ..BuildOptions::default() };
        let differences = drift::from_source(server, &module.source.into(), &options)?;
        comparisons.push(("the schemas of the deployed module and the source", differences));
    }
    let mut lines = Vec::new();
    for (sides, differences) in &comparisons {
        lines.push(format!("{sides} {}", if differences.is_empty() { "agree" } else { "differ:" }));
        lines.extend(differences.iter().map(|difference| format!("  {difference}")));
    }
    match drift::repair(server) {
        Some(Repair::Statements(statements)) => {
            let server = remote.server.iter().map(|server| format!(" --server {}", for_a_shell(server)));
            let command = format!("spacetime sql{} {}", server.collect::<String>(), for_a_shell(&name));
            lines.push("to repair the views, as was tried on the snapshot:".into());
            lines.extend(statements.iter().map(|statement| format!("  {command} {}", for_a_shell(statement))));
        }
        Some(Repair::DeleteData) => lines.push("nothing short of `--delete-data` is known to repair the views".into()),
        None => {}
    }
    terminal::print(|out| writeln!(out, "{}", printable(&lines.join("\n"))))?;
    Ok(ExitCode::from(u8::from(comparisons.iter().any(|(_, differences)| !differences.is_empty()))))
}

/// A text as one word of a command, whatever a snapshot's file has made of it.
fn for_a_shell(text: &str) -> String {
    let is_plain =
        |extra: &str| text.chars().all(|it| it.is_alphanumeric() || "-_.:/".contains(it) || extra.contains(it));
    match () {
        () if is_plain("") => text.into(),
        () if is_plain(" ='") => format!("\"{text}\""),
        () => format!("'{}'", text.replace('\'', r"'\''")),
    }
}
