//! What a closure captures, and so how it may be called.

use super::graph::{Access, Event};
use super::permission;
use super::place::{Place, Step};
use super::trace::Trace;
use crate::items::Lang;
use crate::problem::{Checked, Problem};
use crate::tree::{Expr, ExprId, LocalId};
use crate::types::{DefId, Head, Predicate, Ty};
use std::collections::BTreeMap;

pub(super) struct Habits {
    /// Its first move out of something that it captured.
    consumes: Option<Event>,
    /// Its first change to something that it captured.
    changes: Option<Event>,
    pub is_copy: bool,
}

struct Capture {
    place: Place,
    is_by_value: bool,
    is_changed: bool,
}

/// From this edition on, `|| player.name.len()` captures only `player.name`. Before it, that captures all of `player`.
const PRECISE_CAPTURES: u16 = 2021;

impl Trace<'_> {
    pub fn closure(&mut self, expr: &Expr) -> Checked<()> {
        let Head::Closure(_, index) = expr.ty.head() else { return Ok(()) };
        let closure = &self.subject.body.closures[index as usize];
        let (outside, events, evaluated) = (self.at, self.events.len(), self.outside_closures.len());
        self.function(&closure.params, closure.value)?;
        self.at = outside;
        self.outside_closures.truncate(evaluated);
        let mut uses = self.events.split_off(events);
        uses.retain(|event| event.place.local().is_some_and(|local| !closure.locals.contains(&local)));
        uses.iter().try_for_each(|event| permission::check_captured(self.subject, event))?;

        let mut is_copy = true;
        for Capture { place, is_by_value, is_changed } in self.captures(closure.is_move, &uses) {
            let access = match is_by_value {
                true if self.moves(&place.ty) => Access::Move,
                false if is_changed => Access::Borrow,
                _ => Access::Read,
            };
            is_copy &= access == Access::Read;
            self.note(Event { access, place, span: expr.span });
        }
        let consumes = uses.iter().find(|event| event.access == Access::Move).cloned();
        let changes = uses.into_iter().find(|event| event.access.is_write());
        self.closures.insert(index, Habits { consumes, changes, is_copy });
        Ok(())
    }

    /// The places that a closure captures. One that uses both `a.b` and `a.b.c` captures only `a.b`.
    fn captures(&self, is_move: bool, uses: &[Event]) -> impl Iterator<Item = Capture> + use<> {
        let items = self.subject.items;
        let is_precise = items.defs.config_of(items.def(self.subject.def).module).edition >= PRECISE_CAPTURES;
        let capture = |event: &Event| {
            let is_by_value = is_move || event.access == Access::Move;
            // A part of a box's contents can be borrowed alone, but only the whole box can be taken.
            let is_followed =
                |step: &Step| matches!(step, Step::Field { .. }) || (*step == Step::Unbox && !is_by_value);
            let place = event.place.before(|step| !is_precise || !is_followed(step));
            Capture { place, is_by_value, is_changed: event.access.is_write() }
        };
        let mut wanted: Vec<_> = uses.iter().map(capture).collect();
        wanted.sort_by_key(|capture| capture.place.steps.len());
        let mut by_local = BTreeMap::<Option<LocalId>, Vec<Capture>>::new();
        for capture in wanted {
            let others = by_local.entry(capture.place.local()).or_default();
            match others.iter_mut().find(|other| other.place.contains(&capture.place)) {
                Some(whole) => {
                    whole.is_by_value |= capture.is_by_value;
                    whole.is_changed |= capture.is_changed;
                }
                None => others.push(capture),
            }
        }
        by_local.into_values().flatten()
    }

    fn habits(&self, ty: &Ty) -> Option<&Habits> {
        match ty.head() {
            Head::Closure(owner, index) if owner == self.subject.def => self.closures.get(&index),
            _ => None,
        }
    }

    /// What calling a value of this type does to it.
    pub fn access_to_call(&self, callee: &Ty) -> Access {
        let items = self.subject.items;
        let strictest = match (callee.head(), self.habits(callee)) {
            (_, Some(Habits { consumes: Some(_), .. })) => Some(Lang::FnOnce),
            (_, Some(Habits { changes: Some(_), .. })) => Some(Lang::FnMut),
            (Head::Param(_), _) => self.strictest_bound(&items.elaborate(self.subject.bounds.to_vec()), callee),
            _ => None,
        };
        match strictest {
            Some(Lang::FnOnce) if self.subject.lacks(Lang::Copy, std::slice::from_ref(callee)) => Access::Move,
            Some(Lang::FnOnce) if self.habits(callee).is_some() => Access::Move,
            Some(Lang::FnMut) => Access::Borrow,
            _ => Access::Read,
        }
    }

    fn strictest_bound(&self, bounds: &[Predicate], ty: &Ty) -> Option<Lang> {
        let is_required =
            |id: DefId| bounds.iter().map(Predicate::trait_ref).any(|it| it.id == id && it.self_ty() == ty);
        [Lang::Fn, Lang::FnMut, Lang::FnOnce].into_iter().find(|&lang| is_required(self.subject.items.lang.id(lang)))
    }

    /// A closure that may be called again must keep what it captured, and a `Fn` must not change it.
    pub fn check_closure_arguments(&self, callee: ExprId, args: &[ExprId]) -> Checked<()> {
        let (items, body) = (self.subject.items, self.subject.body);
        let Head::FnItem(function) = body[callee].ty.head() else { return Ok(()) };
        for (&arg, param) in args.iter().zip(&items.signature(function)?.params) {
            let Some(habits) = self.habits(&body[arg].ty) else { continue };
            let (event, verb, kind) = match (self.strictest_bound(items.predicates(function)?, param), habits) {
                (Some(Lang::FnMut), Habits { consumes: Some(event), .. }) => (event, "move out of", "FnMut"),
                (Some(Lang::Fn), Habits { consumes: Some(event), .. }) => (event, "move out of", "Fn"),
                (Some(Lang::Fn), Habits { changes: Some(event), .. }) => (event, "change", "Fn"),
                _ => continue,
            };
            let place = event.place.show(self.subject);
            let message = format!("cannot {verb} {place}, a captured variable in an `{kind}` closure");
            return Err(Problem::error(event.span, message));
        }
        Ok(())
    }
}
