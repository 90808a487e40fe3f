//! The parts of a module's source that declare its schema.
//!
//! A schema is a value that the code makes, so this follows names to the calls that usually make it, and may find
//! nothing. That costs only a place or a fix: the declarations themselves come from running the code.

use crate::parsing::{self, Lines};
use crate::resolve::{Resolver, is_own};
use rehearsal_database::schema::Declarations;
use rehearsal_database::value::Location;
use rehearsal_host::program::{Patch, Source};
use rehearsal_syntax::{Depth, Kind, Node, Read};
use std::collections::BTreeMap;
use std::rc::Rc;

/// Names may lead in a circle.
const MOST_HOPS: usize = 12;

pub(crate) struct Spots<'a> {
    pub source: &'a Source,
    files: Vec<File<'a>>,
}

pub(crate) struct File<'a> {
    pub path: &'a str,
    pub text: &'a str,
    lines: Lines<'a>,
    read: Rc<Read>,
    /// The position of the file that each specifier names, if it is one of these.
    links: BTreeMap<String, usize>,
}

/// A node, with the file that it is in.
#[derive(Clone, Copy)]
pub(crate) struct Spot<'a> {
    all: &'a Spots<'a>,
    pub file: &'a File<'a>,
    pub node: &'a Node,
}

impl<'a> Spots<'a> {
    pub fn of(source: &'a Source, depth: Depth) -> Self {
        let scripts = source.files.iter().filter(|(path, _)| is_own(path) && !path.ends_with(".json"));
        let parsed = Vec::from_iter(
            scripts.filter_map(|(path, text)| Some((path, text, parsing::read(path, text, depth).ok()?))),
        );
        let read = |path: &str| source.file(path).cloned();
        let resolver = Resolver::new(&read);
        let file = |(path, text, read): &(&'a String, &'a Rc<str>, Rc<Read>)| {
            let link = |specifier: &String| {
                let target = resolver.resolve(path, specifier)?;
                Some((specifier.clone(), parsed.iter().position(|(path, ..)| **path == target)?))
            };
            let links = read.imports.iter().filter_map(|import| link(&import.specifier)).collect();
            File { path, text, lines: Lines::of(text), read: read.clone(), links }
        };
        Self { source, files: parsed.iter().map(file).collect() }
    }

