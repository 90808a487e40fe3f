//! Inference variables, and making two types equal.

use crate::types::{Head, Ty};
use ena::unify::{InPlace, InPlaceUnificationTable, NoError, UnifyKey, UnifyValue};

/// What a variable may become.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VarKind {
    Any,
    Int,
    Float,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Var(u32);

#[derive(Clone, Debug)]
enum Value {
    Open(VarKind),
    Known(Ty),
}

impl UnifyKey for Var {
    type Value = Value;

    fn index(&self) -> u32 {
        self.0
    }

    fn from_index(index: u32) -> Var {
        Var(index)
    }

    fn tag() -> &'static str {
        "Var"
    }
}

impl UnifyValue for Value {
    type Error = NoError;

    fn unify_values(old: &Value, new: &Value) -> Result<Value, NoError> {
        Ok(if matches!(old, Value::Known(_)) { old } else { new }.clone())
    }
}

/// `let b = (a, a); let c = (b, b);` doubles a type with each line, so its size is bounded before it is walked.
pub const MAX_TYPE_SIZE: u32 = 2_000;

#[derive(Default)]
pub struct Table {
    vars: InPlaceUnificationTable<Var>,
    /// Some type grew past [`MAX_TYPE_SIZE`], so no answer since then can be trusted.
    pub has_overflowed: bool,
}

pub struct Snapshot(ena::unify::Snapshot<InPlace<Var>>);

impl Table {
    pub fn fresh(&mut self) -> Ty {
        self.fresh_of(VarKind::Any)
    }

    pub fn fresh_of(&mut self, kind: VarKind) -> Ty {
        Ty::simple(Head::Var(self.vars.new_key(Value::Open(kind)).0))
    }

    pub fn fresh_args(&mut self, count: usize) -> Vec<Ty> {
        (0..count).map(|_| self.fresh()).collect()
    }

    pub fn var_count(&self) -> u32 {
        self.vars.len() as u32
    }

    pub fn snapshot(&mut self) -> Snapshot {
        Snapshot(self.vars.snapshot())
    }

    pub fn roll_back(&mut self, snapshot: Snapshot) {
        self.vars.rollback_to(snapshot.0);
    }

    pub fn commit(&mut self, snapshot: Snapshot) {
        self.vars.commit(snapshot.0);
    }

    /// The type with its outermost variable replaced by what is known of it.
    pub fn shallow(&mut self, ty: &Ty) -> Ty {
        let Head::Var(index) = ty.head() else { return ty.clone() };
        let root = self.vars.find(Var(index));
        match self.vars.probe_value(root) {
            Value::Known(known) => self.shallow(&known),
            Value::Open(_) if root.0 == index => ty.clone(),
            Value::Open(_) => Ty::simple(Head::Var(root.0)),
        }
    }

    /// `None` unless the type is a variable that is still open.
    pub fn open_kind(&mut self, ty: &Ty) -> Option<VarKind> {
        let Head::Var(index) = ty.head() else { return None };
        match self.vars.probe_value(Var(index)) {
            Value::Open(kind) => Some(kind),
            Value::Known(known) => self.open_kind(&known),
        }
    }

    /// The type with all that is known of its variables.
    pub fn resolve(&mut self, ty: &Ty) -> Ty {
        self.resolve_within(ty, &mut { MAX_TYPE_SIZE })
    }

    fn resolve_within(&mut self, ty: &Ty, room: &mut u32) -> Ty {
        let ty = self.shallow(ty);
        let Some(left) = room.checked_sub(if ty.has_vars() { 1 } else { ty.size() }) else {
            self.has_overflowed = true;
            return Ty::unknown("a type that is too large");
        };
        *room = left;
        if ty.has_vars() { ty.map_args(|arg| self.resolve_within(arg, room)) } else { ty }
    }

    /// Whether more is known of a type than when it was resolved.
    pub fn has_changed(&mut self, ty: &Ty) -> bool {
        match ty.head() {
            _ if !ty.has_vars() => false,
            Head::Var(index) => {
                self.vars.find(Var(index)).0 != index || matches!(self.vars.probe_value(Var(index)), Value::Known(_))
            }
            _ => ty.args().iter().any(|arg| self.has_changed(arg)),
        }
    }

    /// Makes the types equal, or else changes nothing.
    pub fn unify(&mut self, a: &Ty, b: &Ty) -> bool {
        self.unify_all(std::slice::from_ref(a), std::slice::from_ref(b))
    }

    pub fn unify_all(&mut self, a: &[Ty], b: &[Ty]) -> bool {
        let snapshot = self.snapshot();
        let are_equal = self.equate_all(a, b, &mut { 4 * MAX_TYPE_SIZE });
        if are_equal {
            self.commit(snapshot)
        } else {
            self.roll_back(snapshot)
        }
        are_equal
    }

    fn equate_all(&mut self, a: &[Ty], b: &[Ty], room: &mut u32) -> bool {
        a.len() == b.len() && a.iter().zip(b).all(|(a, b)| self.equate(a, b, room))
    }

    fn equate(&mut self, a: &Ty, b: &Ty, room: &mut u32) -> bool {
        let Some(left) = room.checked_sub(1).filter(|_| a.size().max(b.size()) <= MAX_TYPE_SIZE) else {
            self.has_overflowed = true;
            return false;
        };
        *room = left;
        if !a.has_vars() && !b.has_vars() {
            return a == b;
        }
        let (a, b) = (self.shallow(a), self.shallow(b));
        match (a.head(), b.head()) {
            (Head::Var(x), Head::Var(y)) if self.open_kind(&a) == self.open_kind(&b) => {
                self.vars.union(Var(x), Var(y));
                true
            }
            (Head::Var(_), _) | (_, Head::Var(_)) => self.bind(&a, &b) || self.bind(&b, &a),
            (x, y) => x == y && self.equate_all(a.args(), b.args(), room),
        }
    }

    fn bind(&mut self, var: &Ty, value: &Ty) -> bool {
        let (Head::Var(index), Some(kind)) = (var.head(), self.open_kind(var)) else { return false };
        let value = self.resolve(value);
        let fits = match kind {
            VarKind::Any => !value.has_vars() || !value.any(&|part| part == var),
            VarKind::Int => matches!(value.head(), Head::Int(_)),
            VarKind::Float => matches!(value.head(), Head::Float(_)),
        };
        if fits {
            self.vars.union_value(Var(index), Value::Known(value));
        }
        fits
    }
}
