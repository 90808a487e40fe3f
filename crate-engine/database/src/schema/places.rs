//! Gives declarations the places that they have in a module's source, so that a fix can be an edit.

use super::Declarations;
use super::typespace::Typespace;
use crate::value::{Location, Member, Name, Type, TypeName};
use rustc_hash::FxHashMap;

/// The place of the type that has a name, or of one of its members.
type Find<'a> = &'a dyn Fn(&str, Option<&str>) -> Option<Location>;

impl Declarations {
    /// Copies each place from whatever has the same name in `source`. Nothing but places changes.
    pub fn place_like(&mut self, source: &Declarations) {
        let types = Typespace::of(source).types.into_iter().filter_map(|ty| Some((ty.name()?.name.clone(), ty)));
        let types: FxHashMap<Name, Type> = types.collect();
        self.place_types(&|name, member| match member {
            Some(member) => place_among(types.get(name)?.members(), member),
            None => types.get(name)?.name()?.at.clone(),
        });
        for table in &mut self.tables {
            let Some(twin) = source.tables.iter().find(|it| it.accessor == table.accessor) else { continue };
            table.at.clone_from(&twin.at);
            for column in &mut table.columns {
                column.at = twin.columns.iter().find(|it| it.name == column.name).and_then(|it| it.at.clone());
            }
            for index in &mut table.indexes {
                index.at = twin.indexes.iter().find(|it| it.accessor == index.accessor).and_then(|it| it.at.clone());
            }
        }
        let twins = [&source.reducers, &source.procedures, &source.handlers];
        for (functions, twins) in [&mut self.reducers, &mut self.procedures, &mut self.handlers].into_iter().zip(twins)
        {
            for function in functions {
                let Some(twin) = twins.iter().find(|it| it.accessor == function.accessor) else { continue };
                function.parameters.iter_mut().for_each(|it| it.at = place_among(&twin.parameters, &it.name));
                function.at.clone_from(&twin.at);
            }
        }
        for view in &mut self.views {
            let Some(twin) = source.views.iter().find(|it| it.accessor == view.accessor) else { continue };
            view.parameters.iter_mut().for_each(|it| it.at = place_among(&twin.parameters, &it.name));
            view.at.clone_from(&twin.at);
        }
        for variable in &mut self.environment {
            variable.at = source.environment.iter().find(|it| it.name == variable.name).and_then(|it| it.at.clone());
        }
        for filter in &mut self.filters {
            filter.at = source.filters.iter().find(|it| it.sql == filter.sql).and_then(|it| it.at.clone());
        }
    }

    /// Places each named type and its members, wherever it is used.
    pub fn place_types(&mut self, find: Find) {
        let place = |ty: &mut Type| *ty = placed(ty, find);
        for table in &mut self.tables {
            table.row_name.iter_mut().for_each(|it| it.at = find(&it.name, None));
            table.columns.iter_mut().map(|column| &mut column.ty).for_each(place);
        }
        for function in [&mut self.reducers, &mut self.procedures, &mut self.handlers].into_iter().flatten() {
            function.parameters.iter_mut().map(|it| &mut it.ty).chain(&mut function.returns).for_each(place);
        }
        for view in &mut self.views {
            view.parameters.iter_mut().map(|it| &mut it.ty).chain([&mut view.row]).for_each(place);
        }
        self.numbered_types.iter_mut().flatten().for_each(place);
    }
}

fn place_among(members: &[Member], name: &str) -> Option<Location> {
    members.iter().find(|member| *member.name == *name)?.at.clone()
}

fn placed(ty: &Type, find: Find) -> Type {
    let make = match ty {
        Type::Array(element) => return Type::array(placed(element, find)),
        Type::Product(_) => Type::product,
        Type::Sum(_) => Type::sum,
        _ => return ty.clone(),
    };
    let place = |member| find(&ty.name()?.name, member);
    let members = ty.members().iter().map(|it| Member {
        name: it.name.clone(),
        ty: placed(&it.ty, find),
        at: place(Some(&it.name)),
    });
    make(ty.name().map(|name| TypeName { at: place(None), ..name.clone() }), members.collect())
}
