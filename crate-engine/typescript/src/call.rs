//! One call, under its budget.
//!
//! The server counts no fuel for JavaScript, and never stops it. What is counted here is the instructions of QuickJS.

use crate::bridge::BRIDGE;
use crate::frames;
use crate::load::Module;
use crate::machine::{Halt, Machine};
use rehearsal_database::value::Value;
use rehearsal_host::Server;
use rehearsal_host::program::{Callee, Context, Instance, LogLevel, LogLine, Meter, Returned, Run, Stop, Unsupported};
use rehearsal_wasm::embedding::{Cause, Embedded};
use std::rc::Rc;

/// About how many instructions QuickJS takes for what is one in compiled code.
const INSTRUCTIONS_FOR_FUEL: u64 = 64;
/// About how many run in the time that the interpreter of Rust takes for a unit of the work cap.
const INSTRUCTIONS_FOR_WORK: u64 = 4;
/// What a call gets beyond its limit, for QuickJS to stop by itself and so to tell where it was.
const GRACE: u64 = 200_000_000;

pub(crate) struct Running {
    pub module: Rc<Module>,
    pub engine: Embedded,
}

impl Instance for Running {
    fn duplicate(&self) -> Box<dyn Instance> {
        Box::new(Self { module: self.module.clone(), engine: self.engine.duplicate() })
    }

    fn call(&mut self, callee: Callee, args: &[Value], context: &mut Context, meter: &Meter) -> Run<Returned> {
        let budget = if meter.budget == Server::DEFAULT_BUDGET {
            u64::MAX
        } else {
            meter.budget.saturating_mul(INSTRUCTIONS_FOR_FUEL)
        };
        let limit = budget.min(meter.work_left.saturating_mul(INSTRUCTIONS_FOR_WORK)).min(u64::MAX >> 2);
        let told = meter.progress.clone();
        let progress = move |spent: u64| {
            BRIDGE.with_borrow_mut(|bridge| bridge.is_overdue |= spent > limit);
            told.iter().for_each(|tell| tell(spent / INSTRUCTIONS_FOR_FUEL));
        };
        let watched = Meter { progress: Some(Rc::new(progress)), ..meter.clone() };

        let (Module { graph, described, started, .. }, now) = (&*self.module, context.caller.timestamp);
        let (fuel, mut spent) = (limit + limit / 100 + GRACE, 0);
        let mut run =
            self.engine.call((callee, args), &described.view_numbers, context, &watched, |guest, export, args| {
                let mut machine = Machine::new(guest, started.doors, fuel, now);
                let ended = machine.enter(export, args);
                spent = fuel - machine.fuel_left;
                let bridge = BRIDGE.take();
                let stack = frames::read(graph, &bridge.stack);
                let lack =
                    |reason| Stop::Unsupported(Unsupported { reason, at: stack.iter().find_map(|it| it.at.clone()) });
                match ended {
                    _ if spent > limit && limit == budget => Err(Stop::BudgetExceeded { stack }),
                    _ if spent > limit => Err(Stop::WorkCap { stack }),
                    Ok(code) => Ok(code),
                    Err(Halt::Threw) => {
                        Err(Stop::Panic { message: format!("Uncaught {}", bridge.thrown.unwrap_or_default()), stack })
                    }
                    Err(Halt::Trapped(Cause::Misuse(reason))) => Err(Stop::Trap { reason, stack }),
                    Err(Halt::Trapped(cause)) => Err(lack(cause.to_string())),
                }
            });
        if let Err(Stop::Panic { message, stack }) = &run.result {
            let at = stack.first().and_then(|frame| frame.at.clone());
            run.logs.push(LogLine { level: LogLevel::Panic, message: message.clone(), at });
        }
        Run { fuel: spent.min(limit) / INSTRUCTIONS_FOR_FUEL, work: spent.min(limit) / INSTRUCTIONS_FOR_WORK, ..run }
    }
}
