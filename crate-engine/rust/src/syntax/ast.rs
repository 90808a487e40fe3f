//! The owned syntax tree.
//!
//! It holds what is left after `cfg` is applied and attribute macros and derives are expanded. Lifetimes are dropped:
//! Rehearsal does not check them.

pub use super::export::Export;
use std::cell::LazyCell;
use std::rc::Rc;

pub type Name = Rc<str>;

/// Identifies a run of top-level items that was parsed as one piece. It is stable while their text is unchanged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ChunkId(pub u32);

/// A stretch of a chunk. Lines count from the chunk's first, so an edit elsewhere moves no span.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub chunk: ChunkId,
    pub line: u32,
    pub end_line: u32,
    pub column: u16,
    pub end_column: u16,
}

impl Span {
    /// From the start of this span to the end of `last`. In an expansion `last` can be anywhere: then it is this span.
    pub fn to(self, last: Span) -> Span {
        let is_ordered = self.chunk == last.chunk && (self.line, self.column) <= (last.line, last.column);
        if is_ordered { Span { end_line: last.end_line, end_column: last.end_column, ..self } } else { self }
    }
}

/// The `macro_rules!` expansion that wrote a token: locals and labels are seen only under the same mark.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Mark(pub u32);

/// A name without its `r#`.
#[derive(Clone, Debug)]
pub struct Ident {
    pub name: Name,
    pub span: Span,
    pub mark: Mark,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
    pub mark: Mark,
}

