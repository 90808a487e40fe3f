//! One in-memory database on the real host, and what each kind of step does to it.

use crate::client::{Client, cells};
use anyhow::{Context, Result, bail};
use futures::TryStreamExt;
use serde_json::{Value, json};
use spacetimedb::client::{ClientActorId, ClientName};
use spacetimedb::config::ModuleHttpConfig;
use spacetimedb::db::persistence::LocalPersistenceProvider;
use spacetimedb::energy::{EnergyMonitor, FunctionBudget, FunctionFingerprint};
use spacetimedb::host::{self, FunctionArgs, HostController, ModuleHost, ReducerOutcome, UpdateDatabaseResult};
use spacetimedb::messages::control_db::{Database, HostType};
use spacetimedb_auth::identity::ConnectionAuthCtx;
use spacetimedb_client_api_messages::http::SqlStmtResult;
use spacetimedb_datastore::execution_context::Workload;
use spacetimedb_datastore::traits::Program;
use spacetimedb_lib::db::raw_def::v9::RawModuleDefV9;
use spacetimedb_lib::db::raw_def::v10::RawModuleDefV10;
use spacetimedb_lib::environment::{EnvironmentMap, EnvironmentRemove, EnvironmentUpdate};
use spacetimedb_lib::identity::AuthCtx;
use spacetimedb_lib::{ConnectionId, Hash, Identity};
use spacetimedb_paths::FromPathUnchecked;
use spacetimedb_paths::server::ServerDataDir;
use spacetimedb_sats::ProductType;
use spacetimedb_sats::serde::SerdeWrapper;
use spacetimedb_schema::auto_migrate::{MigrationPolicy, MigrationToken, PrettyPrintStyle, ponder_auto_migrate};
use spacetimedb_schema::def::ModuleDef;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// What the host asks its embedder for: the budget, and a new database's program and environment.
#[derive(Default)]
struct Embedder {
    budget: Mutex<Option<u64>>,
    fuel: Mutex<Vec<Value>>,
    first: Mutex<(Box<[u8]>, EnvironmentMap)>,
}

impl EnergyMonitor for Embedder {
    fn reducer_budget(&self, _: &FunctionFingerprint<'_>) -> FunctionBudget {
        self.budget.lock().unwrap().map_or(FunctionBudget::DEFAULT_BUDGET, FunctionBudget::new)
    }
    fn record_reducer(&self, call: &FunctionFingerprint<'_>, used: FunctionBudget, _: Duration) {
        self.fuel.lock().unwrap().push(json!([call.function_name, used.get()]));
    }
    fn record_disk_usage(&self, _: &Database, _: u64, _: u64, _: Duration) {}
    fn record_memory_usage(&self, _: &Database, _: u64, _: u64, _: Duration) {}
}

#[async_trait::async_trait]
impl host::InitialEnvironmentSource for Embedder {
    async fn load(&self, _: &Database, _: u64) -> Result<EnvironmentMap> {
        Ok(self.first.lock().unwrap().1.clone())
    }
}

#[async_trait::async_trait]
impl host::ExternalStorage for Embedder {
    async fn lookup(&self, _: Hash) -> Result<Option<Box<[u8]>>> {
        Ok(Some(self.first.lock().unwrap().0.clone()))
    }
}

pub struct Server {
    hosts: HostController,
    embedder: Arc<Embedder>,
    database: Option<Database>,
    clients: BTreeMap<String, Client>,
    /// The connection of the `socket` steps, whose messages are passed on as bytes.
    socket: Option<Client>,
    /// Numbers a scenario's connections.
    next_id: u64,
    databases_created: u64,
    logs_seen: usize,
    /// Extracting a schema compiles the module, which is most of the time that a scenario takes.
    schemas: BTreeMap<Hash, Arc<ModuleDef>>,
}

fn identity(name: &str) -> Identity {
    Identity::from_hex(name).unwrap_or_else(|_| Identity::from_claims("playground", name))
}

