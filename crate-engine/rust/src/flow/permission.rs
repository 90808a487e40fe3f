//! Whether a place may be changed or moved out of, whatever happened to it before.

use super::Subject;
use super::graph::{Access, Event};
use super::place::{Place, Root, Step};
use crate::items::Lang;
use crate::problem::{Checked, Problem};
use crate::syntax::ast::Span;
use rehearsal_host::program::Mistake;

pub(super) fn check(subject: &Subject<'_>, event: &Event) -> Checked<()> {
    let Event { access, place, span } = event;
    let is_variable = place.local().is_some() && place.steps.is_empty();
    let show = || place.show(subject);
    let refusal = match access {
        Access::Move => why_fixed(subject, place).map(|why| format!("cannot move out of {}, {why}", show())),
        Access::Borrow => {
            why_immutable(subject, place).map(|why| format!("cannot borrow {} as mutable, {why}", show()))
        }
        // `let x; x = 1;` needs no `mut`. Whether an assignment is the first depends on the path to it, so `moves`
        // decides that.
        Access::Assign if is_variable => None,
        Access::Update if is_variable => why_immutable(subject, place).map(|_| assigned_twice(subject, place)),
        Access::Assign | Access::Update => {
            why_immutable(subject, place).map(|why| format!("cannot assign to {}, {why}", show()))
        }
        Access::Declare | Access::Bind | Access::Inspect | Access::Read => None,
    };
    refusal.map_or(Ok(()), |message| match access {
        Access::Move => Err(Problem::error(*span, message)),
        _ => Err(unchangeable(subject, place, *span, message)),
    })
}

/// A closure cannot give a variable its first value.
pub(super) fn check_captured(subject: &Subject<'_>, Event { access, place, span }: &Event) -> Checked<()> {
    match (*access == Access::Assign).then(|| why_immutable(subject, place)).flatten() {
        Some(why) => {
            Err(unchangeable(subject, place, *span, format!("cannot assign to {}, {why}", place.show(subject))))
        }
        None => Ok(()),
    }
}

/// An error about changing a place. It names the variable, if a `mut` on that might help.
pub(super) fn unchangeable(subject: &Subject<'_>, place: &Place, span: Span, message: String) -> Box<Problem> {
    let is_behind_a_reference = place.steps.iter().any(|(step, _)| matches!(step, Step::SharedRef | Step::MutableRef));
    let problem = Problem::error(span, message);
    match place.local().map(|local| &subject.body[local]) {
        Some(local) if !local.is_mutable && !is_behind_a_reference => {
            problem.because(Mistake::Immutable { variable: local.name.to_string() })
        }
        _ => problem,
    }
}

pub(super) fn assigned_twice(subject: &Subject<'_>, variable: &Place) -> String {
    format!("cannot assign twice to immutable variable {}", variable.show(subject))
}

fn why_fixed(subject: &Subject<'_>, place: &Place) -> Option<String> {
    let Some((step, from)) = place.steps.iter().rfind(|(step, _)| !step.is_owned()) else {
        return matches!(place.root, Root::Static(_)).then(|| "which belongs to a static item".into());
    };
    Some(match step {
        Step::SharedRef => "which is behind a shared reference".into(),
        Step::MutableRef => "which is behind a mutable reference".into(),
        _ => format!("which is inside a `{}`", subject.items.printer().show(from)),
    })
}

fn why_immutable(subject: &Subject<'_>, place: &Place) -> Option<String> {
    // What a `&mut` points at may change even where the reference itself may not.
    let mut must_be_mutable = true;
    for (step, from) in place.steps.iter().rev() {
        let lacking = |name| Some(format!("as `{}` does not implement `{name}`", subject.items.printer().show(from)));
        match step {
            Step::SharedRef => return Some("which is behind a `&` reference".into()),
            Step::MutableRef => must_be_mutable = false,
            Step::Target if subject.lacks(Lang::DerefMut, std::slice::from_ref(from)) => return lacking("DerefMut"),
            Step::Index(_) if subject.items.lang.list_element(from).is_some() => {}
            Step::Index(index) if subject.lacks(Lang::IndexMut, &[from.clone(), index.clone()]) => {
                return lacking("IndexMut");
            }
            Step::Target | Step::Index(_) => must_be_mutable = true,
            Step::Field { .. } | Step::Element(_) | Step::Unbox => {}
        }
    }
    match place.root {
        Root::Static(id) => Some(format!("as `{}` is an immutable static item", subject.items.def(id).name)),
        Root::Local(local) if must_be_mutable && !subject.body[local].is_mutable => {
            Some(format!("as `{}` is not declared as mutable", subject.body[local].name))
        }
        Root::Local(_) | Root::Temporary => None,
    }
}
