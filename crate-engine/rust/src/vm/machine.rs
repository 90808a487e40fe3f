//! The state of one run, and what natives can ask of it.

use super::code::{FieldOrder, Function, FunctionId, INDIRECT, Reg, Selector};
use super::execute::REGISTERS;
use super::fuel::Fuel;
use super::functions::{Functions, Link};
use super::limits::{
    self, FULL_STACK, MAX_CALL_DEPTH, MAX_DROPPED_DEPTH, MAX_LOG_BYTES, MAX_MEMORY, MAX_REENTRIES, MAX_STACK_SLOTS,
};
use super::{Halt, Statics, Val, VmResult, fields, place};
use crate::problem::Problem;
use crate::syntax::ast::Span;
use rehearsal_database::value::Location;
use rehearsal_host::program::{self, LogLevel, LogLine, Meter, Run, Stop, Unsupported};
use std::any::Any;
use std::cell::Cell;
use std::mem::{replace, take};
use std::ops::Range;

pub struct Machine<'a> {
    pub host: &'a mut dyn Any,
    linker: &'a dyn Link,
    functions: &'a Functions,
    pub(super) statics: &'a mut Statics,
    pub(super) stack: Vec<Val>,
    /// How much of the stack has been used.
    pub(super) high_water: usize,
    pub(super) frames: Vec<Frame<'a>>,
    pub(super) fuel: Fuel,
    /// Kept between calls for its allocation.
    pub(super) native_args: Vec<Val>,
    reentries: u32,
    /// [`FULL_STACK`], or no limit while a constant is worked out.
    stack_limit: u32,
    logs: Vec<LogLine>,
    log_bytes: usize,
    /// Where the function is that could not be linked.
    lack: Option<Span>,
}

pub struct Callback {
    function: FunctionId,
    /// A closure takes itself as its last argument.
    callee: Val,
}

pub(super) struct Frame<'a> {
    pub function: &'a Function,
    /// The instruction after the one that is running, as of the last time that the loop let other code run.
    pub pc: usize,
    pub base: usize,
    /// The caller's register for what this returns.
    pub result: Reg,
    /// The share of the server's stack that this frame and those beneath it take.
    pub stack_used: u32,
}

impl Frame<'_> {
    /// `None` in a function that the user did not write.
    pub fn span(&self) -> Option<Span> {
        self.function.name.as_ref().and(self.function.spans.get(self.pc.saturating_sub(1)).copied())
    }
}

thread_local! {
    /// An empty stack, which takes longer to make than most calls do to run.
    static SPARE_STACK: Cell<Vec<Val>> = const { Cell::new(Vec::new()) };
}

/// Calls a function, and gives the account of it.
pub fn run(
    linker: &dyn Link,
    function: FunctionId,
    args: &[Val],
    statics: &mut Statics,
    host: &mut dyn Any,
    meter: &Meter,
) -> Run<Val> {
    let mut machine = Machine {
        host,
        linker,
        functions: linker.functions(),
        statics,
        stack: SPARE_STACK.take(),
        high_water: 0,
        frames: Vec::new(),
        fuel: Fuel::new(meter),
        native_args: Vec::new(),
        reentries: 0,
        stack_limit: FULL_STACK,
        logs: Vec::new(),
        log_bytes: 0,
        lack: None,
    };
    fields::take_deepest_drop();
    let result = machine.invoke(function, &Vec::from_iter(args));
    let result = match fields::take_deepest_drop() {
        depth @ MAX_DROPPED_DEPTH.. => Err(limits::stack_in_doubt(format!("dropping values nested {depth} deep"))),
        _ => result,
    };
    machine.finish(result)
}

