//! Struct literals.

use super::{Checker, Hint};
use crate::items::Lang;
use crate::problem::{Checked, Problem};
use crate::syntax::ast::{self, Ident, Span};
use crate::tree::{ExprId, ExprKind};
use crate::types::{DefId, Ty};
use rehearsal_host::program::Mistake;

impl Checker<'_> {
    pub(super) fn struct_literal(
        &mut self,
        path: &ast::QualifiedPath,
        written: &[(Ident, ast::Expr)],
        base: Option<&ast::Expr>,
        hint: Hint<'_>,
        span: Span,
    ) -> Checked<ExprId> {
        let (ty, variant) = self.braced_variant(path)?;
        let (adt, _) = self.variant_syntax(&ty, variant, span)?;
        self.require_constructible(adt, &ty, span)?;
        let indexes = self.field_indexes(&ty, variant, written.iter().map(|(name, _)| name), span)?;
        let tys = indexes.iter().map(|&index| self.field_ty(&ty, variant, index, span)).collect::<Checked<Vec<_>>>()?;
        let hints = self.hints_for(&tys, &ty, hint);
        let mut fields = Vec::new();
        for (position, (_, value)) in written.iter().enumerate() {
            fields.push((indexes[position] as u32, self.argument(value, &tys[position], &hints[position])?));
        }
        let base = base.map(|base| self.coerced(base, &ty)).transpose()?;
        if base.is_none() {
            self.require_all_fields(&ty, variant, &indexes, path.path.span)?;
        }
        Ok(self.add(ExprKind::Record { variant, fields, base }, ty, span))
    }

    /// The machine runs no destructors, so it must not make a value that has one.
    pub(super) fn require_constructible(&mut self, adt: DefId, ty: &Ty, span: Span) -> Checked<()> {
        if !self.items.defs.is_library(adt)
            && !self.items.impls_for(self.items.lang.id(Lang::Drop), &[ty.head()]).is_empty()
        {
            return Err(Problem::unsupported(span, format!("`{}`, which implements `Drop`", self.items.def(adt).name)));
        }
        self.solver.require_bounds(adt, ty.args(), span)
    }

    /// The fields that a literal or a pattern names, each once.
    pub(super) fn field_indexes<'n>(
        &self,
        ty: &Ty,
        variant: u32,
        names: impl Iterator<Item = &'n Ident>,
        span: Span,
    ) -> Checked<Vec<usize>> {
        let (adt, syntax) = self.variant_syntax(ty, variant, span)?;
        let mut indexes = Vec::new();
        for name in names {
            let index = self.field_index(adt, variant, name)?.ok_or_else(|| {
                let message = format!("`{}` has no field named `{}`", syntax.name.name, name.name);
                Problem::error_if(self.items.defs.is_fully_known(adt), name.span, message)
                    .because_absent(&name.name, &syntax.name.name)
            })?;
            if indexes.contains(&index) {
                return Err(Problem::error(name.span, format!("field `{}` specified more than once", name.name)));
            }
            indexes.push(index);
        }
        Ok(indexes)
    }

    pub(super) fn require_all_fields(&self, ty: &Ty, variant: u32, named: &[usize], span: Span) -> Checked<()> {
        let (adt, syntax) = self.variant_syntax(ty, variant, span)?;
        let missing = syntax.fields.iter().enumerate().filter(|(index, _)| !named.contains(index));
        let missing: Vec<&str> = missing.map(|(_, field)| &*field.name.name).collect();
        let Some(first) = missing.first() else { return Ok(()) };
        let mistake = Mistake::MissingField { field: first.to_string(), owner: syntax.name.name.to_string() };
        let noun = if missing.len() == 1 { "field" } else { "fields" };
        let message = format!("missing {noun} `{}` in `{}`", missing.join("`, `"), syntax.name.name);
        Err(Problem::error_if(self.items.defs.is_fully_known(adt), span, message).because(mistake))
    }
}
