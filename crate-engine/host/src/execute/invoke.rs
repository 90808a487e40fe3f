//! Running one function of the module under the budget and the work cap, and keeping its account.

use super::fault::{CallFailure, Fault, Result};
use super::runtime::{Lane, Progress, Runtime};
use crate::program::{Backtrace, Callee, Context, Effects, Meter, Reads, Returned, Runner, Stop, Unsupported};
use crate::state::{Database, Sender};
use crate::{Call, Cells, Ending, FunctionKind, LastRow, Outcome, Report, Stage, TableRead};
use rehearsal_database::schema::{Function, is_system_table};
use rehearsal_database::sql::Effort;
use rehearsal_database::store::Store;
use rehearsal_database::value::{Value, cells};
use std::collections::VecDeque;
use std::rc::Rc;

/// A step may make this many calls, and one more for each instance of a view, since a publish runs them all.
const MAX_CALLS: usize = 200_000;
const MAX_BYTES_LOGGED: usize = 64 << 20;
/// All that the server says of a reducer or a view that was killed.
pub(super) const FATAL: &str = "The instance encountered a fatal error.";

/// Makes the calls of one step, and writes down what they said and spent. A rollback undoes none of that.
pub(crate) struct Executor {
    pub runtime: Runtime,
    pub outcome: Outcome,
    pub report: Report,
    /// What the step's SQL has cost.
    pub effort: Effort,
    pub lane: Lane,
    /// That of the last call, if it stopped and its program has one.
    pub backtrace: Option<Backtrace>,
    /// The functions that the step's calls have asked to run at once, each with its arguments in BSATN.
    pub immediate: VecDeque<(String, Vec<u8>)>,
    /// What the step's calls have taken from the work cap.
    work_done: u64,
    bytes_logged: usize,
}

/// A call that is about to be made.
pub(crate) struct Invocation<'a> {
    pub callee: Callee,
    pub args: &'a [Value],
    /// The rest is how the report names it.
    pub function: &'a str,
    pub sender: Option<String>,
    pub cells: Cells,
}

impl<'a> Invocation<'a> {
    /// Of any function but a view.
    pub fn of(callee: Callee, function: &'a Function, args: &'a [Value], sender: &Sender) -> Self {
        let cells = cells(function.parameters.iter().map(|parameter| &parameter.ty), args);
        Self { callee, args, function: &function.name, sender: Some(sender.name.clone()), cells }
    }
}

impl Executor {
    pub fn new(runtime: Runtime) -> Self {
        let (outcome, report, effort, backtrace, immediate) = Default::default();
        Self {
            runtime,
            outcome,
            report,
            effort,
            lane: Lane::Reducers,
            backtrace,
            immediate,
            work_done: 0,
            bytes_logged: 0,
        }
    }

    /// Notes that a publish has got this far.
    pub fn enter(&mut self, stage: Stage) {
        self.report.stages.push(stage);
    }

    /// Gives what the function did, also when it failed. The outer error is only ever `Unsupported`.
    pub fn invoke(
        &mut self,
        database: &Database,
        invocation: Invocation<'_>,
        mut context: Context,
    ) -> Result<(Result<Returned>, Effects)> {
        if self.report.calls.len() >= MAX_CALLS + database.views.instances.len() {
            return Err(Fault::unsupported(format!("one step can make at most {MAX_CALLS} calls here")));
        }
        let meter = self.meter(invocation.function);
        let instance = self.runtime.instances.get(self.lane, &database.module.program);
        let instance = instance.ok_or_else(|| Fault::unsupported("the module is already running"))?;
        let run = instance.call(invocation.callee, invocation.args, &mut context, &meter);
        let mut effects = context.finish();
        database.unrestored.forbid(|table| effects.has_used(table))?;
        forbid_system_accessors(database, &effects)?;

        self.backtrace = run.backtrace;
        self.immediate.extend(effects.immediate.drain(..));
        self.work_done = self.work_done.saturating_add(run.work);
        self.bytes_logged += run.logs.iter().map(|line| size_of_val(line) + line.message.len()).sum::<usize>();
        self.outcome.fuel.push((invocation.function.into(), run.fuel));
        self.outcome.logs.extend(run.logs.iter().map(|line| format!("{:?}: {}", line.level, line.message)));
        self.report.calls.push(Call {
            kind: match invocation.callee {
                Callee::Reducer(_) => FunctionKind::Reducer,
                Callee::View(_) => FunctionKind::View,
                Callee::Procedure(_) => FunctionKind::Procedure,
                Callee::Handler(_) => FunctionKind::Handler,
            },
            function: invocation.function.into(),
            sender: invocation.sender,
            args: invocation.cells,
            ending: run.result.as_ref().err().cloned().map_or(Ending::Returned, Ending::Stopped),
            fuel: run.fuel,
            work: run.work,
            budget: meter.budget,
            fuel_by_line: run.fuel_by_line,
            fuel_by_function: run.fuel_by_function,
            logs: run.logs,
            tables_read: tables_read(&effects.reads, &effects.store),
            env_read: effects.reads.env.clone(),
            last_row: last_row(&effects.reads, &effects.store),
            rows: 0,
        });
        if self.bytes_logged > MAX_BYTES_LOGGED {
            return Err(Fault::unsupported(format!("one step can log at most {} MiB here", MAX_BYTES_LOGGED >> 20)));
        }
        match run.result.map_err(|stop| self.fault_for(stop, database.module.program.runner())) {
            Err(unsupported @ Fault::Unsupported(_)) => Err(unsupported),
            result => Ok((result, effects)),
        }
    }

