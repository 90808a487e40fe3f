//! An impl's members, against those of its trait.

use super::first_repeat;
use crate::defs::Def;
use crate::items::Items;
use crate::problem::{Checked, Problem};
use crate::traits::Solver;
use crate::types::{DefId, Head, TraitRef};

pub(super) fn check_distinct(items: &Items, owner: DefId) -> Checked<()> {
    let members = items.def(owner).members.iter().map(|&member| items.def(member));
    match first_repeat(members, |member| (&member.name, member.is_alias())) {
        Some(member) => Err(Problem::error(member.span, format!("duplicate definitions with name `{}`", member.name))),
        None => Ok(()),
    }
}

pub(super) fn check(items: &Items, id: DefId) -> Checked<()> {
    let def = items.def(id);
    let (Some(of), false) = (&items.impl_header(id)?.of_trait, def.is_generated) else { return Ok(()) };
    check_distinct(items, id)?;
    let of_trait = items.def(of.id);
    // The library's other traits may have members that the real ones do not.
    let is_faithful = !items.defs.is_library(of.id) || items.defs.crate_name(of_trait.module) == "std";
    let required = of_trait.members.iter().map(|&member| items.def(member)).filter(|member| is_required(member));
    let missing = required.filter(|member| counterpart(items, id, member).is_none());
    let missing: Vec<_> = missing.map(|member| format!("`{}`", member.name)).collect();
    if is_faithful && items.defs.is_fully_known(id) && !missing.is_empty() {
        return Err(Problem::error(
            def.span,
            format!("not all trait items implemented, missing: {}", missing.join(", ")),
        ));
    }
    for &member in &def.members {
        match counterpart(items, of.id, items.def(member)) {
            Some(declared) if is_faithful => check_signature(items, of, declared, member)?,
            None if !items.defs.is_library(of.id) && items.defs.is_fully_known(of.id) => {
                let message = format!("`{}` is not a member of trait `{}`", items.def(member).name, of_trait.name);
                return Err(Problem::error(items.def(member).span, message));
            }
            _ => {}
        }
    }
    Ok(())
}

fn is_required(member: &Def) -> bool {
    !member.has_value() && !["native", "intrinsic", "unsupported"].iter().any(|name| member.has_attribute(name))
}

fn counterpart(items: &Items, owner: DefId, member: &Def) -> Option<DefId> {
    if member.is_alias() {
        items.defs.type_member(owner, &member.name)
    } else {
        items.defs.value_member(owner, &member.name)
    }
}

fn check_signature(items: &Items, of: &TraitRef, declared: DefId, given: DefId) -> Checked<()> {
    let (Some(model), Some(function)) = (items.def(declared).as_fn(), items.def(given).as_fn()) else { return Ok(()) };
    let name = &function.name.name;
    let (wanted, found) = (model.params.len(), function.params.len());
    if wanted != found || model.has_receiver != function.has_receiver {
        let span = function.params.first().map_or(function.name.span, |(pattern, _)| pattern.span);
        return Err(Problem::error(
            span,
            format!("method `{name}` does not take the parameters that its trait declares"),
        ));
    }
    if items.generics(declared).identity.len() > of.args.len() {
        return Ok(());
    }
    let (model, actual) = (items.signature(declared)?, items.signature(given)?);
    let output_span = function.output.as_ref().map_or(function.name.span, |ty| ty.span);
    let spans = function.params.iter().map(|(_, ty)| ty.span).chain([output_span]);
    let pairs = model.params.iter().zip(&actual.params).chain([(&model.output, &actual.output)]);
    let mut solver = Solver::new(items, items.predicates(given)?);
    for ((wanted, found), span) in pairs.zip(spans) {
        let (wanted, found) = (solver.evaluate(&wanted.substitute(&of.args), span)?, solver.evaluate(found, span)?);
        if wanted != found && !wanted.any(&|part| matches!(part.head(), Head::Opaque(..))) {
            let mut problem = solver.mismatch(&wanted, &found, span);
            problem.message = format!("method `{name}` has an incompatible type for its trait: {}", problem.message);
            return Err(problem);
        }
    }
    Ok(())
}
