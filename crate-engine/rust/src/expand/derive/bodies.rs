//! The bodies of derived methods.
//!
//! Each field is a statement of its own, so that a wide struct makes no deep tree, and has the field's span, so that
//! a trait that it lacks is reported there.

use crate::syntax::ast::*;
use std::rc::Rc;

pub(super) const OTHER: &str = "__other";
/// The formatter or the hasher.
pub(super) const SINK: &str = "__sink";

const EQUAL: &str = "::std::cmp::Ordering::Equal";

pub(super) struct Deriving {
    pub adt: Rc<Adt>,
    pub span: Span,
}

/// The borrow of a field of `self` or of `OTHER`.
fn field_of(owner: &str, field: &Field) -> Ident {
    Ident::new(format!("__{owner}_{}", field.name.name), field.name.span)
}

fn read(owner: &str, field: &Field) -> Expr {
    Path::from(field_of(owner, field)).into()
}

impl Deriving {
    pub fn clone_body(&self) -> Expr {
        self.on_self(|variant| {
            self.construct(variant, |field| {
                Expr::call("::std::clone::Clone::clone", vec![read("self", field)], field.name.span)
            })
        })
    }

    pub fn default_body(&self) -> Expr {
        let variant = self.adt.variants.iter().find(|variant| variant.is_default || !self.adt.is_enum);
        let default = |field: &Field| Expr::call("::std::default::Default::default", Vec::new(), field.name.span);
        variant.map_or_else(|| self.block(Vec::new(), None), |variant| self.construct(variant, default))
    }

    pub fn debug_body(&self) -> Expr {
        self.on_self(|variant| {
            let start = vec![self.name(SINK), Expr::text(variant.name.name.clone(), self.span)];
            let (method, builder) = match variant.shape {
                Shape::Named => ("debug_struct", "::std::fmt::DebugStruct"),
                Shape::Tuple => ("debug_tuple", "::std::fmt::DebugTuple"),
                Shape::Unit => return Expr::call("::std::fmt::Formatter::write_str", start, self.span),
            };
            let local = PatternKind::Ident { name: self.ident("__builder"), by_ref: false, mutable: true, sub: None };
            let value = Some(Expr::call(&format!("::std::fmt::Formatter::{method}"), start, self.span));
            let mut statements =
                vec![Statement::Let(Box::new(Let { pattern: self.pattern(local), ty: None, value, otherwise: None }))];
            let borrow = || self.expr(ExprKind::Borrow { mutable: true, inner: Box::new(self.name("__builder")) });
            statements.extend(variant.fields.iter().map(|field| {
                let label = (variant.shape == Shape::Named).then(|| Expr::text(field.name.name.clone(), self.span));
                let args = [Some(borrow()), label, Some(read("self", field))].into_iter().flatten().collect();
                statement(Expr::call(&format!("{builder}::field"), args, field.name.span))
            }));
            self.block(statements, Some(Expr::call(&format!("{builder}::finish"), vec![borrow()], self.span)))
        })
    }

    pub fn hash_body(&self) -> Expr {
        let hash = |value, span| statement(Expr::call("::std::hash::Hash::hash", vec![value, self.name(SINK)], span));
        let tag = (self.adt.variants.len() > 1).then(|| hash(self.discriminant("self").borrowed(), self.span));
        let fields = self.on_self(|variant| {
            self.block(variant.fields.iter().map(|field| hash(read("self", field), field.name.span)).collect(), None)
        });
        self.block(tag.into_iter().collect(), Some(fields))
    }

    pub fn eq_body(&self) -> Expr {
        let yes = self.expr(ExprKind::Literal(Literal::Bool(true)));
        self.comparison("::std::cmp::PartialEq::eq", self.pattern(PatternKind::Value(Box::new(yes.clone()))), yes)
    }

    pub fn cmp_body(&self) -> Expr {
        self.comparison(
            "::std::cmp::Ord::cmp",
            self.pattern(PatternKind::Value(Box::new(self.name(EQUAL)))),
            self.name(EQUAL),
        )
    }