/// What natives use.
impl Machine<'_> {
    /// Spends fuel.
    #[inline(always)]
    pub fn charge(&mut self, fuel: u64) -> VmResult<()> {
        self.fuel.until_checkpoint -= fuel.min(Fuel::LARGEST_CHARGE) as i64;
        if self.fuel.is_due() { self.checkpoint() } else { Ok(()) }
    }

    /// Refuses a list or string that would grow past the memory limit. Call it before growing one.
    pub fn reserve(&mut self, bytes: u64) -> VmResult<()> {
        if bytes > MAX_MEMORY { Err(limits::too_much_memory()) } else { Ok(()) }
    }

    /// The value that a `&mut T` points at.
    pub fn load(&self, place: &Val) -> VmResult<Val> {
        place::load(&self.stack, place)
    }

    /// Changes the value that a `&mut T` points at. For a `&mut [T]`, use [`Machine::with_slice_mut`].
    pub fn with_mut<T>(&mut self, place: &Val, change: impl FnOnce(&mut Val) -> VmResult<T>) -> VmResult<T> {
        place::modify(&mut self.stack, place, change)
    }

    pub fn with_slice_mut<T>(&mut self, place: &Val, change: impl FnOnce(&mut [Val]) -> VmResult<T>) -> VmResult<T> {
        self.with_mut(place, |list| {
            let items = list.as_vec_mut()?;
            let range = place::window(place).unwrap_or(0..items.len());
            change(items.get_mut(range).ok_or_else(place::lost)?)
        })
    }

    /// A `&mut [T]` for part of another.
    pub fn window_mut(&self, place: &Val, range: Range<usize>) -> VmResult<Val> {
        place::narrow_to(place, range)
    }

    /// Looks up what a `&mut dyn FnMut(..)` calls, once for all the calls.
    pub fn callback(&mut self, place: &Val) -> VmResult<Callback> {
        let object = self.load(place)?;
        Ok(Callback { function: self.method(object.variant(), Selector::CALL)?, callee: self.behind(&object)? })
    }

    #[inline(always)]
    pub fn call(&mut self, callback: &Callback, [first, second]: [&Val; 2]) -> VmResult<Val> {
        self.invoke(callback.function, &[first, second, &callback.callee])
    }

    /// How a callback orders its two arguments, if it only compares one field of each.
    pub fn field_order(&mut self, callback: &Callback) -> VmResult<Option<FieldOrder>> {
        Ok(self.link(callback.function)?.field_order())
    }

    /// The value behind a trait object.
    pub fn behind(&self, object: &Val) -> VmResult<Val> {
        match object.fields() {
            [place] if object.variant() & INDIRECT != 0 => self.load(place),
            [value] => Ok(value.copy()),
            _ => Err(Halt::mismatch("a trait object")),
        }
    }

    /// The place of the value behind a `&mut dyn Trait`.
    pub fn behind_mut(&self, place: &Val) -> VmResult<Val> {
        place::inspect(&self.stack, place, |object| match object.fields() {
            [inner] if object.variant() & INDIRECT != 0 => Ok(inner.copy()),
            _ => place::project(place, 0),
        })
    }

    /// Adds a line to the log, at the user's line that is running.
    pub fn log(&mut self, level: LogLevel, message: String) -> VmResult<()> {
        self.log_bytes += message.len() + limits::BYTES_PER_LOG_LINE;
        if self.log_bytes > MAX_LOG_BYTES {
            return Err(limits::exceeded(format!("more than {} MiB of logs in one call", MAX_LOG_BYTES >> 20)));
        }
        self.logs.push(LogLine { level, message, at: self.user_location() });
        Ok(())
    }

    pub fn lines_logged(&self) -> usize {
        self.logs.len()
    }
}

