//! How the user's types and names are written in a module that stands just after a table's struct.
//!
//! That module starts with `use super::*`, and so sees what the struct sees, private fields among it.

use super::super::{Code, Patch, members};
use super::indented;
use rehearsal_database::schema::{Column, TableSchema};
use rehearsal_database::value::{Location, Member, Type};
use rehearsal_host::program::Source;

/// The place of a table's struct.
pub struct Home<'a> {
    pub source: &'a Source,
    code: Code<'a>,
    file: &'a str,
    /// The struct's name.
    token: usize,
}

impl<'a> Home<'a> {
    pub fn of(source: &'a Source, table: &TableSchema) -> Option<Self> {
        Self::of_item(source, table.row_name.as_ref()?.at.as_ref()?)
    }

    fn of_item(source: &'a Source, name: &Location) -> Option<Self> {
        let ((code, tokens), (file, _)) = Code::at(source, name).zip(source.files.get_key_value(&*name.file))?;
        let is_written_out = matches!(code.spelling(tokens.start.checked_sub(1)?), "struct" | "enum");
        is_written_out.then_some(Self { source, code, file, token: tokens.start })
    }

    pub fn row(&self) -> &'a str {
        self.code.spelling(self.token)
    }

    /// That of the struct, with a space after it if there is any.
    pub fn visibility(&self) -> String {
        let keyword = self.token - 1;
        match self.code.spelling(keyword.wrapping_sub(1)) {
            "pub" => "pub ".into(),
            ")" => {
                self.code.opener(keyword - 1).map_or(String::new(), |it| format!("pub{} ", self.code.text(it..keyword)))
            }
            _ => String::new(),
        }
    }

    pub fn module_mentions(&self, text: &str) -> bool {
        self.source.files.values().any(|file| file.contains(text))
    }

    /// Puts items after the struct.
    pub fn append(&self, items: &str) -> Patch {
        let end = self.code.closer(self.token + 1).unwrap_or(self.token);
        let nested = self.inline_modules().iter().fold(items.to_owned(), |text, _| indented(&text));
        self.code.insert_after(end, format!("\n\n{nested}"))
    }

    /// The items in a module of their own, which sees the user's.
    pub fn module(&self, head: &str, items: &[String]) -> String {
        let has_other_result =
            ["type Result", "::Result;", "Result,", "Result}"].iter().any(|it| self.module_mentions(it));
        let result = if has_other_result { "use std::result::Result;\n" } else { "" };
        let imports = format!("use super::*;\nuse spacetimedb::Table as _;\n{result}");
        format!("{head} {{\n{}\n{}\n}}", indented(&imports), indented(&items.join("\n\n")))
    }

    fn inline_modules(&self) -> Vec<&'a str> {
        let openers = std::iter::successors(self.code.opener(self.token), |&opener| self.code.opener(opener));
        let modules = openers.filter(|opener| self.code.spelling(opener.wrapping_sub(2)) == "mod");
        Vec::from_iter(modules.map(|opener| self.code.spelling(opener - 1))).into_iter().rev().collect()
    }

    fn modules(&self) -> Vec<&'a str> {
        let folders = self.file.trim_end_matches(".rs").split('/').filter(|it| !["lib", "mod"].contains(it));
        folders.chain(self.inline_modules()).collect()
    }

    /// The path from here to an item that stands beside another.
    pub fn path_to(&self, other: &Home, item: &str) -> String {
        let modules = other.modules();
        if modules == self.modules() { item.into() } else { [&["crate"], &*modules, &[item]].concat().join("::") }
    }

    /// The path of one of the user's structs or enums. If this file writes it, that way is known to work.
    pub fn named(&self, ty: &Type) -> Option<String> {
        let definition = Self::of_item(self.source, ty.name()?.at.as_ref()?)?;
        let (code, name) = (&self.code, definition.row());
        let start = |mut token: usize| {
            while code.reads(token.wrapping_sub(2), &[":", ":"]) {
                token = token.saturating_sub(3);
            }
            token
        };
        let written = code.find(&[name]).map(|token| code.text(start(token)..token + 1)).min_by_key(|it| it.len());
        let written = written.filter(|_| definition.file != self.file).map(from_child);
        Some(written.unwrap_or_else(|| self.path_to(&definition, name)))
    }

    /// A type of the module that is being published.
    pub fn ty(&self, ty: &Type) -> Option<String> {
        compose(ty, &mut |_, part| self.ty(part)).or_else(|| self.named(ty))
    }

    /// A column's type as its field has it, which may be an alias or have parameters.
    pub fn column_type(&self, column: &Column) -> Option<String> {
        let (code, field) = Code::at(self.source, column.at.as_ref()?)?;
        let colon = field.clone().find(|&token| code.spelling(token) == ":")?;
        let is_here = *column.at.as_ref()?.file == *self.file;
        if is_here { Some(from_child(code.text(colon + 1..field.end))) } else { self.ty(&column.ty) }
    }

    pub fn member(&self, member: &Member) -> Option<String> {
        members::spelling(self.source, member).map(identifier)
    }

    /// Such as `Class::Mage` or `Some`.
    pub fn variant(&self, ty: &Type, tag: usize) -> Option<String> {
        standard_variant(ty, tag)
            .or_else(|| Some(format!("{}::{}", self.named(ty)?, self.member(ty.members().get(tag)?)?)))
    }
}

fn from_child(path: &str) -> String {
    path.replacen("super::", "super::super::", 1).replace("self::", "super::")
}

/// A type that the module does not define. `part` spells each type within it, by its position. `None` for any other.
pub fn compose(ty: &Type, part: &mut dyn FnMut(usize, &Type) -> Option<String>) -> Option<String> {
    Some(match (ty, ty.as_option(), ty.as_result()) {
        _ if ty.name().is_some() => return None,
        (_, Some(some), _) => format!("Option<{}>", part(0, some)?),
        (_, _, Some((ok, err))) => format!("Result<{}, {}>", part(0, ok)?, part(1, err)?),
        (Type::Array(item), ..) => format!("Vec<{}>", part(0, item)?),
        (Type::Int(int), ..) if int.bits() > 128 => format!("spacetimedb::sats::{}", ty.rust()),
        _ if ty.wrapped().is_some() || ty.is_schedule_at() => format!("spacetimedb::{}", ty.rust()),
        (Type::Product(_), ..) if ty.is_unit() => "()".into(),
        (Type::Product(_) | Type::Sum(_) | Type::Recursive(_) | Type::Opaque(_), ..) => return None,
        _ => ty.rust(),
    })
}

pub fn standard_variant(ty: &Type, tag: usize) -> Option<String> {
    let names = match ty {
        _ if ty.name().is_some() => return None,
        _ if ty.as_option().is_some() => ["Some", "None"],
        _ if ty.as_result().is_some() => ["Ok", "Err"],
        _ if ty.is_schedule_at() => ["spacetimedb::ScheduleAt::Interval", "spacetimedb::ScheduleAt::Time"],
        _ => return None,
    };
    names.get(tag).map(|&name| name.into())
}

/// A name as Rust takes it. The server refuses `r#type`, and knows `type_` as `type`.
pub fn identifier(name: &str) -> String {
    let is_keyword = name == "gen" || syn::parse_str::<syn::Ident>(name).is_err();
    if is_keyword { format!("{name}_") } else { name.into() }
}