    pub fn file(&self, path: &str) -> Option<&File<'a>> {
        self.files.iter().find(|file| file.path == path)
    }

    pub fn statements(&'a self, file: &'a File<'a>) -> impl Iterator<Item = Spot<'a>> {
        file.read.outline.iter().map(move |node| Spot { all: self, file, node })
    }

    /// Every node, each before those inside it.
    pub fn all(&'a self) -> impl Iterator<Item = Spot<'a>> {
        self.files.iter().flat_map(|file| self.statements(file)).flat_map(Spot::inside)
    }

    pub fn binding(&'a self, file: &'a File<'a>, name: &str) -> Option<Spot<'a>> {
        self.statements(file).flat_map(Spot::children).find(|it| it.is(Kind::Binding, name))
    }

    /// What a file gives under this name, also by `export *`.
    fn export(&'a self, file: &'a File<'a>, name: &str, hops: usize) -> Option<Spot<'a>> {
        let passed_on = || {
            let stars = file.read.imports.iter().filter(|it| it.names.is_empty() && hops > 0);
            stars
                .filter_map(|it| file.links.get(&it.specifier))
                .find_map(|&at| self.export(&self.files[at], name, hops / 2))
        };
        self.binding(file, name).or_else(passed_on)
    }

    /// The innermost node that is just this stretch.
    pub fn at(&'a self, at: &Option<Location>) -> Option<Spot<'a>> {
        let (at, file) = at.as_ref().and_then(|at| Some((at, self.file(&at.file)?)))?;
        let bytes = file.lines.offset(at.line, at.column)?..file.lines.offset(at.end_line, at.end_column)?;
        let statement = self.statements(file).find(|it| it.node.bytes.contains(&bytes.start))?;
        statement.inside().find(|it| it.node.bytes == bytes && it.node.kind != Kind::Statement)
    }

    /// The call of `schema` that the root exports.
    pub fn schema(&'a self) -> Option<Spot<'a>> {
        Some(self.export(self.file(Source::SCRIPT_ROOT)?, "default", MOST_HOPS)?.value())
            .filter(|it| it.callee() == "schema")
    }

    /// The entry of the schema that has this accessor.
    pub fn entry(&'a self, accessor: &str) -> Option<Spot<'a>> {
        self.schema()?.argument(0)?.value().property(accessor)
    }

    /// Gives each declaration its place. A table and a function are placed at their calls, and a column at its property.
    pub fn place(&'a self, declarations: &mut Declarations) {
        let entries = self.schema().and_then(|it| it.argument(0)).map(|it| it.value().properties()).unwrap_or_default();
        for table in &mut declarations.tables {
            let call = entries.iter().find(|it| *it.node.name == *table.accessor).map(|it| it.value());
            let Some(call) = call.filter(|it| it.node.kind == Kind::Call) else { continue };
            let columns = call.argument(1).map(Spot::members).unwrap_or_default();
            let column = |name: &str| columns.iter().find(|it| it.node.name == name).map(|it| it.location());
            table.at = Some(call.location());
            table.columns.iter_mut().for_each(|it| it.at = column(&it.name));
            let listed = call.argument(0).and_then(|it| it.value().property("indexes")).map(Spot::value);
            for index in &mut table.indexes {
                let is_it =
                    |it: &Spot| it.property("accessor").is_some_and(|it| it.value().is(Kind::Text, &index.accessor));
                let found = listed.into_iter().flat_map(Spot::children).find(is_it);
                index.at = found.map(Spot::location).or_else(|| column(&index.accessor));
            }
        }

        let root = self.file(Source::SCRIPT_ROOT);
        let function = |name: &str| Some(self.export(root?, name, MOST_HOPS)?.value().location());
        let functions = [&mut declarations.reducers, &mut declarations.procedures, &mut declarations.handlers];
        functions.into_iter().flatten().for_each(|it| it.at = function(&it.accessor));
        declarations.views.iter_mut().for_each(|it| it.at = function(&it.accessor));
        for filter in &mut declarations.filters {
            filter.at = self.all().find(|it| it.is(Kind::Text, &filter.sql)).map(Spot::location);
        }

        let named = self.all().filter(|it| matches!(it.callee(), "object" | "enum" | "row"));
        let named = named
            .filter_map(|call| Some((&*call.argument(0).filter(|it| it.node.kind == Kind::Text)?.node.name, call)));
        let types: BTreeMap<&str, (Spot, Vec<Spot>)> =
            named.map(|(name, call)| (name, (call, call.members()))).collect();
        declarations.place_types(&|name, member| {
            let (call, members) = types.get(name)?;
            member.map_or(Some(call), |member| members.iter().find(|it| it.node.name == member)).map(|it| it.location())
        });
    }
}

impl<'a> Spot<'a> {
    pub fn is(self, kind: Kind, name: &str) -> bool {
        self.node.kind == kind && self.node.name == name
    }

    pub fn text(self) -> &'a str {
        &self.file.text[self.node.bytes.clone()]
    }

    pub fn location(self) -> Location {
        self.file.lines.location(self.file.path, &self.node.bytes)
    }

    pub fn children(self) -> impl DoubleEndedIterator<Item = Self> {
        self.node.children.iter().map(move |node| Self { node, ..self })
    }

    pub fn child(self) -> Option<Self> {
        self.children().next()
    }

    /// Itself, and every node inside it.
    pub fn inside(self) -> impl Iterator<Item = Self> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || waiting.pop().inspect(|next| waiting.extend(next.children().rev())))
    }

    /// The statement that it is in.
    pub fn statement(self) -> Option<Self> {
        self.all.statements(self.file).find(|it| it.node.bytes.contains(&self.node.bytes.start))
    }

    pub fn parent(self) -> Option<Self> {
        self.statement()?.inside().find(|it| it.node.children.iter().any(|child| std::ptr::eq(child, self.node)))
    }

    /// The name of the function or the method, if it is a call.
    pub fn callee(self) -> &'a str {
        self.child().filter(|_| self.node.kind == Kind::Call).map_or("", |it| &it.node.name)
    }

    pub fn argument(self, position: usize) -> Option<Self> {
        self.children().nth(position + 1).filter(|_| self.node.kind == Kind::Call)
    }

    /// The expression that a name, a binding or a property stands for, in whatever file.
    pub fn value(self) -> Self {
        std::iter::successors(Some(self), |it| it.next_hop()).take(3 * MOST_HOPS).last().unwrap_or(self)
    }

    fn next_hop(self) -> Option<Self> {
        let imported = |import: Self, name: &str| {
            let file = &self.all.files[*import.file.links.get(&import.child()?.node.name)?];
            self.all.export(file, name, MOST_HOPS)
        };
        match self.node.kind {
            Kind::Binding | Kind::Property | Kind::Spread => self.child(),
            Kind::Name => self.all.binding(self.file, &self.node.name),
            Kind::Imported => imported(self, &self.node.name).filter(|_| self.node.name != "*"),
            // Only a plain name is followed, since `a.b.b.b` could otherwise branch at each hop.
            Kind::Member => match self
                .all
                .binding(self.file, &self.child().filter(|it| it.node.kind == Kind::Name)?.node.name)?
                .child()?
            {
                import if import.is(Kind::Imported, "*") => imported(import, &self.node.name),
                object => object.children().find(|it| it.is(Kind::Property, &self.node.name)),
            },
            _ => None,
        }
    }

    /// Those of an object, with what is spread into it.
    pub fn properties(self) -> Vec<Self> {
        let (mut waiting, mut found, mut spreads) = (Vec::from_iter(self.children().rev()), Vec::new(), 0);
        while let Some(next) = waiting.pop().filter(|_| self.node.kind == Kind::Object && spreads < 1_000) {
            if next.node.kind == Kind::Spread {
                spreads += 1;
                waiting.extend(
                    Some(next.value())
                        .filter(|it| it.node.kind == Kind::Object)
                        .into_iter()
                        .flat_map(|it| it.children().rev()),
                );
            } else {
                found.push(next);
            }
        }
        found
    }

    pub fn property(self, name: &str) -> Option<Self> {
        self.properties().into_iter().rfind(|it| it.node.name == name)
    }

    /// The columns, fields or variants of `{ .. }`, `t.row({ .. })`, `t.object('Name', { .. })` or `t.enum('Name', [..])`.
    pub fn members(self) -> Vec<Self> {
        let value = self.value();
        let list =
            if value.node.kind == Kind::Call { value.children().next_back().map_or(value, Self::value) } else { value };
        if list.node.kind == Kind::Array { list.children().collect() } else { list.properties() }
    }

    pub fn replace(self, text: impl Into<String>) -> Patch {
        self.patch(self.node.bytes.clone(), text)
    }

    pub fn before(self, text: impl Into<String>) -> Patch {
        self.patch(self.node.bytes.start..self.node.bytes.start, text)
    }

    pub fn after(self, text: impl Into<String>) -> Patch {
        self.patch(self.node.bytes.end..self.node.bytes.end, text)
    }

    pub fn patch(self, bytes: std::ops::Range<usize>, text: impl Into<String>) -> Patch {
        Patch { file: self.file.path.into(), bytes, text: text.into() }
    }
}
