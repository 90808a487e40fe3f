//! Expressions.
//!
//! Those that form chains have small functions of their own, because a chain recurses once for each link.

use super::Builder;
use crate::syntax::ast::*;
use syn::spanned::Spanned;

type Built = syn::Result<Box<Expr>>;

pub(super) struct Range {
    pub start: Option<Box<Expr>>,
    pub end: Option<Box<Expr>>,
    pub inclusive: bool,
}

fn node(kind: ExprKind, span: Span) -> Built {
    Ok(Box::new(Expr { kind, span }))
}

impl Builder<'_> {
    pub fn expr(&mut self, expr: &syn::Expr) -> syn::Result<Expr> {
        self.boxed(expr).map(|expr| *expr)
    }

    pub(super) fn boxed(&mut self, expr: &syn::Expr) -> Built {
        self.depth.nodes += 1;
        let built = match expr {
            syn::Expr::Binary(it) => self.binary(it),
            syn::Expr::MethodCall(it) => self.method_call(it),
            syn::Expr::Field(_) | syn::Expr::Try(_) | syn::Expr::Cast(_) | syn::Expr::Index(_) | syn::Expr::Call(_) => {
                self.postfix(expr)
            }
            syn::Expr::If(it) => self.conditional(it),
            syn::Expr::Paren(it) => self.boxed(&it.expr),
            syn::Expr::Group(it) => self.boxed(&it.expr),
            _ => self.operand(expr),
        };
        self.depth.nodes -= 1;
        built
    }

    fn optional(&mut self, expr: Option<&syn::Expr>) -> syn::Result<Option<Box<Expr>>> {
        expr.map(|expr| self.boxed(expr)).transpose()
    }

    fn binary(&mut self, binary: &syn::ExprBinary) -> Built {
        let (left, right) = (self.boxed(&binary.left)?, self.boxed(&binary.right)?);
        let span = left.span.to(right.span);
        for operand in [&binary.left, &binary.right] {
            if let syn::Expr::Let(it) = &**operand
                && self.config.edition < 2024
                && self.origins.is_text()
            {
                return Err(syn::Error::new(it.let_token.span, "let chains are only allowed in Rust 2024 or later"));
            }
        }
        match binary_operator(&binary.op) {
            Some((op, false)) => node(ExprKind::Binary(op, left, right), span),
            Some((op, true)) => node(ExprKind::CompoundAssign(op, left, right), span),
            None => node(ExprKind::Unsupported("this operator"), span),
        }
    }

    fn method_call(&mut self, call: &syn::ExprMethodCall) -> Built {
        let receiver = self.boxed(&call.receiver)?;
        let span = receiver.span.to(self.span(call.paren_token.span.close()));
        let method = Box::new(self.segment_with(&call.method, call.turbofish.as_ref())?);
        node(ExprKind::MethodCall { receiver, method, args: self.elements(&call.args)? }, span)
    }

    fn postfix(&mut self, expr: &syn::Expr) -> Built {
        let base = self.boxed(match expr {
            syn::Expr::Field(it) => &it.base,
            syn::Expr::Call(it) => &it.func,
            syn::Expr::Try(syn::ExprTry { expr, .. })
            | syn::Expr::Cast(syn::ExprCast { expr, .. })
            | syn::Expr::Index(syn::ExprIndex { expr, .. }) => expr,
            _ => return self.operand(expr),
        })?;
        self.apply_postfix(base, expr)
    }

    fn apply_postfix(&mut self, base: Box<Expr>, expr: &syn::Expr) -> Built {
        let start = base.span;
        let (end, kind) = match expr {
            syn::Expr::Field(it) => {
                let member = self.member(&it.member);
                (member.span, ExprKind::Field(base, member))
            }
            syn::Expr::Call(it) => {
                (self.span(it.paren_token.span.close()), ExprKind::Call(base, self.elements(&it.args)?))
            }
            syn::Expr::Try(it) => (self.span(it.question_token.span), ExprKind::Try(base)),
            syn::Expr::Index(it) => {
                (self.span(it.bracket_token.span.close()), ExprKind::Index(base, self.boxed(&it.index)?))
            }
            syn::Expr::Cast(it) => {
                let ty = self.ty(&it.ty)?;
                (ty.span, ExprKind::Cast(base, Box::new(ty)))
            }
            _ => return Ok(base),
        };
        node(kind, start.to(end))
    }

    fn conditional(&mut self, expr: &syn::ExprIf) -> Built {
        let (condition, then) = (self.boxed(&expr.cond)?, self.block(&expr.then_branch)?);
        let otherwise = match &expr.else_branch {
            Some((_, otherwise)) => Some(self.boxed(otherwise)?),
            None => None,
        };
        let span = self.span(expr.if_token.span).to(otherwise.as_ref().map_or(then.span, |it| it.span));
        node(ExprKind::If(condition, then, otherwise), span)
    }

    fn operand(&mut self, expr: &syn::Expr) -> Built {
        match expr {
            syn::Expr::Lit(it) => node(self.literal(&it.lit)?, self.span(it.lit.span())),
            syn::Expr::Path(it) => {
                let (path, span) = self.qualified_path(it.qself.as_ref(), &it.path)?;
                node(ExprKind::Path(path), span)
            }
            syn::Expr::Unary(it) => {
                let (op, token) = match it.op {
                    syn::UnOp::Deref(token) => (UnaryOp::Deref, token.span),
                    syn::UnOp::Not(token) => (UnaryOp::Not, token.span),
                    _ => (UnaryOp::Neg, it.op.span()),
                };
                self.prefixed(token, &it.expr, |operand| ExprKind::Unary(op, operand))
            }
            syn::Expr::Reference(it) => self.prefixed(it.and_token.span, &it.expr, |inner| ExprKind::Borrow {
                mutable: it.mutability.is_some(),
                inner,
            }),
            syn::Expr::Let(it) => {
                let pattern = Box::new(self.pattern(&it.pat)?);
                self.prefixed(it.let_token.span, &it.expr, |value| ExprKind::Let(pattern, value))
            }
            syn::Expr::Assign(it) => {
                let (place, value) = (self.boxed(&it.left)?, self.boxed(&it.right)?);
                let span = place.span.to(value.span);
                node(ExprKind::Assign(place, value), span)
            }
            syn::Expr::Tuple(it) => {
                node(ExprKind::Tuple(self.elements(&it.elems)?), self.span(it.paren_token.span.join()))
            }
            syn::Expr::Array(it) => {
                node(ExprKind::Array(self.elements(&it.elems)?), self.span(it.bracket_token.span.join()))
            }
            syn::Expr::Repeat(it) => node(
                ExprKind::Repeat(self.boxed(&it.expr)?, self.boxed(&it.len)?),
                self.span(it.bracket_token.span.join()),
            ),
            syn::Expr::Struct(it) => self.struct_literal(it),
            syn::Expr::Range(it) => {
                let (Range { start, end, inclusive }, span) = self.range(it)?;
                node(ExprKind::Range { start, end, inclusive }, span)
            }
            syn::Expr::Closure(it) => self.closure(it),
            syn::Expr::Match(it) => self.match_expr(it),
            syn::Expr::Infer(it) => node(ExprKind::Underscore, self.span(it.underscore_token.span)),
            syn::Expr::Macro(it) => self.macro_expr(&it.mac).map(Box::new),
            _ => self.control_flow(expr),
        }
    }

    fn control_flow(&mut self, expr: &syn::Expr) -> Built {
        let (start, end, kind) = match expr {
            syn::Expr::Block(syn::ExprBlock { label, block, .. }) => {
                let braces = block.brace_token.span;
                (braces.open(), braces.close(), ExprKind::Block(self.label(label), self.block(block)?))
            }
            syn::Expr::Const(it) => {
                (it.const_token.span, it.block.brace_token.span.close(), ExprKind::Block(None, self.block(&it.block)?))
            }
            syn::Expr::Loop(it) => {
                let kind = ExprKind::Loop(self.label(&it.label), self.block(&it.body)?);
                (it.loop_token.span, it.body.brace_token.span.close(), kind)
            }
            syn::Expr::While(it) => {
                let kind = ExprKind::While(self.label(&it.label), self.boxed(&it.cond)?, self.block(&it.body)?);
                (it.while_token.span, it.body.brace_token.span.close(), kind)
            }
            syn::Expr::ForLoop(it) => {
                let pattern = Box::new(self.pattern(&it.pat)?);
                let kind = ExprKind::For(self.label(&it.label), pattern, self.boxed(&it.expr)?, self.block(&it.body)?);
                (it.for_token.span, it.body.brace_token.span.close(), kind)
            }
            syn::Expr::Break(it) => {
                let label = it.label.as_ref().map(|label| self.ident(&label.ident));
                (it.break_token.span, it.break_token.span, ExprKind::Break(label, self.optional(it.expr.as_deref())?))
            }
            syn::Expr::Continue(it) => {
                let label = it.label.as_ref().map(|label| self.ident(&label.ident));
                (it.continue_token.span, it.continue_token.span, ExprKind::Continue(label))
            }
            syn::Expr::Return(it) => {
                (it.return_token.span, it.return_token.span, ExprKind::Return(self.optional(it.expr.as_deref())?))
            }
            // Whatever makes such a call unsafe is unsupported itself, and has a more exact name.
            syn::Expr::Unsafe(it) if let Some(call) = plain_call(&it.block) => return self.boxed(call),
            syn::Expr::Unsafe(it) => {
                (it.unsafe_token.span, it.unsafe_token.span, ExprKind::Unsupported("an `unsafe` block"))
            }
            syn::Expr::Async(it) => {
                (it.async_token.span, it.async_token.span, ExprKind::Unsupported("an `async` block"))
            }
            syn::Expr::Await(it) => (it.await_token.span, it.await_token.span, ExprKind::Unsupported("`await`")),
            syn::Expr::RawAddr(it) => (it.and_token.span, it.raw.span, ExprKind::Unsupported("a raw pointer")),
            other => (other.span(), other.span(), ExprKind::Unsupported("this kind of expression")),
        };
        node(kind, self.between(start, end))
    }

    fn prefixed(
        &mut self,
        prefix: proc_macro2::Span,
        operand: &syn::Expr,
        kind: impl FnOnce(Box<Expr>) -> ExprKind,
    ) -> Built {
        let operand = self.boxed(operand)?;
        let span = self.span(prefix).to(operand.span);
        node(kind(operand), span)
    }

    fn label(&self, label: &Option<syn::Label>) -> Option<Ident> {
        label.as_ref().map(|label| self.ident(&label.name.ident))
    }

    pub(super) fn member(&self, member: &syn::Member) -> Ident {
        match member {
            syn::Member::Named(name) => self.ident(name),
            syn::Member::Unnamed(index) => self.word(&index.index.to_string(), index.span),
        }
    }

    pub(super) fn macro_expr(&mut self, call: &syn::Macro) -> syn::Result<Expr> {
        let call = self.macro_call(call)?;
        Ok(Expr { span: call.span, kind: ExprKind::Macro(call) })
    }

    fn elements(&mut self, list: &syn::punctuated::Punctuated<syn::Expr, syn::Token![,]>) -> syn::Result<Vec<Expr>> {
        let mut elements = Vec::with_capacity(list.len());
        for element in list {
            if self.config.keeps(attributes_of(element))? {
                elements.push(self.expr(element)?);
            }
        }
        Ok(elements)
    }

    pub(super) fn range(&mut self, range: &syn::ExprRange) -> syn::Result<(Range, Span)> {
        let (start, end) = (self.optional(range.start.as_deref())?, self.optional(range.end.as_deref())?);
        let dots = self.span(range.limits.span());
        let span = start.as_ref().map_or(dots, |it| it.span).to(end.as_ref().map_or(dots, |it| it.span));
        Ok((Range { start, end, inclusive: matches!(range.limits, syn::RangeLimits::Closed(_)) }, span))
    }

    fn struct_literal(&mut self, literal: &syn::ExprStruct) -> Built {
        let (path, start) = self.qualified_path(literal.qself.as_ref(), &literal.path)?;
        let span = start.to(self.span(literal.brace_token.span.close()));
        if literal.dot2_token.is_some() && literal.rest.is_none() {
            return node(ExprKind::Unsupported("`..` in a struct on the left of an assignment"), span);
        }
        let mut fields = Vec::with_capacity(literal.fields.len());
        for field in &literal.fields {
            if self.config.keeps(&field.attrs)? {
                fields.push((self.member(&field.member), self.expr(&field.expr)?));
            }
        }
        node(ExprKind::Struct { path, fields, base: self.optional(literal.rest.as_deref())? }, span)
    }

    fn closure(&mut self, closure: &syn::ExprClosure) -> Built {
        if let Some(token) = closure.asyncness {
            return node(ExprKind::Unsupported("an `async` closure"), self.span(token.span));
        }
        let (params, output) = (self.each(&closure.inputs, Self::typed_pattern)?, self.output(&closure.output)?);
        self.prefixed(closure.inputs_begin.span, &closure.body, |body| {
            ExprKind::Closure(Box::new(Closure { is_move: closure.capture.is_some(), params, output, body: *body }))
        })
    }

    fn match_expr(&mut self, expr: &syn::ExprMatch) -> Built {
        let scrutinee = self.boxed(&expr.expr)?;
        let mut arms = Vec::with_capacity(expr.arms.len());
        for arm in &expr.arms {
            if self.config.keeps(&arm.attrs)? {
                let (pattern, guard) = match &arm.pat {
                    syn::Pat::Guard(guarded) => (self.pattern(&guarded.pat)?, Some(self.expr(&guarded.guard)?)),
                    pattern => (self.pattern(pattern)?, None),
                };
                arms.push(Arm { pattern, guard, body: self.expr(&arm.body)? });
            }
        }
        node(ExprKind::Match(scrutinee, arms), self.between(expr.match_token.span, expr.brace_token.span.close()))
    }
}

