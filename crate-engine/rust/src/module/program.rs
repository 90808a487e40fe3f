//! Calling a checked module's functions.

use super::lifecycle;
use crate::natives::spacetimedb::{Call, Codec, Layout, ShapeId, cost, identity, request_to_machine, response_to_host};
use crate::syntax::SourceMap;
use crate::syntax::ast::Span;
use crate::vm::{Halt, Val, VmResult, in_cell};
use crate::{Entry, Krate, Statics};
use rehearsal_database::schema::{Declarations, ViewShape};
use rehearsal_database::value::Value;
use rehearsal_host::program::{
    Callee, Caller, Context, Fingerprint, FuelBand, Instance, Meter, Program, Returned, Run, Stop, Unsupported,
};
use std::rc::Rc;

/// The ratios of real to estimated fuel over all the recordings, rounded outwards.
const FUEL_BAND: FuelBand = FuelBand { least: 0.2, most: 5.0 };

pub(super) struct Module {
    pub krate: Rc<Krate>,
    pub map: Rc<SourceMap>,
    pub fingerprint: Fingerprint,
    pub declarations: Declarations,
    pub layout: Rc<Layout>,
    /// In the order of their declarations.
    pub reducers: Vec<Function>,
    pub views: Vec<Function>,
    pub procedures: Vec<Function>,
    pub handlers: Vec<Function>,
    pub router: Option<(Entry, Span)>,
}

pub(super) struct Function {
    pub entry: Entry,
    pub parameters: Vec<ShapeId>,
    pub returns: Returns,
}

#[derive(Clone, Copy)]
pub(super) enum Returns {
    /// `()` or a `Result<(), String>`, or else something that `finish` makes into one.
    Verdict {
        finish: Option<Entry>,
    },
    View(ViewShape, ShapeId),
    /// A procedure's result, unless it has none.
    Value(Option<ShapeId>),
    Response,
}

impl Program for Module {
    fn fingerprint(&self) -> Fingerprint {
        self.fingerprint
    }

    fn declarations(&self) -> &Declarations {
        &self.declarations
    }

    fn fuel_band(&self) -> FuelBand {
        FUEL_BAND
    }

    fn instantiate(self: Rc<Self>) -> Box<dyn Instance> {
        Box::new(Running { module: self, statics: Statics::default() })
    }

    fn first_lack(&self, function: &str) -> Option<Unsupported> {
        let Declarations { reducers, views, procedures, handlers, .. } = &self.declarations;
        let declared = reducers.iter().chain(procedures).chain(handlers).map(|it| (&it.accessor, &it.parameters));
        let declared = declared.chain(views.iter().map(|it| (&it.accessor, &it.parameters)));
        let functions = self.reducers.iter().chain(&self.procedures).chain(&self.handlers).chain(&self.views);
        let ((_, parameters), found) = declared.zip(functions).find(|((accessor, _), _)| &***accessor == function)?;
        let unseen = parameters.iter().find_map(|it| Some((it.ty.opaque()?, it.at.clone())));
        self.lack(found).or_else(|| unseen.map(|(reason, at)| Unsupported { reason: reason.to_string(), at }))
    }
}

impl Module {
    fn lack(&self, function: &Function) -> Option<Unsupported> {
        let finish = if let Returns::Verdict { finish } = function.returns { finish } else { None };
        let lack = [function.entry].into_iter().chain(finish).find_map(|entry| self.krate.first_lack(entry))?;
        Some(super::unsupported(lack, &self.map))
    }
}

#[derive(Clone)]
struct Running {
    module: Rc<Module>,
    statics: Statics,
}

impl Instance for Running {
    fn duplicate(&self) -> Box<dyn Instance> {
        Box::new(self.clone())
    }

    fn call(&mut self, callee: Callee, args: &[Value], context: &mut Context, meter: &Meter) -> Run<Returned> {
        match callee {
            Callee::Reducer(reducer) => match self.module.declarations.reducers.get(reducer) {
                Some(declared) if args.is_empty() => match lifecycle::arguments_from_nothing(declared) {
                    Ok(args) => self.call_reducer(reducer, &args, context, meter),
                    Err(panic) => *panic,
                },
                _ => self.call_reducer(reducer, args, context, meter),
            },
            Callee::View(view) => self.call_view(view, args, context, meter),
            Callee::Procedure(procedure) => self.call_procedure(procedure, args, context, meter),
            Callee::Handler(handler) => self.call_handler(handler, context, meter),
        }
    }
}

