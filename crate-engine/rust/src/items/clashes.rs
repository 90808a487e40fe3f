//! Names that an import brings into a module which already has them.

use super::module::Import;
use super::{Items, ModuleId, Namespace, Res};
use crate::problem::Problem;
use crate::syntax::ast::{Name, Span};

impl Items {
    pub fn clashing_imports(&self) -> impl Iterator<Item = Box<Problem>> {
        self.own_modules().flat_map(move |module| {
            let imports = self.module(module).imports.iter().enumerate();
            imports.filter_map(move |(index, import)| {
                let name = import.syntax.name.as_ref().filter(|name| &*name.name != "_")?;
                let other = [Namespace::Type, Namespace::Value]
                    .into_iter()
                    .find_map(|namespace| self.rival(module, index, &name.name, namespace))?;
                let is_later = (other.chunk.0, other.line) > (name.span.chunk.0, name.span.line);
                let message = format!("the name `{}` is defined multiple times", name.name);
                Some(Problem::error(if is_later { other } else { name.span }, message))
            })
        })
    }

    /// The declaration or the earlier import that has the same name.
    fn rival(&self, module: ModuleId, index: usize, name: &Name, namespace: Namespace) -> Option<Span> {
        let scope = self.module(module);
        // The library's modules and constructors may stand in namespaces where the real ones do not.
        let is_sure = |import: &Import| match self.import_target(module, import, namespace) {
            Some(Res::Def(id)) => {
                !self.is_library(id) || namespace == Namespace::Type || self.def(id).as_fn().is_some()
            }
            Some(Res::Module(id)) => !self.is_library_module(id),
            _ => false,
        };
        let namesakes = scope.imports_by_name.get(name)?;
        let earlier = namesakes[..namesakes.partition_point(|&other| other < index)].last();
        let rival = match scope.names[namespace as usize].get(name) {
            Some((Res::Def(id), _)) => self.def(*id).span,
            _ => earlier.map(|&other| &scope.imports[other]).filter(|other| is_sure(other))?.syntax.path.span,
        };
        is_sure(&scope.imports[index]).then_some(rival)
    }
}
