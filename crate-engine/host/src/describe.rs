//! Makes the [`Description`] of a server.

use super::{
    ClientInfo, ColumnInfo, DatabaseInfo, Description, EnvKeyInfo, InstanceInfo, ModuleInfo, ParamInfo, ReducerInfo,
    Server, TableInfo, ViewInfo,
};
use crate::state::{Database, SystemTable};
use rehearsal_database::data::field_text;
use rehearsal_database::schema::{Column, EnvironmentVariable, Function, Schema, TableSchema, ViewSchema};
use rehearsal_database::value::{Type, Value, cells};
use std::collections::BTreeMap;

impl Server {
    pub fn describe(&self) -> Description {
        Description {
            budget: self.runtime.budget,
            work_cap: self.runtime.work_cap,
            runner: self.runtime.runner.or_else(|| Some(self.program()?.runner())).unwrap_or_default(),
            clock: Value::Int(self.runtime.clock).cell(&Type::Timestamp),
            database: self.database.as_ref().map(Database::describe),
        }
    }
}

impl Database {
    fn describe(&self) -> DatabaseInfo {
        let instances = self.describe_instances();
        let tables = self.store.tables().map(|table| (table.schema().name.to_string(), table.len() as u64));
        let views = self.views.catalog.backings().map(|backing| (backing.view.name.to_string(), 0));
        let mut row_counts: BTreeMap<String, u64> = tables.chain(views).collect();
        for instance in &instances {
            *row_counts.entry(instance.view.clone()).or_default() += instance.rows;
        }
        let clients = self.clients.iter().map(|(name, client)| ClientInfo {
            name: name.clone(),
            identity: format!("{:064x}", client.sender.identity),
            subscriptions: client.subscriptions.iter().map(|subscribed| subscribed.text.clone()).collect(),
        });
        DatabaseInfo {
            module: ModuleInfo::of(self.schema()),
            row_counts,
            instances,
            drift: self.views.catalog.drift(self.schema()),
            env: (*self.environment).clone(),
            clients: clients.collect(),
        }
    }

    fn describe_instances(&self) -> Vec<InstanceInfo> {
        let mut subscribers = BTreeMap::new();
        for key in self.clients.values().flat_map(|client| self.instances_held_by(client)) {
            *subscribers.entry(key).or_default() += 1;
        }
        let mut all = Vec::new();
        for backing in self.views.catalog.backings() {
            for (key, instance) in self.views.materialized_of(backing.view_id) {
                let tables = self.store.tables().filter(|table| instance.read_set.follows(table.id));
                let environment = instance.read_set.environment.then(|| SystemTable::Env.name().into());
                all.push(InstanceInfo {
                    view: backing.view.name.to_string(),
                    sender: instance.client.clone(),
                    args: cells(backing.view.parameters.iter().map(|parameter| &parameter.ty), &key.args),
                    rows: instance.rows.len() as u64,
                    subscribers: subscribers.get(key).copied().unwrap_or_default(),
                    stale: instance.is_stale,
                    follows: tables.map(|table| table.schema().name.to_string()).chain(environment).collect(),
                });
            }
        }
        all
    }
}

impl ModuleInfo {
    pub fn of(schema: &Schema) -> Self {
        Self {
            tables: schema.tables.iter().map(|it| table(it)).collect(),
            views: schema.views.iter().map(|it| view(it)).collect(),
            reducers: schema.reducers.iter().map(reducer).collect(),
            env_keys: schema.environment.iter().map(env_key).collect(),
        }
    }
}

fn table(table: &TableSchema) -> TableInfo {
    let columns = columns(&table.columns, table.primary_key).enumerate().map(|(position, column)| ColumnInfo {
        unique: table.is_unique(position),
        auto_inc: table.is_numbered(position),
        indexed: table.indexes.iter().any(|index| index.columns.first() == Some(&position)),
        ..column
    });
    let (name, at) = (table.name.to_string(), table.at.clone());
    TableInfo { name, public: table.is_public, event: table.is_event, columns: columns.collect(), at }
}

fn view(view: &ViewSchema) -> ViewInfo {
    ViewInfo {
        name: view.name.to_string(),
        anonymous: view.is_anonymous,
        params: view.parameters.iter().map(|it| parameter(&it.name, &it.ty)).collect(),
        columns: columns(&view.columns, view.primary_key).collect(),
        at: view.at.clone(),
    }
}

fn columns(columns: &[Column], primary_key: Option<usize>) -> impl Iterator<Item = ColumnInfo> {
    columns.iter().enumerate().map(move |(position, column)| ColumnInfo {
        name: column.name.to_string(),
        ty: column.ty.rust(),
        primary_key: primary_key == Some(position),
        ..ColumnInfo::default()
    })
}

fn reducer(reducer: &Function) -> ReducerInfo {
    ReducerInfo {
        name: reducer.name.to_string(),
        lifecycle: reducer.lifecycle.is_some(),
        params: reducer.parameters.iter().map(|it| parameter(&it.name, &it.ty)).collect(),
        at: reducer.at.clone(),
    }
}

fn parameter(name: &str, ty: &Type) -> ParamInfo {
    ParamInfo {
        name: name.into(),
        ty: ty.rust(),
        sample: ty.zero().map(|zero| field_text(&zero, ty)).unwrap_or_default(),
    }
}

fn env_key(variable: &EnvironmentVariable) -> EnvKeyInfo {
    let allowed = variable.allowed.clone().unwrap_or_default();
    EnvKeyInfo { name: variable.name.to_string(), optional: variable.is_optional, allowed }
}
