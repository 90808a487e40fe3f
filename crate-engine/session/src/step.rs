//! One step of a scenario, and how it is written.

use super::{Asserts, Cell, Deliveries, Marks, duration};
use rehearsal_database::data::{DateOrder, Generate, Import};
use rehearsal_host::program::{BuildOptions, Content, Reply};
use rehearsal_host::snapshot::SnapshotFiles;
use rehearsal_host::{Action, Edit, OWNER, Publish, Runner, Verdict};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// An action, with what a scenario says about it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Keys", into = "Keys")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(as = "Keys"))]
pub struct Step {
    pub action: Action,
    /// The result that the scenario's author expects. Playing the step does not depend on it.
    pub expect: Option<Verdict>,
    /// What else the author expects of it.
    pub asserts: Rc<Asserts>,
    /// The private data that is written in this step.
    pub private: Marks,
}

impl Step {
    /// Whether its author has said anything of what it gives.
    pub fn expects_something(&self) -> bool {
        self.expect.is_some() || *self.asserts != Asserts::default()
    }
}

impl From<Publish> for Step {
    fn from(publish: Publish) -> Self {
        Action::Publish(publish).into()
    }
}

impl From<Action> for Step {
    fn from(action: Action) -> Self {
        let private =
            if let Action::Adopt(snapshot) = &action { Marks::of_snapshot(snapshot) } else { Marks::default() };
        Self { action, expect: None, asserts: Rc::default(), private }
    }
}

/// Declares a struct of optional keys that can also list the ones that it holds.
macro_rules! keys {
    ($($field:ident $name:literal: $ty:ty,)*) => {
        /// A step as it is written: one key that names the action, and that action's options.
        #[derive(Default, Serialize, Deserialize)]
        #[serde(deny_unknown_fields, expecting = "a step, such as { publish = \"v1\" }")]
        #[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
        struct Keys {
            $(#[serde(rename = $name, skip_serializing_if = "Option::is_none")] $field: Option<$ty>,)*
        }

        impl Keys {
            fn present(&self) -> Vec<&'static str> {
                [$(self.$field.as_ref().map(|_| $name)),*].into_iter().flatten().collect()
            }
        }
    };
}

keys! {
    publish "publish": String,
    snapshot "snapshot": SnapshotFiles,
    call "call": String,
    procedure "procedure": String,
    request "request": String,
    reply "reply": String,
    sql "sql": String,
    subscribe "subscribe": String,
    unsubscribe "unsubscribe": String,
    connect "connect": String,
    disconnect "disconnect": String,
    budget "budget": u64,
    work_cap "work_cap": u64,
    runner "runner": Runner,
    advance "advance": String,
    drop_view "drop_view": String,
    reconcile "reconcile": bool,
    edit "edit": String,
    import "import": String,
    generate "generate": String,
    empty "empty": String,
    deduplicate "deduplicate": String,
    left_out "left_out": String,
    read_as_everyone "read_as_everyone": String,
    env "env": BTreeMap<String, String>,
    unset_env "unset_env": Vec<String>,
    replace_env "replace_env": bool,
    break_clients "break_clients": bool,
    delete_data "delete_data": bool,
    build_env "build_env": BTreeMap<String, String>,
    features "features": BTreeSet<String>,
    skip_init "skip_init": bool,
    args "args": String,
    method "method": String,
    status "status": u16,
    headers "headers": BTreeMap<String, String>,
    body "body": String,
    error "error": String,
    client "as": String,
    delete "delete": Vec<String>,
    insert "insert": Vec<String>,
    dates "dates": DateOrder,
    skip_columns "skip_columns": Vec<String>,
    data "data": String,
    rows "rows": u64,
    seed "seed": u64,
    by "by": String,
    expect "expect": Verdict,
    expect_rows "expect_rows": Vec<Vec<Cell>>,
    expect_error "expect_error": String,
    expect_sent "expect_sent": Deliveries,
    expect_logs "expect_logs": Vec<String>,
    expect_plan "expect_plan": Vec<String>,
    expect_fuel_under "expect_fuel_under": u64,
    private_keys "private_keys": BTreeSet<String>,
    private_rows "private_rows": BTreeSet<String>,
}

const NO_ARGS: &str = "[]";
const USUAL_METHOD: &str = "GET";
const USUAL_STATUS: u16 = 200;