/// The operator, and whether it also assigns.
fn binary_operator(op: &syn::BinOp) -> Option<(BinaryOp, bool)> {
    macro_rules! operators {
        ($($plain:ident)*; $($op:ident $assigning:ident)*) => {
            match op {
                $(syn::BinOp::$plain(_) => Some((BinaryOp::$plain, false)),)*
                $(syn::BinOp::$op(_) => Some((BinaryOp::$op, false)),)*
                $(syn::BinOp::$assigning(_) => Some((BinaryOp::$op, true)),)*
                _ => None,
            }
        };
    }
    operators! {
        Eq Ne Lt Le Gt Ge And Or;
        Add AddAssign Sub SubAssign Mul MulAssign Div DivAssign Rem RemAssign
        BitAnd BitAndAssign BitOr BitOrAssign BitXor BitXorAssign Shl ShlAssign Shr ShrAssign
    }
}

/// The attributes before an expression. syn gives those before an operator's left side to that side.
pub(super) fn attributes_of(mut expr: &syn::Expr) -> &[syn::Attribute] {
    while let syn::Expr::Assign(syn::ExprAssign { left, .. }) | syn::Expr::Binary(syn::ExprBinary { left, .. }) = expr {
        expr = left;
    }
    macro_rules! own_attributes {
        ($($kind:ident)*) => {
            match expr {
                $(syn::Expr::$kind(it) => &it.attrs[..],)*
                _ => &[],
            }
        };
    }
    own_attributes! {
        Array Block Break Call Closure Const Continue Field ForLoop Group If Index Lit Loop Macro Match MethodCall Paren
        Path Reference Repeat Return Struct Try Tuple Unary Unsafe While
    }
}

/// The call in a block such as `{ now(1, zone) }`, whose arguments are all literals or names.
fn plain_call(block: &syn::Block) -> Option<&syn::Expr> {
    let [syn::Stmt::Expr(expr @ syn::Expr::Call(call), None)] = &block.stmts[..] else { return None };
    let mut parts = call.args.iter().chain([&*call.func]);
    parts.all(|part| matches!(part, syn::Expr::Lit(_) | syn::Expr::Path(_))).then_some(expr)
}
