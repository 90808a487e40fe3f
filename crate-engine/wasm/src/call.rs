//! Calling a module's functions: how each kind takes its arguments, and gives its result.

use crate::abi::{Handles, Host, http};
use crate::link::CALL_REDUCER;
use crate::load::Module;
use crate::machine::{Arg, Cause};
use crate::sandbox::Sandbox;
use crate::stack;
use rehearsal_database::schema::{Column, Schema};
use rehearsal_database::value::bsatn::{DecodeError, Reader, encode_row};
use rehearsal_database::value::{Member, Value};
use rehearsal_host::program::{Callee, Context, Instance, Meter, Returned, Run, Stop, Unsupported};
use rehearsal_meter::{Extern, Outline};
use std::mem::take;
use std::rc::Rc;

const CALL_HANDLER: &str = "__call_http_handler__";
/// The work cap never stops a binary. Probes still go by work to decide how far to look, and a binary is about this
/// many times quicker than the interpreter.
const FUEL_FOR_EACH_UNIT_OF_WORK: u64 = 32;
const FAILED: i32 = 1;
/// A view's result begins by saying whether it is rows or a query.
const HAS_HEADER: i32 = 2;

pub(crate) struct Running {
    module: Rc<Module>,
    handles: Handles,
    sandbox: Sandbox,
}

impl Running {
    pub fn new(module: Rc<Module>) -> Self {
        Self { sandbox: module.started.duplicate(), module, handles: Handles::default() }
    }

    fn run(
        &mut self,
        callee: Callee,
        args: &[Value],
        context: &mut Context,
        meter: &Meter,
    ) -> Result<Run<Returned>, String> {
        let (module, schema) = (self.module.clone(), context.schema().clone());
        let mut host = Host::calling(module.outline.clone(), callee, take(context), take(&mut self.handles), meter);
        // An older SDK's handlers are not told who is asking.
        let is_told = module.outline.export(CALL_HANDLER) != Some(&Extern::function("i32 i64 i32 i32 i32 i32", "i32"));
        let entry = Entry::new((callee, args), &module.described.view_numbers, is_told, &mut host);
        let entered = entry.check(&module.outline).and_then(|()| Ok((entry, self.sandbox.guest()?)));
        let (entry, guest) = entered.inspect_err(|_| *context = take(&mut host.context))?;
        let (ended, mut host) = host.serve(|| guest.call(entry.export, &entry.args, meter.budget));
        (*context, self.handles) = (take(&mut host.context), take(&mut host.handles));

        let fuel = meter.budget - ended.fuel_left;
        let (result, backtrace) = match ended.result {
            Ok(code) => (read_result(&schema, callee, code, entry.sinks.map(|it| host.streams.take_sink(it))), None),
            Err(mut trap) => {
                let backtrace = stack::backtrace(&module.outline, &trap);
                host.profile.sample(&module.outline, &trap.stack, fuel);
                // The server goes by the fuel that is left, so a panic that spends the last of it counts as exhaustion.
                if ended.fuel_left == 0 && !matches!(trap.cause, Cause::Unsupported(_)) {
                    trap.cause = Cause::OutOfFuel;
                }
                (Err(stack::stop(&module.outline, &trap, &host.logs)), Some(backtrace))
            }
        };
        let fuel_by_function = host.profile.into_names(&module.outline);
        Ok(Run {
            fuel,
            work: fuel / FUEL_FOR_EACH_UNIT_OF_WORK,
            logs: host.logs,
            fuel_by_function,
            backtrace,
            ..Run::of(result)
        })
    }
}

impl Instance for Running {
    fn duplicate(&self) -> Box<dyn Instance> {
        Box::new(Self { module: self.module.clone(), handles: self.handles.clone(), sandbox: self.sandbox.duplicate() })
    }

    fn call(&mut self, callee: Callee, args: &[Value], context: &mut Context, meter: &Meter) -> Run<Returned> {
        self.run(callee, args, context, meter).unwrap_or_else(|reason| Run::of(Err(lack(reason))))
    }
}

pub(crate) fn lack(reason: String) -> Stop {
    Stop::Unsupported(Unsupported { reason, at: None })
}

/// The export through which a function is called.
pub(crate) struct Entry {
    pub export: &'static str,
    pub args: Vec<Arg>,
    /// Where the result goes. Only a handler has a second, for the body of its response.
    pub sinks: [u32; 2],
}

