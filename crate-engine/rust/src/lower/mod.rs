//! From checked bodies to the machine's code. A function is lowered when it is first reached, once for each set of
//! type arguments.

mod assemble;
mod calls;
mod captures;
mod closures;
mod control;
mod entries;
mod expressions;
mod facts;
mod formatting;
mod function;
mod inline;
mod intrinsics;
mod locations;
mod loops;
mod objects;
mod operators;
mod overflow;
mod patterns;
mod reach;
mod runtime;
mod stack;

use super::check::{Instance, Instances};
use super::problem::{Checked, Problem};
use super::syntax::SourceMap;
use super::syntax::ast::Span;
use super::types::{DefId, Head, Ty, Tys};
use super::vm::code::{Function, FunctionId, Selector};
use super::vm::{self, Functions, Link, Statics, Val};
use reach::Reached;
use rehearsal_host::program::{Meter, Run, Stop, Unsupported};
use rustc_hash::FxHashMap;
use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// How many generic functions may instantiate each other in a row.
const MAX_GENERATION: u32 = 300;
const MAX_TYPE_SIZE: u32 = 200_000;
/// How many constants may be lowered inside each other, to see whether they are literals.
const MAX_FOLDING_DEPTH: u32 = 6;

pub struct Linker {
    instances: Rc<Instances>,
    map: Rc<SourceMap>,
    functions: Functions,
    ids: RefCell<FxHashMap<Key, FunctionId>>,
    entries: RefCell<Vec<Entry>>,
    objects: RefCell<objects::Objects>,
    facts: RefCell<FxHashMap<(facts::Fact, Ty), bool>>,
    captures: RefCell<FxHashMap<Ty, Rc<[captures::Capture]>>>,
    sizes: RefCell<FxHashMap<Ty, u64>>,
    folding: Cell<u32>,
}

/// What a function is made from.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    /// A function, or the initializer of a constant or static.
    Item(DefId, Tys),
    /// A closure's body. It takes the closure itself as a last, extra parameter. One without captures never reads that,
    /// and so can serve as a function pointer unchanged.
    Closure(Ty),
    /// A small function that calls something with no body of its own, such as `Some` in `.map(Some)`. Like a closure,
    /// it takes that value last. The signature is a function pointer's type.
    Shim { callee: Ty, signature: Ty },
}

/// What a function refers to, and where.
type References = Rc<[(Reached, Span)]>;

struct Entry {
    key: Key,
    generation: u32,
    /// Known once it is lowered.
    reached: Option<Checked<References>>,
}

impl Linker {
    pub fn new(instances: Rc<Instances>, map: Rc<SourceMap>) -> Linker {
        let (functions, ids, entries, objects, facts, captures, sizes, folding) = Default::default();
        Linker { instances, map, functions, ids, entries, objects, facts, captures, sizes, folding }
    }

    /// Calls a function, or works out a constant.
    pub fn run(
        &self,
        def: DefId,
        type_args: &[Ty],
        args: &[Val],
        statics: &mut Statics,
        host: &mut dyn Any,
        meter: &Meter,
    ) -> Run<Val> {
        match self.entry_point(def, type_args) {
            Ok(function) => vm::run(self, function, args, statics, host, meter),
            Err(problem) => {
                let stop =
                    Stop::Unsupported(Unsupported { at: self.map.locate(problem.span), reason: problem.message });
                Run::of(Err(stop))
            }
        }
    }

    fn entry_point(&self, def: DefId, type_args: &[Ty]) -> Checked<FunctionId> {
        self.id_of(Key::Item(def, type_args.into()), 0, self.instances.items.def(def).span)
    }

    /// `generation` is that of the function that asks.
    fn id_of(&self, key: Key, generation: u32, span: Span) -> Checked<FunctionId> {
        if let Some(&id) = self.ids.borrow().get(&key) {
            return Ok(id);
        }
        let types = match &key {
            Key::Item(_, args) => args,
            Key::Closure(ty) | Key::Shim { callee: ty, .. } => std::slice::from_ref(ty),
        };
        let generation = if types.is_empty() { 0 } else { generation + 1 };
        let mut entries = self.entries.borrow_mut();
        let is_endless = generation > MAX_GENERATION || types.iter().any(|ty| ty.size() > MAX_TYPE_SIZE);
        if is_endless || entries.len() == Functions::CAPACITY {
            let message = "this many instantiations of generic functions, which is past Rehearsal's limit";
            return Err(Problem::unsupported(span, message));
        }
        let id = FunctionId(entries.len() as u32);
        self.ids.borrow_mut().insert(key.clone(), id);
        entries.push(Entry { key, generation, reached: None });
        Ok(id)
    }

    /// The code that calls a value of type `callee`.
    fn pointer_to(&self, callee: &Ty, signature: &Ty, generation: u32, span: Span) -> Checked<FunctionId> {
        let key = match callee.head() {
            Head::Closure(..) => Key::Closure(callee.clone()),
            Head::FnItem(def)
                if let Instance::Item(def, args) = self.instances.resolve(def, callee.args(), span)? =>
            {
                Key::Item(def, args)
            }
            _ => Key::Shim { callee: callee.clone(), signature: signature.clone() },
        };
        self.id_of(key, generation, span)
    }

    /// Lowers a function if that is still to do, and gives what it refers to.
    fn lower(&self, id: FunctionId) -> Checked<References> {
        let (key, generation) = match self.entries.borrow().get(id.0 as usize) {
            Some(Entry { reached: Some(reached), .. }) => return reached.clone(),
            Some(entry) => (entry.key.clone(), entry.generation),
            None => return Err(internal(Span::default(), "a function")),
        };
        let reached = function::lower(self, &key, generation).map(|(function, reached)| {
            self.functions.insert(id, function);
            reached.into()
        });
        self.entries.borrow_mut()[id.0 as usize].reached = Some(reached.clone());
        reached
    }

    /// The value of a constant that needs no code.
    fn literal(&self, constant: FunctionId) -> Option<Val> {
        self.ahead_of_time(constant)?.literal().cloned()
    }

    /// Lowers a function in the midst of lowering another.
    fn ahead_of_time(&self, id: FunctionId) -> Option<&Function> {
        let depth = Some(self.folding.get()).filter(|&depth| depth < MAX_FOLDING_DEPTH)?;
        self.folding.set(depth + 1);
        let function = self.link(id);
        self.folding.set(depth);
        function.ok()
    }
}

impl Link for Linker {
    fn functions(&self) -> &Functions {
        &self.functions
    }

    fn link(&self, id: FunctionId) -> Checked<&Function> {
        self.lower(id)?;
        self.functions.get(id).ok_or_else(|| internal(Span::default(), "a function"))
    }

    fn method(&self, type_number: u32, selector: Selector) -> Checked<FunctionId> {
        self.method_of(type_number, selector)
    }

    fn source_map(&self) -> &SourceMap {
        &self.map
    }
}

/// The checked tree is not what it promised.
#[cold]
fn internal(span: Span, expected: &str) -> Box<Problem> {
    Problem::unsupported(span, format!("internal error: expected {expected}"))
}
