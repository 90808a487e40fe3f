//! Runs an interpreter that is itself wasm, such as a JavaScript engine, with a module on top of it.
//!
//! The interpreter imports what it likes, and passes the module's requests on to [`FUNCTIONS`]. Arguments and results
//! travel as they do for a compiled module, through sources and sinks.

pub use crate::abi::{FUNCTIONS, HostFunction, MOST_PARAMETERS, Memory};
pub use crate::machine::{Arg, Cause, Guest};

use crate::abi::{Handles, Host};
use crate::call::{Entry, lack, read_result};
use crate::machine::{Compiled, Stack};
use crate::sandbox::Sandbox;
use crate::{Prepare, Prepared, Refusal};
use rehearsal_database::value::Value;
use rehearsal_host::program::{Callee, Context, Meter, Returned, Run, Stop};
use std::mem::take;
use std::rc::Rc;

/// An instance of an interpreter. Each error is why Rehearsal cannot run it.
pub struct Embedded {
    sandbox: Sandbox,
    handles: Handles,
}

impl Embedded {
    pub fn new(binary: &[u8], prepare: Prepare, imports: &'static [HostFunction]) -> Result<Self, String> {
        let Prepared { outline, bytes } = prepare(binary)
            .map_err(|(Refusal::Invalid(why) | Refusal::Unsupported(why))| format!("its interpreter {why}"))?;
        let compiled = Compiled::new(&bytes, &outline, &Vec::from_iter(imports), Stack::Roomy)?;
        Ok(Self { sandbox: Sandbox::new(compiled.into()), handles: Handles::default() })
    }

    /// A new instance of the same interpreter.
    pub fn fresh(&self) -> Self {
        Self { sandbox: self.sandbox.fresh(), handles: Handles::default() }
    }

    pub fn duplicate(&self) -> Self {
        Self { sandbox: self.sandbox.duplicate(), handles: self.handles.clone() }
    }

    /// Does work that has no database. It is given a sink, and this also gives what was written to that.
    pub fn start<T>(&mut self, work: impl FnOnce(&mut Guest, u32) -> T) -> Result<(T, Vec<u8>), String> {
        let (guest, mut host) = (self.sandbox.guest()?, Host::starting(Rc::default()));
        let sink = host.streams.new_sink();
        let (result, mut host) = host.serve(|| work(guest, sink));
        Ok((result, host.streams.take_sink(sink)))
    }

    /// `enter` is given the export and the arguments that a compiled module would get, and gives its code.
    pub fn call(
        &mut self,
        (callee, args): (Callee, &[Value]),
        view_numbers: &[u32],
        context: &mut Context,
        meter: &Meter,
        enter: impl FnOnce(&mut Guest, &str, &[Arg]) -> Result<i32, Stop>,
    ) -> Run<Returned> {
        let guest = match self.sandbox.guest() {
            Ok(guest) => guest,
            Err(reason) => return Run::of(Err(lack(reason))),
        };
        let mut host = Host::calling(Rc::default(), callee, take(context), take(&mut self.handles), meter);
        let entry = Entry::new((callee, args), view_numbers, true, &mut host);
        let (code, mut host) = host.serve(|| enter(guest, entry.export, &entry.args));
        (*context, self.handles) = (take(&mut host.context), take(&mut host.handles).without_scans());
        let result = code.and_then(|code| {
            read_result(context.schema(), callee, code, entry.sinks.map(|it| host.streams.take_sink(it)))
        });
        Run { logs: host.logs, ..Run::of(result) }
    }
}
