//! The server's validation. It reports many errors at once, but some hide others, so the order of the checks matters.
//! Two reducers of one name, for example, are reported only if every table, type and function is sound by itself.

mod environment;
mod functions;
mod tables;

use super::names::{Canonicalizer, check_name};
use super::typespace::Typespace;
use super::{Column, Declarations, Invalid, Problem, RowFilter, Schema, ValidationError};
use crate::value::{Location, Name, Type};
use rustc_hash::FxHashSet;
use std::rc::Rc;

impl Declarations {
    /// Gives everything its canonical name.
    ///
    /// # Errors
    ///
    /// Everything that the server would say against the module, in its order.
    pub fn validate(&self) -> Result<Schema, Invalid> {
        let mut validator = Validator {
            module: self,
            typespace: Typespace::of(self),
            canonical: Canonicalizer::new(self.case_policy),
            taken: FxHashSet::default(),
            errors: self
                .flaws
                .iter()
                .map(|it| ValidationError { problem: Problem::Flaw(it.clone()), at: None })
                .collect(),
        };
        let schema = validator.schema();
        let mut errors = validator.errors;
        errors.extend(environment::check(&self.environment).err());
        errors.sort();
        errors.dedup_by(|a, b| a.problem == b.problem);
        schema.filter(|_| errors.is_empty()).ok_or(Invalid { errors })
    }
}

/// A check that returns `None` has reported why.
struct Validator<'a> {
    module: &'a Declarations,
    typespace: Typespace,
    canonical: Canonicalizer,
    /// Tables, views, indexes, constraints, sequences and schedules share one set of names.
    taken: FxHashSet<Name>,
    errors: Vec<ValidationError>,
}

/// Every item, if all are there. Unlike `collect`, it goes on after a failure.
fn all<T>(items: impl Iterator<Item = Option<T>>) -> Option<Vec<T>> {
    items.collect::<Vec<_>>().into_iter().collect()
}

impl Validator<'_> {
    fn schema(&mut self) -> Option<Schema> {
        let module = self.module;
        let reducers = all(module.reducers.iter().map(|reducer| self.function(reducer)));
        let procedures = all(module.procedures.iter().map(|procedure| self.function(procedure)));
        let views = all(module.views.iter().map(|view| self.view(view)));
        let mut tables = all(module.tables.iter().map(|table| self.table(table)));
        self.check_types();
        for (table, declared) in tables.iter_mut().flatten().zip(&module.tables) {
            table.schedule = self.schedule(table, declared);
        }
        self.check_lifecycles(reducers.as_deref().unwrap_or_default());
        let handlers = self.handlers();
        self.so_far_so_good()?;

        let (mut reducers, mut procedures, mut views, mut tables) = (reducers?, procedures?, views?, tables?);
        self.check_function_names(&reducers, &procedures, &views);
        self.so_far_so_good()?;
        self.link_schedules(&mut tables, &mut reducers, &mut procedures)?;
        for (view, declared) in views.iter_mut().zip(&module.views) {
            view.primary_key = self.view_key(view, declared, &tables);
        }

        let mut environment = module.environment.clone();
        environment.sort_by(|a, b| a.name.cmp(&b.name));
        let mut seen = FxHashSet::default();
        let filters: Vec<RowFilter> = module.filters.iter().filter(|it| seen.insert(&it.sql)).cloned().collect();
        let (tables, views) = (tables.into_iter().map(Rc::new).collect(), views.into_iter().map(Rc::new).collect());
        let typespace = Rc::new(std::mem::take(&mut self.typespace));
        Some(Schema {
            case_policy: module.case_policy,
            is_1x: module.is_1x,
            typespace,
            tables,
            reducers,
            procedures,
            handlers,
            routes: module.routes.clone(),
            views,
            environment,
            filters,
        })
    }

    fn so_far_so_good(&self) -> Option<()> {
        self.errors.is_empty().then_some(())
    }

    fn report(&mut self, problem: Problem, at: &Option<Location>) {
        self.errors.push(ValidationError { problem, at: at.clone() });
    }

    fn refuse<T>(&mut self, problem: Problem, at: &Option<Location>) -> Option<T> {
        self.report(problem, at);
        None
    }

    fn identifier(&mut self, name: &Name, at: &Option<Location>) -> Option<Name> {
        match check_name(name) {
            Ok(()) => Some(name.clone()),
            Err(error) => self.refuse(Problem::BadName(error), at),
        }
    }

    fn canonical_name(&mut self, accessor: &Name, explicit: Option<&Name>, at: &Option<Location>) -> Option<Name> {
        let name = explicit.cloned().unwrap_or_else(|| self.canonical.policy.canonical(accessor));
        self.identifier(&name, at)
    }

    fn claim(&mut self, name: Name, at: &Option<Location>) -> Option<Name> {
        if self.taken.insert(name.clone()) { Some(name) } else { self.refuse(Problem::DuplicateName { name }, at) }
    }

    fn column(&mut self, accessor: &Name, ty: &Type, at: &Option<Location>) -> Option<Column> {
        let accessor = self.identifier(accessor, at)?;
        let name = self.canonical_name(&accessor, None, at)?;
        Some(Column { name, accessor, ty: self.canonical.ty(ty), default: None, at: at.clone() })
    }

    fn check_types(&mut self) {
        let mut names = FxHashSet::default();
        for (number, ty) in self.typespace.types.clone().iter().enumerate() {
            for member in ty.members() {
                if let Err(error) = check_name(&member.name) {
                    let ty = self.typespace.spell_definition(ty);
                    self.report(Problem::BadMemberName { number, ty, error }, &member.at);
                }
            }
            let Some(declared) = ty.name() else { continue };
            let policy = self.canonical.policy;
            let parts = declared.name.split('.').flat_map(|part| part.split("::"));
            let parts = all(parts.map(|part| self.identifier(&policy.canonical_type_name(part), &declared.at)));
            if let Some(name) = parts.map(|parts| parts.join("::"))
                && !names.insert(name.clone())
            {
                self.report(Problem::DuplicateTypeName { name }, &declared.at);
            }
        }
    }
}
