//! Blocks, and the items that they declare.

use super::expr::attributes_of;
use super::{Builder, Scopes};
use crate::syntax::ast::*;

impl Builder<'_> {
    /// Builds the body of a function or constant, and collects the items that its blocks declare.
    pub fn with_item_scopes<T>(
        &mut self,
        build: impl FnOnce(&mut Self) -> syn::Result<T>,
    ) -> syn::Result<(T, Vec<ItemScope>)> {
        let outer = self.scopes.replace(Scopes::default());
        let built = build(self);
        let scopes = std::mem::replace(&mut self.scopes, outer);
        Ok((built?, scopes.unwrap_or_default().all))
    }

    pub(super) fn block(&mut self, block: &syn::Block) -> syn::Result<Block> {
        self.statements(&block.stmts, self.span(block.brace_token.span.join()))
    }

    pub fn statements(&mut self, statements: &[syn::Stmt], span: Span) -> syn::Result<Block> {
        let mut block = Block { statements: Vec::new(), tail: None, item_scope: None, span };
        let items = self.declared_items(statements)?;
        let outer_scope = self.scopes.as_ref().and_then(|scopes| scopes.current);
        if !items.is_empty() {
            let Some(scopes) = &mut self.scopes else {
                block.tail =
                    Some(Box::new(Expr { kind: ExprKind::Unsupported("an item declared in this place"), span }));
                return Ok(block);
            };
            block.item_scope = Some(scopes.all.len());
            scopes.current = block.item_scope;
            scopes.all.push(ItemScope { parent: outer_scope, items });
        }
        for statement in statements {
            if let Some(statement) = self.statement(statement)? {
                block.statements.push(statement);
            }
        }
        if let Some(scopes) = &mut self.scopes {
            scopes.current = outer_scope;
        }
        let is_tail = |last: &mut Statement| matches!(last, Statement::Expr { semicolon: false, .. });
        let ends_in_semicolon = matches!(statements.last(), Some(syn::Stmt::Expr(syn::Expr::Verbatim(_), Some(_))));
        if let Some(Statement::Expr { expr, .. }) = block.statements.pop_if(|last| is_tail(last) && !ends_in_semicolon)
        {
            block.tail = Some(Box::new(expr));
        }
        Ok(block)
    }

    fn declared_items(&mut self, statements: &[syn::Stmt]) -> syn::Result<Vec<Item>> {
        let mut items = Vec::new();
        for statement in statements {
            match statement {
                syn::Stmt::Item(item) => items.extend(self.detached(|builder| builder.item(item.clone()))?),
                syn::Stmt::Macro(it) if self.config.keeps(&it.attrs)? => {
                    items.extend(self.detached(|builder| builder.declaring_macro(&it.mac))?.into_iter().flatten());
                }
                _ => {}
            }
        }
        Ok(items)
    }

    /// An item is no part of the body around it.
    fn detached<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scopes.take();
        let built = build(self);
        self.scopes = outer;
        built
    }

    /// `None` for an item, an empty statement, or one that is not compiled.
    fn statement(&mut self, statement: &syn::Stmt) -> syn::Result<Option<Statement>> {
        Ok(Some(match statement {
            syn::Stmt::Local(local) if self.config.keeps(&local.attrs)? => Statement::Let(self.local(local)?),
            syn::Stmt::Expr(syn::Expr::Verbatim(tokens), _) if tokens.is_empty() => return Ok(None),
            syn::Stmt::Expr(expr, semicolon) if self.config.keeps(attributes_of(expr))? => {
                Statement::Expr { expr: self.expr(expr)?, semicolon: semicolon.is_some() }
            }
            syn::Stmt::Macro(it) if self.config.keeps(&it.attrs)? && self.macros.declaring(&it.mac.path).is_none() => {
                Statement::Expr { expr: self.macro_expr(&it.mac)?, semicolon: it.semi_token.is_some() }
            }
            _ => return Ok(None),
        }))
    }

    fn local(&mut self, local: &syn::Local) -> syn::Result<Box<Let>> {
        let (pattern, ty) = self.typed_pattern(&local.pat)?;
        let mut built = Box::new(Let { pattern, ty, value: None, otherwise: None });
        if let Some(init) = &local.init {
            built.value = Some(self.expr(&init.expr)?);
            built.otherwise = init.diverge.as_ref().map(|(_, otherwise)| self.expr(otherwise)).transpose()?;
        }
        Ok(built)
    }
}