fn auth(name: &str) -> ConnectionAuthCtx {
    let claims = json!({"iss": "playground", "sub": name, "aud": []}).to_string();
    ConnectionAuthCtx { identity: identity(name), jwt_payload: Some(claims.into()) }
}

fn strings(list: &Value) -> Vec<String> {
    list.as_array().into_iter().flatten().filter_map(|s| Some(s.as_str()?.to_owned())).collect()
}

impl Server {
    pub fn start() -> Result<Self> {
        let dir = std::env::args().nth(1).context("usage: reference DATA_DIR")?;
        let dir = Arc::new(ServerDataDir::from_path_unchecked(dir));
        let embedder = Arc::new(Embedder::default());
        let hosts = HostController::new(
            dir.clone(),
            spacetimedb::db::Config { storage: spacetimedb::db::Storage::Memory, page_pool_max_size: None },
            host::HostRuntimeConfig { module_http: ModuleHttpConfig { enabled: false }, ..Default::default() },
            embedder.clone(),
            embedder.clone(),
            Arc::new(()),
            Arc::new(LocalPersistenceProvider::new(dir)),
            spacetimedb::util::jobs::JobCores::without_pinned_cores(),
        )
        .with_initial_environment_source(embedder.clone());
        // Port 0: outbox rows are never delivered.
        let token_signer = Arc::new(spacetimedb::auth::JwtKeys::generate()?.private);
        hosts.set_idc_config(host::IdcConfig { http_port: 0, token_signer })?;
        Ok(Self {
            hosts,
            embedder,
            database: None,
            clients: BTreeMap::new(),
            socket: None,
            next_id: 1,
            databases_created: 0,
            logs_seen: 0,
            schemas: BTreeMap::new(),
        })
    }

    /// Forgets what one scenario set, so that the next one is recorded as if it were the first.
    pub fn reset(&mut self) {
        self.set_budget(None);
        self.next_id = 1;
    }

    fn set_budget(&self, fuel: Option<u64>) {
        *self.embedder.budget.lock().unwrap() = fuel;
    }

    pub async fn delete_database(&mut self) {
        self.clients.clear();
        self.socket = None;
        self.logs_seen = 0;
        if let Some(database) = self.database.take() {
            let _ = self.hosts.exit_module_host(database.id, Duration::from_secs(10)).await;
        }
    }

    /// Runs one step, then adds what it sent to clients, logged and cost.
    pub async fn play(&mut self, step: &Value, modules: &Value) -> Result<Value> {
        self.embedder.fuel.lock().unwrap().clear();
        let before: Vec<String> = self.clients.keys().cloned().collect();
        let started = std::time::Instant::now();
        let done = self.act(step, modules).await;
        let mut out = done.unwrap_or_else(|e| json!({"result": "Rejected", "errors": [format!("{e:#}")]}));
        out["micros"] = json!(started.elapsed().as_micros() as u64);
        for (name, client) in &mut self.clients {
            let (rows, errors) = client.drain().await?;
            if rows != json!({}) {
                out["sent"][name] = rows;
            }
            if !errors.is_empty() {
                out["result"] = json!("Rejected");
                out["errors"] = json!(errors);
            }
        }
        out["disconnected"] = before.into_iter().filter(|name| !self.clients.contains_key(name)).collect();
        out["fuel"] = json!(*self.embedder.fuel.lock().unwrap());
        if let Ok(module) = self.module().await {
            let chunks: Vec<_> = module.database_logger().tail(None, false).await?.try_collect().await?;
            let text = String::from_utf8(chunks.concat())?;
            let lines: Vec<Value> = text.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
            out["logs"] = json!(lines.get(self.logs_seen..).unwrap_or_default());
            self.logs_seen = lines.len();
        }
        Ok(out)
    }