impl Running {
    fn call_reducer(&mut self, reducer: usize, args: &[Value], context: &mut Context, meter: &Meter) -> Run<Returned> {
        let module = self.module.clone();
        let mut account = Account::new(meter, cost::REDUCER_CALL);
        let result = module.reducers.get(reducer).ok_or_else(no_such_function).and_then(|function| {
            let first = reducer_context(&context.caller);
            let mut returned = self.enter(function, first, args, context, &mut account)?;
            if let (Returns::Verdict { finish: Some(finish) }, Val::Record(1, _)) = (function.returns, &returned) {
                returned = self.run(finish, vec![returned], context, &mut account)?;
            }
            Ok(match (&returned, returned.fields()) {
                (Val::Record(1, _), [message]) => {
                    Returned::Error(message.as_str().map_err(|halt| stop(*halt))?.to_owned())
                }
                _ => Returned::Value(Value::Unit),
            })
        });
        account.close(result)
    }

    fn call_view(&mut self, view: usize, args: &[Value], context: &mut Context, meter: &Meter) -> Run<Returned> {
        let module = self.module.clone();
        let mut account = Account::new(meter, cost::VIEW_CALL);
        let result = module.views.get(view).ok_or_else(no_such_function).and_then(|function| {
            let Returns::View(shape, row) = function.returns else { return Err(no_such_function()) };
            let returned = self.enter(function, view_context(&context.caller), args, context, &mut account)?;
            let mut codec = module.layout.shapes.codec();
            let result = view_result(&mut codec, shape, module.layout.shapes.fields(row), &returned);
            account.spend(codec.fuel)?;
            result.map_err(|halt| stop(*halt))
        });
        account.close(result)
    }

    fn call_procedure(
        &mut self,
        procedure: usize,
        args: &[Value],
        context: &mut Context,
        meter: &Meter,
    ) -> Run<Returned> {
        let module = self.module.clone();
        let mut account = Account::new(meter, cost::REDUCER_CALL);
        let result = module.procedures.get(procedure).ok_or_else(no_such_function).and_then(|function| {
            let returned = self.enter(function, procedure_context(&context.caller), args, context, &mut account)?;
            let Returns::Value(Some(shape)) = function.returns else { return Ok(Returned::Value(Value::Unit)) };
            let mut codec = module.layout.shapes.codec();
            let value = codec.value_to_database(shape, &returned).map_err(|halt| stop(*halt))?;
            account.spend(codec.fuel).map(|()| Returned::Value(value))
        });
        account.close(result)
    }

    fn call_handler(&mut self, handler: usize, context: &mut Context, meter: &Meter) -> Run<Returned> {
        let module = self.module.clone();
        let mut account = Account::new(meter, cost::REDUCER_CALL);
        let result = module.handlers.get(handler).ok_or_else(no_such_function).and_then(|function| {
            let request = request_to_machine(&context.take_request().unwrap_or_default());
            let returned =
                self.run(function.entry, vec![procedure_context(&context.caller), request], context, &mut account)?;
            response_to_host(&returned).map(Returned::Response).map_err(|halt| stop(*halt))
        });
        account.close(result)
    }

    fn enter(
        &mut self,
        function: &Function,
        first: Val,
        args: &[Value],
        context: &mut Context,
        account: &mut Account,
    ) -> Result<Val, Stop> {
        let mut codec = self.module.layout.shapes.codec();
        let rest = function.parameters.iter().zip(args).map(|(&shape, value)| codec.value_to_machine(shape, value));
        let args: Vec<Val> = std::iter::once(Ok(first)).chain(rest).collect::<VmResult<_>>().map_err(|it| stop(*it))?;
        account.spend(codec.fuel + if args.len() > 1 { cost::ARGUMENTS } else { 0 })?;
        self.run(function.entry, args, context, account)
    }

