//! Running one function of the module under the budget and the work cap, and keeping its account.

use super::clients::Sender;
use super::database::Database;
use super::turn::{CallFailure, Fault, Result, Turn};
use super::{Call, Cause, Cells, Ending, FunctionKind, LastRow, Progress, Runner, TableRead};
use crate::program::{Callee, Context, Effects, Instance, Meter, Program, Reads, Returned, Stop, Unsupported};
use rehearsal_database::schema::Function;
use rehearsal_database::store::Store;
use rehearsal_database::value::{Value, cells};
use std::rc::Rc;

/// Besides one for each instance of a view, since a publish runs them all.
const MAX_CALLS: usize = 200_000;
const MAX_BYTES_LOGGED: usize = 64 << 20;

/// The running instance of the module. Its statics are no part of a transaction, but each snapshot has its own.
#[derive(Clone, Default)]
pub(crate) struct Statics(Option<Rc<dyn Instance>>);

impl Statics {
    fn instance(&mut self, program: &Rc<dyn Program>) -> Option<&mut (dyn Instance + 'static)> {
        let instance = self.0.get_or_insert_with(|| program.clone().instantiate().into());
        if Rc::strong_count(instance) > 1 {
            *instance = instance.duplicate().into();
        }
        Rc::get_mut(instance)
    }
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
    /// Of a reducer or a procedure.
    pub fn of(callee: Callee, function: &'a Function, args: &'a [Value], sender: &Sender) -> Self {
        let cells = cells(function.parameters.iter().map(|parameter| &parameter.ty), args);
        Self { callee, args, function: &function.name, sender: Some(sender.name.clone()), cells }
    }
}

impl Turn {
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
        let instance = self.server.statics.instance(&database.module.program);
        let instance = instance.ok_or_else(|| Fault::unsupported("the module is already running"))?;
        let run = instance.call(invocation.callee, invocation.args, &mut context, &meter);
        let effects = context.finish();
        database.unrestored.forbid(|table| effects.has_used(table))?;

        self.work_done = self.work_done.saturating_add(run.work);
        self.bytes_logged += run.logs.iter().map(|line| size_of_val(line) + line.message.len()).sum::<usize>();
        self.outcome.fuel.push((invocation.function.into(), run.fuel));
        self.outcome.logs.extend(run.logs.iter().map(|line| format!("{:?}: {}", line.level, line.message)));
        self.report.calls.push(Call {
            kind: match invocation.callee {
                Callee::Reducer(_) => FunctionKind::Reducer,
                Callee::View(_) => FunctionKind::View,
                Callee::Procedure(_) => FunctionKind::Procedure,
            },
            function: invocation.function.into(),
            sender: invocation.sender,
            args: invocation.cells,
            ending: run.result.as_ref().err().cloned().map_or(Ending::Returned, Ending::Stopped),
            fuel: run.fuel,
            work: run.work,
            budget: meter.budget,
            fuel_by_line: run.fuel_by_line,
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
        self.blame(Cause::Function, Fault::failed(message))
    }

    fn meter(&self, function: &str) -> Meter {
        let progress = self.server.listener.clone().map(|listener| {
            let function = function.to_owned();
            Rc::new(move |fuel| listener(&Progress { function: function.clone(), fuel })) as Rc<dyn Fn(u64)>
        });
        Meter { budget: self.server.budget, work_left: self.server.work_cap.saturating_sub(self.work_done), progress }
    }

    fn fault_for(&mut self, stop: Stop, runner: Runner) -> Fault {
        self.server.statics = Statics::default();
        let failure = match stop {
            Stop::Panic { .. } | Stop::Trap { .. } => {
                CallFailure::Failed("The instance encountered a fatal error.".into())
            }
            Stop::BudgetExceeded { .. } => CallFailure::BudgetExceeded,
            Stop::WorkCap { stack } => {
                let fuel = self.report.calls.iter().map(|call| call.fuel).fold(0, u64::saturating_add);
                let reason = format!("stopped at the work cap after {fuel} fuel, within the budget");
                return Fault::Unsupported(Unsupported { reason, at: stack.into_iter().find_map(|frame| frame.at) });
            }
            Stop::Unsupported(unsupported) => return Fault::Unsupported(unsupported),
        };
        self.blame(
            Cause::Function,
            Fault::Function { failure, trapped: self.server.runner.unwrap_or(runner) == Runner::Wasm },
        )
    }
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
