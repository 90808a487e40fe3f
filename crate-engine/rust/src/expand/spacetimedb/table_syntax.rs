//! Reading `#[table(..)]` and the attributes of its columns.

use super::arguments::{self, DUPLICATE, each_within, set_once, unknown, value_once};
use super::storable::field_name;
use crate::syntax::export::Algorithm;
use convert_case::{Case, Casing};
use proc_macro2::Span;
use syn::meta::ParseNestedMeta;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Error, Ident, LitStr};

pub(super) struct Table {
    pub accessor: Ident,
    pub name: Option<LitStr>,
    pub is_public: bool,
    pub is_event: bool,
    pub is_outbox: bool,
    pub indexes: Vec<Index>,
    pub schedule: Option<Schedule>,
    pub span: Span,
}

#[derive(Clone)]
pub(super) struct Index {
    pub accessor: Ident,
    pub name: Option<LitStr>,
    pub algorithm: Algorithm,
    pub columns: Vec<Ident>,
}

pub(super) struct Schedule {
    pub function: syn::Path,
    pub at: Option<Ident>,
    pub span: Span,
}

pub(super) struct Column<'a> {
    pub field: &'a syn::Field,
    pub name: &'a Ident,
    pub primary_key: Option<Span>,
    pub is_unique: bool,
    pub is_auto_inc: bool,
    pub default: Option<syn::Expr>,
    pub indexes: Vec<Index>,
}

impl Table {
    pub fn read(attribute: &syn::Attribute, row: &Ident) -> syn::Result<Table> {
        let (mut accessor, mut name, mut schedule) = (None, None::<LitStr>, None);
        let (mut is_public, mut event, mut outbox) = (None, None, None);
        let mut indexes = Vec::new();
        arguments::each(attribute, &mut |key, argument| match key {
            "public" | "private" => {
                set_once(&mut is_public, key == "public", argument, "already specified access level")
            }
            "accessor" => value_once(&mut accessor, argument),
            "name" => {
                let value = argument.value()?;
                if let Ok(bare) = value.fork().parse::<Ident>() {
                    return Err(argument.error(unquoted_name(&bare, accessor.is_some())));
                }
                set_once(&mut name, value.parse()?, argument, DUPLICATE)
            }
            "index" => Index::read(argument).map(|index| indexes.push(index)),
            "scheduled" => set_once(&mut schedule, Schedule::read(argument)?, argument, DUPLICATE),
            "outbox" => set_once(&mut outbox, argument.input.parse::<proc_macro2::Group>()?, argument, DUPLICATE),
            "event" => set_once(&mut event, (), argument, DUPLICATE),
            _ => Err(unknown(
                argument,
                &["public", "private", "accessor", "name", "index", "scheduled", "outbox", "event"],
            )),
        })?;
        Ok(Table {
            accessor: accessor.ok_or_else(|| missing_accessor(attribute, name.as_ref(), row))?,
            name,
            is_public: is_public == Some(true),
            is_event: event.is_some(),
            is_outbox: outbox.is_some(),
            indexes,
            schedule,
            span: attribute.span(),
        })
    }
}

fn unquoted_name(name: &Ident, has_accessor: bool) -> String {
    let advice = if has_accessor {
        format!("\n\nTo overwrite the canonical name of the table, replace `name = {name}` with `name = \"{name}\"`.")
    } else {
        format!(
            " Did you mean to specify an `accessor`?\n\n\
             If you're migrating from SpacetimeDB 1.*, replace `name = {name}` with `accessor = {name}`."
        )
    };
    format!("Expected a string literal for `name`, but found an identifier.{advice}")
}

fn missing_accessor(attribute: &syn::Attribute, name: Option<&LitStr>, row: &Ident) -> Error {
    let Some(name) = name else {
        let guess = row.to_string().to_case(Case::Snake);
        let message = format!("must specify table accessor, e.g. `#[spacetimedb::table(accessor = {guess})]");
        return Error::new_spanned(attribute, message);
    };
    let text = name.value();
    let message = format!(
        "Expected an `accessor` in table definition, but got only a `name`.\n\
         Did you mean to specify `accessor` instead?\n`accessor` is required, but `name` is optional.\n\n\
         If you're migrating from SpacetimeDB 1.*, replace `name = {text:?}` with `accessor = {text}`"
    );
    Error::new(name.span(), message)
}

impl Schedule {
    fn read(outer: &ParseNestedMeta) -> syn::Result<Schedule> {
        let (mut function, mut at) = (None, None);
        each_within(outer, &mut |key, argument| {
            let has_value = argument.input.peek(syn::Token![=]) || argument.input.peek(syn::token::Paren);
            match key {
                "at" if has_value => value_once(&mut at, argument),
                _ if has_value => Err(unknown(argument, &["at"])),
                _ => {
                    let twice = "can only specify one scheduled reducer or procedure";
                    set_once(&mut function, argument.path.clone(), argument, twice)
                }
            }
        })?;
        let missing = "must specify scheduled reducer or procedure associated with the table: scheduled(function_name)";
        Ok(Schedule { function: function.ok_or_else(|| outer.error(missing))?, at, span: outer.path.span() })
    }
}

