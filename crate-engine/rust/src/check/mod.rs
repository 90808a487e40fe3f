//! Checks the types of one body, and writes out what the source leaves implicit.
//!
//! It infers as rustc does, in one pass from first statement to last. The first problem ends a body's check.

mod call;
mod closure;
mod coerce;
mod control;
mod expr;
mod finish;
mod instances;
mod method;
mod operator;
mod path;
mod pattern;
mod place;
mod real_members;
mod record;
mod reuse;

pub use instances::{Instance, Instances};

use super::defs::{DefKind, ModuleId, Visibility};
use super::expand::Macro;
use super::items::{Items, Lang, TypeScope};
use super::problem::{Checked, Problem};
use super::syntax::ast::{self, Ident, Mark, Span};
use super::traits::{Solver, VarKind};
use super::tree::{Body, Expr, ExprId, ExprKind, LocalId};
use super::types::{DefId, Head, Predicate, TraitRef, Ty};
use std::rc::Rc;

struct Checker<'a> {
    items: &'a Items,
    solver: Solver<'a>,
    owner: DefId,
    /// What the owner's parameters stand for: themselves, or a number type.
    args: &'a [Ty],
    /// The innermost block that declares items, or else the owner's module.
    module: ModuleId,
    body: Body,
    /// The locals in scope, innermost last.
    scope: Vec<(Ident, LocalId)>,
    targets: Vec<control::Target>,
    label_count: u32,
    /// What `return` takes. `None` in a constant.
    returns: Option<Ty>,
    /// Nothing reaches the code that is being checked.
    diverges: bool,
    /// The variables made for expressions that never finish, such as `return`. One that nothing else constrains gets a
    /// default at the end.
    diverging_vars: Vec<Ty>,
}

/// The type that the context would like. It guides inference, and is enforced elsewhere.
type Hint<'t> = Option<&'t Ty>;

fn check_body(items: &Items, owner: DefId, args: &[Ty]) -> Checked<Body> {
    let def = items.def(owner);
    let assumed: Vec<_> = items.predicates(owner)?.iter().map(|predicate| predicate.substitute(args)).collect();
    let mut checker = Checker {
        items,
        solver: Solver::new(items, &assumed),
        owner,
        args,
        module: def.module,
        body: Body::default(),
        scope: Vec::new(),
        targets: Vec::new(),
        label_count: 0,
        returns: None,
        diverges: false,
        diverging_vars: Vec::new(),
    };
    checker.body.value = match &def.kind {
        DefKind::Fn(function) if let Some(body) = &function.body => checker.function(function, body)?,
        DefKind::Const(constant) | DefKind::Static(constant) if let Some(value) = &constant.value => {
            let ty = checker.declared(items.type_of(owner)?, constant.ty.span);
            checker.coerced(value, &ty)?
        }
        _ => return Err(Problem::unsupported(def.span, format!("`{}`", items.defs.path_of(owner)))),
    };
    checker.finish()
}