    async fn act(&mut self, step: &Value, modules: &Value) -> Result<Value> {
        let who = step["as"].as_str().unwrap_or("owner");
        if let Some(name) = step["publish"].as_str() {
            return match modules[name].as_str() {
                Some(path) => self.publish(std::fs::read(path)?.into(), step).await,
                None => Ok(modules[name].clone()),
            };
        } else if let Some(reducer) = step["call"].as_str() {
            return self.call(who, reducer, step["args"].as_str().unwrap_or("[]")).await;
        } else if let Some(procedure) = step["procedure"].as_str() {
            return self.procedure(who, procedure, step["args"].as_str().unwrap_or("[]")).await;
        } else if let Some(target) = step["request"].as_str() {
            return crate::request::send(&self.module().await?, auth(who), target, step).await;
        } else if let Some(millis) = step["advance"].as_str().and_then(|text| text.strip_suffix("ms")) {
            tokio::time::sleep(Duration::from_millis(millis.parse()?)).await;
        } else if step["reply"].is_string() {
            // Requests are switched off, so a case may only supply the error that says so.
        } else if step["describe"] == true {
            let schema = RawModuleDefV10::from(ModuleDef::clone(&self.module().await?.info.module_def));
            return Ok(json!({"result": "Ok", "schema": SerdeWrapper::new(schema)}));
        } else if step["describe"] == 9 {
            let schema = RawModuleDefV9::from(ModuleDef::clone(&self.module().await?.info.module_def));
            return Ok(json!({"result": "Ok", "schema": SerdeWrapper::new(schema)}));
        } else if let Some(action) = step["socket"].as_str() {
            return self.use_socket(who, action, step).await;
        } else if let Some(sql) = step["sql"].as_str() {
            return self.sql(who, sql, step["as_reply"] == true).await;
        } else if let Some(sql) = step["subscribe"].as_str() {
            self.connect(who).await?.subscribe(sql).await?;
        } else if let Some(sql) = step["unsubscribe"].as_str() {
            self.clients.get_mut(who).context("not connected")?.unsubscribe(sql).await?;
        } else if let Some(name) = step["connect"].as_str() {
            self.connect(name).await?;
        } else if let Some(name) = step["disconnect"].as_str() {
            let client = self.clients.remove(name).context("not connected")?;
            self.module().await?.disconnect_client(client.connection.id).await;
        } else if let Some(fuel) = step["budget"].as_u64() {
            self.set_budget(Some(fuel));
        } else if let Some(view) = step["drop_view"].as_str() {
            let db = self.module().await?.relational_db().clone();
            db.with_auto_commit(Workload::Internal, |tx| -> Result<()> {
                Ok(db.drop_view(tx, db.view_id_from_name_mut(tx, view)?.context("no such view")?)?)
            })?;
        } else {
            bail!("unknown step {step}");
        }
        Ok(json!({"result": "Ok"}))
    }

    async fn module(&self) -> Result<ModuleHost> {
        Ok(self.hosts.get_module_host(self.database.as_ref().context("no database")?.id).await?)
    }

    async fn connect(&mut self, name: &str) -> Result<&mut Client> {
        if !self.clients.contains_key(name) {
            let client = self.new_client(name).await?;
            self.clients.insert(name.to_owned(), client);
        }
        Ok(self.clients.get_mut(name).unwrap())
    }

    async fn new_client(&mut self, name: &str) -> Result<Client> {
        self.next_id += 1;
        let connection_id = ConnectionId::from_u128(self.next_id.into());
        let id = ClientActorId { identity: identity(name), connection_id, name: ClientName(self.next_id) };
        self.module().await?.call_identity_connected(auth(name), connection_id).await?;
        let module = self.hosts.watch_module_host(self.database.as_ref().unwrap().id).await?;
        Ok(Client::new(id, AuthCtx::new(identity("owner"), id.identity), module))
    }

