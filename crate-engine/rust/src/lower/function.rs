//! The state of lowering one function: its locals, and the scopes that let go of them.

use super::assemble::{Assembler, Label, Value};
use super::facts::Fact;
use super::locations::Location;
use super::reach::Reached;
use super::{Key, Linker, internal, stack};
use crate::items::Items;
use crate::problem::{Checked, Problem};
use crate::syntax::ast::{Name, Span};
use crate::tree::{self, BindingMode, Body, ExprId, ExprKind, LocalId, PatternId, PatternKind};
use crate::types::{DefId, Head, Ty};
use crate::vm::code::{Function, FunctionId, Instruction, Reg};

pub(super) struct Lowering<'a> {
    pub linker: &'a Linker,
    pub items: &'a Items,
    pub body: &'a Body,
    /// The body's generic arguments.
    args: &'a [Ty],
    pub generation: u32,
    pub is_users: bool,
    pub edition: u16,
    /// Integer arithmetic panics where it would wrap.
    pub checks_overflow: bool,
    pub code: Assembler,
    pub locals: Vec<Option<Location>>,
    /// The locals and temporaries in scope that may turn out to be pinned.
    held: Vec<Reg>,
    pub exits: Vec<Exit>,
    /// While a guarded arm's pattern is lowered: where to go if the guard fails, which is to the next alternative.
    pub retry: Option<Label>,
    pub reached: Vec<(Reached, Span)>,
    /// What its variables and temporaries would take of the compiled module's stack.
    bytes_on_stack: u64,
}

/// What is to become of an expression's value.
#[derive(Clone, Copy)]
pub(super) enum Goal {
    Any,
    Into(Reg),
    Return,
    Discard,
}

/// A loop or a labelled block.
#[derive(Clone, Copy)]
pub(super) struct Exit {
    pub label: tree::Label,
    pub on_break: Label,
    pub on_continue: Label,
    pub goal: Goal,
    pub scope: Scope,
}

#[derive(Clone, Copy)]
pub(super) struct Scope(usize);

pub(super) fn lower(linker: &Linker, key: &Key, generation: u32) -> Checked<(Function, Vec<(Reached, Span)>)> {
    let items = &*linker.instances.items;
    let (owner, args) = match key {
        Key::Item(def, args) => (Some(*def), &args[..]),
        Key::Closure(ty) if let (Head::Closure(def, _), [args @ .., _]) = (ty.head(), ty.args()) => (Some(def), args),
        _ => (None, &[][..]),
    };
    let with_body = owner.filter(|&def| items.def(def).has_value() && !items.def(def).has_attribute("unsupported"));
    let body = with_body.map(|def| linker.instances.body(def, args)).transpose()?.unwrap_or_default();
    let users = with_body.filter(|&def| !items.defs.is_library(def) && !is_generated(items, def));
    let config = owner.map(|def| (items.defs.config_of(items.def(def).module), def));
    let follows_profile = |def| !items.defs.is_library(def) || items.def(def).has_attribute("inherits_overflow_checks");
    let mut lowering = Lowering {
        linker,
        items,
        body: &body,
        args,
        generation,
        is_users: users.is_some(),
        edition: config.map_or(0, |(config, _)| config.edition),
        checks_overflow: config.is_some_and(|(config, def)| config.overflow_checks && follows_profile(def)),
        code: Assembler::default(),
        locals: vec![None; body.locals.len()],
        held: Vec::new(),
        exits: Vec::new(),
        retry: None,
        reached: Vec::new(),
        bytes_on_stack: 0,
    };
    lowering.code.span = owner.map_or_else(Span::default, |def| items.def(def).span);
    let parameters = match key {
        Key::Item(..) if with_body.is_some() => lowering.with_parameters(&body.params, body.value, |_| Ok(()))?,
        Key::Item(def, args) => {
            let signature = linker.signature_of(*def, args, lowering.code.span)?;
            lowering.shim(&Ty::new(Head::FnItem(*def), &args[..]), &signature)?
        }
        Key::Closure(ty) => lowering.closure_body(ty)?,
        Key::Shim { callee, signature } => lowering.shim(callee, signature)?,
    };
    let name = users.map(|def| name_of(items, def));
    let mut function = lowering.code.finish(name, parameters)?;
    function.stack_share = stack::share(function.registers, lowering.bytes_on_stack, lowering.is_users);
    Ok((function, lowering.reached))
}

