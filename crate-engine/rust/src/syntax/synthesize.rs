//! Short ways to make syntax that nobody typed.

use super::ast::*;

impl Ident {
    pub fn new(name: impl Into<Name>, span: Span) -> Ident {
        Ident { name: name.into(), span, mark: Mark::default() }
    }
}

impl Attribute {
    pub fn flag(name: &str) -> Attribute {
        Attribute { name: name.into(), value: None }
    }
}

impl Item {
    pub fn generated(kind: ItemKind, span: Span) -> Item {
        Item { kind, visibility: Visibility::Private, attributes: vec![Attribute::flag("generated")], span }
    }
}

impl From<Ident> for Segment {
    fn from(ident: Ident) -> Segment {
        Segment { ident, args: Vec::new(), bindings: Vec::new() }
    }
}

impl From<Ident> for Path {
    fn from(ident: Ident) -> Path {
        Path { global: false, span: ident.span, segments: vec![ident.into()] }
    }
}

impl Path {
    /// From text such as `::std::fmt::Debug`.
    pub fn new(text: &str, span: Span) -> Path {
        let names = text.trim_start_matches("::").split("::");
        Path {
            global: text.starts_with("::"),
            segments: names.map(|name| Ident::new(name, span).into()).collect(),
            span,
        }
    }
}

impl From<Path> for QualifiedPath {
    fn from(path: Path) -> QualifiedPath {
        QualifiedPath { qualifier: None, path }
    }
}

impl From<Path> for Type {
    fn from(path: Path) -> Type {
        Type { span: path.span, kind: TypeKind::Path(path.into()) }
    }
}

impl Type {
    pub fn borrowed(self, mutable: bool) -> Type {
        Type { span: self.span, kind: TypeKind::Ref { mutable, inner: Box::new(self) } }
    }
}

impl From<Path> for Expr {
    fn from(path: Path) -> Expr {
        Expr { span: path.span, kind: ExprKind::Path(path.into()) }
    }
}

impl From<Block> for Expr {
    fn from(block: Block) -> Expr {
        Expr { span: block.span, kind: ExprKind::Block(None, block) }
    }
}

impl Expr {
    /// A call of the function at `path`.
    pub fn call(path: &str, args: Vec<Expr>, span: Span) -> Expr {
        Expr { kind: ExprKind::Call(Box::new(Path::new(path, span).into()), args), span }
    }

    pub fn borrowed(self) -> Expr {
        Expr { span: self.span, kind: ExprKind::Borrow { mutable: false, inner: Box::new(self) } }
    }

    pub fn text(text: Name, span: Span) -> Expr {
        Expr { kind: ExprKind::Literal(Literal::Str(text)), span }
    }
}

impl From<Ident> for Pattern {
    fn from(name: Ident) -> Pattern {
        Pattern { span: name.span, kind: PatternKind::Ident { name, by_ref: false, mutable: false, sub: None } }
    }
}
