//! Fields, indexing and `*`, and the dereferences that they imply.

use super::{Checker, uninferred};
use crate::items::Lang;
use crate::problem::{Checked, Problem};
use crate::syntax::ast::{self, Ident, Span};
use crate::tree::{ExprId, ExprKind};
use crate::types::{DefId, Head, IntTy, TraitRef, Ty};

/// A `Deref` impl can lead to itself.
const MAX_DEREFS: usize = 32;

impl Checker<'_> {
    /// The type of `*value`, if it has one.
    pub(super) fn deref_target(&mut self, ty: &Ty, span: Span) -> Checked<Option<Ty>> {
        let ty = self.solver.table.shallow(ty);
        let may_be_overloaded =
            matches!(ty.head(), Head::Adt(_) | Head::Param(_) | Head::Opaque(..) | Head::Projection(_));
        let target = match ty.referent().or(self.items.lang.pointee(&ty)) {
            Some(target) => target.clone(),
            None if may_be_overloaded
                && self.solver.may_hold(&TraitRef::new(self.items.lang.id(Lang::Deref), [ty.clone()])) =>
            {
                self.projected(Lang::Deref, "Target", &[ty], span)
            }
            None => return Ok(None),
        };
        self.shallow(&target).map(Some)
    }

    /// Adds the type behind the last of `steps`, if there is one.
    pub(super) fn step_further(&mut self, steps: &mut Vec<Ty>, span: Span) -> Checked<bool> {
        let Some(last) = steps.last().filter(|_| steps.len() < MAX_DEREFS) else { return Ok(false) };
        Ok(self.deref_target(last, span)?.map(|target| steps.push(target)).is_some())
    }

    /// The expression's type, then each that dereferencing reaches.
    pub(super) fn deref_steps(&mut self, id: ExprId) -> Checked<Vec<Ty>> {
        let span = self.body[id].span;
        let mut steps = vec![self.settled(&self.ty_of(id), span)?];
        while self.step_further(&mut steps, span)? {}
        Ok(steps)
    }

    /// Puts one `*` around the expression for each of `targets`.
    pub(super) fn dereference(&mut self, id: ExprId, targets: &[Ty]) {
        targets.iter().for_each(|target| self.wrap(id, ExprKind::Deref, target.clone()));
    }

    pub(super) fn explicit_deref(&mut self, pointer: &ast::Expr, span: Span) -> Checked<ExprId> {
        let pointer = self.expr(pointer, None)?;
        let ty = self.settled(&self.ty_of(pointer), span)?;
        match self.deref_target(&ty, span)? {
            Some(target) => Ok(self.add(ExprKind::Deref(pointer), target, span)),
            None => {
                let message = format!("type `{}` cannot be dereferenced", self.solver.show(&ty));
                Err(Problem::error_if(self.solver.is_ordinary(&ty), span, message))
            }
        }
    }

    pub(super) fn field(&mut self, base: &ast::Expr, name: &Ident, span: Span) -> Checked<ExprId> {
        let base = self.expr(base, None)?;
        let mut steps = vec![self.settled(&self.ty_of(base), span)?];
        let mut private = None;
        loop {
            let ty = steps[steps.len() - 1].clone();
            let index = match ty.head() {
                Head::Tuple => name.name.parse().ok().filter(|&index| index < ty.args().len()),
                Head::Adt(adt) if !self.items.defs.is_enum(adt) => {
                    let found = self.field_index(adt, 0, name);
                    found.unwrap_or_else(|problem| private.replace(problem).and(None))
                }
                _ if self.is_open(&ty) => return Err(uninferred(span)),
                _ => None,
            };
            if let Some(index) = index {
                self.dereference(base, &steps[1..]);
                let field_ty = self.field_ty(&ty, 0, index, span)?;
                return Ok(self.add(ExprKind::Field(base, index as u32), field_ty, span));
            }
            if !self.step_further(&mut steps, span)? {
                super::known(&ty, span)?;
                let owner = self.solver.show(&steps[0]);
                let message = format!("no field `{}` on type `{owner}`", name.name);
                return Err(private.unwrap_or_else(|| {
                    Problem::error_if(self.solver.is_ordinary(&ty), name.span, message)
                        .because_absent(&name.name, &owner)
                }));
            }
        }
    }

    /// Fails if the field exists and is private.
    pub(super) fn field_index(&self, adt: DefId, variant: u32, name: &Ident) -> Checked<Option<usize>> {
        let fields = self.items.defs.variants(adt).get(variant as usize).map_or(&[][..], |variant| &variant.fields);
        let Some(index) = fields.iter().position(|field| field.name.name == name.name) else { return Ok(None) };
        if self.is_field_visible(adt, &fields[index], name) {
            return Ok(Some(index));
        }
        let message = format!("field `{}` of struct `{}` is private", name.name, self.items.def(adt).name);
        Err(Problem::error_if(self.items.defs.is_fully_known(adt), name.span, message))
    }

    pub(super) fn is_field_visible(&self, adt: DefId, field: &ast::Field, named_by: &Ident) -> bool {
        let items = self.items;
        items.defs.is_enum(adt)
            || self.can_see(items.defs.visibility(&field.visibility, items.def(adt).module), named_by)
    }

    pub(super) fn field_ty(&mut self, ty: &Ty, variant: u32, index: usize, span: Span) -> Checked<Ty> {
        Ok(match ty.head() {
            Head::Adt(adt) => {
                let declared = &self.items.declared_fields(adt)?[variant as usize][index];
                self.solver.normalize(&declared.substitute(ty.args()), span)
            }
            _ => ty.args()[index].clone(),
        })
    }

    pub(super) fn index(&mut self, base: &ast::Expr, index: &ast::Expr, span: Span) -> Checked<ExprId> {
        let (base, index) = (self.expr(base, None)?, self.expr(index, None)?);
        let steps = self.deref_steps(base)?;
        let index_ty = self.shallow(&self.ty_of(index))?;
        for (count, ty) in steps.iter().enumerate() {
            let args = [ty.clone(), self.fresh()];
            let is_position = !self.is_open(&index_ty) && self.items.lang.list_element(ty).is_some();
            let output = match self.items.lang.list_element(ty) {
                Some(element) if is_position && self.solver.table.unify(&index_ty, &Ty::int(IntTy::Usize)) => {
                    element.clone()
                }
                _ if self.is_open(ty) => return Err(uninferred(span)),
                _ if self.solver.may_hold(&TraitRef::new(self.items.lang.id(Lang::Index), args.clone())) => {
                    let output = self.projected(Lang::Index, "Output", &args, self.body[index].span);
                    self.coerce(index, &args[1])?;
                    output
                }
                _ => continue,
            };
            self.dereference(base, &steps[1..=count]);
            return Ok(self.add(ExprKind::Index(base, index), output, span));
        }
        let is_certain = steps.iter().all(|ty| self.solver.is_ordinary(ty));
        Err(Problem::error_if(
            is_certain,
            span,
            format!("cannot index into a value of type `{}`", self.solver.show(&steps[0])),
        ))
    }
}