pub(super) fn is_generated(items: &Items, def: DefId) -> bool {
    [def].into_iter().chain(items.def(def).parent).any(|def| items.def(def).is_generated)
}

/// `function`, or `Type::method`.
pub(super) fn name_of(items: &Items, def: DefId) -> Name {
    let (name, parent) = (&items.def(def).name, items.def(def).parent);
    let owner = parent.and_then(|parent| items.impl_header(parent).ok()).map(|header| header.self_ty.head());
    if let Some(Head::Adt(owner)) = owner { format!("{}::{name}", items.def(owner).name).into() } else { name.clone() }
}

impl Lowering<'_> {
    /// Lowers a whole body, and gives the number of registers that a caller fills. `prologue` may add one.
    pub fn with_parameters(
        &mut self,
        params: &[PatternId],
        value: ExprId,
        prologue: impl FnOnce(&mut Self) -> Checked<()>,
    ) -> Checked<usize> {
        let types = params.iter().map(|&param| self.concrete(&self.body[param].ty)).collect::<Checked<Vec<_>>>()?;
        let registers: Vec<Reg> = types.iter().map(|ty| self.register(ty)).collect();
        prologue(self)?;
        for ((&param, register), ty) in params.iter().zip(registers).zip(types) {
            match self.body[param].kind {
                PatternKind::Bind { local, mode: BindingMode::Move, sub: None } => self.declare(local, register, &ty),
                _ => self.bind_irrefutably(param, &Location::register(register))?,
            }
        }
        self.lower(value, Goal::Return)?;
        Ok(params.len())
    }

    fn shim(&mut self, callee: &Ty, signature: &Ty) -> Checked<usize> {
        let [params @ .., output] = signature.args() else { return Err(self.internal("a signature")) };
        let args = params.iter().map(|ty| Value::Register(self.register(ty))).collect();
        let value = Value::Register(self.register(callee));
        let result = self.call_value(callee, value, args, output, Goal::Any)?;
        self.code.return_value(result);
        Ok(params.len() + 1)
    }

    pub fn concrete(&self, ty: &Ty) -> Checked<Ty> {
        self.linker.instances.concrete(ty, self.args, self.code.span)
    }

    pub fn ty(&self, expr: ExprId) -> Checked<Ty> {
        self.concrete(&self.body[expr].ty)
    }

    pub fn holds(&self, fact: Fact, ty: &Ty) -> bool {
        self.linker.holds(fact, ty)
    }

    pub fn internal(&self, expected: &str) -> Box<Problem> {
        internal(self.code.span, expected)
    }

    pub fn unsupported(&self, what: impl Into<String>) -> Box<Problem> {
        Problem::unsupported(self.code.span, what)
    }

    /// Makes `span` that of the next instructions, unless it is in one of the library's macros. Gives the last one.
    pub fn move_to(&mut self, span: Span) -> Span {
        let last = self.code.span;
        if span.chunk == last.chunk || self.is_users && self.linker.map.file_of(span).is_some() {
            self.code.span = span;
        }
        last
    }

    pub fn reach(&mut self, reached: Reached) {
        self.reached.push((reached, self.code.span));
    }

    pub fn function_id(&mut self, key: Key) -> Checked<FunctionId> {
        let id = self.linker.id_of(key, self.generation, self.code.span)?;
        self.reach(Reached::Function(id));
        Ok(id)
    }

    pub fn register(&mut self, ty: &Ty) -> Reg {
        self.code.register(self.linker.is_heavy(ty))
    }

    /// Where the last instruction of an expression should write.
    pub fn destination(&mut self, goal: Goal, ty: &Ty) -> Reg {
        if let Goal::Into(register) = goal { register } else { self.register(ty) }
    }

    pub fn deliver(&mut self, value: Value, goal: Goal) -> Value {
        match goal {
            Goal::Any => return value,
            Goal::Into(register) => {
                self.code.assign(register, value);
                return Value::Register(register);
            }
            Goal::Return => self.code.return_value(value),
            Goal::Discard => {}
        }
        Value::UNIT
    }

    /// A goal that several branches can each deliver to, and their value.
    pub fn joined(&mut self, goal: Goal, ty: &Ty) -> (Goal, Value) {
        match goal {
            Goal::Any if ty.is_unit() || ty.head() == Head::Never => (Goal::Discard, Value::UNIT),
            Goal::Any | Goal::Into(_) => {
                let register = self.destination(goal, ty);
                (Goal::Into(register), Value::Register(register))
            }
            Goal::Return | Goal::Discard => (goal, Value::UNIT),
        }
    }

    pub fn declare(&mut self, local: LocalId, register: Reg, ty: &Ty) {
        self.code[register].is_mutable |= self.body[local].is_mutable;
        self.hold(register, ty);
        self.make_room_for(ty);
        self.locals[local.0 as usize] = Some(Location::register(register));
    }

    /// Counts a variable or a temporary towards the frame. The compiler inlines the library's functions and leaves out
    /// most of their copies, so there only the largest counts.
    pub fn make_room_for(&mut self, ty: &Ty) {
        let bytes = self.linker.bytes_on_stack(ty);
        self.bytes_on_stack =
            if self.is_users { self.bytes_on_stack.saturating_add(bytes) } else { self.bytes_on_stack.max(bytes) };
    }

    /// Puts a register in the current scope.
    pub fn hold(&mut self, register: Reg, ty: &Ty) {
        if self.code[register].is_heavy {
            let is_guard = self.holds(Fact::Guard, ty);
            (self.code[register].is_guard, self.code[register].is_pinned) = (is_guard, is_guard);
            self.held.push(register);
        }
    }

    pub fn scope(&self) -> Scope {
        Scope(self.held.len())
    }

    /// Releases the variables that came into scope after a given point, for a `break` or `continue` that leaves them.
    /// They stay in scope for the code that follows.
    pub fn leave(&mut self, Scope(start): Scope) {
        for &register in &self.held[start..] {
            if self.code[register].is_pinned || self.code[register].is_mutable {
                self.code.emit(Instruction::Release { register });
            }
        }
    }

    /// Moves the value to a register outside the scope if need be, so that closing the scope does not release it.
    pub fn out_of_scope(&mut self, value: Value, Scope(start): Scope) -> Value {
        match value {
            Value::Register(register) | Value::Moved(register) if self.held[start..].contains(&register) => {
                Value::Register(self.code.copied(value, true))
            }
            _ => value,
        }
    }

    pub fn close(&mut self, scope: Scope) {
        self.leave(scope);
        self.held.truncate(scope.0);
    }

    /// Closes a scope whose value is kept. As in Rust, the temporaries that it borrows directly live on.
    pub fn close_around(&mut self, scope: Scope, mut value: ExprId) {
        while let ExprKind::Coerce(_, inner) = self.body[value].kind {
            value = inner;
        }
        match self.body[value].kind {
            ExprKind::Borrow { .. } => {}
            ExprKind::Call(..) | ExprKind::Try { .. } | ExprKind::Local(_) => self.close(scope),
            _ if self.body[value].ty.is_scalar() || self.body[value].ty.is_unit() => self.close(scope),
            _ => self.release_guards(scope),
        }
    }

    pub fn guards_since(&self, Scope(start): Scope) -> Vec<Reg> {
        self.held[start..].iter().copied().filter(|&register| self.code[register].is_guard).collect()
    }

    pub fn release_guards(&mut self, Scope(start): Scope) {
        for register in self.held.split_off(start) {
            if self.code[register].is_guard {
                self.code.emit(Instruction::Release { register });
            } else {
                self.held.push(register);
            }
        }
    }
}
