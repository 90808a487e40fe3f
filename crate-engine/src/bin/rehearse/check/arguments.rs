//! What `rehearse check` is told, and the files that this names.

use super::stages::Stages;
use super::{Format, environment};
use crate::folder::{self, Module};
use crate::pull::Remote;
use clap::ValueEnum;
use rehearsal_engine::data::{DateOrder, Generate, Import};
use rehearsal_engine::privacy::Veil;
use rehearsal_engine::program::BuildOptions;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

#[derive(clap::Args)]
#[command(after_help = "Exits with 0 for will pass, 1 for will fail, 2 for a wrong call and 3 for cannot tell.")]
pub struct Arguments {
    /// What is deployed: a snapshot, a .wasm file, a schema as .json, a module's folder, or else a git revision.
    /// Without it, the running database is pulled.
    #[arg(long, value_name = "OLD")]
    pub from: Option<String>,
    #[command(flatten)]
    pub stages: Stages,
    /// The module's folder inside OLD and NEW, where they hold several.
    #[arg(long, value_name = "FOLDER")]
    path: Option<PathBuf>,
    #[command(flatten)]
    pub choice: folder::Choice,
    /// When to build the modules with cargo and run their binaries, or to check their types with tsc.
    #[arg(long = "build", value_name = "WHEN", default_value = "auto", env = "REHEARSAL_BUILD")]
    pub builds: Builds,
    #[command(flatten)]
    pub remote: Remote,

    /// A table's rows, as CSV, JSON, JSON Lines or the output of `spacetime sql`. The table defaults to the file's name.
    /// A folder stands for each file in it.
    #[arg(long, value_name = "[TABLE=]FILE", num_args = 1.., help_heading = "The database")]
    data: Vec<String>,
    /// How to read a date such as 01/02/2024.
    #[arg(long, value_name = "ORDER", help_heading = "The database")]
    dates: Option<Dates>,
    /// A column of a data file to leave out.
    #[arg(long, value_name = "TABLE.COLUMN", help_heading = "The database")]
    skip_column: Vec<String>,
    /// A table that is known to have no rows. `*` is each that is given none.
    #[arg(long, value_name = "TABLE", help_heading = "The database")]
    pub empty: Vec<String>,
    /// Add plausible rows to a table. `*` is each that is given none.
    #[arg(long, value_name = "TABLE=ROWS", value_parser = generated, help_heading = "The database")]
    pub generate: Vec<Generate>,
    /// Create the database without running `init`.
    #[arg(long, help_heading = "The database")]
    pub skip_init: bool,
    /// A view that nobody reads, so that it is not materialized. `*` is all of them.
    #[arg(long, value_name = "VIEW", help_heading = "The database")]
    pub unread: Vec<String>,
    /// How clients read a view that has parameters, such as 'top(10)'.
    #[arg(long, value_name = "VIEW(ARGS)", help_heading = "The database")]
    pub read: Vec<String>,
    /// The deployed environment, as a .env file.
    #[arg(long, value_name = "FILE", visible_alias = "old-env", help_heading = "The database")]
    pub from_env: Option<PathBuf>,

    /// The whole environment after the publish, as a .env file. Without it, the environment stays.
    #[arg(long, value_name = "FILE", visible_alias = "new-env", help_heading = "The publish")]
    pub to_env: Option<PathBuf>,
    /// Cargo features to build both modules with, besides those from spacetime.json.
    #[arg(long, value_name = "FEATURES", help_heading = "The publish")]
    features: Vec<String>,
    /// What `env!` and `option_env!` see, as a .env file.
    #[arg(long, value_name = "FILE", help_heading = "The publish")]
    build_env: Option<PathBuf>,
    /// Allow the publish to disconnect clients.
    #[arg(long, help_heading = "The publish")]
    pub break_clients: bool,
    /// The fuel that one call of a view may spend. The default is the server's.
    #[arg(long, value_name = "FUEL", value_parser = number, help_heading = "The publish")]
    pub budget: Option<u64>,
    /// The fuel after which Rehearsal stops interpreting source, and cannot tell. A binary has no such cap.
    #[arg(long, value_name = "FUEL", value_parser = number, help_heading = "The publish")]
    pub work_cap: Option<u64>,