    pub fn partial_cmp_body(&self) -> Expr {
        const SOME: &str = "::std::option::Option::Some";
        let equal = self.pattern(PatternKind::Value(Box::new(self.name(EQUAL))));
        let tie = self.pattern(PatternKind::TupleStruct(Path::new(SOME, self.span).into(), vec![equal]));
        self.comparison("::std::cmp::PartialOrd::partial_cmp", tie, Expr::call(SOME, vec![self.name(EQUAL)], self.span))
    }

    /// Compares field by field until a result is not `tie`, and different variants by their discriminants.
    fn comparison(&self, compare: &str, tie: Pattern, when_tied: Expr) -> Expr {
        let step = |field: &Field| {
            let result = Expr::call(compare, vec![read("self", field), read(OTHER, field)], field.name.span);
            let decided = self.expr(ExprKind::Return(Some(Box::new(self.name("__result")))));
            let arms =
                vec![arm(tie.clone(), self.block(Vec::new(), None)), arm(self.ident("__result").into(), decided)];
            statement(self.expr(ExprKind::Match(Box::new(result), arms)))
        };
        let with_fields = self.adt.variants.iter().filter(|variant| !variant.fields.is_empty() || !self.adt.is_enum);
        let mut arms: Vec<_> = with_fields
            .map(|variant| {
                let both =
                    PatternKind::Tuple(vec![self.destructure(variant, "self"), self.destructure(variant, OTHER)]);
                arm(self.pattern(both), self.block(variant.fields.iter().map(step).collect(), Some(when_tied.clone())))
            })
            .collect();
        if self.adt.is_enum {
            let tags = ["self", OTHER].map(|owner| self.discriminant(owner).borrowed());
            arms.push(arm(self.pattern(PatternKind::Wild), Expr::call(compare, tags.into(), self.span)));
        }
        self.expr(ExprKind::Match(
            Box::new(self.expr(ExprKind::Tuple(vec![self.name("self"), self.name(OTHER)]))),
            arms,
        ))
    }

    fn on_self(&self, body: impl Fn(&Variant) -> Expr) -> Expr {
        let arms: Vec<_> = self.adt.variants.iter().map(|it| arm(self.destructure(it, "self"), body(it))).collect();
        let this = Box::new(self.name("self"));
        let scrutinee = if arms.is_empty() { Box::new(self.expr(ExprKind::Unary(UnaryOp::Deref, this))) } else { this };
        self.expr(ExprKind::Match(scrutinee, arms))
    }

    fn path_of(&self, variant: &Variant) -> QualifiedPath {
        let mut path = Path::from(Ident { span: self.span, ..self.adt.name.clone() });
        path.segments.extend(self.adt.is_enum.then(|| Ident { span: self.span, ..variant.name.clone() }.into()));
        path.into()
    }

    fn destructure(&self, variant: &Variant, owner: &str) -> Pattern {
        let fields = variant.fields.iter().map(|field| (field.name.clone(), field_of(owner, field).into())).collect();
        self.pattern(PatternKind::Struct { path: self.path_of(variant), fields, has_rest: false })
    }

    fn construct(&self, variant: &Variant, value: impl Fn(&Field) -> Expr) -> Expr {
        let fields = variant.fields.iter().map(|field| (field.name.clone(), value(field))).collect();
        self.expr(ExprKind::Struct { path: self.path_of(variant), fields, base: None })
    }

    fn discriminant(&self, owner: &str) -> Expr {
        Expr::call("$library::std::intrinsics::discriminant", vec![self.name(owner)], self.span)
    }

    fn block(&self, statements: Vec<Statement>, tail: Option<Expr>) -> Expr {
        Block { statements, tail: tail.map(Box::new), item_scope: None, span: self.span }.into()
    }

    fn ident(&self, name: &str) -> Ident {
        Ident::new(name, self.span)
    }

    fn name(&self, path: &str) -> Expr {
        Path::new(path, self.span).into()
    }

    fn expr(&self, kind: ExprKind) -> Expr {
        Expr { kind, span: self.span }
    }

    fn pattern(&self, kind: PatternKind) -> Pattern {
        Pattern { kind, span: self.span }
    }
}

fn statement(expr: Expr) -> Statement {
    Statement::Expr { expr, semicolon: true }
}

fn arm(pattern: Pattern, body: Expr) -> Arm {
    Arm { pattern, guard: None, body }
}