impl Keys {
    /// Takes out the first action and its options.
    fn take_action(&mut self) -> Result<Action, String> {
        Ok(if let Some(module) = self.publish.take() {
            Action::Publish(Publish {
                module,
                env: self.env.take().unwrap_or_default(),
                unset_env: self.unset_env.take().unwrap_or_default(),
                replace_env: self.replace_env.take().unwrap_or_default(),
                break_clients: self.break_clients.take().unwrap_or_default(),
                delete_data: self.delete_data.take().unwrap_or_default(),
                build: BuildOptions {
                    env: self.build_env.take().unwrap_or_default(),
                    features: self.features.take().unwrap_or_default(),
                },
                skip_init: self.skip_init.take().unwrap_or_default(),
            })
        } else if let Some(files) = self.snapshot.take() {
            Action::Adopt(Rc::new(files.try_into()?))
        } else if let Some(reducer) = self.call.take() {
            let args = self.args.take().unwrap_or_else(|| NO_ARGS.into());
            Action::Call { reducer, args, client: self.take_client() }
        } else if let Some(procedure) = self.procedure.take() {
            let args = self.args.take().unwrap_or_else(|| NO_ARGS.into());
            Action::Procedure { procedure, args, client: self.take_client() }
        } else if let Some(target) = self.request.take() {
            let method = self.method.take().unwrap_or_else(|| USUAL_METHOD.into());
            Action::Request { method, target, content: self.take_content(), client: self.take_client() }
        } else if let Some(url) = self.reply.take() {
            let answer = match self.error.take() {
                Some(error) => Err(error),
                None => Ok((self.take_status()?, self.take_content())),
            };
            Action::Reply(Reply { url, method: self.method.take(), answer })
        } else if let Some(statement) = self.sql.take() {
            Action::Sql { statement, client: self.take_client() }
        } else if let Some(query) = self.subscribe.take() {
            Action::Subscribe { query, client: self.take_client() }
        } else if let Some(query) = self.unsubscribe.take() {
            Action::Unsubscribe { query, client: self.take_client() }
        } else if let Some(client) = self.connect.take() {
            Action::Connect { client }
        } else if let Some(client) = self.disconnect.take() {
            Action::Disconnect { client }
        } else if let Some(fuel) = self.budget.take() {
            Action::Budget(fuel)
        } else if let Some(fuel) = self.work_cap.take() {
            Action::WorkCap(fuel)
        } else if let Some(runner) = self.runner.take() {
            Action::Runner(runner)
        } else if let Some(text) = self.advance.take() {
            Action::Advance(duration::parse(&text)?)
        } else if let Some(view) = self.drop_view.take() {
            Action::DropView(view)
        } else if let Some(reconcile) = self.reconcile.take() {
            reconcile.then_some(Action::Reconcile).ok_or("`reconcile` can only be `true`")?
        } else if let Some(table) = self.edit.take() {
            let (delete, insert) = (self.delete.take().unwrap_or_default(), self.insert.take().unwrap_or_default());
            Action::Edit(Edit { table, delete, insert })
        } else if let Some(table) = self.import.take() {
            let text = self.data.take().ok_or("`import` needs `data`, the text of the file")?;
            let skip_columns = self.skip_columns.take().unwrap_or_default();
            Action::Import(Import { table, text, dates: self.dates.take(), skip_columns })
        } else if let Some(table) = self.generate.take() {
            let rows = self.rows.take().ok_or("`generate` needs `rows`, how many to add")?;
            Action::Generate(Generate { table, rows, seed: self.seed.take().unwrap_or_default() })
        } else if let Some(table) = self.empty.take() {
            Action::Empty(table)
        } else if let Some(table) = self.deduplicate.take() {
            Action::Deduplicate { table, column: self.by.take().ok_or("`deduplicate` needs `by`, a column")? }
        } else if let Some(what) = self.left_out.take() {
            Action::LeftOut(what)
        } else if let Some(view) = self.read_as_everyone.take() {
            Action::ReadAsEveryone(view)
        } else {
            return Err("this step does nothing: it needs a key such as `publish`, `call`, `sql` or `subscribe`".into());
        })
    }

    fn take_status(&mut self) -> Result<u16, &'static str> {
        Some(self.status.take().unwrap_or(USUAL_STATUS))
            .filter(|it| (100..1000).contains(it))
            .ok_or("`status` must have three digits")
    }

    fn take_content(&mut self) -> Content {
        Content { headers: self.headers.take().unwrap_or_default(), body: self.body.take().unwrap_or_default() }
    }

    fn take_client(&mut self) -> String {
        self.client.take().unwrap_or_else(|| OWNER.into())
    }
}

impl TryFrom<Keys> for Step {
    type Error = String;

    fn try_from(mut keys: Keys) -> Result<Self, String> {
        let written = keys.present();
        let private = Marks {
            keys: keys.private_keys.take().unwrap_or_default(),
            tables: keys.private_rows.take().unwrap_or_default(),
        };
        let asserts = Rc::new(Asserts {
            rows: keys.expect_rows.take(),
            error: keys.expect_error.take(),
            sent: keys.expect_sent.take(),
            logs: keys.expect_logs.take(),
            plan: keys.expect_plan.take(),
            fuel_under: keys.expect_fuel_under.take(),
        });
        let mut step = Self { expect: keys.expect.take(), asserts, ..keys.take_action()?.into() };
        step.private.absorb(&private);
        match (written.first(), keys.present().first()) {
            (Some(action), Some(stray)) => Err(format!("`{stray}` cannot be in the same step as `{action}`")),
            _ => Ok(step),
        }
    }
}

