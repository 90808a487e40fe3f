//! Calls: of functions, natives, closures, pointers and the methods of trait objects.

use super::assemble::Value;
use super::facts::Fact;
use super::function::{Goal, Lowering, is_generated, name_of};
use super::locations::Location;
use super::reach::Reached;
use super::{Key, runtime};
use crate::check::Instance;
use crate::items::Lang;
use crate::natives;
use crate::problem::Checked;
use crate::tree::{ExprId, ExprKind};
use crate::types::{DefId, Head, Ty};
use crate::vm::code::{Instruction, Selector};
use crate::vm::{Instantiation, Native};

impl Lowering<'_> {
    pub fn call(&mut self, callee: ExprId, args: &[ExprId], output: &Ty, goal: Goal) -> Checked<Value> {
        let ty = self.ty(callee)?;
        if let (Head::FnItem(def), &[arg]) = (ty.head(), args)
            && let ExprKind::Borrow { mutable: false, place } = self.body[arg].kind
            && self.items.def(def).attribute("native").is_some_and(|name| &**name == "list::len")
        {
            let list = self.location(place, false)?;
            return Ok(Value::Register(self.length(&list)));
        }
        if let Some(text) = self.plain_format(callee, args, output, goal)? {
            return Ok(text);
        }
        if let Some(value) = self.fused_entry(&ty, args, output, goal)? {
            return Ok(value);
        }
        let value = self.shared(callee, Goal::Any)?;
        let value = self.kept_across(value, args);
        let args = self.values(args)?;
        if !self.code.is_reachable() {
            return Ok(Value::UNIT);
        }
        self.move_to(self.body[callee].span);
        self.call_value(&ty, value, args, output, goal)
    }

    pub fn call_value(
        &mut self,
        ty: &Ty,
        callee: Value,
        mut args: Vec<Value>,
        output: &Ty,
        goal: Goal,
    ) -> Checked<Value> {
        let ty = self.linker.represented(ty);
        match (ty.head(), ty.args()) {
            (Head::FnItem(def), types) => self.call_function(def, types, args, output, goal),
            (Head::Constructor(_, variant), _) => self.construct(output, variant, args, goal),
            (Head::Closure(..), _) => {
                if !self.linker.captures_of(ty)?.is_empty() {
                    args.push(callee);
                }
                self.call_code(Key::Closure(ty.clone()), args, output, goal)
            }
            (Head::FnPointer, _) => Ok(self.call_pointer(callee, args, output, goal)),
            (Head::RefMut, [inner]) => {
                let place = Location::behind(self.code.in_register(callee));
                let callee = self.read(&place, inner, Goal::Any);
                self.call_value(inner, callee, args, output, goal)
            }
            (Head::Dyn(_), _) => {
                let (method, receiver) = self.dispatch(callee, false, Selector::CALL);
                args.push(receiver);
                Ok(self.call_pointer(method, args, output, goal))
            }
            _ => Err(self.unsupported(format!("calling a `{}`", self.items.printer().show(ty)))),
        }
    }

    /// Calls a method of one of the language's own traits.
    pub fn call_trait(
        &mut self,
        (item, name): (Lang, &str),
        types: &[Ty],
        args: Vec<Value>,
        output: &Ty,
        goal: Goal,
    ) -> Checked<Value> {
        let method = self.items.defs.value_member(self.items.lang.id(item), name).ok_or_else(|| self.internal(name))?;
        self.call_function(method, types, args, output, goal)
    }

    pub fn call_function(
        &mut self,
        def: DefId,
        types: &[Ty],
        mut args: Vec<Value>,
        output: &Ty,
        goal: Goal,
    ) -> Checked<Value> {
        if let Some(value) = self.structural_method(def, types, &args, output, goal) {
            return Ok(value);
        }
        match (self.linker.instances.resolve(def, types, self.code.span)?, args.first_mut()) {
            (Instance::Item(def, types), _) => {
                let def = self.under_profile(def);
                let attribute = |name| self.items.def(def).attribute(name);
                if let Some(name) = attribute("intrinsic") {
                    self.intrinsic(name, &types, args, output, goal)
                } else if let Some(name) = attribute("native") {
                    self.call_native(name, &types, args, output, goal)
                } else {
                    self.require_body(def)?;
                    let is_ours = self.items.defs.is_library(def) || is_generated(self.items, def);
                    let (is_thin, key) =
                        (is_ours && self.items.def(def).has_attribute("inline"), Key::Item(def, types));
                    if is_thin {
                        let id = self.function_id(key.clone())?;
                        if let Some(value) = self.inlined(id, &args, output, goal) {
                            return Ok(value);
                        }
                    }
                    self.call_code(key, args, output, goal)
                }
            }
            (Instance::Virtual, Some(receiver)) => {
                let selector = self.linker.objects.borrow_mut().selector(def, types);
                self.reach(Reached::Method(selector));
                let is_place = self.items.signature(def)?.params.first().is_some_and(|ty| ty.head() == Head::RefMut);
                let method;
                (method, *receiver) = self.dispatch(receiver.clone(), is_place, selector);
                Ok(self.call_pointer(method, args, output, goal))
            }
            (Instance::BuiltinClone, Some(original)) => self.copy_closure(original.clone(), output),
            (_, None) => Err(self.internal("a receiver")),
        }
    }

    /// `clone`, `cmp` or `partial_cmp` where the machine's own would do.
    fn structural_method(
        &mut self,
        def: DefId,
        types: &[Ty],
        args: &[Value],
        output: &Ty,
        goal: Goal,
    ) -> Option<Value> {
        let (owner, ty) = (self.items.def(def).parent?, types.first()?);
        let which =
            [Lang::Clone, Lang::Ord, Lang::PartialOrd].into_iter().find(|&item| self.items.lang.id(item) == owner)?;
        match (&*self.items.def(def).name, args) {
            ("clone", [original]) if self.holds(Fact::Structural(owner), ty) => Some(if self.holds(Fact::Copy, ty) {
                original.clone()
            } else {
                self.runtime(runtime::clone, args.to_vec(), output, goal)
            }),
            ("cmp" | "partial_cmp", [left, right]) if self.compares_structurally(which, types) => {
                let [left, right] = [left, right].map(|value| self.code.in_register(value.clone()));
                let to = self.destination(goal, output);
                self.code.emit(Instruction::Compare { to, left, right });
                Some(Value::Register(to))
            }
            _ => None,
        }
    }

    pub fn require_body(&self, def: DefId) -> Checked<()> {
        match self.items.def(def).attribute("unsupported") {
            Some(reason) => Err(self.unsupported(&**reason)),
            None if self.items.def(def).has_value() => Ok(()),
            None => Err(self.unsupported(format!("`{}`", name_of(self.items, def)))),
        }
    }

    fn call_code(&mut self, key: Key, args: Vec<Value>, output: &Ty, goal: Goal) -> Checked<Value> {
        let (function, to, args) = (self.function_id(key)?, self.destination(goal, output), self.code.arguments(args));
        self.code.emit(Instruction::Call { to, function, args });
        Ok(Value::Register(to))
    }

    fn call_pointer(&mut self, pointer: Value, args: Vec<Value>, output: &Ty, goal: Goal) -> Value {
        let (pointer, to, args) =
            (self.code.in_register(pointer), self.destination(goal, output), self.code.arguments(args));
        self.code.emit(Instruction::CallPointer { to, pointer, args });
        Value::Register(to)
    }

    /// A trait object's method, and the receiver to give it.
    fn dispatch(&mut self, object: Value, is_place: bool, selector: Selector) -> (Value, Value) {
        let given = self.code.in_register(object);
        let object = if is_place { self.read_whole(&Location::behind(given)) } else { given };
        let (method, receiver) = (self.code.register(false), self.code.register(!is_place));
        self.code.emit(Instruction::Method { to: method, object, selector });
        let unwrap = if is_place { runtime::behind_mut } else { runtime::behind };
        (
            Value::Register(method),
            self.code.native(receiver, unwrap, Instantiation::default(), vec![Value::Register(given)]),
        )
    }

    pub fn call_native(
        &mut self,
        name: &str,
        types: &[Ty],
        args: Vec<Value>,
        output: &Ty,
        goal: Goal,
    ) -> Checked<Value> {
        let ints = types.iter().filter_map(|ty| if let Head::Int(ty) = ty.head() { Some(ty) } else { None }).collect();
        let (native, to) = (self.native_named(name)?, self.destination(goal, output));
        Ok(self.code.native(to, native, Instantiation { ints }, args))
    }

    pub fn native_named(&self, name: &str) -> Checked<Native> {
        natives::find(name).ok_or_else(|| self.internal(&format!("the native `{name}`")))
    }

    pub fn runtime(&mut self, native: Native, args: Vec<Value>, output: &Ty, goal: Goal) -> Value {
        let to = self.destination(goal, output);
        self.code.native(to, native, Instantiation::default(), args)
    }
}
