//! Runs `rehearse pull` against the real host, on loopback. Its cases are those that `record --compiled` writes.

mod compare;
#[path = "../../tests/command_line/pull/front.rs"]
mod front;
mod host;
mod record;
mod time;

use anyhow::{Result, anyhow};
use clap::Parser;
use front::{Reply, Request};
use host::Host;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};

#[derive(Parser)]
struct Arguments {
    /// The command to try.
    rehearse: PathBuf,
    #[command(subcommand)]
    job: Job,
}

#[derive(clap::Subcommand)]
enum Job {
    /// Print the replies that the tests of `pull` play back.
    Record { case: PathBuf },
    /// Before each publish of these cases, pull and check. Then publish, and compare.
    Compare { cases: Vec<PathBuf> },
    /// Time a pull of a million rows beside the host's own time.
    Time { case: PathBuf },
}

/// The host, its routes and the command.
struct Rig {
    host: Arc<Mutex<Host>>,
    rehearse: PathBuf,
    folder: tempfile::TempDir,
}

fn main() -> Result<()> {
    let Arguments { rehearse, job } = Arguments::parse();
    let rig =
        Rig { host: Arc::new(Host::start()?.into()), rehearse: rehearse.canonicalize()?, folder: tempfile::tempdir()? };
    match job {
        Job::Record { case } => record::record(&rig, &case),
        Job::Compare { cases } => compare::compare(&rig, &cases),
        Job::Time { case } => time::time(&rig, &case),
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
}

impl Rig {
    fn host(&self) -> MutexGuard<'_, Host> {
        locked(&self.host)
    }

    fn snapshot(&self) -> PathBuf {
        self.folder.path().join("snapshot")
    }

    fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.folder).env("XDG_CONFIG_HOME", self.folder.path()).env("REHEARSAL_BUILD", "never");
        command
    }

    /// Pulls into the snapshot's folder, through `answer`, and waits until the host has seen the connection off.
    fn pull(
        &self,
        token: &str,
        options: &[&str],
        mut answer: impl FnMut(&mut Host, &Request, &str) -> Result<Reply> + Send + 'static,
    ) -> Result<Output> {
        let (host, open) = (self.host.clone(), Arc::new((Mutex::new(false), Condvar::new())));
        let seen = open.clone();
        let url = front::serve(move |request, token| {
            let reply = answer(&mut locked(&host), request, token).unwrap_or(Reply::Cut);
            if let (Request::Open | Request::Close, Reply::Parts(_)) = (request, &reply) {
                *locked(&seen.0) = *request == Request::Open;
                seen.1.notify_all();
            }
            reply
        })?;
        let mut command = self.command(&self.rehearse);
        command.args(["pull", "shop", "--server", &url, "--token-env", "TOKEN", "--with-env", "--out", "snapshot"]);
        let output = command.args(options).env("TOKEN", token).output()?;
        drop(open.1.wait_while(locked(&open.0), |is_open| *is_open).map_err(|_| anyhow!("the routes have failed"))?);
        Ok(output)
    }
}