fn algorithm_named(name: &str) -> Option<Algorithm> {
    match name {
        "btree" => Some(Algorithm::BTree),
        "hash" => Some(Algorithm::Hash),
        "direct" => Some(Algorithm::Direct),
        _ => None,
    }
}

impl Index {
    /// The index that a column's own attribute asks for.
    pub fn on(column: &Ident, algorithm: Algorithm) -> Index {
        Index { accessor: column.clone(), name: None, algorithm, columns: vec![column.clone()] }
    }

    fn read(outer: &ParseNestedMeta) -> syn::Result<Index> {
        let (mut accessor, mut name, mut layout) = (None, None, None);
        each_within(outer, &mut |key, argument| match (key, algorithm_named(key)) {
            ("accessor", _) => value_once(&mut accessor, argument),
            ("name", _) => value_once(&mut name, argument),
            (_, Some(algorithm)) => {
                let columns = index_columns(argument, key)?;
                set_once(&mut layout, (algorithm, columns), argument, "index algorithm specified twice")
            }
            _ => Err(unknown(argument, &["accessor", "name", "btree", "hash", "direct"])),
        })?;
        let accessor = accessor.ok_or_else(|| outer.error("missing index accessor, e.g. `accessor = my_index`"))?;
        let (algorithm, columns) = layout.ok_or_else(|| {
            outer.error(
                "missing index algorithm, e.g., `btree(columns = [col1, col2])`, \
                 `hash(columns = [col1, col2])`, or `direct(column = col1)`",
            )
        })?;
        Ok(Index { accessor, name, algorithm, columns })
    }

    fn read_on_column(attribute: &syn::Attribute, column: &Ident) -> syn::Result<Index> {
        let mut chosen = None;
        arguments::each(attribute, &mut |key, argument| match algorithm_named(key) {
            Some(algorithm) => set_once(&mut chosen, algorithm, argument, "index type specified twice"),
            None => Err(unknown(argument, &["btree", "hash", "direct"])),
        })?;
        let missing = || Error::new_spanned(&attribute.meta, "must specify kind of index (`btree` , `direct`)");
        Ok(Index::on(column, chosen.ok_or_else(missing)?))
    }
}

fn index_columns(outer: &ParseNestedMeta, algorithm: &str) -> syn::Result<Vec<Ident>> {
    let is_direct = algorithm == "direct";
    let expected = if is_direct { "column" } else { "columns" };
    let mut columns = None;
    each_within(outer, &mut |key, argument| {
        if key != expected {
            return Err(unknown(argument, &[expected]));
        }
        let value = argument.value()?;
        let list;
        syn::bracketed!(list in value);
        let names = match is_direct {
            true => vec![list.parse()?],
            false => Punctuated::<Ident, syn::Token![,]>::parse_terminated(&list)?.into_iter().collect(),
        };
        set_once(&mut columns, names, argument, DUPLICATE)
    })?;
    columns.ok_or_else(|| outer.error(format!("must specify {expected} for {algorithm} index")))
}

impl Column<'_> {
    pub fn read(field: &syn::Field) -> syn::Result<Column<'_>> {
        let name = field_name(field)?;
        let (mut primary_key, mut unique, mut auto_inc, mut default) = (None, None, None, None::<syn::Expr>);
        let mut indexes = Vec::new();
        for attribute in &field.attrs {
            let flag = || attribute.meta.require_path_only().map(Spanned::span);
            let is_repeated = match arguments::name_of(attribute.path()).as_str() {
                "primary_key" => primary_key.replace(flag()?).is_some(),
                "unique" => unique.replace(flag()?).is_some(),
                "auto_inc" => auto_inc.replace(flag()?).is_some(),
                "default" => default.replace(default_value(attribute)?).is_some(),
                "index" => {
                    indexes.push(Index::read_on_column(attribute, name)?);
                    false
                }
                _ => false,
            };
            if is_repeated {
                return Err(Error::new_spanned(attribute.path(), DUPLICATE));
            }
        }
        let (is_unique, is_auto_inc) = (primary_key.or(unique).is_some(), auto_inc.is_some());
        if let Some(value) = default.as_ref().filter(|_| is_unique || is_auto_inc) {
            let message = "invalid combination: auto_inc, unique index or primary key cannot have a default value";
            return Err(Error::new_spanned(value, message));
        }
        Ok(Column { field, name, primary_key, is_unique, is_auto_inc, default, indexes })
    }

    pub fn start(&self) -> Span {
        match &self.field.vis {
            syn::Visibility::Inherited => self.name.span(),
            visibility => visibility.span(),
        }
    }
}

fn default_value(attribute: &syn::Attribute) -> syn::Result<syn::Expr> {
    let malformed = "expected default value in format `#[default(CONSTANT_VALUE)]`";
    attribute.parse_args().map_err(|_| Error::new_spanned(&attribute.meta, malformed))
}
