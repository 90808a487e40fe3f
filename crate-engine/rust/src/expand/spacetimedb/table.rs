//! `#[table]`: the accessor traits, the handles and their indexes, and the columns that queries see.

use super::arguments::{last_name, only_lifetimes};
use super::table_syntax::{Column, Index, Schedule, Table};
use super::{export, storable};
use crate::syntax::Builder;
use crate::syntax::ast::{Export, Item};
use crate::syntax::export::{Algorithm, ColumnExport, IndexExport, ScheduleExport, TableExport};
use crate::syntax::limits::MAX_COLUMNS;
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Error, Ident};

/// A struct may be the row of several tables. The first attribute expands them all, so that what belongs to the struct
/// is declared once.
pub(super) fn expand(builder: &mut Builder, first: &syn::Attribute, item: syn::Item) -> syn::Result<Vec<Item>> {
    let syn::Item::Struct(mut definition) = item else {
        return Err(Error::new_spanned(first, "spacetimedb table must be a struct"));
    };
    if definition.fields.len() > MAX_COLUMNS {
        let (what, span) =
            ("a table with this many columns, which is past Rehearsal's limit", builder.span(first.span()));
        return Ok(vec![export(builder, Export::Unsupported { what, span })]);
    }
    let others: Vec<_> =
        definition.attrs.extract_if(.., |other| last_name(&builder.own_path(other.path())) == "table").collect();
    let tables = std::iter::once(first).chain(&others).map(|attribute| Table::read(attribute, &definition.ident));
    let tables = tables.collect::<syn::Result<Vec<_>>>()?;
    let row = Row::read(&definition)?;

    let mut items = storable::derive(builder, &definition.clone().into())?;
    if builder.config().has_untyped_defaults
        && let Some(default) = row.columns.iter().find_map(misread_default)
    {
        let what = "a default with no suffix, such as `0` for `0u64`, which the SDK misreads before 2.8.1";
        items.push(export(builder, Export::Unsupported { what, span: builder.span(default.span()) }));
    }
    let mut code = row.defaults();
    for (position, table) in tables.iter().enumerate() {
        let indexes = row.indexes(table)?;
        if position == 0 {
            code.extend(row.query_columns(table, &indexes));
        }
        code.extend(row.handles(table, &indexes, builder.config().may_lend_handles));
        let declared = row.declare(builder, table, &indexes)?;
        items.push(export(builder, declared));
    }
    items.extend(builder.generated(code)?);
    items.splice(..0, builder.item(syn::Item::Struct(definition))?);
    Ok(items)
}

/// An older SDK encodes `0` as an `i32` and `0.5` as an `f64`. That is too short for a wide integer, and wrong for an `f32`.
fn misread_default<'a>(column: &'a Column) -> Option<&'a syn::Expr> {
    let mut value = column.default.as_ref()?;
    let literal = loop {
        value = match value {
            syn::Expr::Lit(it) => break &it.lit,
            syn::Expr::Unary(it) => &it.expr,
            syn::Expr::Binary(it) => &it.left,
            syn::Expr::Paren(it) => &it.expr,
            syn::Expr::Call(it) if matches!(&*it.func, syn::Expr::Path(to) if to.path.is_ident("Some")) => {
                it.args.first()?
            }
            _ => return None,
        };
    };
    let ty = quote::ToTokens::to_token_stream(&column.field.ty).to_string();
    let is_one_of = |names: &[&str]| ty.split(' ').any(|word| names.contains(&word));
    let is_misread = match literal {
        syn::Lit::Int(it) => it.suffix().is_empty() && !is_one_of(&["u8", "i8", "u16", "i16", "u32", "i32"]),
        syn::Lit::Float(it) => {
            it.suffix().is_empty() && !is_one_of(&["f64"]) && it.base10_parse::<f64>().is_ok_and(|it| it != 0.0)
        }
        _ => false,
    };
    is_misread.then_some(value)
}

struct Row<'a> {
    definition: &'a syn::ItemStruct,
    columns: Vec<Column<'a>>,
}

