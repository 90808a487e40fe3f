//! The declaration of an environment key.

use super::reader::{Reader, mistake};
use crate::problem::Checked;
use crate::syntax::ast::Export;
use crate::syntax::export::KeyExport;
use crate::types::{Ty, TyKind};
use crate::{ModuleId, Problem};
use rehearsal_database::schema::EnvironmentVariable;

impl Reader<'_> {
    pub fn environment_key(&mut self, module: ModuleId, key: &KeyExport) -> Checked<()> {
        let declared = self.resolve(module, &key.ty)?;
        let is_optional = self.is_std(&declared, "Option");
        let ty = declared.args().first().filter(|_| is_optional).unwrap_or(&declared);
        let allowed = match (self.variant_texts(ty), &key.values) {
            _ if self.is_std(ty, "String") => key.values.clone(),
            (Some(texts), None) => Some(texts),
            (Some(_), Some(_)) => {
                let message = "`#[env(values(...))]` requires `String` or `Option<String>`; \
                               map enum variants with `#[env(value = \"...\")]` instead";
                return Err(Problem::error(key.ty.span, message));
            }
            (None, _) => {
                let message = "environment fields must be `String`, an enum deriving `EnvironmentValue`, or an `Option` of either";
                return Err(mistake(ty, key.ty.span, message));
            }
        };
        let (name, at) = (key.name.name.clone(), self.locate(key.name.span.to(key.ty.span)));
        self.declarations.environment.push(EnvironmentVariable { name, allowed, is_optional, at });
        Ok(())
    }

    /// The values of an enum that derives `EnvironmentValue`.
    fn variant_texts(&self, ty: &Ty) -> Option<Vec<String>> {
        let TyKind::Adt(id, _) = ty.kind() else { return None };
        let adt = self.krate.adt(id)?;
        self.krate.exports().iter().find_map(|(module, export)| match &**export {
            Export::EnvironmentValue { ident, values } if *module == adt.module && ident.name == adt.ast.name.name => {
                Some(values.clone())
            }
            _ => None,
        })
    }
}
