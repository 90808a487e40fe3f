//! What can be asked of a server.

use crate::program::{BuildOptions, Content, Reply, Runner};
use crate::snapshot::Snapshot;
use rehearsal_database::data::{Edit, Generate, Import};
use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;
use std::time::Duration;

/// The client who owns the database.
pub const OWNER: &str = "owner";

/// A client is a name, or an identity as 64 hex digits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Publish(Publish),
    /// Puts a copy of a real database in the place of any that there is.
    Adopt(Rc<Snapshot>),
    /// `args` is a JSON array in SATS-JSON.
    Call {
        reducer: String,
        args: String,
        client: String,
    },
    /// `args` is as for a reducer. The result is the one cell of the outcome's rows.
    Procedure {
        procedure: String,
        args: String,
        client: String,
    },
    /// An HTTP request to one of the module's routes. `target` is the route's path, with any query after it.
    /// The response is the one row of the outcome.
    Request {
        method: String,
        target: String,
        content: Content,
        client: String,
    },
    /// Says what the world outside answers to the module's requests from now on.
    Reply(Reply),
    Sql {
        statement: String,
        client: String,
    },
    Subscribe {
        query: String,
        client: String,
    },
    Unsubscribe {
        query: String,
        client: String,
    },
    Connect {
        client: String,
    },
    Disconnect {
        client: String,
    },
    /// Sets the fuel that each later function call may spend.
    Budget(u64),
    /// Sets the fuel that each later step may spend before it stops without a verdict.
    WorkCap(u64),
    /// Words later failures as this runner does, whatever the program runs on.
    Runner(Runner),
    /// Moves the clock.
    Advance(Duration),
    /// Drops a view from the database behind the module's back.
    DropView(String),
    /// Rebuilds the catalog of views from the running module. The real server has no such command.
    Reconcile,
    /// Writes rows as the owner, in one transaction, and runs the views that read them.
    Edit(Edit),
    /// Adds a file's rows, as `Edit` would.
    Import(Import),
    /// Adds made-up rows, as `Edit` would.
    Generate(Generate),
    /// Deletes any rows of a table, as `Edit` would, and so states that the real one is empty.
    Empty(String),
    /// Deletes each row that repeats an earlier row's value in a column, as `Edit` would.
    Deduplicate {
        table: String,
        column: String,
    },
    /// Materializes a view, written as after `FROM`, for each identity that is found in the rows.
    ReadAsEveryone(String),
    /// Does nothing. It stands where a step with private data was, and says what that was, such as "rows of `player`".
    LeftOut(String),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Publish {
    /// The name under which the source was defined.
    pub module: String,
    pub env: BTreeMap<String, String>,
    pub unset_env: Vec<String>,
    pub replace_env: bool,
    pub break_clients: bool,
    pub delete_data: bool,
    pub build: BuildOptions,
    /// Creates the database without running `init`.
    pub skip_init: bool,
}

impl Action {
    pub fn publish(module: &str) -> Self {
        Self::Publish(Publish { module: module.into(), ..Publish::default() })
    }

    pub fn as_publish(&self) -> Option<&Publish> {
        if let Self::Publish(publish) = self { Some(publish) } else { None }
    }

    /// A call by the owner.
    pub fn call(reducer: &str, args: &str) -> Self {
        Self::Call { reducer: reducer.into(), args: args.into(), client: OWNER.into() }
    }

    /// A statement by the owner.
    pub fn sql(statement: &str) -> Self {
        Self::Sql { statement: statement.into(), client: OWNER.into() }
    }
}

/// One line, such as `call add_player ["Ada"] as alice`.
impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let by = |client: &str| if client == OWNER { String::new() } else { format!(" as {client}") };
        match self {
            Self::Publish(publish) => publish.fmt(f),
            Self::Adopt(snapshot) => write!(f, "snapshot of {}", snapshot.name),
            Self::Call { reducer, args, client } => write!(f, "call {reducer} {args}{}", by(client)),
            Self::Procedure { procedure, args, client } => write!(f, "procedure {procedure} {args}{}", by(client)),
            Self::Request { method, target, client, .. } => write!(f, "request {method} {target}{}", by(client)),
            Self::Reply(reply) => write!(f, "reply {}", reply.url),
            Self::Sql { statement, client } => write!(f, "sql {statement}{}", by(client)),
            Self::Subscribe { query, client } => write!(f, "subscribe {query}{}", by(client)),
            Self::Unsubscribe { query, client } => write!(f, "unsubscribe {query}{}", by(client)),
            Self::Connect { client } => write!(f, "connect {client}"),
            Self::Disconnect { client } => write!(f, "disconnect {client}"),
            Self::Budget(fuel) => write!(f, "budget {fuel}"),
            Self::WorkCap(fuel) => write!(f, "work_cap {fuel}"),
            Self::Runner(Runner::Wasm) => write!(f, "runner wasm"),
            Self::Runner(Runner::JavaScript) => write!(f, "runner javascript"),
            Self::Advance(by) => write!(f, "advance {}", humantime::format_duration(*by)),
            Self::DropView(view) => write!(f, "drop_view {view}"),
            Self::Reconcile => write!(f, "reconcile (only in Rehearsal)"),
            Self::Edit(edit) => write!(f, "edit {}", edit.table),
            Self::Import(import) => write!(f, "import {}", import.table),
            Self::Generate(generate) => write!(f, "generate {} rows of {}", generate.rows, generate.table),
            Self::Empty(table) => write!(f, "empty {table}"),
            Self::Deduplicate { table, column } => write!(f, "deduplicate {table} by {column}"),
            Self::LeftOut(what) => write!(f, "left_out {what}"),
            Self::ReadAsEveryone(view) => write!(f, "read_as_everyone {view}"),
        }
    }
}

/// Such as `publish v2 with break_clients, env MOTD`. It names keys and never their values, which may be secret.
impl fmt::Display for Publish {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let flags = [
            ("break_clients", self.break_clients),
            ("delete_data", self.delete_data),
            ("replace_env", self.replace_env),
            ("skip_init", self.skip_init),
        ];
        let lists: [(&str, Vec<String>); _] = [
            ("env", self.env.keys().cloned().collect()),
            ("unset_env", self.unset_env.clone()),
            ("build_env", self.build.env.keys().cloned().collect()),
            ("features", self.build.features.iter().cloned().collect()),
        ];
        let flags = flags.into_iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| flag.to_owned());
        let lists = lists.iter().filter(|(_, names)| !names.is_empty());
        let options: Vec<_> = flags.chain(lists.map(|(key, names)| format!("{key} {}", names.join(" ")))).collect();
        write!(f, "publish {}{}{}", self.module, if options.is_empty() { "" } else { " with " }, options.join(", "))
    }
}