    /// Marks the last call as failed, although its function returned.
    pub fn fail_call(&mut self, ending: Ending, message: String) -> Fault {
        if let Some(call) = self.report.calls.last_mut() {
            call.ending = ending;
        }
        Fault::failed(message)
    }

    fn meter(&self, function: &str) -> Meter {
        let progress = self.runtime.listener.clone().map(|listener| {
            let function = function.to_owned();
            Rc::new(move |fuel| listener(&Progress { function: function.clone(), fuel })) as Rc<dyn Fn(u64)>
        });
        Meter { budget: self.runtime.budget, work_left: self.runtime.work_cap.saturating_sub(self.work_done), progress }
    }

    fn fault_for(&mut self, stop: Stop, runner: Runner) -> Fault {
        // An exception leaves JavaScript's variables as they are.
        if !(runner == Runner::JavaScript && matches!(stop, Stop::Panic { .. })) {
            self.runtime.instances.discard(self.lane);
        }
        let failure = match stop {
            Stop::Panic { .. } | Stop::Trap { .. } => CallFailure::Failed(FATAL.into()),
            Stop::BudgetExceeded { .. } => CallFailure::BudgetExceeded,
            Stop::WorkCap { stack } => {
                let fuel = self.report.calls.iter().map(|call| call.fuel).fold(0, u64::saturating_add);
                let reason = match runner {
                    Runner::Wasm => format!("stopped at the work cap after {fuel} fuel, within the budget"),
                    Runner::JavaScript => {
                        "stopped at the work cap. The server never stops JavaScript, so an endless call would hang it"
                            .into()
                    }
                };
                return Fault::Unsupported(Unsupported { reason, at: stack.into_iter().find_map(|frame| frame.at) });
            }
            Stop::Unsupported(unsupported) => return Fault::Unsupported(unsupported),
        };
        Fault::function(failure, self.runtime.runner.unwrap_or(runner) == Runner::Wasm)
    }
}

/// A module finds its tables by their accessors, and the server tries its own tables' names first. So code that uses a
/// table declared with `accessor = st_client, name = "visitors"` reaches the server's list of clients.
fn forbid_system_accessors(database: &Database, effects: &Effects) -> Result {
    let mut tables = database.schema().tables.iter();
    let Some(table) = tables.find(|it| is_system_table(&it.accessor) && effects.has_used(&it.name)) else {
        return Ok(());
    };
    let reason = format!("the accessor `{}` leads to the system table of that name", table.accessor);
    Err(Fault::Unsupported(Unsupported { reason, at: table.at.clone() }))
}

fn tables_read(reads: &Reads, store: &Store) -> Vec<TableRead> {
    let used = reads.tables.iter().zip(store.tables()).filter(|(read, _)| !read.is_empty());
    used.map(|(read, table)| TableRead {
        table: table.schema().name.to_string(),
        rows_scanned: read.rows_scanned,
        whole_table: read.whole_table,
        keys: read.key_count() as u64,
    })
    .collect()
}

fn last_row(reads: &Reads, store: &Store) -> Option<LastRow> {
    let (position, row) = reads.last_row.as_ref()?;
    let schema = store.table(*position)?.schema();
    let columns = schema.columns.iter().map(|column| column.name.to_string()).collect();
    Some(LastRow { table: schema.name.to_string(), columns, cells: schema.cells(row) })
}