impl Checker<'_> {
    fn function(&mut self, function: &ast::Function, body: &ast::Expr) -> Checked<ExprId> {
        let signature = self.items.signature(self.owner)?;
        let span = function.output.as_ref().map_or(function.name.span, |output| output.span);
        self.body.hidden_types = self.solver.table.fresh_args(signature.opaque_bounds.len());
        for bound in signature.opaque_bounds.iter().flatten() {
            let bound = bound.map(|ty| self.with_hidden_types(ty).substitute(self.args));
            self.solver.require(&bound, span);
        }
        let returns = self.declared(&self.with_hidden_types(&signature.output), span);
        for ((pattern, written), ty) in function.params.iter().zip(&signature.params) {
            let ty = self.declared(ty, written.span);
            let pattern = self.declare(pattern, &ty)?;
            self.body.params.push(pattern);
        }
        self.returns = Some(returns.clone());
        let value = self.expr(body, Some(&returns))?;
        // rustc blames a body that ends without a value on the signature.
        let lacks_value = matches!(self.body[value].kind, ExprKind::Block { tail: None, .. });
        self.coerce(value, &returns)
            .map_err(|problem| if lacks_value { Box::new(Problem { span, ..*problem }) } else { problem })?;
        Ok(value)
    }

    /// Inside a function, each `impl Trait` of its result is a variable.
    fn with_hidden_types(&self, ty: &Ty) -> Ty {
        match ty.head() {
            _ if !ty.has_aliases() => ty.clone(),
            Head::Opaque(id, index) if id == self.owner => self.body.hidden_types[index as usize].clone(),
            _ => ty.map_args(|arg| self.with_hidden_types(arg)),
        }
    }

    /// A type in terms of the owner's parameters, made ready for inference.
    fn declared(&mut self, ty: &Ty, span: Span) -> Ty {
        self.solver.normalize(&ty.substitute(self.args), span)
    }

    /// Reads types as they are written in the body. They are not yet [`Self::declared`].
    fn reading<T>(&mut self, read: impl FnOnce(&mut TypeScope<'_>) -> Checked<T>) -> Checked<T> {
        let mut fresh = || self.solver.table.fresh();
        read(&mut TypeScope::new(self.items, Some(self.owner), self.module).inferring(&mut fresh))
    }

    fn written(&mut self, ty: &ast::Type) -> Checked<Ty> {
        let read = self.reading(|scope| scope.ty(ty))?;
        known(&read, ty.span)?;
        Ok(self.declared(&read, ty.span))
    }

    fn add(&mut self, kind: ExprKind, ty: Ty, span: Span) -> ExprId {
        self.body.exprs.push(Expr { kind, ty, span });
        ExprId(self.body.exprs.len() as u32 - 1)
    }

    /// Puts a node around an expression. The outer node takes the id, so whatever refers to it stays right.
    fn wrap(&mut self, id: ExprId, kind: impl FnOnce(ExprId) -> ExprKind, ty: Ty) {
        let inner = self.add(kind(ExprId(self.body.exprs.len() as u32)), ty, self.body[id].span);
        self.body.exprs.swap(id.0 as usize, inner.0 as usize);
    }

    fn ty_of(&self, id: ExprId) -> Ty {
        self.body[id].ty.clone()
    }

    fn fresh(&mut self) -> Ty {
        self.solver.table.fresh()
    }

    /// The type with its head as far as it can be known by now.
    fn shallow(&mut self, ty: &Ty) -> Checked<Ty> {
        if self.solver.table.open_kind(ty).is_some() {
            self.solver.solve()?;
        }
        Ok(self.solver.table.shallow(ty))
    }

    /// The type with its head known, as a field access or a call needs it. Fails if inference has not got that far.
    fn settled(&mut self, ty: &Ty, span: Span) -> Checked<Ty> {
        let ty = self.shallow(ty)?;
        known(&ty, span)?;
        if self.is_open(&ty) { Err(uninferred(span)) } else { Ok(ty) }
    }

    fn is_open(&mut self, ty: &Ty) -> bool {
        self.solver.table.open_kind(ty) == Some(VarKind::Any)
    }

    fn unify(&mut self, expected: &Ty, found: &Ty, span: Span) -> Checked<()> {
        if self.solver.table.unify(expected, found) { Ok(()) } else { Err(self.solver.mismatch(expected, found, span)) }
    }

    /// Requires `args[0]: lang<args[1..]>`.
    fn require(&mut self, lang: Lang, args: &[Ty], span: Span) {
        self.solver.require(&Predicate::Implements(TraitRef::new(self.items.lang.id(lang), args)), span);
    }

    /// `<args[0] as lang<args[1..]>>::name`, which also requires the impl.
    fn projected(&mut self, lang: Lang, name: &str, args: &[Ty], span: Span) -> Ty {
        match self.items.defs.type_member(self.items.lang.id(lang), name) {
            Some(item) => self.solver.normalize(&Ty::new(Head::Projection(item), args), span),
            None => Ty::unknown(format!("`{lang:?}::{name}`")),
        }
    }

    fn macro_of(&self, call: &ast::MacroCall) -> Checked<Rc<Macro>> {
        self.items.resolver.resolve_macro(self.module, &call.path, self.owner)
    }

    /// Code that the library or a macro wrote may name what the user's code may not.
    fn is_trusted(&self, name: &Ident) -> bool {
        name.mark != Mark::default()
            || self.items.def(self.owner).is_generated
            || self.items.defs.is_library(self.owner)
    }

    fn can_see(&self, visibility: Visibility, name: &Ident) -> bool {
        self.is_trusted(name) || self.items.defs.can_see(self.module, visibility)
    }
}

fn known(ty: &Ty, span: Span) -> Checked<()> {
    ty.unknown_part().map_or(Ok(()), |reason| Err(Problem::unsupported(span, reason)))
}

/// A type that is still unknown is unsupported and no error, because rustc may have inferred more by this point.
fn uninferred(span: Span) -> Box<Problem> {
    Problem::unsupported(span, "a type that cannot be inferred here (add an annotation)")
}
