//! A type is a head applied to arguments, so that substitution and unification need no case for each kind.

use super::{FloatTy, IntTy};
use crate::syntax::ast::Name;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

/// An item of the library or of the user's crate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DefId(pub u32);

pub type Tys = Rc<[Ty]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Head {
    Bool,
    Char,
    Str,
    Never,
    Int(IntTy),
    Float(FloatTy),
    Adt(DefId),
    Ref,
    RefMut,
    Tuple,
    /// Its arguments are the element and the length.
    Array,
    Slice,
    /// The argument of a const parameter.
    Const(i64),
    FnItem(DefId),
    /// The constructor of a tuple struct or variant.
    Constructor(DefId, u32),
    /// Its arguments are the parameters, then the result.
    FnPointer,
    /// The nth closure of a body. Its arguments are the body's own, then its signature as a function pointer.
    Closure(DefId, u32),
    /// Its arguments are the trait's after `Self`, then the values of the associated types.
    Dyn(DefId),
    /// The nth `impl Trait` in a function's result.
    Opaque(DefId, u32),
    /// An associated type, such as `<T as Iterator>::Item`. Its arguments are the trait's, `Self` first.
    Projection(DefId),
    Param(u32),
    /// An inference variable.
    Var(u32),
    /// A type that Rehearsal cannot see into, such as one from another crate.
    Unknown,
}

#[derive(Clone)]
pub struct Ty(Rc<Node>);

struct Node {
    head: Head,
    args: Box<[Ty]>,
    /// A parameter's name, or why the type is unknown.
    label: Option<Name>,
    contains: u8,
    /// Counts a shared part each time, and so bounds the work of a walk.
    size: u32,
    hash: u64,
}

const PARAM: u8 = 1;
const VAR: u8 = 2;
const ALIAS: u8 = 4;
const UNKNOWN: u8 = 8;