    /// Opens the socket, sends it a request or closes it. The messages go to files, since one may hold a whole table.
    async fn use_socket(&mut self, who: &str, action: &str, step: &Value) -> Result<Value> {
        let messages = match action {
            "open" => {
                let client = self.new_client(who).await?;
                vec![crate::socket::greeting(self.socket.insert(client))?]
            }
            "send" => {
                let request: Vec<u8> = serde_json::from_value(step["request"].clone())?;
                crate::socket::exchange(self.socket.as_mut().context("not connected")?, &request).await?
            }
            _ => {
                let client = self.socket.take().context("not connected")?;
                self.module().await?.disconnect_client(client.connection.id).await;
                Vec::new()
            }
        };
        for (number, message) in messages.iter().enumerate() {
            std::fs::write(format!("{}/{number}", step["into"].as_str().context("no folder")?), message)?;
        }
        Ok(json!({"result": "Ok", "messages": messages.len()}))
    }

    async fn call(&self, who: &str, reducer: &str, args: &str) -> Result<Value> {
        let connection = self.clients.get(who).map(|client| client.connection.id.connection_id);
        let args = FunctionArgs::Json(args.to_owned().into());
        let done =
            self.module().await?.call_reducer(identity(who), connection, None, None, None, reducer, args).await?;
        Ok(match done.outcome {
            ReducerOutcome::Committed => json!({"result": "Committed"}),
            ReducerOutcome::Failed(error) => json!({"result": "Failed", "errors": [error]}),
            ReducerOutcome::BudgetExceeded => json!({"result": "BudgetExceeded"}),
        })
    }

    async fn procedure(&self, who: &str, name: &str, args: &str) -> Result<Value> {
        let module = self.module().await?;
        let connection = self.clients.get(who).map(|client| client.connection.id.connection_id);
        let args = FunctionArgs::Json(args.to_owned().into());
        let returned = match module.call_procedure(identity(who), connection, None, name, args, false).await.result {
            Ok(done) => done.return_val,
            Err(e @ host::ProcedureCallError::InternalError(_)) => {
                return Ok(json!({"result": "Failed", "errors": [e.to_string()]}));
            }
            Err(host::ProcedureCallError::OutOfEnergy) => return Ok(json!({"result": "BudgetExceeded"})),
            Err(e) => return Err(e.into()),
        };
        let def = &module.info.module_def;
        let ty = &def.procedures().find(|p| &*p.name == name).context("no such procedure")?.return_type;
        let ty = ProductType::from([("returned", def.typespace().with_type(ty).resolve_refs()?)]);
        let row = cells(&ty, &[returned].into_iter().collect());
        Ok(json!({"result": "Ok", "columns": ["returned"], "rows": [row]}))
    }

    async fn sql(&self, who: &str, sql: &str, as_reply: bool) -> Result<Value> {
        let module = self.module().await?;
        let (db, subscriptions) = (module.relational_db().clone(), module.subscriptions().clone());
        let auth = AuthCtx::new(identity("owner"), identity(who));
        let mut head = Vec::new();
        let done = spacetimedb::sql::execute::run(db, sql.into(), auth, Some(subscriptions), Some(module), &mut head);
        let rows = done.await?.rows;
        let columns: Vec<String> = head.iter().map(|(name, _)| name.to_string()).collect();
        let ty: ProductType =
            head.into_iter().map(|(name, ty)| spacetimedb_sats::ProductTypeElement::new(ty, Some(name))).collect();
        if as_reply {
            let reply = SqlStmtResult { schema: ty, rows, total_duration_micros: 0, stats: Default::default() };
            return Ok(json!({"result": "Ok", "reply": serde_json::to_string(&[reply])?}));
        }
        let mut rows: Vec<_> = rows.iter().map(|row| cells(&ty, row)).collect();
        rows.sort();
        Ok(json!({"result": "Ok", "columns": columns, "rows": rows}))
    }

