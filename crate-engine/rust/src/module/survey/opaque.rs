//! Columns whose type is from a crate that Rehearsal cannot read.
//!
//! All such types look alike to the migration planner, which therefore doubts every such column. But a column
//! `at: geo::Point` is the same column for as long as the crate `geo` and the spelling stay. The plan watches the crate,
//! and this watches the spelling.

use super::Survey;
use crate::cargo::digest;
use crate::resolve::unknown_crate;
use crate::syntax::Lexeme;
use rehearsal_database::schema::Declarations;
use rehearsal_database::value::{Location, Type};

impl<'a> Survey<'a> {
    /// Whether a change to any opaque type in a table is now sure to be a doubt.
    pub(super) fn note_opaque_columns(&mut self, declared: &Declarations) -> bool {
        let mut aliases = None;
        let mut are_all_watched = true;
        for table in &declared.tables {
            for column in table.columns.iter().filter(|column| column.ty.opaque().is_some()) {
                let mut spellings = vec![&**aliases.get_or_insert_with(|| self.aliases())];
                are_all_watched &= self.gather_spellings(&column.ty, &column.at, &mut spellings);
                let subject = format!("the type of `{}.{}`", table.accessor, column.name);
                self.cannot_see(subject, digest(spellings), "is from another crate", column.at.clone());
            }
        }
        // The planner also doubts a view that returns such a type, and nothing here watches those.
        let views =
            || declared.views.iter().flat_map(|view| view.parameters.iter().map(|it| &it.ty).chain([&view.row]));
        are_all_watched && views().all(|ty| ty.opaque().is_none())
    }

    /// Adds the lines on which the opaque parts of a type are written. False if one is not from a foreign crate.
    fn gather_spellings<'s>(&self, ty: &Type, at: &Option<Location>, spellings: &mut Vec<&'s str>) -> bool
    where
        'a: 's,
    {
        if let Some((at, text)) = at.as_ref().and_then(|at| Some((at, self.source.file(&at.file)?))) {
            let lines = text.lines().take(at.end_line as usize).skip(at.line as usize - 1);
            spellings.extend(lines.map(str::trim));
        }
        match ty {
            Type::Opaque(reason) => self.plan.foreign.iter().any(|it| *unknown_crate(&it.package) == **reason),
            Type::Array(element) => self.gather_spellings(element, &None, spellings),
            _ => {
                let mut parts = ty.members().iter().filter(|member| member.ty.opaque().is_some());
                parts.all(|member| self.gather_spellings(&member.ty, &member.at, spellings))
            }
        }
    }

    /// A digest of the items that can give one spelling another meaning: aliases, and imports that rename or leave the crate.
    fn aliases(&self) -> String {
        let dependencies = self.plan.units.iter().flat_map(|unit| unit.config.dependencies.keys());
        let telling: Vec<&str> = dependencies
            .map(String::as_str)
            .filter(|name| !matches!(*name, "spacetimedb" | "log"))
            .chain(["as", "type"])
            .collect();
        let mut words = Vec::new();
        for code in self.all_code() {
            for (at, _) in code.words().filter(|(_, word)| matches!(*word, "type" | "use")) {
                let end = code.end_where(at, |it| matches!(it, Lexeme::Punct { symbol: ';', .. }));
                let item: Vec<_> = (at..end).map(|at| code.spelling(at)).collect();
                if item.iter().any(|word| telling.contains(word)) {
                    words.extend(item);
                }
            }
        }
        digest(words)
    }
}