    fn run(&mut self, entry: Entry, args: Vec<Val>, context: &mut Context, account: &mut Account) -> Result<Val, Stop> {
        let mut call = Call::new(std::mem::take(context), self.module.layout.clone());
        let run = self.module.krate.run(entry, args, &mut self.statics, &mut call, &account.left());
        *context = call.context;
        account.absorb(run)
    }
}

/// The fuel and logs of one call, which may enter the machine twice and does some of its work outside it.
struct Account<'a> {
    meter: &'a Meter,
    so_far: Run<()>,
}

impl<'a> Account<'a> {
    fn new(meter: &'a Meter, fuel: u64) -> Self {
        Account { meter, so_far: Run { fuel, work: fuel, ..Run::of(Ok(())) } }
    }

    fn spend(&mut self, fuel: u64) -> Result<(), Stop> {
        self.so_far.fuel = self.so_far.fuel.saturating_add(fuel);
        self.so_far.work = self.so_far.work.saturating_add(fuel);
        if self.so_far.fuel <= self.meter.budget {
            return Ok(());
        }
        self.so_far.fuel = self.meter.budget;
        Err(Stop::BudgetExceeded { stack: Vec::new() })
    }

    fn left(&self) -> Meter {
        let budget = self.meter.budget.saturating_sub(self.so_far.fuel);
        let work_left = self.meter.work_left.saturating_sub(self.so_far.work);
        Meter { budget, work_left, progress: self.meter.progress.clone() }
    }

    fn absorb(&mut self, run: Run<Val>) -> Result<Val, Stop> {
        self.so_far.fuel += run.fuel;
        self.so_far.work = self.so_far.work.saturating_add(run.work);
        self.so_far.logs.extend(run.logs);
        self.so_far.fuel_by_line.extend(run.fuel_by_line);
        run.result
    }

    fn close<T>(self, result: Result<T, Stop>) -> Run<T> {
        let Run { fuel, work, logs, fuel_by_line, .. } = self.so_far;
        Run { fuel, work, logs, fuel_by_line, ..Run::of(result) }
    }
}

/// The library's `ReducerContext`, field by field.
fn reducer_context(caller: &Caller) -> Val {
    let timestamp = Val::record([Val::Int(caller.timestamp)]);
    let connection_id = caller.connection_id.map(|id| Val::record([Val::U128(Rc::new(id))]));
    Val::record([Val::Unit, Val::Unit, timestamp, identity(caller.sender), Val::option(connection_id)])
}

/// The library's `ProcedureContext` and `HandlerContext`, whose fields lie as a reducer's do. It is lent as `&mut`.
fn procedure_context(caller: &Caller) -> Val {
    in_cell(Rc::new(reducer_context(caller).into()))
}

/// The library's `ViewContext`, whose first three fields are an `AnonymousViewContext`.
fn view_context(caller: &Caller) -> Val {
    Val::record([Val::Unit, Val::Unit, Val::Unit, identity(caller.sender)])
}

fn view_result(codec: &mut Codec, shape: ViewShape, columns: &[ShapeId], returned: &Val) -> VmResult<Returned> {
    let rows = match (shape, returned) {
        (ViewShape::Query, _) => {
            let sql = returned.fields().first().ok_or_else(|| Halt::mismatch("a query"))?;
            return Ok(Returned::Query(sql.as_str()?.to_owned()));
        }
        (ViewShape::Vec, _) => returned.as_slice()?,
        (ViewShape::Option, Val::None) => &[],
        (ViewShape::Option, row) => std::slice::from_ref(row),
    };
    rows.iter().map(|row| codec.row_to_database(columns, row)).collect::<VmResult<_>>().map(Returned::Rows)
}

/// Converting a value can only meet something that Rehearsal lacks.
fn stop(halt: Halt) -> Stop {
    let reason = if let Halt::Unsupported(reason) = halt { reason } else { format!("internal error: {halt:?}") };
    Stop::Unsupported(Unsupported { reason, at: None })
}

fn no_such_function() -> Stop {
    stop(*Halt::mismatch("a declared function"))
}