    async fn publish(&mut self, wasm: Box<[u8]>, step: &Value) -> Result<Value> {
        let values: EnvironmentMap = serde_json::from_value(step.get("env").cloned().unwrap_or(json!({})))?;
        let program = Program::from_bytes(HostType::Wasm.into(), wasm.clone());
        if step["delete_data"] == true {
            self.delete_database().await;
        }
        let Some(database) = self.database.clone() else { return self.create(program, values).await };

        let old = self.module().await?.info.clone();
        let mut out = json!({});
        if program.hash != old.module_hash {
            let new = self.schema_of(&program).await?;
            if let Ok(plan) = ponder_auto_migrate(&old.module_def, &new) {
                out["steps"] = plan.steps.iter().map(|step| format!("{step:?}")).collect();
                let plan = spacetimedb_schema::auto_migrate::MigratePlan::Auto(plan);
                out["breaks_clients"] = json!(plan.breaks_client());
                out["plan_text"] = json!(plan.pretty_print(PrettyPrintStyle::NoColor)?);
            }
        }
        let token = MigrationToken {
            database_identity: database.database_identity,
            old_module_hash: old.module_hash,
            new_module_hash: program.hash,
        };
        let policy = match step["break_clients"] == true {
            true => MigrationPolicy::BreakClients(token.hash()),
            false => MigrationPolicy::Compatible,
        };
        let remove = match (step["replace_env"] == true, strings(&step["unset_env"])) {
            (true, _) => EnvironmentRemove::All,
            (false, keys) if keys.is_empty() => EnvironmentRemove::No,
            (false, keys) => EnvironmentRemove::Keys(keys),
        };
        let id = database.id;
        let update = self.hosts.update_module_host(
            database,
            HostType::Wasm,
            id,
            wasm,
            policy,
            EnvironmentUpdate { values, remove },
        );
        let (result, errors) = match update.await {
            Ok(UpdateDatabaseResult::NoUpdateNeeded) => ("NoUpdateNeeded", vec![]),
            Ok(UpdateDatabaseResult::UpdatePerformed { .. }) => ("UpdatePerformed", vec![]),
            Ok(UpdateDatabaseResult::UpdatePerformedWithClientDisconnect { .. }) => {
                self.clients.clear();
                ("UpdatePerformedWithClientDisconnect", vec![])
            }
            Ok(UpdateDatabaseResult::AutoMigrateError(all)) => {
                ("AutoMigrateError", all.iter().map(|e| e.to_string()).collect())
            }
            Ok(UpdateDatabaseResult::ErrorExecutingMigration(e)) => ("ErrorExecutingMigration", vec![e.to_string()]),
            Err(e) => ("Rejected", vec![format!("{e:#}")]),
        };
        out["result"] = json!(result);
        out["errors"] = json!(errors);
        Ok(out)
    }

    async fn schema_of(&mut self, program: &Program) -> Result<Arc<ModuleDef>> {
        if !self.schemas.contains_key(&program.hash) {
            let schema = host::extract_schema(program.bytes.clone(), HostType::Wasm).await?;
            self.schemas.insert(program.hash, Arc::new(schema));
        }
        Ok(self.schemas[&program.hash].clone())
    }

    async fn create(&mut self, program: Program, environment: EnvironmentMap) -> Result<Value> {
        // As the standalone server does, validate the module before a database exists for it.
        self.schema_of(&program).await?;
        self.next_id += 1;
        self.databases_created += 1;
        let database = Database {
            id: self.databases_created,
            database_identity: identity("database"),
            owner_identity: identity("owner"),
            host_type: HostType::Wasm,
            initial_program: program.hash,
            bootstrap_generation: 0,
        };
        *self.embedder.first.lock().unwrap() = (program.bytes, environment);
        self.hosts.get_or_launch_module_host(database.clone(), database.id).await?;
        self.database = Some(database);
        Ok(json!({"result": "Created"}))
    }
}