/// An index whose columns were found.
struct PlacedIndex<'a> {
    syntax: Index,
    columns: Vec<(usize, &'a Column<'a>)>,
    /// The column that it keeps unique.
    unique: Option<&'a Column<'a>>,
}

impl PlacedIndex<'_> {
    fn method(&self) -> &Ident {
        self.unique.map_or(&self.syntax.accessor, |column| column.name)
    }
}

impl<'a> Row<'a> {
    fn read(definition: &'a syn::ItemStruct) -> syn::Result<Row<'a>> {
        only_lifetimes(&definition.generics, "tables")?;
        refuse_second_derive(definition)?;
        let columns = definition.fields.iter().map(Column::read).collect::<syn::Result<Vec<_>>>()?;
        match columns.iter().filter_map(|column| column.primary_key).nth(1) {
            Some(second) => Err(Error::new(second, "can only have one primary key per table")),
            None => Ok(Row { definition, columns }),
        }
    }

    fn column(&self, name: &Ident) -> syn::Result<(usize, &Column<'a>)> {
        let found = self.columns.iter().enumerate().find(|(_, column)| column.name == name);
        found.ok_or_else(|| Error::new(name.span(), "not a column of the table"))
    }

    /// The table's indexes, the unique ones first. A unique column that has no index of its own gets a B-tree.
    fn indexes(&self, table: &Table) -> syn::Result<Vec<PlacedIndex<'_>>> {
        let place = |syntax: Index| -> syn::Result<PlacedIndex<'_>> {
            let columns = syntax.columns.iter().map(|name| self.column(name)).collect::<syn::Result<_>>()?;
            Ok(PlacedIndex { syntax, columns, unique: None })
        };
        let written = table.indexes.iter().chain(self.columns.iter().flat_map(|column| &column.indexes));
        let mut indexes = written.cloned().map(place).collect::<syn::Result<Vec<_>>>()?;
        for column in self.columns.iter().filter(|column| column.is_unique) {
            match indexes.iter_mut().find(|index| index.syntax.columns == [column.name.clone()]) {
                Some(index) => index.unique = Some(column),
                None => {
                    let implied = place(Index::on(column.name, Algorithm::BTree))?;
                    indexes.push(PlacedIndex { unique: Some(column), ..implied });
                }
            }
        }
        for (position, index) in indexes.iter().enumerate() {
            if index.syntax.algorithm == Algorithm::Direct && index.unique.is_none() {
                let span = index.syntax.columns.first().map_or(table.span, Ident::span);
                return Err(Error::new(span, "a direct index must be paired with a `#[unique] constraint"));
            }
            let clashes = |other: &PlacedIndex| {
                other.method() == index.method() || other.syntax.accessor == index.syntax.accessor
            };
            if indexes.iter().take(position).any(clashes) {
                return Err(Error::new(table.span, format!("duplicate definitions with name `{}`", index.method())));
            }
        }
        indexes.sort_by_key(|index| index.unique.is_none());
        Ok(indexes)
    }

    fn default_name(&self, column: &Column) -> Ident {
        format_ident!("__default_{}_{}", self.definition.ident, column.name)
    }

    /// A default must be a constant, and a `String` column's is a `&str`.
    fn defaults(&self) -> TokenStream {
        let constant = |column: &Column| {
            let (name, value) = (self.default_name(column), column.default.as_ref()?);
            Some(match &column.field.ty {
                syn::Type::Path(ty) if last_name(&ty.path) == "String" => quote!(const #name: &str = #value;),
                ty => quote!(const #name: #ty = #value;),
            })
        };
        self.columns.iter().filter_map(constant).collect()
    }

    fn query_columns(&self, table: &Table, indexes: &[PlacedIndex]) -> TokenStream {
        let row = &self.definition.ident;
        let (all, indexed) = (format_ident!("{row}Cols", row = row), format_ident!("{row}IxCols", row = row));
        let plain = self.columns.iter().map(|column| (column.name, &column.field.ty));
        let joinable = indexes.iter().filter_map(|index| match index.columns[..] {
            [(_, column)] => Some((&index.syntax.accessor, &column.field.ty)),
            _ => None,
        });
        let (names, types): (Vec<_>, Vec<_>) = plain.unzip();
        let (index_names, index_types): (Vec<_>, Vec<_>) = joinable.unzip();
        let listed = |names: &[&Ident]| names.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ");
        let (list, index_list) = (listed(&names), listed(&index_names));
        let queries = quote!(::spacetimedb::query_builder);
        let lookup = (!table.is_event).then(|| quote!(impl #queries::CanBeLookupTable for #row {}));
        quote! {
            pub struct #all { #(pub #names: #queries::Col<#row, #types>),* }
            pub struct #indexed { #(pub #index_names: #queries::IxCol<#row, #index_types>),* }
            impl #queries::HasCols for #row { type Cols = #all; const COLUMNS: &str = #list; }
            impl #queries::HasIxCols for #row { type IxCols = #indexed; const INDEXED_COLUMNS: &str = #index_list; }
            #lookup
        }
    }

    fn handles(&self, table: &Table, indexes: &[PlacedIndex], are_lent: bool) -> TokenStream {
        let (vis, row, accessor) = (&self.definition.vis, &self.definition.ident, &table.accessor);
        let name = accessor.unraw().to_string();
        let [handle, view_handle, view_trait, query_trait] =
            ["TableHandle", "ViewHandle", "view", "query"].map(|suffix| format_ident!("{}__{}", accessor, suffix));
        let error = |can_happen: bool, name: &str| match (can_happen, Ident::new(name, Span::call_site())) {
            (true, name) => quote!(::spacetimedb::#name),
            (false, _) => quote!(::std::convert::Infallible),
        };
        let duplicate = error(self.columns.iter().any(|column| column.is_unique), "UniqueConstraintViolation");
        let overflow = error(self.columns.iter().any(|column| column.is_auto_inc), "AutoIncOverflow");
        let [writers, readers] = ["", "ReadOnly"].map(|access| -> TokenStream {
            (0..).zip(indexes).map(|(number, index)| self.index_method(index, number, &handle, access)).collect()
        });
        let (borrow, lent) = are_lent.then(|| (quote!(&), quote!(impl ::spacetimedb::rt::Lent for #handle {}))).unzip();
        quote! {
            #lent
            #vis struct #handle {}
            #vis struct #view_handle {}
            #vis trait #accessor { #[inline] fn #accessor(&self) -> #borrow #handle { #borrow #handle {} } }
            #vis trait #view_trait { #[inline] fn #accessor(&self) -> #borrow #view_handle { #borrow #view_handle {} } }
            #vis trait #query_trait {
                fn #accessor(&self) -> ::spacetimedb::query_builder::Table<#row> {
                    ::spacetimedb::query_builder::Table::new(#name)
                }
            }
            impl #accessor for ::spacetimedb::Local {}
            impl #view_trait for ::spacetimedb::LocalReadOnly {}
            impl #query_trait for ::spacetimedb::QueryBuilder {}
            impl ::spacetimedb::Table for #handle {
                type Row = #row;
                type UniqueConstraintViolation = #duplicate;
                type AutoIncOverflow = #overflow;
                const TABLE_NAME: &str = #name;
            }
            impl #handle { #writers }
            impl #view_handle { pub fn count(&self) -> u64 { ::spacetimedb::rt::count(#name) } #readers }
        }
    }

    fn index_method(&self, index: &PlacedIndex, number: u32, handle: &Ident, access: &str) -> TokenStream {
        let (vis, kind, key) = match index.unique {
            Some(Column { field: syn::Field { vis, ty, .. }, .. }) => (vis, "UniqueColumn", quote!(#ty)),
            None => {
                let kind = if index.syntax.algorithm == Algorithm::Hash { "PointIndex" } else { "RangedIndex" };
                let types = index.columns.iter().map(|(_, column)| &column.field.ty);
                (&self.definition.vis, kind, types.rfold(quote!(()), |rest, ty| quote!((#ty, #rest))))
            }
        };
        let is_primary = index.unique.is_some_and(|column| column.primary_key.is_some());
        let role = if is_primary { quote!(Primary) } else { quote!(Secondary) };
        let (method, kind) = (index.method(), format_ident!("{kind}{access}"));
        quote! {
            #[inline] #vis fn #method(&self) -> ::spacetimedb::#kind<#handle, #key, ::spacetimedb::rt::#role> {
                ::spacetimedb::rt::index(#number)
            }
        }
    }

    fn declare(&self, builder: &mut Builder, table: &Table, indexes: &[PlacedIndex]) -> syn::Result<Export> {
        let span = builder.span(table.span);
        if table.is_outbox {
            return Ok(Export::Unsupported { what: "an outbox table", span });
        }
        let columns = self.columns.iter().map(|column| ColumnExport {
            is_primary_key: column.primary_key.is_some(),
            is_unique: column.is_unique,
            is_auto_inc: column.is_auto_inc,
            default: column.default.as_ref().map(|_| builder.ident(&self.default_name(column))),
            span: builder.span(column.start()).to(builder.span(column.field.ty.span())),
        });
        let columns = columns.collect();
        let indexes = indexes.iter().map(|index| IndexExport {
            accessor: builder.ident(&index.syntax.accessor),
            explicit_name: index.syntax.name.as_ref().map(syn::LitStr::value),
            algorithm: index.syntax.algorithm,
            columns: index.columns.iter().map(|(position, _)| *position).collect(),
        });
        let indexes = indexes.collect();
        let row = &self.definition.ident;
        Ok(Export::Table(TableExport {
            accessor: builder.ident(&table.accessor),
            explicit_name: table.name.as_ref().map(syn::LitStr::value),
            row: builder.ty(&syn::parse2(quote!(#row))?)?,
            is_public: table.is_public,
            is_event: table.is_event,
            columns,
            indexes,
            schedule: table.schedule.as_ref().map(|schedule| self.schedule(builder, schedule)).transpose()?,
            span,
        }))
    }

    fn schedule(&self, builder: &mut Builder, schedule: &Schedule) -> syn::Result<ScheduleExport> {
        let at_column = match &schedule.at {
            Some(name) => Some(self.column(name)?.0),
            None => self.columns.iter().position(|column| column.name == "scheduled_at"),
        };
        let has_key = self.columns.iter().any(|column| column.primary_key.is_some());
        let function = &schedule.function;
        let complaint = match (at_column, has_key) {
            (Some(at_column), true) => {
                return Ok(ScheduleExport { function: builder.ty(&syn::parse2(quote!(#function))?)?, at_column });
            }
            (Some(_), false) => "scheduled tables must have a `#[primary_key] #[auto_inc] scheduled_id: u64` column",
            (None, true) => {
                "scheduled tables must have a `scheduled_at: spacetimedb::ScheduleAt` column. if the column has a name \
                 besides `scheduled_at`, you can specify it with `scheduled(my_reducer, at = custom_scheduled_at)`"
            }
            (None, false) => {
                "scheduled table missing required columns; add these to your struct:\n\
                 #[primary_key]\n#[auto_inc]\nscheduled_id: u64,\nscheduled_at: spacetimedb::ScheduleAt,"
            }
        };
        Err(Error::new(schedule.span, complaint))
    }
}

/// A table's row is a `SpacetimeType` already.
fn refuse_second_derive(definition: &syn::ItemStruct) -> syn::Result<()> {
    for attribute in definition.attrs.iter().filter(|attribute| attribute.path().is_ident("derive")) {
        super::arguments::each(attribute, &mut |_, derived| {
            if last_name(&derived.path) != "SpacetimeType" {
                return Ok(());
            }
            let row = &definition.ident;
            Err(Error::new(
                Span::call_site(),
                format!("conflicting implementations of trait `SpacetimeType` for type `{row}`"),
            ))
        })?;
    }
    Ok(())
}
