//! Fills in each `mod name;` and `include!("name.rs");` from its file.

use super::ast::{Ident, Item, ItemKind, Token, TokenKind};
use super::limits::{MAX_MODULE_FILES, MAX_NESTING, MAX_SOURCE_BYTES};
use super::{Config, Parser, SourceMap, SyntaxError, tokens};
use std::collections::BTreeMap;

/// The items of a crate whose `files` are named by their paths under `src/`.
pub fn load_crate(
    parser: &mut Parser,
    files: &BTreeMap<String, String>,
    config: &Config,
    unit: usize,
    map: &mut SourceMap,
) -> Result<Vec<Item>, SyntaxError> {
    parser.advance();
    map.unit = unit;
    fill_modules(parser, &|path| files.get(path).map(String::as_str), config, map)
}

/// As [`load_crate`], with the files looked up by `read`.
pub fn fill_modules<'a>(
    parser: &mut Parser,
    read: &dyn Fn(&str) -> Option<&'a str>,
    config: &Config,
    map: &mut SourceMap,
) -> Result<Vec<Item>, SyntaxError> {
    let Some(text) = read(&config.root) else {
        let message = format!("the module has no `{}`", config.root);
        return Err(SyntaxError::certain(message, map.span_at(&config.root, 1)));
    };
    let mut loader = Loader { parser, read, config, map, open: Vec::new(), depth: 0, files: 0, bytes: 0 };
    loader.file(&config.root, text, parent(&config.root))
}

/// The path that `relative` names when it is written in `file`.
pub fn resolve_path(file: &str, relative: &str) -> String {
    join(parent(file), relative)
}

fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

fn join(folder: &str, relative: &str) -> String {
    let mut parts = vec!["src"];
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    match parts.split_first() {
        Some((&"src", inside)) => inside.join("/"),
        _ => format!("../{}", parts.join("/")),
    }
}

struct Loader<'a, 'text> {
    parser: &'a mut Parser,
    read: &'a dyn Fn(&str) -> Option<&'text str>,
    config: &'a Config,
    map: &'a mut SourceMap,
    /// The files that are being loaded, outermost first.
    open: Vec<String>,
    depth: usize,
    files: usize,
    bytes: usize,
}

impl Loader<'_, '_> {
    /// `folder` is where the file's own modules are.
    fn file(&mut self, path: &str, text: &str, folder: &str) -> Result<Vec<Item>, SyntaxError> {
        self.files += 1;
        self.bytes += text.len();
        if self.files > MAX_MODULE_FILES || self.bytes > MAX_SOURCE_BYTES {
            let message = format!(
                "the source is past Rehearsal's limit of {} MiB in {MAX_MODULE_FILES} files",
                MAX_SOURCE_BYTES >> 20
            );
            return Err(SyntaxError::unsupported(message, self.map.span_at(path, 1)));
        }
        let mut items = self.parser.parse_file(path, text, self.config, self.map)?.to_vec();
        self.open.push(path.to_owned());
        self.fill(&mut items, folder, parent(path))?;
        self.open.pop();
        Ok(items)
    }

    /// A `#[path]` is relative to `path_folder`.
    fn fill(&mut self, items: &mut Vec<Item>, folder: &str, path_folder: &str) -> Result<(), SyntaxError> {
        for item in &mut *items {
            let ItemKind::Mod { name, items } = &mut item.kind else { continue };
            if self.depth == MAX_NESTING {
                let message = format!("modules are nested past Rehearsal's limit of {MAX_NESTING} levels");
                return Err(SyntaxError::unsupported(message, name.span));
            }
            let path = item.attributes.iter().find(|attribute| &*attribute.name == "path");
            let path = path.and_then(|path| Some(join(path_folder, path.value.as_ref()?)));
            self.depth += 1;
            match items {
                Some(items) => {
                    let folder = path.unwrap_or_else(|| join(folder, &name.name));
                    self.fill(items, &folder, &folder)?;
                }
                None => *items = Some(self.module(name, folder, path)?),
            }
            self.depth -= 1;
        }
        for position in (0..items.len()).rev() {
            if let Some(path) = self.included_by(&items[position])
                && let Some(text) = (self.read)(&path)
            {
                self.depth += 1;
                let included = self.file(&path, text, parent(&path))?;
                self.depth -= 1;
                items.splice(position..=position, included);
            }
        }
        Ok(())
    }

    /// The file that an item such as `include!("tables.rs");` names.
    fn included_by(&self, item: &Item) -> Option<String> {
        let ItemKind::Macro(call) = &item.kind else { return None };
        let ([name], [Token { kind: TokenKind::Literal(text), .. }]) = (&call.path.segments[..], &call.tokens[..])
        else {
            return None;
        };
        let literal = Some(text).filter(|_| &*name.ident.name == "include" && self.depth < MAX_NESTING)?;
        let syn::Lit::Str(relative) = tokens::read_literal(literal)? else { return None };
        Some(resolve_path(self.open.last()?, &relative.value())).filter(|path| !self.open.contains(path))
    }

    fn module(&mut self, name: &Ident, folder: &str, path: Option<String>) -> Result<Vec<Item>, SyntaxError> {
        let own_folder = path.as_deref().map_or_else(|| join(folder, &name.name), |path| parent(path).to_owned());
        let candidates = match path {
            Some(path) => vec![path],
            None => vec![format!("{own_folder}.rs"), format!("{own_folder}/mod.rs")],
        };
        let found: Vec<_> = candidates.iter().filter_map(|path| Some((path, (self.read)(path)?))).collect();
        let refuse = |message| Err(SyntaxError::certain(message, name.span));
        match found[..] {
            [(path, _)] if self.open.contains(path) => refuse(format!("circular modules: `{path}` includes itself")),
            [(path, text)] => self.file(path, text, &own_folder),
            [] if own_folder.starts_with("..") => {
                let message = format!("`{}` is outside `src/` and was not supplied", candidates.join("` or `"));
                Err(SyntaxError::unsupported(message, name.span))
            }
            [] => refuse(format!("file not found for module `{}`: add `{}`", name.name, candidates.join("` or `"))),
            _ => refuse(format!("file for module `{}` found at both `{}`", name.name, candidates.join("` and `"))),
        }
    }
}