    /// The queries that deployed clients subscribe to. It warns of each that stops compiling, and of what their bindings can no longer read or call.
    #[arg(long, value_name = "FILE", help_heading = "The clients")]
    pub queries: Vec<PathBuf>,
    /// The module that their bindings were generated from, if that is older than the deployed one.
    #[arg(long, value_name = "OLD", help_heading = "The clients")]
    pub clients_from: Option<String>,

    /// Make the one edit that lets the publish pass, if there is one that keeps the rows, and check again.
    #[arg(long, group = "mode", help_heading = "What to do")]
    pub fix: bool,
    /// Print that edit as a patch.
    #[arg(long, group = "mode", conflicts_with_all = ["format", "json"], help_heading = "What to do")]
    pub diff: bool,
    /// Write the best way through that keeps the rows: patches, a runbook and a scenario.
    #[arg(long, value_name = "FOLDER", group = "mode", help_heading = "What to do")]
    pub plan: Option<PathBuf>,
    /// Keep the database loaded, and check again on each save.
    #[arg(long, short, group = "mode", help_heading = "What to do")]
    pub watch: bool,
    /// Exit with 1 if the publish passes and leaves something broken.
    #[arg(long, help_heading = "What to do")]
    pub deny_warnings: bool,
    /// Take no options from rehearsal.toml.
    #[arg(long, help_heading = "What to do")]
    no_config: bool,

    /// Print only the verdict.
    #[arg(long, short, help_heading = "Output")]
    pub quiet: bool,
    /// How to print the verdict and its diagnoses.
    #[arg(long, default_value = "text", help_heading = "Output")]
    format: Format,
    /// Also add the verdict to this file, as Markdown.
    #[arg(long, value_name = "FILE", conflicts_with = "watch", help_heading = "Output")]
    pub summary: Option<PathBuf>,
    /// Short for `--format json`.
    #[arg(long, conflicts_with = "format", help_heading = "Output")]
    json: bool,
    /// Print imported rows, and what the module made of them, also in annotations and in CI.
    #[arg(long, help_heading = "Output")]
    show_rows: bool,
    /// Print all that is private: rows, environment values, and what the module made of them.
    #[arg(long, help_heading = "Output")]
    show_secrets: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Builds {
    /// Unless the source alone shows that the publish fails.
    Auto,
    Always,
    Never,
}

#[derive(Clone, Copy, ValueEnum)]
enum Dates {
    DayFirst,
    MonthFirst,
}

impl Arguments {
    pub fn format(&self) -> Format {
        if self.json { Format::Json } else { self.format }
    }

    pub fn refuse_conflicts(&self) -> Result<(), String> {
        let asks_for_a_fix = self.fix || self.diff || self.plan.is_some();
        match asks_for_a_fix && self.stages.0.len() > 1 {
            true => Err("`--fix`, `--diff` and `--plan` are for one publish: give one `--to`, and no `--call`".into()),
            false => Ok(()),
        }
    }

    /// Those that are read again for each verdict, besides the modules.
    pub fn files_of_the_publish(&self) -> impl Iterator<Item = PathBuf> {
        self.to_env.iter().chain(&self.build_env).chain(&self.queries).cloned()
    }

    pub fn module(&self, place: &str) -> Result<Module, String> {
        folder::read(place, self.path.as_deref(), &self.choice)
    }

