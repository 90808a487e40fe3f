//! `rehearse pull`: reads a running database into a snapshot.

mod address;
mod client;
mod portion;

use crate::folder::{self, Choice};
use crate::progress::Progress;
use crate::terminal::{self, printable, remark};
use address::{Address, Wanted};
use rehearsal_engine::host::snapshot::{Extent, Snapshot};
use rehearsal_engine::pull::requests::without_token;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Arguments {
    /// The database's name or identity. The default is the one in spacetime.json.
    database: Option<String>,
    /// The folder to write. It must be new, empty, or an earlier snapshot, which is replaced.
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,
    /// Also write the values of the environment, which may be secret.
    #[arg(long)]
    with_env: bool,
    /// Lay spacetime.NAME.json over spacetime.json, as `spacetime publish --env NAME` does.
    #[arg(long = "env", value_name = "NAME")]
    layer: Option<String>,
    #[command(flatten)]
    remote: Remote,
}

/// How a running database is reached.
#[derive(clap::Args)]
pub struct Remote {
    /// A server's nickname, host or URL. The default is the project's, and then that of `spacetime`.
    #[arg(long, short, value_name = "SERVER", help_heading = "The server")]
    pub server: Option<String>,
    /// Take the owner's token from this variable, and not from the saved login.
    #[arg(long, value_name = "NAME", help_heading = "The server")]
    pub token_env: Option<String>,
    #[command(flatten)]
    portion: portion::Portion,
}

impl Remote {
    /// The first option that is given, if it has a meaning only for a pull.
    pub fn first_option(&self) -> Option<&'static str> {
        let given = [
            ("--server", self.server.is_some()),
            ("--sample", self.portion.sample.is_some()),
            ("--skip", !self.portion.skip.is_empty()),
        ];
        given.into_iter().find(|(_, is_given)| *is_given).map(|(option, _)| option)
    }

    /// Says what it is about to do, and does it. The project is the one around `project`.
    pub fn pull(&self, project: &Path, choice: &Choice) -> Result<Snapshot, String> {
        let (server, token_variable) = (self.server.as_deref(), self.token_env.as_deref());
        let wanted = Wanted { database: choice.database.as_deref(), server, token_variable };
        let address = Address::find(&wanted, &folder::destinations(project, choice)?)?;
        let times = if self.portion.sample.is_some() { "once, and once more for each table" } else { "once" };
        remark(&printable(&format!(
            "reading `{}` from {}; its `client_connected` and `client_disconnected` run {times}\n",
            address.database,
            address.base()
        )));
        let progress = Progress::unless(false);
        self.portion
            .take(&address, &|doing| progress.show(doing))
            .map_err(|failure| without_token(&failure, &address.token))
    }
}

pub fn pull(arguments: &Arguments) -> Result<ExitCode, String> {
    let Arguments { database, out, with_env, layer, remote } = arguments;
    folder::snapshot::check_vacancy(out)?;
    let mut snapshot = remote.pull(".".as_ref(), &Choice { database: database.clone(), layer: layer.clone() })?;
    if !with_env {
        snapshot.environment.values_mut().for_each(|value| *value = None);
    }
    folder::snapshot::write(&snapshot, out)?;
    let text = format!("{}wrote `{}` to {}", summary(&snapshot), snapshot.name, out.display());
    terminal::print(|out| writeln!(out, "{}", printable(&text))).map(|()| ExitCode::SUCCESS)
}

fn summary(snapshot: &Snapshot) -> String {
    let is_view = |id| snapshot.views.iter().any(|view| view.table_id == Some(id));
    let tables = snapshot.tables.iter().filter(|(_, table)| !is_view(table.id));
    let tables = tables.map(|(name, table)| match table.extent {
        Extent::Whole => format!("{:>10}  {name}\n", table.count),
        Extent::Sampled => format!("{:>10}  {name}, as a sample\n", table.count),
        Extent::Skipped => format!("{:>10}  {name}\n", "skipped"),
    });
    let withheld = snapshot.withheld_keys().next().map(|_| "the environment's values are left out: see `--with-env`\n");
    tables.collect::<String>() + withheld.unwrap_or_default()
}
