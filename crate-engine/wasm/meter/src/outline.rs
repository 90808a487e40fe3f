//! What can be told of a module without running it.

use crate::Refusal;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use wasmparser::types::{EntityType, TypesRef};
use wasmparser::{KnownCustom, Name, Parser, Payload, ValType};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Outline {
    /// What the module calls itself.
    pub name: Option<String>,
    pub imports: Vec<Import>,
    /// Those of the original binary.
    pub exports: Vec<(String, Extern)>,
    /// Demangled, by the function's index.
    pub function_names: BTreeMap<u32, String>,
    /// The index of the function that runs when the module is instantiated, and the offset of its body.
    pub start: Option<(u32, u32)>,
    /// The names under which the new binary exports the mutable globals.
    pub globals: Vec<String>,
    /// Offsets in the new binary from which it is a copy of the old, each with that offset in the old. In order.
    pub(crate) origins: Vec<(u32, u32)>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Import {
    pub module: String,
    pub name: String,
    pub ty: Extern,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Extern {
    /// Its signature, as in `(func (param i32 i64) (result i32))`.
    Function(String),
    Memory,
    Table,
    Global,
}

impl Extern {
    /// A function whose parameters and results have these types, each list with spaces between its items.
    pub fn function(parameters: &str, results: &str) -> Self {
        let part = |word, types: &str| if types.is_empty() { String::new() } else { format!(" ({word} {types})") };
        Self::Function(format!("(func{}{})", part("param", parameters), part("result", results)))
    }

    fn of(entity: EntityType, types: TypesRef<'_>) -> Self {
        let list = |types: &[ValType]| Vec::from_iter(types.iter().map(ToString::to_string)).join(" ");
        match entity {
            EntityType::Func(id) | EntityType::Tag(id) => {
                let signature = types[id].unwrap_func();
                Self::function(&list(signature.params()), &list(signature.results()))
            }
            EntityType::Memory(_) => Self::Memory,
            EntityType::Table(_) => Self::Table,
            EntityType::Global(_) => Self::Global,
        }
    }
}

impl Outline {
    pub(crate) fn of(binary: &[u8], types: TypesRef<'_>) -> Result<Self, Refusal> {
        let import = |(module, name, ty): (&str, &str, _)| Import {
            module: module.into(),
            name: name.into(),
            ty: Extern::of(ty, types),
        };
        let export = |(name, ty): (&str, _)| (name.to_owned(), Extern::of(ty, types));
        let mut outline = Self {
            imports: types.core_imports().into_iter().flatten().map(import).collect(),
            exports: types.core_exports().into_iter().flatten().map(export).collect(),
            ..Self::default()
        };
        let mut next_function = outline.imports.iter().filter(|it| matches!(it.ty, Extern::Function(_))).count() as u32;
        for payload in Parser::new(0).parse_all(binary) {
            match payload? {
                Payload::StartSection { func, .. } => outline.start = Some((func, 0)),
                Payload::CodeSectionEntry(body) => {
                    if let Some((_, offset)) = outline.start.as_mut().filter(|(start, _)| *start == next_function) {
                        *offset = body.range().start as u32;
                    }
                    next_function += 1;
                }
                Payload::CustomSection(section) => {
                    // Names that cannot be read are only lost: they make no module invalid.
                    if let KnownCustom::Name(names) = section.as_known() {
                        names.into_iter().map_while(Result::ok).for_each(|names| outline.take_names(names));
                    }
                }
                _ => {}
            }
        }
        Ok(outline)
    }

    fn take_names(&mut self, names: Name<'_>) {
        match names {
            Name::Module { name, .. } => self.name = Some(name.into()),
            Name::Function(names) => {
                let names = names.into_iter().map_while(Result::ok);
                self.function_names.extend(names.map(|it| (it.index, demangle(it.name))));
            }
            _ => {}
        }
    }

    pub fn export(&self, name: &str) -> Option<&Extern> {
        self.exports.iter().find(|(exported, _)| exported == name).map(|(_, ty)| ty)
    }

    /// Where an instruction of the new binary was in the old.
    pub fn original_offset(&self, offset: u32) -> u32 {
        let copied = self.origins[..self.origins.partition_point(|(new, _)| *new <= offset)].last();
        copied.map_or(offset, |(new, old)| old + (offset - new))
    }
}

fn demangle(name: &str) -> String {
    let as_cpp = || cpp_demangle::Symbol::new(name).ok()?.demangle(&Default::default()).ok();
    rustc_demangle::try_demangle(name).map(|it| it.to_string()).ok().or_else(as_cpp).unwrap_or_else(|| name.into())
}