impl From<Step> for Keys {
    fn from(step: Step) -> Self {
        fn unless_default<T: Default + PartialEq>(value: T) -> Option<T> {
            (value != T::default()).then_some(value)
        }
        let Asserts { rows, error, sent, logs, plan, fuel_under } = Rc::unwrap_or_clone(step.asserts);
        let keys = Self {
            expect: step.expect,
            expect_rows: rows,
            expect_error: error,
            expect_sent: sent,
            expect_logs: logs,
            expect_plan: plan,
            expect_fuel_under: fuel_under,
            private_keys: unless_default(step.private.keys),
            private_rows: unless_default(step.private.tables),
            ..Self::default()
        };
        let unless_owner = |client: String| (client != OWNER).then_some(client);
        match step.action {
            Action::Publish(publish) => Self {
                publish: Some(publish.module),
                env: unless_default(publish.env),
                unset_env: unless_default(publish.unset_env),
                replace_env: unless_default(publish.replace_env),
                break_clients: unless_default(publish.break_clients),
                delete_data: unless_default(publish.delete_data),
                build_env: unless_default(publish.build.env),
                features: unless_default(publish.build.features),
                skip_init: unless_default(publish.skip_init),
                ..keys
            },
            Action::Adopt(snapshot) => Self { snapshot: Some((&*snapshot).into()), ..keys },
            Action::Call { reducer, args, client } => {
                let args = (args != NO_ARGS).then_some(args);
                Self { call: Some(reducer), args, client: unless_owner(client), ..keys }
            }
            Action::Procedure { procedure, args, client } => {
                let args = (args != NO_ARGS).then_some(args);
                Self { procedure: Some(procedure), args, client: unless_owner(client), ..keys }
            }
            Action::Request { method, target, content, client } => Self {
                request: Some(target),
                method: (method != USUAL_METHOD).then_some(method),
                headers: unless_default(content.headers),
                body: unless_default(content.body),
                client: unless_owner(client),
                ..keys
            },
            Action::Reply(Reply { url, method, answer: Err(error) }) => {
                Self { reply: Some(url), method, error: Some(error), ..keys }
            }
            Action::Reply(Reply { url, method, answer: Ok((status, content)) }) => Self {
                reply: Some(url),
                method,
                status: (status != USUAL_STATUS).then_some(status),
                headers: unless_default(content.headers),
                body: unless_default(content.body),
                ..keys
            },
            Action::Sql { statement, client } => Self { sql: Some(statement), client: unless_owner(client), ..keys },
            Action::Subscribe { query, client } => {
                Self { subscribe: Some(query), client: unless_owner(client), ..keys }
            }
            Action::Unsubscribe { query, client } => {
                Self { unsubscribe: Some(query), client: unless_owner(client), ..keys }
            }
            Action::Connect { client } => Self { connect: Some(client), ..keys },
            Action::Disconnect { client } => Self { disconnect: Some(client), ..keys },
            Action::Budget(fuel) => Self { budget: Some(fuel), ..keys },
            Action::WorkCap(fuel) => Self { work_cap: Some(fuel), ..keys },
            Action::Runner(runner) => Self { runner: Some(runner), ..keys },
            Action::Advance(by) => Self { advance: Some(duration::print(by)), ..keys },
            Action::DropView(view) => Self { drop_view: Some(view), ..keys },
            Action::Reconcile => Self { reconcile: Some(true), ..keys },
            Action::Edit(Edit { table, delete, insert }) => {
                Self { edit: Some(table), delete: unless_default(delete), insert: unless_default(insert), ..keys }
            }
            Action::Import(Import { table, text, dates, skip_columns }) => {
                let skip_columns = unless_default(skip_columns);
                Self { import: Some(table), data: Some(text), dates, skip_columns, ..keys }
            }
            Action::Generate(Generate { table, rows, seed }) => {
                Self { generate: Some(table), rows: Some(rows), seed: unless_default(seed), ..keys }
            }
            Action::Empty(table) => Self { empty: Some(table), ..keys },
            Action::Deduplicate { table, column } => Self { deduplicate: Some(table), by: Some(column), ..keys },
            Action::LeftOut(what) => Self { left_out: Some(what), ..keys },
            Action::ReadAsEveryone(view) => Self { read_as_everyone: Some(view), ..keys },
        }
    }
}