impl Entry {
    /// `is_told` says whether a handler takes the identity and the token of whoever is asking.
    pub fn new((callee, values): (Callee, &[Value]), view_numbers: &[u32], is_told: bool, host: &mut Host) -> Self {
        let schema = host.context.schema().clone();
        let (caller, streams) = (host.context.caller.clone(), &mut host.streams);
        let words = |number: u128| [number as u64, (number >> 64) as u64].map(Arg::I64);
        let sender = [words(*caller.sender.low()), words(*caller.sender.high())].concat();
        let (connection, time) = (words(caller.connection_id.unwrap_or_default()), Arg::I64(caller.timestamp as u64));
        let mut sinks = [streams.new_sink(), 0];
        let (mut bytes, sink) = (Vec::new(), Arg::I32(sinks[0]));
        let (export, number, middle) = match callee {
            Callee::Reducer(position) | Callee::Procedure(position) => {
                let (export, functions) = match callee {
                    Callee::Reducer(_) => (CALL_REDUCER, &schema.reducers),
                    _ => ("__call_procedure__", &schema.procedures),
                };
                encode_row(values, functions[position].parameters.iter().map(|Member { ty, .. }| ty), &mut bytes);
                let rest = [time, Arg::I32(streams.source_unless_empty(bytes)), sink];
                (export, position as u32, [&sender[..], &connection, &rest].concat())
            }
            Callee::View(position) => {
                let view = &schema.views[position];
                encode_row(values, view.parameters.iter().map(|Column { ty, .. }| ty), &mut bytes);
                let rest = [Arg::I32(streams.source_unless_empty(bytes)), sink];
                let (export, sender) =
                    if view.is_anonymous { ("__call_view_anon__", &[][..]) } else { ("__call_view__", &sender[..]) };
                (export, view_numbers[position], [sender, &rest].concat())
            }
            Callee::Handler(position) => {
                let request = host.context.take_request().unwrap_or_default();
                let [head, body] =
                    [http::encode_request(&request), request.body].map(|it| streams.source_unless_empty(it));
                sinks[1] = streams.new_sink();
                let rest = [time, Arg::I32(head), Arg::I32(body), sink, Arg::I32(sinks[1])];
                let token = Arg::I32(streams.source_unless_empty(caller.token.as_deref().unwrap_or_default().into()));
                let asker = if is_told { [&sender[..], &[token]].concat() } else { Vec::new() };
                (CALL_HANDLER, position as u32, [&asker[..], &rest].concat())
            }
        };
        Self { export, args: [&[Arg::I32(number)], &middle[..]].concat(), sinks }
    }

    fn check(&self, outline: &Outline) -> Result<(), String> {
        let types = Vec::from_iter(self.args.iter().map(|arg| if let Arg::I32(_) = arg { "i32" } else { "i64" }));
        match outline.export(self.export) == Some(&Extern::function(&types.join(" "), "i32")) {
            true => Ok(()),
            false => Err(format!("the binary does not export `{}` as an SDK does", self.export)),
        }
    }
}

pub(crate) fn read_result(
    schema: &Schema,
    callee: Callee,
    code: i32,
    [bytes, body]: [Vec<u8>; 2],
) -> Result<Returned, Stop> {
    let mut reader = Reader::new(&bytes);
    let read = match (callee, code) {
        (Callee::Reducer(_), 0) => Ok(Returned::Value(Value::Unit)),
        (Callee::Reducer(_) | Callee::View(_), FAILED) => Ok(Returned::Error(String::from_utf8_lossy(&bytes).into())),
        (Callee::Reducer(_), _) => Ok(Returned::Garbled(format!("it returned the unknown code {code}"))),
        (Callee::View(position), 0 | HAS_HEADER) => read_view(&schema.views[position].columns, code, &mut reader),
        (Callee::View(_), _) => Ok(Returned::Error(format!("it returned the unknown code {code}"))),
        (Callee::Procedure(position), 0) => {
            let returns = schema.procedures[position].returns.as_ref();
            returns.map_or(Ok(Value::Unit), |ty| reader.value(ty)).map(Returned::Value)
        }
        (Callee::Handler(_), 0) => http::decode_response(&mut reader, body).map(Returned::Response),
        (Callee::Procedure(_) | Callee::Handler(_), _) => {
            return Err(lack(format!("it returned the unknown code {code}")));
        }
    };
    match read {
        Err(error @ DecodeError::PastLimit) => Err(lack(error.to_string())),
        read => Ok(read.unwrap_or_else(|error| Returned::Garbled(error.to_string()))),
    }
}

/// The only error is one of Rehearsal's limits: the server has words of its own for the others.
fn read_view(columns: &[Column], code: i32, reader: &mut Reader<'_>) -> Result<Returned, DecodeError> {
    let garbled = |words: &str| Returned::Garbled(words.into());
    match if code == HAS_HEADER { reader.byte() } else { Ok(0) } {
        Ok(0) => match reader.list(|reader| reader.row(columns.iter().map(|column| &column.ty))) {
            Err(DecodeError::PastLimit) => Err(DecodeError::PastLimit),
            rows => Ok(rows.map_or_else(|_| garbled("Error deserializing rows returned by view"), Returned::Rows)),
        },
        header => {
            let query = header.ok().filter(|&tag| tag == 1).and_then(|_| reader.text().ok());
            Ok(query.map_or_else(|| garbled("Error parsing view result"), |query| Returned::Query(query.into())))
        }
    }
}