impl<'a> Machine<'a> {
    /// Pushes a frame.
    #[inline(always)]
    pub(super) fn enter(&mut self, id: FunctionId, base: usize, result: Reg) -> VmResult<&'a Function> {
        let function = match self.functions.get(id) {
            Some(function) => function,
            None => self.link(id)?,
        };
        let top = base + usize::from(function.registers);
        if top > self.high_water {
            self.grow_stack(top)?;
        }
        let stack_used = self.frames.last().map_or(0, |caller| caller.stack_used).saturating_add(function.stack_share);
        self.frames.push(Frame { function, pc: 0, base, result, stack_used });
        if stack_used > self.stack_limit {
            return Err(self.stack_in_doubt());
        }
        Ok(function)
    }

    #[cold]
    fn stack_in_doubt(&self) -> Box<Halt> {
        let has_large_frame = self.frames.iter().any(|frame| frame.function.stack_share > FULL_STACK / 32);
        limits::stack_in_doubt(match has_large_frame {
            true => "large arrays or structs in local variables".into(),
            false => format!("calls nested {} deep", self.frames.len()),
        })
    }

    #[cold]
    fn link(&mut self, id: FunctionId) -> VmResult<&'a Function> {
        self.linker.link(id).map_err(|problem| self.lacking(*problem))
    }

    #[cold]
    fn lacking(&mut self, problem: Problem) -> Box<Halt> {
        self.lack = Some(problem.span);
        Halt::unsupported(problem.message)
    }

    #[cold]
    fn grow_stack(&mut self, top: usize) -> VmResult<()> {
        if self.frames.len() >= MAX_CALL_DEPTH || top > MAX_STACK_SLOTS {
            return Err(limits::exceeded(format!("calls nested {} deep", self.frames.len())));
        }
        self.high_water = top;
        if self.stack.len() < top + REGISTERS {
            self.stack.resize(top + REGISTERS, Val::Unit);
        }
        Ok(())
    }

    pub(super) fn method(&mut self, variant: u32, selector: Selector) -> VmResult<FunctionId> {
        self.linker.method(variant & !INDIRECT, selector).map_err(|problem| self.lacking(*problem))
    }

    /// Runs a function to its end from native code.
    fn invoke(&mut self, id: FunctionId, args: &[&Val]) -> VmResult<Val> {
        if self.reentries == MAX_REENTRIES {
            return Err(limits::exceeded(format!("sorts or constants nested {MAX_REENTRIES} deep")));
        }
        let base = self.frames.last().map_or(0, |frame| frame.base + usize::from(frame.function.registers));
        self.enter(id, base, 0)?;
        for (slot, value) in self.stack[base..].iter_mut().zip(args) {
            slot.set(value.copy());
        }
        self.reentries += 1;
        let result = self.execute();
        self.reentries -= 1;
        result
    }

    pub(super) fn global(&mut self, initializer: FunctionId, is_static: bool) -> VmResult<Val> {
        let constant = self.functions.get(initializer).and_then(|function| function.value.get());
        if let Some(value) = constant.or_else(|| self.statics.get(initializer)) {
            return Ok(value.copy());
        }
        // The compiler would have done this work, so it costs the call neither fuel nor stack.
        let for_constants = self.fuel.for_constants();
        let fuel = replace(&mut self.fuel, for_constants);
        let stack_limit = replace(&mut self.stack_limit, u32::MAX);
        let value = self.invoke(initializer, &[]);
        (self.fuel, self.stack_limit) = (fuel, stack_limit);
        let value = value.map_err(|halt| match *halt {
            Halt::Panic(message) => Halt::unsupported(format!("a constant that panics: {message}")),
            Halt::OutOfFuel => limits::exceeded("a constant that takes this long to work out".into()),
            _ => halt,
        })?;
        if is_static {
            self.statics.insert(initializer, value.clone());
        } else if let Some(function) = self.functions.get(initializer).filter(|_| !value.holds_cells()) {
            function.value.get_or_init(|| value.clone());
        }
        Ok(value)
    }

    /// The user's line that is running.
    pub fn user_location(&self) -> Option<Location> {
        self.frames.iter().rev().find_map(|frame| self.linker.source_map().locate(frame.span()?))
    }

    fn stack_trace(&self) -> Vec<program::Frame> {
        let user_frames = self.frames.iter().rev().filter_map(|frame| {
            let at = self.linker.source_map().locate(frame.span()?)?;
            Some(program::Frame { function: frame.function.name.as_deref()?.into(), at: Some(at) })
        });
        user_frames.take(limits::TRACED_FRAMES).collect()
    }

    fn finish(mut self, result: VmResult<Val>) -> Run<Val> {
        let result = self.fuel.settle().and(result);
        let unpaid = self.frames.iter().filter_map(|frame| frame.function.fuel_before.get(frame.pc));
        let ran_out = matches!(result.as_ref().map_err(Box::as_ref), Err(Halt::OutOfFuel));
        self.fuel.until_checkpoint -= if ran_out { 0 } else { unpaid.copied().map(i64::from).sum() };
        let result = if self.fuel.is_over_budget() { Err(Box::new(Halt::OutOfFuel)) } else { result };
        let result = result.map_err(|halt| self.stop(*halt));
        let (fuel, fuel_by_line) = (self.fuel.total(), self.fuel.by_line(self.linker.source_map()));

        self.stack.truncate(2 * REGISTERS);
        self.stack.shrink_to(2 * REGISTERS);
        self.stack.iter_mut().take(self.high_water).for_each(|slot| slot.set(Val::Unit));
        SPARE_STACK.set(take(&mut self.stack));
        Run { fuel, work: self.fuel.work(), logs: self.logs, fuel_by_line, ..Run::of(result) }
    }

    fn stop(&mut self, halt: Halt) -> Stop {
        let stack = self.stack_trace();
        match halt {
            Halt::Panic(message) => {
                self.logs.push(LogLine { level: LogLevel::Panic, message: message.clone(), at: self.user_location() });
                Stop::Panic { message, stack }
            }
            Halt::Trap(reason) => Stop::Trap { reason, stack },
            Halt::OutOfFuel if self.fuel.is_over_budget() => Stop::BudgetExceeded { stack },
            Halt::OutOfFuel => Stop::WorkCap { stack },
            Halt::Unsupported(reason) => {
                let at = self.lack.and_then(|span| self.linker.source_map().locate(span));
                Stop::Unsupported(Unsupported { reason, at: at.or_else(|| self.user_location()) })
            }
        }
    }
}