    /// A secret is shown only on request. Rows are for their owner's own terminal, and not for the log of a CI run.
    pub fn veil(&self) -> Veil {
        let is_public = matches!(self.format(), Format::Github | Format::Markdown)
            || self.summary.is_some()
            || env::var_os("CI").is_some();
        Veil {
            withholds_values: !self.show_secrets,
            withholds_rows: is_public && !self.show_rows && !self.show_secrets,
            ..Veil::default()
        }
    }

    pub fn build(&self, module: &Module) -> Result<BuildOptions, String> {
        Ok(BuildOptions {
            env: self.build_env.as_deref().map(environment::from_file).transpose()?.unwrap_or_default(),
            features: module.features_with(&self.features),
        })
    }

    /// Each data file's path, and its import.
    pub fn imports(&self) -> Result<Vec<(String, Import)>, String> {
        let files = self.data.iter().map(|data| files_in(data)).collect::<Result<Vec<_>, _>>()?;
        let imports = files.iter().flatten().map(|data| self.import(data)).collect::<Result<Vec<_>, _>>()?;
        let is_used = |skipped: &&String| imports.iter().any(|(_, import)| column_of(&import.table, skipped).is_some());
        match self.skip_column.iter().find(|skipped| !is_used(skipped)) {
            Some(unused) => Err(format!("`--skip-column {unused}` names no table of `--data`: write TABLE.COLUMN")),
            None => Ok(imports),
        }
    }

    fn import(&self, data: &str) -> Result<(String, Import), String> {
        let (table, path) = match data.split_once('=') {
            Some((table, path)) if !Path::new(data).exists() => (table.to_owned(), path),
            _ => (Path::new(data).file_prefix().unwrap_or_default().to_string_lossy().into_owned(), data),
        };
        let skip_columns = self.skip_column.iter().filter_map(|it| column_of(&table, it)).map(String::from).collect();
        let dates = self.dates.map(|dates| match dates {
            Dates::DayFirst => DateOrder::DayFirst,
            Dates::MonthFirst => DateOrder::MonthFirst,
        });
        Ok((path.into(), Import { text: read(Path::new(path))?, table, dates, skip_columns }))
    }
}

/// A folder's files in the order of their names, without those that a system or a spreadsheet leaves beside them.
fn files_in(data: &str) -> Result<Vec<String>, String> {
    let Ok(entries) = fs::read_dir(data) else { return Ok(vec![data.into()]) };
    let is_litter = |name: &str| name.starts_with(['.', '~']) || ["thumbs.db", "desktop.ini"].contains(&name);
    let dumps = entries.flatten().filter(|entry| !is_litter(&entry.file_name().to_string_lossy().to_lowercase()));
    let mut paths: Vec<String> = dumps.map(|entry| entry.path().display().to_string()).collect();
    paths.sort();
    if paths.is_empty() { Err(format!("`--data {data}` is a folder with no files")) } else { Ok(paths) }
}

fn column_of<'a>(table: &str, table_and_column: &'a str) -> Option<&'a str> {
    table_and_column.strip_prefix(table)?.strip_prefix('.')
}

pub(super) fn read(path: &Path) -> Result<String, String> {
    let text = match fs::metadata(path) {
        Ok(file) if file.len() > Import::MAX_BYTES as u64 => {
            Err(format!("a file can have at most {} MiB", Import::MAX_BYTES >> 20))
        }
        _ => fs::read_to_string(path).map_err(|cause| match cause.kind() {
            io::ErrorKind::InvalidData => "the file is not UTF-8: save it as UTF-8".into(),
            _ => cause.to_string(),
        }),
    };
    text.map_err(|cause| format!("{}: {cause}", path.display()))
}

fn number(text: &str) -> Result<u64, &'static str> {
    text.replace(['_', ','], "").parse().map_err(|_| "write a whole number, such as 1_000_000")
}

fn generated(text: &str) -> Result<Generate, &'static str> {
    let (table, rows) = text.split_once('=').ok_or("write a table and a number of rows, such as player=10000")?;
    Ok(Generate { table: table.into(), rows: number(rows)?, seed: 0 })
}
