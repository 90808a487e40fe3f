//! A checked body: names are resolved, every node has its type, and every implicit step is written out.
//!
//! Types are in terms of the body's generic parameters. Whether an operator, `*` or `[]` is built in or a trait's
//! method can depend on those, so they stay nodes of their own.

use crate::syntax::ast::{BinaryOp, Name, Span};
use crate::types::{DefId, Ty, Tys};
use std::ops::{Index, Range};
use std::rc::Rc;

#[derive(Default)]
pub struct Body {
    pub params: Vec<PatternId>,
    pub value: ExprId,
    /// Numbered as `Head::Closure` numbers them.
    pub closures: Vec<Closure>,
    /// The type behind each `impl Trait` in the result.
    pub hidden_types: Vec<Ty>,
    pub exprs: Vec<Expr>,
    pub patterns: Vec<Pattern>,
    pub locals: Vec<Local>,
}

macro_rules! arena_ids {
    ($($id:ident => $arena:ident: $node:ty;)*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $id(pub u32);

        impl Index<$id> for Body {
            type Output = $node;

            fn index(&self, id: $id) -> &$node {
                &self.$arena[id.0 as usize]
            }
        }
    )*};
}

arena_ids! {
    ExprId => exprs: Expr;
    PatternId => patterns: Pattern;
    LocalId => locals: Local;
}

/// Names a loop or a labelled block within one body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub u32);

pub struct Local {
    pub name: Name,
    pub ty: Ty,
    /// Declared `mut`.
    pub is_mutable: bool,
    pub span: Span,
}

#[derive(Default)]
pub struct Closure {
    pub is_move: bool,
    pub params: Vec<PatternId>,
    pub value: ExprId,
    /// The locals declared inside it. Any other that it mentions is captured.
    pub locals: Range<LocalId>,
}

pub struct Expr {
    pub kind: ExprKind,
    pub ty: Ty,
    pub span: Span,
}

pub enum ExprKind {
    /// Any integer, byte, `char` or `bool`, as its type says. `-1` is two's complement in 128 bits.
    Int(u128),
    /// The digits, perhaps after a `-`.
    Float(Name),
    Str(Name),
    Bytes(Rc<[u8]>),
    /// A function or a constructor. Its type says which, and may name a trait's method.
    Function,
    /// It may be a trait's constant.
    Const(DefId, Tys),
    ConstParam(Ty),
    /// Its type says which.
    Closure,

    Local(LocalId),
    Static(DefId),
    Field(ExprId, u32),
    /// Of a reference, a `Box`, or anything that implements `Deref`.
    Deref(ExprId),
    /// The first is a place whose own type is a list or implements `Index`.
    Index(ExprId, ExprId),

    /// A value that is not a place is borrowed from a temporary.
    Borrow {
        mutable: bool,
        place: ExprId,
    },
    /// A method call has a `Function` as its callee and the adjusted receiver as its first argument. Any other callee
    /// is a function pointer or implements `FnOnce`, and is only read.
    Call(ExprId, Vec<ExprId>),
    /// A tuple, struct, variant or range. The fields are in the order of evaluation.
    Record {
        variant: u32,
        fields: Vec<(u32, ExprId)>,
        base: Option<ExprId>,
    },
    Array(Vec<ExprId>),
    /// Its type gives the length.
    Repeat(ExprId),

    Not(ExprId),
    Neg(ExprId),
    /// A comparison only reads its operands: `PartialEq::eq` takes them by reference.
    Binary(BinaryOp, ExprId, ExprId),
    Assign(ExprId, ExprId),
    CompoundAssign(BinaryOp, ExprId, ExprId),
    /// `as` from a scalar or an enum without fields, to a scalar.
    Cast(ExprId),
    Coerce(Coercion, ExprId),

    Block {
        label: Option<Label>,
        statements: Vec<Statement>,
        tail: Option<ExprId>,
    },
    If(ExprId, ExprId, Option<ExprId>),
    /// In a condition or a guard, alone or among the operands of `&&`.
    Let(PatternId, ExprId),
    Match(ExprId, Vec<Arm>),
    Loop(Label, ExprId),
    While {
        label: Label,
        condition: ExprId,
        body: ExprId,
    },
    /// `iterator` is the `IntoIter` of `iterable`.
    For {
        label: Label,
        pattern: PatternId,
        iterable: ExprId,
        iterator: Ty,
        body: ExprId,
    },
    Break(Label, Option<ExprId>),
    Continue(Label),
    /// From the nearest closure, or else the function.
    Return(Option<ExprId>),
    /// `?` on an `Option` or a `Result`. An error becomes that of `returns` through `From`.
    Try {
        operand: ExprId,
        returns: Ty,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coercion {
    /// From `!`, so it is never reached.
    Never,
    /// A reference, `Box`, `Rc` or `Arc`: from an array to a slice.
    Slice,
    /// The same pointers: from a type, or from `dyn` of a subtrait, to `dyn`.
    Dyn,
    /// From a function, a constructor or a closure.
    FnPointer,
}

pub enum Statement {
    Let { pattern: PatternId, value: Option<ExprId>, otherwise: Option<ExprId> },
    Expr(ExprId),
}

pub struct Arm {
    pub pattern: PatternId,
    pub guard: Option<ExprId>,
    pub value: ExprId,
}

pub struct Pattern {
    pub kind: PatternKind,
    /// The type of the place that it matches.
    pub ty: Ty,
    pub span: Span,
}

pub enum PatternKind {
    Wild,
    /// The alternatives of an `Or` bind the same locals.
    Bind {
        local: LocalId,
        mode: BindingMode,
        sub: Option<PatternId>,
    },
    /// Looks through a `&` or `&mut`, written or not.
    Deref(PatternId),
    /// A literal or a constant. A byte string's type may be `&[u8; N]` where the pattern's is `&[u8]`.
    Value(ExprId),
    Range {
        start: Option<ExprId>,
        end: Option<ExprId>,
        inclusive: bool,
    },
    /// A tuple, struct or variant. Fields that are left out match anything.
    Record {
        variant: u32,
        fields: Vec<(u32, PatternId)>,
    },
    /// An array or a slice. `rest` stands for `..`, and is a `Wild` unless it is bound.
    List {
        before: Vec<PatternId>,
        rest: Option<PatternId>,
        after: Vec<PatternId>,
    },
    Or(Vec<PatternId>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindingMode {
    Move,
    Ref,
    RefMut,
}

impl ExprKind {
    pub fn is_place(&self) -> bool {
        matches!(self, Self::Local(_) | Self::Static(_) | Self::Field(..) | Self::Deref(_) | Self::Index(..))
    }
}