/// A type's head with its arguments named, for matching.
#[derive(Clone, Copy, Debug)]
pub enum TyKind<'t> {
    Bool,
    Char,
    Str,
    Never,
    Int(IntTy),
    Float(FloatTy),
    Adt(DefId, &'t [Ty]),
    Ref(&'t Ty),
    RefMut(&'t Ty),
    Tuple(&'t [Ty]),
    Array(&'t Ty, &'t Ty),
    Slice(&'t Ty),
    Unknown(&'t str),
    /// See [`Ty::head`].
    Other,
}

impl Ty {
    pub fn new(head: Head, args: impl Into<Box<[Ty]>>) -> Ty {
        Ty::labelled(head, args.into(), None)
    }

    fn labelled(head: Head, args: Box<[Ty]>, label: Option<Name>) -> Ty {
        let mut contains = match head {
            Head::Param(_) => PARAM,
            Head::Var(_) => VAR,
            Head::Projection(_) | Head::Opaque(..) => ALIAS,
            Head::Unknown => UNKNOWN,
            _ => 0,
        };
        let mut size = 1u32;
        let mut hasher = rustc_hash::FxHasher::default();
        head.hash(&mut hasher);
        for arg in &args {
            contains |= arg.0.contains;
            size = size.saturating_add(arg.0.size);
            hasher.write_u64(arg.0.hash);
        }
        Ty(Rc::new(Node { head, args, label, contains, size, hash: hasher.finish() }))
    }

    pub fn simple(head: Head) -> Ty {
        Ty::new(head, [])
    }

    pub fn unit() -> Ty {
        Ty::simple(Head::Tuple)
    }

    pub fn bool() -> Ty {
        Ty::simple(Head::Bool)
    }

    pub fn never() -> Ty {
        Ty::simple(Head::Never)
    }

    pub fn int(ty: IntTy) -> Ty {
        Ty::simple(Head::Int(ty))
    }

    pub fn reference(mutable: bool, inner: Ty) -> Ty {
        Ty::new(if mutable { Head::RefMut } else { Head::Ref }, [inner])
    }

    pub fn array(element: Ty, length: usize) -> Ty {
        Ty::new(Head::Array, [element, Ty::simple(Head::Const(length as i64))])
    }

    pub fn fn_pointer(params: &[Ty], output: &Ty) -> Ty {
        Ty::new(Head::FnPointer, params.iter().chain([output]).cloned().collect::<Vec<_>>())
    }

    pub fn param(index: usize, name: Name) -> Ty {
        Ty::labelled(Head::Param(index as u32), Box::new([]), Some(name))
    }

    pub fn unknown(reason: impl Into<Name>) -> Ty {
        Ty::labelled(Head::Unknown, Box::new([]), Some(reason.into()))
    }

    pub fn head(&self) -> Head {
        self.0.head
    }

    pub fn args(&self) -> &[Ty] {
        &self.0.args
    }

    pub fn label(&self) -> &str {
        self.0.label.as_deref().unwrap_or_default()
    }

    pub fn size(&self) -> u32 {
        self.0.size
    }

    pub fn kind(&self) -> TyKind<'_> {
        match (self.head(), self.args()) {
            (Head::Bool, _) => TyKind::Bool,
            (Head::Char, _) => TyKind::Char,
            (Head::Str, _) => TyKind::Str,
            (Head::Never, _) => TyKind::Never,
            (Head::Int(ty), _) => TyKind::Int(ty),
            (Head::Float(ty), _) => TyKind::Float(ty),
            (Head::Adt(id), args) => TyKind::Adt(id, args),
            (Head::Ref, [inner]) => TyKind::Ref(inner),
            (Head::RefMut, [inner]) => TyKind::RefMut(inner),
            (Head::Tuple, fields) => TyKind::Tuple(fields),
            (Head::Array, [element, length]) => TyKind::Array(element, length),
            (Head::Slice, [element]) => TyKind::Slice(element),
            (Head::Unknown, _) => TyKind::Unknown(self.label()),
            _ => TyKind::Other,
        }
    }

    pub fn is_unit(&self) -> bool {
        self.head() == Head::Tuple && self.args().is_empty()
    }

    pub fn is_scalar(&self) -> bool {
        matches!(self.head(), Head::Bool | Head::Char | Head::Int(_) | Head::Float(_))
    }

    pub fn is_unsized(&self) -> bool {
        matches!(self.head(), Head::Str | Head::Slice | Head::Dyn(_))
    }

    /// What a `&` or `&mut` points at.
    pub fn referent(&self) -> Option<&Ty> {
        self.args().first().filter(|_| matches!(self.head(), Head::Ref | Head::RefMut))
    }

    /// The type behind any number of shared references, which has the same values at run time.
    pub fn without_shared_refs(&self) -> &Ty {
        match self.kind() {
            TyKind::Ref(inner) => inner.without_shared_refs(),
            _ => self,
        }
    }

    pub fn has_params(&self) -> bool {
        self.0.contains & PARAM != 0
    }

    pub fn has_vars(&self) -> bool {
        self.0.contains & VAR != 0
    }

    /// Whether it mentions an associated type or an `impl Trait`.
    pub fn has_aliases(&self) -> bool {
        self.0.contains & ALIAS != 0
    }

    /// Why a part of it is unknown, if one is.
    pub fn unknown_part(&self) -> Option<&str> {
        match self.head() {
            _ if self.0.contains & UNKNOWN == 0 => None,
            Head::Unknown => Some(self.label()),
            _ => self.args().iter().find_map(Ty::unknown_part),
        }
    }

    pub fn any(&self, test: &dyn Fn(&Ty) -> bool) -> bool {
        test(self) || self.args().iter().any(|arg| arg.any(test))
    }

    pub fn map_args(&self, change: impl FnMut(&Ty) -> Ty) -> Ty {
        if self.args().is_empty() {
            return self.clone();
        }
        Ty::new(self.head(), self.args().iter().map(change).collect::<Box<[Ty]>>())
    }

    pub fn substitute(&self, args: &[Ty]) -> Ty {
        match self.head() {
            _ if !self.has_params() => self.clone(),
            Head::Param(index) => args.get(index as usize).unwrap_or(self).clone(),
            _ => self.map_args(|arg| arg.substitute(args)),
        }
    }
}

pub fn substitute_all(tys: &[Ty], args: &[Ty]) -> Vec<Ty> {
    tys.iter().map(|ty| ty.substitute(args)).collect()
}

impl PartialEq for Ty {
    fn eq(&self, other: &Ty) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
            || (self.0.hash == other.0.hash && self.head() == other.head() && self.args() == other.args())
    }
}

impl Eq for Ty {}

impl Hash for Ty {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl std::fmt::Debug for Ty {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:?}{:?}", self.head(), self.args())
    }
}
