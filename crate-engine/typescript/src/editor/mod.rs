//! Small edits to a TypeScript module's text, which keep its layout and comments.

mod convert;
mod lists;
mod old_table;
mod schema;
mod spelling;
mod staging;

use crate::spots::{Spot, Spots};
use rehearsal_database::migrate::Move;
use rehearsal_database::schema::CasePolicy;
use rehearsal_host::program::{
    BuildAdvice, BuildMessage, Change, Converter, Edit, Editor, Mention, Rewrite, Source, Term, Usage,
};
use rehearsal_syntax::{Depth, Kind};

pub(crate) struct TypeScriptEditor;

impl Editor for TypeScriptEditor {
    fn rewrite(&self, change: Change<'_>, source: &Source, published: Option<&Source>) -> Vec<Rewrite> {
        let is_script = |source: &&Source| source.root() == Source::SCRIPT_ROOT;
        let old = published.filter(|_| change.copies_published_text()).filter(is_script);
        let (spots, old) = (Spots::of(source, Depth::Whole), old.map(|source| Spots::of(source, Depth::Declarations)));
        let edits = edits(change, &spots, old.as_ref()).unwrap_or_default();
        edits.into_iter().filter_map(|edit| spelling::with_imports(edit, &spots).apply(source)).collect()
    }

    fn advise(&self, _: &BuildMessage, _: &Source) -> Option<BuildAdvice> {
        None
    }

    fn find(&self, usage: Usage<'_>, source: &Source, most: usize) -> Vec<Mention> {
        let Usage::Key(key) = usage else { return Vec::new() };
        let spots = Spots::of(source, Depth::Whole);
        let reads =
            spots.all().filter(|it| it.is(Kind::Member, key) && it.child().is_some_and(|it| it.node.name == "env"));
        let mention =
            |read: Spot| Some(Mention { function: read.statement()?.child()?.node.name.clone(), at: read.location() });
        reads.filter_map(mention).take(most).collect()
    }

    fn converter(&self, moving: &Move, policy: CasePolicy, source: &Source) -> Option<Converter> {
        convert::converter(source, moving, policy)
    }

    fn blank(&self, policy: CasePolicy) -> Source {
        let (import, settings) = match policy {
            CasePolicy::None => ("CaseConversionPolicy, ", ", { CASE_CONVERSION_POLICY: CaseConversionPolicy.None }"),
            CasePolicy::SnakeCase => ("", ""),
        };
        let text = format!(
            "import {{ {import}schema }} from 'spacetimedb/server';\n\nconst spacetimedb = schema({{}}{settings});\nexport default spacetimedb;\n"
        );
        Source::from_iter([(Source::SCRIPT_ROOT, text)])
    }

    fn spell(&self, term: Term<'_>) -> String {
        match term {
            Term::Type(ty) => format!("`{}`", spelling::brief(ty)),
            Term::Default => "`.default(..)`".into(),
            Term::AutoInc => "`.autoInc()`".into(),
            Term::Name => "`name: '..'`".into(),
            Term::TypeName => "`t.object('..', ..)`".into(),
            Term::Absent => "`undefined`".into(),
        }
    }
}

/// `None` if the text is not as the change expects it, as when a function declares the table.
fn edits<'a>(change: Change<'_>, spots: &'a Spots<'a>, old: Option<&'a Spots<'a>>) -> Option<Vec<Edit>> {
    let options = |at| Some(spots.at(at)?.argument(0)?.value());
    let copy = |from, to| Some(Edit::new([spots.at(to)?.replace(old?.at(from)?.text())]));
    let edit = match change {
        Change::KeepAccessor { accessor, published } => schema::keep_name(spots, accessor, published),
        Change::KeepMemberName { member, published } => {
            schema::keep_name(spots, &spots.at(&member.at)?.node.name, &old?.at(&published.at)?.node.name)
        }
        Change::NameTable { table, name } => schema::set_name(options(&table.at)?, name, "Keep the old name")?,
        Change::NameView { view, name } => schema::set_name(options(&view.at)?, name, "Keep the old name")?,
        Change::NameIndex { index, name } => schema::set_name(spots.at(&index.at)?, name, "Make it a new index,")?,
        Change::AddDefault { column, has_rows } => schema::add_default(spots, column, has_rows)?,
        Change::RestoreColumn { table, published, position } => {
            schema::restore_column(spots, table, old?, published, position)?
        }
        Change::RestoreType { column, published } => copy(&published.at, &column.at)?,
        Change::RestoreVariants { ty, published } => copy(&published.name()?.at, &ty.name()?.at)?,
        Change::RestoreOrder { among, order, published } => {
            Edit::new([lists::restore_order(spots.at(&among.cloned())?.parent()?, order, published)?])
        }
        Change::DropUnique { column } => schema::drop_unique(spots.at(&column.at)?),
        Change::DropSequence { column } => Edit::new(schema::without_calls(spots.at(&column.at)?, &["autoInc"])),
        Change::MakePublic { table } => Edit::new([lists::set(options(&table.at)?, "public", "true")?]),
        Change::SetEvent { table, is_event } => {
            Edit::new([lists::set(options(&table.at)?, "event", &is_event.to_string())?])
        }
        Change::RestoreView { view, published } => copy(&published.at, &view.at)?,
        Change::DropViewKey { view } => {
            let keys = view.columns.iter().filter_map(|column| spots.at(&column.at));
            Edit::new(keys.flat_map(|column| schema::without_calls(column, &["primaryKey"])))
        }
        Change::AvoidPanic { view, at, .. } => return schema::avoid_throw(spots, view, at),
        // Every type has a default here, and no released SDK declares an environment.
        Change::MakeColumnOptional { .. } | Change::MakeKeyOptional { .. } => return None,
        Change::KeepTable { published, policy } => old_table::keep(spots, published, policy)?,
        Change::AddRows { table, rows, reducer } => staging::add_rows(spots, table, rows, reducer)?,
        Change::Stage(stage) => staging::stage(spots, stage)?,
    };
    Some(vec![edit])
}

/// The text, two spaces further in.
fn indented(text: &str) -> String {
    text.split_inclusive('\n').flat_map(|line| [if line.trim().is_empty() { "" } else { "  " }, line]).collect()
}

/// An object, with a property on each line.
fn block(properties: impl IntoIterator<Item = String>) -> String {
    format!("{{\n{}}}", properties.into_iter().map(|it| indented(&it) + ",\n").collect::<String>())
}
