//! Gives a compiled module's declarations the places that they have in its source, so that a fix can be an edit.

use super::typespace::Typespace;
use super::{Declarations, FunctionDeclaration};
use crate::value::{Member, Name, Type, TypeName};
use rustc_hash::FxHashMap;

impl Declarations {
    /// Copies each place from whatever has the same name in `source`. Nothing but places changes.
    pub fn place_like(&mut self, source: &Declarations) {
        let types = Typespace::of(source).types.into_iter().filter_map(|ty| Some((ty.name()?.name.clone(), ty)));
        let placer = Placer { types: types.collect() };
        for table in &mut self.tables {
            table.row_name = table.row_name.as_ref().map(|name| placer.name(name));
            table.columns.iter_mut().for_each(|column| column.ty = placer.ty(&column.ty));
            let Some(twin) = source.tables.iter().find(|it| it.accessor == table.accessor) else { continue };
            table.at.clone_from(&twin.at);
            for column in &mut table.columns {
                column.at = twin.columns.iter().find(|it| it.name == column.name).and_then(|it| it.at.clone());
            }
            for index in &mut table.indexes {
                index.at = twin.indexes.iter().find(|it| it.accessor == index.accessor).and_then(|it| it.at.clone());
            }
        }
        placer.functions(&mut self.reducers, &source.reducers);
        placer.functions(&mut self.procedures, &source.procedures);
        placer.functions(&mut self.handlers, &source.handlers);
        for view in &mut self.views {
            let twin = source.views.iter().find(|it| it.accessor == view.accessor);
            view.parameters = placer.members(&view.parameters, twin.map_or(&[], |it| &it.parameters));
            (view.row, view.at) = (placer.ty(&view.row), twin.and_then(|it| it.at.clone()));
        }
        for variable in &mut self.environment {
            variable.at = source.environment.iter().find(|it| it.name == variable.name).and_then(|it| it.at.clone());
        }
        for filter in &mut self.filters {
            filter.at = source.filters.iter().find(|it| it.sql == filter.sql).and_then(|it| it.at.clone());
        }
        self.numbered_types.iter_mut().flatten().for_each(|ty| *ty = placer.ty(ty));
    }
}

struct Placer {
    /// The source's own types.
    types: FxHashMap<Name, Type>,
}

impl Placer {
    fn functions(&self, functions: &mut [FunctionDeclaration], twins: &[FunctionDeclaration]) {
        for function in functions {
            let twin = twins.iter().find(|it| it.accessor == function.accessor);
            function.parameters = self.members(&function.parameters, twin.map_or(&[], |it| &it.parameters));
            function.returns = function.returns.as_ref().map(|ty| self.ty(ty));
            function.at = twin.and_then(|it| it.at.clone());
        }
    }

    fn name(&self, name: &TypeName) -> TypeName {
        TypeName { at: self.types.get(&name.name).and_then(|twin| twin.name()?.at.clone()), ..name.clone() }
    }

    fn members(&self, members: &[Member], twins: &[Member]) -> Vec<Member> {
        let place = |name: &Name| twins.iter().find(|twin| twin.name == *name)?.at.clone();
        members.iter().map(|it| Member { name: it.name.clone(), ty: self.ty(&it.ty), at: place(&it.name) }).collect()
    }

    fn ty(&self, ty: &Type) -> Type {
        let make = match ty {
            Type::Array(element) => return Type::array(self.ty(element)),
            Type::Product(_) => Type::product,
            Type::Sum(_) => Type::sum,
            _ => return ty.clone(),
        };
        let twins = ty.name().and_then(|name| self.types.get(&name.name)).map_or(&[][..], Type::members);
        make(ty.name().map(|name| self.name(name)), self.members(ty.members(), twins))
    }
}
