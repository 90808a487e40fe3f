//! Small edits to a Rust module's text, which keep its layout and comments.
//!
//! They go by tokens and not by meaning, so they also work on a module that does not compile, and one may be wrong.
//! Where tokens cannot settle a choice, such as whether `x.unwrap()` is on an `Option` or a `Result`, every candidate is
//! returned, and the caller keeps the first that builds.

mod arguments;
mod code;
mod columns;
mod environment;
mod functions;
mod members;
mod mistakes;
mod optional;
mod panics;
mod patch;
mod staging;

use arguments::Arguments;
use code::Code;
use members::Members;
use patch::{Edit, Patch};
use rehearsal_database::migrate::Move;
use rehearsal_database::schema::CasePolicy;
use rehearsal_database::value::Location;
use rehearsal_host::program::{
    BuildAdvice, BuildMessage, Change, Converter, Editor, Mention, Rewrite, Source, Term, Usage,
};

pub struct RustEditor;

impl Editor for RustEditor {
    fn rewrite(&self, change: Change<'_>, source: &Source, published: Option<&Source>) -> Vec<Rewrite> {
        let edits = edits(change, source, published).unwrap_or_default();
        edits.into_iter().filter_map(|edit| edit.apply(source)).collect()
    }

    fn advise(&self, message: &BuildMessage, source: &Source) -> Option<BuildAdvice> {
        mistakes::advise(message, source)
    }

    fn find(&self, usage: Usage<'_>, source: &Source, most: usize) -> Vec<Mention> {
        match usage {
            Usage::Key(key) => environment::readers(source, key, most),
            Usage::UpdateHook => functions::update_hooks(source, most),
        }
    }

    fn converter(&self, moving: &Move, policy: CasePolicy, source: &Source) -> Option<Converter> {
        staging::converter(source, moving, policy)
    }

    fn blank(&self, policy: CasePolicy) -> Source {
        let settings = "#[spacetimedb::settings]\n\
            const CASE_CONVERSION_POLICY: spacetimedb::CaseConversionPolicy = spacetimedb::CaseConversionPolicy::None;\n";
        Source::from(if policy == CasePolicy::None { settings } else { "" })
    }

    fn spell(&self, term: Term<'_>) -> String {
        match term {
            Term::Type(ty) => format!("`{}`", ty.rust()),
            Term::Default => "`#[default(..)]`".into(),
            Term::AutoInc => "`#[auto_inc]`".into(),
            Term::Name => "`name = \"..\"`".into(),
            Term::TypeName => "`#[sats(name = \"..\")]`".into(),
            Term::Absent => "`None`".into(),
        }
    }
}

/// `None` if the text is not as the change expects it, as when a macro declares the table.
fn edits(change: Change<'_>, source: &Source, old: Option<&Source>) -> Option<Vec<Edit>> {
    let arguments = |attribute: &str, at: &Option<Location>| Arguments::of(source, attribute, at.as_ref()?);
    let edit = match change {
        Change::KeepAccessor { accessor, published } => keep_name(source, accessor, published),
        Change::KeepMemberName { member, published } => {
            keep_name(source, members::spelling(source, member)?, members::spelling(old?, published)?)
        }
        Change::NameTable { table, name } => set_name(&arguments("table", &table.at)?, name, "Keep the old name")?,
        Change::NameView { view, name } => set_name(&arguments("view", &view.at)?, name, "Keep the old name")?,
        Change::NameIndex { index, name } => {
            set_name(&Arguments::around(source, index.at.as_ref()?)?, name, "Make it a new index,")?
        }
        Change::AddDefault { column, has_rows } => columns::add_default(source, column, has_rows)?,
        Change::MakeColumnOptional { table, column } => return optional::edits(source, table, column),
        Change::RestoreColumn { table, published, position } => {
            columns::restore(source, table, old?, published, position)?
        }
        Change::RestoreType { column, published } => copy(old?, &published.at, source, &column.at)?,
        Change::RestoreVariants { ty, published } => {
            let variants = Members::around(old?, published.members().first()?.at.as_ref()?)?.texts;
            Edit::new([Members::around(source, ty.members().first()?.at.as_ref()?)?.write(&variants)])
        }
        Change::RestoreOrder { among, order, published } => {
            Edit::new([Members::around(source, among?)?.restore_order(order, published)?])
        }
        Change::DropUnique { column } => columns::drop_unique(source, column)?,
        Change::DropSequence { column } => columns::drop_sequence(source, column)?,
        Change::MakePublic { table } => Edit::new(arguments("table", &table.at)?.push("public")),
        Change::SetEvent { table, is_event: true } => Edit::new(arguments("table", &table.at)?.push("event")),
        Change::SetEvent { table, is_event: false } => Edit::new(arguments("table", &table.at)?.remove("event")),
        Change::RestoreView { view, published } => copy(old?, &published.at, source, &view.at)?,
        Change::DropViewKey { view } => Edit::new(arguments("view", &view.at)?.remove("primary_key")),
        Change::AvoidPanic { view, at, is_in_view } => return panics::edits(source, view, at?, is_in_view),
        Change::MakeKeyOptional { key } => environment::make_optional(source, key)?,
        Change::KeepTable { published, policy } => staging::keep(source, published, policy)?,
        Change::AddRows { table, rows, reducer } => staging::add_rows(source, table, rows, reducer)?,
        Change::Stage(stage) => return staging::edits(source, stage),
    };
    Some(vec![edit])
}

fn keep_name(source: &Source, now: &str, published: &str) -> Edit {
    Edit::new(patch::rename(source, now, published))
        .titled(format!("Keep the name `{published}`"))
        .costing(format!("Every `{now}` in the module's code becomes `{published}`."))
}

fn set_name(arguments: &Arguments, name: &str, purpose: &str) -> Option<Edit> {
    let literal = format!("{name:?}");
    Some(Edit::new([arguments.set("name", &literal)?]).titled(format!("{purpose} with `name = {literal}`")))
}

/// Writes the text at a place in the published module over a place in this one.
fn copy(published: &Source, from: &Option<Location>, source: &Source, to: &Option<Location>) -> Option<Edit> {
    let (old_code, old) = Code::at(published, from.as_ref()?)?;
    let (code, new) = Code::at(source, to.as_ref()?)?;
    Some(Edit::new([code.replace(new, old_code.text(old))]))
}