#[derive(Clone, Debug)]
pub enum TokenKind {
    /// As written, with any `r#`.
    Ident(Name),
    Punct {
        symbol: char,
        joint: bool,
    },
    /// As written.
    Literal(Name),
    Group(proc_macro2::Delimiter, Tokens),
    /// What a macro captured as `$name:kind`. It stays one token when it is passed on.
    Fragment(Fragment, Tokens),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fragment {
    Block,
    Expr,
    Ident,
    Item,
    Lifetime,
    Literal,
    Meta,
    Pattern,
    /// A pattern without a top-level `|`.
    PatternParam,
    Path,
    Statement,
    Tree,
    Type,
    Visibility,
}

pub type Tokens = Rc<[Token]>;

#[derive(Clone, Debug)]
pub struct MacroCall {
    pub path: Path,
    pub tokens: Tokens,
    pub span: Span,
    pub depth: Depth,
}

/// How many expansions, and how many nodes of the tree, are around a macro call.
#[derive(Clone, Copy, Debug, Default)]
pub struct Depth {
    pub expansions: usize,
    pub nodes: usize,
    /// The call that the user typed, if this one comes from its expansion.
    pub outermost: Option<Span>,
}

#[derive(Clone, Debug)]
pub struct Path {
    /// Starts with `::`.
    pub global: bool,
    pub segments: Vec<Segment>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Segment {
    pub ident: Ident,
    /// `Fn(A, B) -> R` has the one argument `(A, B)` and the binding `Output = R`.
    pub args: Vec<Type>,
    pub bindings: Vec<Binding>,
}

#[derive(Clone, Debug)]
pub enum Binding {
    /// `Item = T`
    Equals(Ident, Type),
    /// `Item: Display`
    Bounded(Ident, Vec<Path>),
}

/// `a::b`, `<T>::b` or `<T as Trait>::b`. With a `qualifier`, `path` holds only what follows the `>::`.
#[derive(Clone, Debug)]
pub struct QualifiedPath {
    pub qualifier: Option<Box<Qualifier>>,
    pub path: Path,
}

#[derive(Clone, Debug)]
pub struct Qualifier {
    pub self_ty: Type,
    pub as_trait: Option<Path>,
}

#[derive(Clone, Debug)]
pub struct Type {
    pub kind: TypeKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum TypeKind {
    Path(QualifiedPath),
    Ref {
        mutable: bool,
        inner: Box<Type>,
    },
    Tuple(Vec<Type>),
    Array(Box<Type>, Box<Expr>),
    Slice(Box<Type>),
    Fn(Vec<Type>, Box<Type>),
    /// Bounds hold traits only, here and everywhere: no lifetimes and no `?Sized`.
    Impl(Vec<Path>),
    Dyn(Vec<Path>),
    /// The argument of a const parameter, where it is not a bare path.
    Const(Box<Expr>),
    Never,
    Infer,
    Macro(MacroCall),
    /// Valid Rust that Rehearsal does not model, such as "a raw pointer".
    Unsupported(&'static str),
}

#[derive(Clone, Debug, Default)]
pub struct Generics {
    pub params: Vec<GenericParam>,
    /// The bounds on the parameters, then the `where` clause.
    pub predicates: Vec<Predicate>,
}

#[derive(Clone, Debug)]
pub struct GenericParam {
    pub name: Ident,
    /// The type of a `const` parameter.
    pub const_ty: Option<Type>,
    pub default: Option<Type>,
}

#[derive(Clone, Debug)]
pub struct Predicate {
    pub subject: Type,
    pub bounds: Vec<Path>,
}

#[derive(Clone, Debug)]
pub enum Visibility {
    Private,
    Public,
    /// `pub(crate)`, `pub(super)`, `pub(self)` or `pub(in path)`.
    Within(Path),
}

/// `#[name]` or `#[name = literal]`, where the literal is a string's content or a number's digits. `#[repr(u8)]`
/// has the value `u8`.
#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: Name,
    pub value: Option<Name>,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub kind: ItemKind,
    pub visibility: Visibility,
    pub attributes: Vec<Attribute>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ItemKind {
    Fn(Rc<Function>),
    Const(Rc<Constant>),
    Static(Rc<Constant>),
    Adt(Rc<Adt>),
    Alias(Rc<Alias>),
    Trait(Rc<Trait>),
    Impl(Rc<Impl>),
    /// One `use` with its tree flattened, or an `extern crate`.
    Use(Vec<Import>),
    /// `items` is `None` for `mod name;`.
    Mod {
        name: Ident,
        items: Option<Vec<Item>>,
    },
    MacroRules {
        name: Ident,
        rules: Tokens,
    },
    Macro(MacroCall),
    /// An attribute macro or derive that was applied to the item before this one, and whose path must resolve. One that
    /// is not `expanded` may have declared anything.
    AppliedMacro {
        path: Path,
        target: Option<Ident>,
        is_derive: bool,
        expanded: bool,
    },
    /// What one of SpacetimeDB's macros declares to the database.
    Export(Rc<Export>),
    /// A function or static of an `extern` block. `import` is its wasm module and name, where the block spells them out.
    Foreign {
        name: Ident,
        import: Option<(Name, Name)>,
    },
    /// An item that Rehearsal does not model, such as "a union".
    Unsupported {
        name: Option<Ident>,
        what: &'static str,
    },
}

#[derive(Clone, Debug)]
pub struct Import {
    /// `a::{self}` is `a`.
    pub path: Path,
    /// The name that it binds, which may be `_`; `None` for a glob.
    pub name: Option<Ident>,
}

#[derive(Debug)]
pub struct Function {
    pub name: Ident,
    pub generics: Generics,
    /// With a receiver, the first is the pattern `self`, with its type spelled out (`&mut Self`).
    pub params: Vec<(Pattern, Type)>,
    pub has_receiver: bool,
    pub output: Option<Type>,
    pub is_const: bool,
    /// `None` for a required trait method, a native, or a library function that is only declared. The body of an
    /// `async` or `unsafe` function is `ExprKind::Unsupported`.
    pub body: Option<Body>,
    /// The blocks in the body, at any depth but not inside another item, that declare items. Outer blocks come first.
    pub item_scopes: Vec<ItemScope>,
}

/// A function's body. Most of the library's bodies and the derived ones are never reached, so they are built on demand.
#[derive(Debug)]
pub struct Body(LazyCell<Expr, Box<dyn FnOnce() -> Expr>>);

impl Body {
    pub fn deferred(build: impl FnOnce() -> Expr + 'static) -> Body {
        Body(LazyCell::new(Box::new(build)))
    }
}

impl From<Expr> for Body {
    fn from(expr: Expr) -> Body {
        Body::deferred(|| expr)
    }
}

impl std::ops::Deref for Body {
    type Target = Expr;

    fn deref(&self) -> &Expr {
        &self.0
    }
}

/// The items that one block declares.
#[derive(Debug)]
pub struct ItemScope {
    /// The nearest enclosing block that declares items, as an index into the same list.
    pub parent: Option<usize>,
    pub items: Vec<Item>,
}

#[derive(Debug)]
pub struct Constant {
    pub name: Ident,
    pub ty: Type,
    /// `None` for a trait's required constant. The value of a `static mut` is `ExprKind::Unsupported`.
    pub value: Option<Expr>,
    pub item_scopes: Vec<ItemScope>,
}

/// A struct or an enum. A struct has one variant, with the struct's name.
#[derive(Debug)]
pub struct Adt {
    pub name: Ident,
    pub generics: Generics,
    pub is_enum: bool,
    pub variants: Vec<Variant>,
}

#[derive(Debug)]
pub struct Variant {
    pub name: Ident,
    pub shape: Shape,
    pub fields: Vec<Field>,
    pub discriminant: Option<Expr>,
    /// It carries `#[default]`.
    pub is_default: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Named,
    Tuple,
    Unit,
}

#[derive(Debug)]
pub struct Field {
    /// A tuple's fields are named `0`, `1` and so on.
    pub name: Ident,
    pub visibility: Visibility,
    pub ty: Type,
}

/// `type Name<..>: Bounds = Type;`, free or associated.
#[derive(Debug)]
pub struct Alias {
    pub name: Ident,
    pub generics: Generics,
    pub bounds: Vec<Path>,
    pub ty: Option<Type>,
}

#[derive(Debug)]
pub struct Trait {
    pub name: Ident,
    pub generics: Generics,
    pub supertraits: Vec<Path>,
    pub items: Vec<Item>,
}

#[derive(Debug)]
pub struct Impl {
    pub generics: Generics,
    pub of_trait: Option<Path>,
    pub self_ty: Type,
    pub items: Vec<Item>,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub statements: Vec<Statement>,
    pub tail: Option<Box<Expr>>,
    /// The block's items, as an index into its owner's `item_scopes`.
    pub item_scope: Option<usize>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Statement {
    Let(Box<Let>),
    /// A macro call here may expand to several statements.
    Expr {
        expr: Expr,
        semicolon: bool,
    },
}

#[derive(Clone, Debug)]
pub struct Let {
    pub pattern: Pattern,
    pub ty: Option<Type>,
    pub value: Option<Expr>,
    pub otherwise: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

/// Parentheses leave no node, but `(a.f)()` stays a `Call` and is no `MethodCall`.
#[derive(Clone, Debug)]
pub enum ExprKind {
    Literal(Literal),
    Path(QualifiedPath),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    Assign(Box<Expr>, Box<Expr>),
    CompoundAssign(BinaryOp, Box<Expr>, Box<Expr>),
    Borrow {
        mutable: bool,
        inner: Box<Expr>,
    },
    Cast(Box<Expr>, Box<Type>),
    Call(Box<Expr>, Vec<Expr>),
    MethodCall {
        receiver: Box<Expr>,
        method: Box<Segment>,
        args: Vec<Expr>,
    },
    Field(Box<Expr>, Ident),
    Index(Box<Expr>, Box<Expr>),
    Try(Box<Expr>),
    Tuple(Vec<Expr>),
    Array(Vec<Expr>),
    Repeat(Box<Expr>, Box<Expr>),
    Struct {
        path: QualifiedPath,
        fields: Vec<(Ident, Expr)>,
        base: Option<Box<Expr>>,
    },
    Range {
        start: Option<Box<Expr>>,
        end: Option<Box<Expr>>,
        inclusive: bool,
    },
    Closure(Box<Closure>),
    Block(Option<Ident>, Block),
    If(Box<Expr>, Block, Option<Box<Expr>>),
    /// In a condition or a guard.
    Let(Box<Pattern>, Box<Expr>),
    Match(Box<Expr>, Vec<Arm>),
    Loop(Option<Ident>, Block),
    While(Option<Ident>, Box<Expr>, Block),
    For(Option<Ident>, Box<Pattern>, Box<Expr>, Block),
    Break(Option<Ident>, Option<Box<Expr>>),
    Continue(Option<Ident>),
    Return(Option<Box<Expr>>),
    /// `_` on the left of an assignment.
    Underscore,
    Macro(MacroCall),
    Unsupported(&'static str),
}

#[derive(Clone, Debug)]
pub struct Closure {
    pub is_move: bool,
    pub params: Vec<(Pattern, Option<Type>)>,
    pub output: Option<Type>,
    pub body: Expr,
}

#[derive(Clone, Debug)]
pub struct Arm {
    pub pattern: Pattern,
    pub guard: Option<Expr>,
    pub body: Expr,
}

#[derive(Clone, Debug)]
pub enum Literal {
    /// The suffix is empty where there is none. `1f32` is a `Float`.
    Int {
        value: u128,
        suffix: Name,
    },
    /// The digits are kept, because rounding through `f64` to `f32` can differ from rounding once.
    Float {
        digits: Name,
        suffix: Name,
    },
    Bool(bool),
    Char(char),
    Byte(u8),
    Str(Name),
    Bytes(Rc<[u8]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Deref,
    Not,
    Neg,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    BitAnd,
    BitOr,
    BitXor,
    Shl,
    Shr,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    And,
    Or,
}

#[derive(Clone, Debug)]
pub struct Pattern {
    pub kind: PatternKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum PatternKind {
    Wild,
    /// `..` among the elements of a tuple or slice.
    Rest,
    /// A binding, or a constant or unit variant of that name.
    Ident {
        name: Ident,
        by_ref: bool,
        mutable: bool,
        sub: Option<Box<Pattern>>,
    },
    /// A literal, perhaps negated, or a path.
    Value(Box<Expr>),
    Range {
        start: Option<Box<Expr>>,
        end: Option<Box<Expr>>,
        inclusive: bool,
    },
    Ref {
        mutable: bool,
        inner: Box<Pattern>,
    },
    Tuple(Vec<Pattern>),
    TupleStruct(QualifiedPath, Vec<Pattern>),
    Struct {
        path: QualifiedPath,
        fields: Vec<(Ident, Pattern)>,
        has_rest: bool,
    },
    Slice(Vec<Pattern>),
    Or(Vec<Pattern>),
    Macro(MacroCall),
    Unsupported(&'static str),
}
