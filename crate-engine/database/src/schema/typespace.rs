//! The numbers that a compiled module gives its own types, by which the server's messages refer to them.

use super::{Declarations, TableDeclaration};
use crate::value::{Member, Name, Type, TypeName};
use rustc_hash::FxHashMap;

#[derive(Debug, Default)]
pub(super) struct Typespace {
    /// In the order of their numbers.
    pub types: Vec<Type>,
    numbers: FxHashMap<TypeName, usize>,
}

impl Typespace {
    /// A module registers its items in the order of their names, and each type when it first meets it.
    pub fn of(module: &Declarations) -> Typespace {
        if let Some(types) = module.numbered_types.clone() {
            let numbers = types.iter().enumerate().filter_map(|(number, ty)| Some((ty.name()?.clone(), number)));
            return Typespace { numbers: numbers.collect(), types };
        }
        let types_of = |members: &[Member]| members.iter().map(|member| member.ty.clone()).collect::<Vec<_>>();
        let mut items: Vec<(&Name, Vec<Type>)> = Vec::new();
        items.extend(module.tables.iter().map(|table| (&table.accessor, vec![row_type(table)])));
        for function in module.reducers.iter().chain(&module.procedures) {
            let types = types_of(&function.parameters).into_iter().chain(function.returns.clone());
            items.push((&function.accessor, types.collect()));
        }
        for view in &module.views {
            items.push((&view.accessor, types_of(&view.parameters).into_iter().chain([view.row.clone()]).collect()));
        }
        items.sort_by_key(|(name, _)| *name);

        let mut typespace = Typespace::default();
        items.iter().flat_map(|(_, types)| types).for_each(|ty| typespace.register(ty));
        typespace
    }

    fn register(&mut self, ty: &Type) {
        if let Some(name) = ty.name() {
            if self.numbers.contains_key(name) {
                return;
            }
            self.numbers.insert(name.clone(), self.types.len());
            self.types.push(ty.clone());
        }
        match ty {
            Type::Array(element) => self.register(element),
            _ => ty.members().iter().for_each(|member| self.register(&member.ty)),
        }
    }

    pub fn number(&self, name: Option<&TypeName>) -> Option<usize> {
        self.numbers.get(name?).copied()
    }

    /// The type where it is used: `&0` if the module defines it.
    pub fn spell_use(&self, ty: &Type) -> String {
        self.reference(ty).unwrap_or_else(|| self.spell_definition(ty))
    }

    /// The type's own members, with references to the module's other types.
    pub fn spell_definition(&self, ty: &Type) -> String {
        ty.spell(&|inner| self.reference(inner))
    }

    pub fn number_of(&self, ty: &Type) -> Option<usize> {
        match ty {
            Type::Recursive(wanted) => self.types.iter().position(|ty| ty.name().is_some_and(|it| it.name == *wanted)),
            _ => self.number(ty.name()),
        }
    }

    fn reference(&self, ty: &Type) -> Option<String> {
        Some(format!("&{}", self.number_of(ty)?))
    }
}

pub(super) fn row_type(table: &TableDeclaration) -> Type {
    let fields = table.columns.iter();
    let fields =
        fields.map(|column| Member { name: column.name.clone(), ty: column.ty.clone(), at: column.at.clone() });
    Type::product(table.row_name.clone(), fields.collect())
}
