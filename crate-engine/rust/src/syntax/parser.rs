//! Parses files, and keeps their chunks for the next compile.

use super::ast::{ChunkId, Item, Span};
use super::limits::MAX_TOP_LEVEL_ITEMS;
use super::origins::parse_text;
use super::proc_macros::ProcMacros;
use super::source_map::fresh_chunk;
use super::{Config, SourceMap, SyntaxError, chunks, malformed};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// How many compiles a chunk is kept for after its last use, so that going back to another version is quick too.
const KEPT_COMPILES: u64 = 8;
/// How many chunks of one file with the same text are kept. Each lookup goes through them all.
const KEPT_COPIES: usize = 16;

pub struct Parser {
    macros: &'static dyn ProcMacros,
    config: Config,
    /// By file, then by text. A text has several chunks where it appears several times.
    files: FxHashMap<Rc<str>, FxHashMap<Box<str>, Vec<Chunk>>>,
    compile: u64,
    /// In this compile so far.
    item_count: usize,
}

struct Chunk {
    id: ChunkId,
    /// `None` where a `#![cfg(..)]` leaves out the whole file.
    items: Option<Vec<Item>>,
    hidden_by_features: Vec<Span>,
    last_used: u64,
}

impl Parser {
    pub fn new(macros: &'static dyn ProcMacros) -> Parser {
        Parser { macros, config: Config::default(), files: FxHashMap::default(), compile: 0, item_count: 0 }
    }

    /// Chunks whose text is unchanged give the same `Rc`s as before.
    pub fn parse_file(
        &mut self,
        path: &str,
        text: &str,
        config: &Config,
        map: &mut SourceMap,
    ) -> Result<Rc<[Item]>, SyntaxError> {
        if self.config != *config {
            *self = Parser { config: config.clone(), ..Parser::new(self.macros) };
        }
        let path: Rc<str> = path.into();
        let cache = self.files.entry(path.clone()).or_default();
        let mut items = Vec::new();
        let mut lines_before = 0;
        let mut is_compiled = true;
        for text in chunks::split(without_preamble(text)) {
            let known = cache.get_mut(text).and_then(|chunks| chunks.iter_mut().find(|chunk| !map.has(chunk.id)));
            let mut add = |chunk: &mut Chunk, map: &mut SourceMap| {
                chunk.last_used = self.compile;
                map.hidden_by_features.extend(&chunk.hidden_by_features);
                items.extend(chunk.items.iter().flatten().cloned());
                is_compiled &= chunk.items.is_some();
            };
            let id = known.as_ref().map_or_else(fresh_chunk, |chunk| chunk.id);
            map.place(id, path.clone(), lines_before);
            if let Some(chunk) = known {
                add(chunk, map);
            } else {
                let mut chunk = Chunk::parse(id, text, config, self.macros)?;
                add(&mut chunk, map);
                let copies = cache.entry(text.into()).or_default();
                if copies.len() < KEPT_COPIES {
                    copies.push(chunk);
                }
            }
            if self.item_count + items.len() > MAX_TOP_LEVEL_ITEMS {
                let message = format!("the module expands past Rehearsal's limit of {MAX_TOP_LEVEL_ITEMS} items");
                return Err(SyntaxError::unsupported(message, Span { chunk: id, ..Span::default() }));
            }
            lines_before += text.matches('\n').count() as u32;
        }
        self.item_count += items.len();
        Ok(if is_compiled { items.into() } else { Rc::default() })
    }

    /// Starts another compile, and forgets what the last few did not use.
    pub(super) fn advance(&mut self) {
        self.compile += 1;
        self.item_count = 0;
        let oldest = self.compile.saturating_sub(KEPT_COMPILES);
        self.files.retain(|_, cache| {
            cache.retain(|_, chunks| {
                chunks.retain(|chunk| chunk.last_used >= oldest);
                !chunks.is_empty()
            });
            !cache.is_empty()
        });
    }
}

/// Drops a byte order mark and a `#!` line, as rustc does.
fn without_preamble(text: &str) -> &str {
    let text = text.trim_start_matches('\u{feff}');
    match text.starts_with("#!/") {
        true => text.trim_start_matches(|c| c != '\n'),
        false => text,
    }
}

impl Chunk {
    fn parse(id: ChunkId, text: &str, config: &Config, macros: &'static dyn ProcMacros) -> Result<Chunk, SyntaxError> {
        let start = Span { chunk: id, ..Span::default() };
        malformed::check_shape(text, start)?;
        parse_text(text, start, config, macros, |builder, tokens| {
            let items = builder.file(syn::parse2(tokens)?)?;
            Ok(Chunk { id, items, hidden_by_features: builder.take_hidden_by_features(), last_used: 0 })
        })
        .map_err(|error| malformed::missing_separator(text, start, &error).unwrap_or(error))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::ast::{Function, ItemKind};
    use crate::syntax::proc_macros::{AttributeMacro, DeclaringMacro, Derive};

    struct NoMacros;

    impl ProcMacros for NoMacros {
        fn attribute(&self, _: &syn::Path) -> Option<AttributeMacro> {
            None
        }

        fn derive(&self, _: &syn::Path) -> Option<Derive> {
            None
        }

        fn declaring(&self, _: &syn::Path) -> Option<DeclaringMacro> {
            None
        }
    }

    /// Each function, with its line.
    fn compile(parser: &mut Parser, text: &str) -> Vec<(Rc<Function>, u32)> {
        let mut map = SourceMap::default();
        parser.advance();
        let items = parser.parse_file("lib.rs", text, &Config::default(), &mut map).unwrap();
        let function = |item: &Item| match &item.kind {
            ItemKind::Fn(function) => Some((function.clone(), map.locate(function.name.span)?.line)),
            _ => None,
        };
        items.iter().filter_map(function).collect()
    }

    #[test]
    fn an_edit_parses_one_item_again_and_moves_the_others() {
        let mut parser = Parser::new(&NoMacros);
        let before = compile(&mut parser, "fn a() {}\nfn b() {}\nfn c() {}\n");
        let after = compile(&mut parser, "fn a() {}\nfn b() {\n    a();\n}\nfn c() {}\n");
        let kept: Vec<_> = before.iter().zip(&after).map(|(old, new)| (Rc::ptr_eq(&old.0, &new.0), new.1)).collect();
        assert_eq!(kept, [(true, 1), (false, 2), (true, 5)]);
    }

    #[test]
    fn items_with_the_same_text_have_their_own_lines() {
        let mut parser = Parser::new(&NoMacros);
        for _ in 0..2 {
            let functions = compile(&mut parser, "\u{feff}fn a() {}\r\nfn a() {}\r\nfn a() {}\r\n");
            assert_eq!(functions.iter().map(|(_, line)| *line).collect::<Vec<_>>(), [1, 2, 3]);
        }
    }

    #[test]
    fn old_versions_are_forgotten() {
        let mut parser = Parser::new(&NoMacros);
        for edit in 0..100 {
            compile(&mut parser, &format!("fn a() {{}}\nfn b() {{ {edit}; }}\n"));
        }
        let kept: usize = parser.files.values().flat_map(|cache| cache.values()).map(Vec::len).sum();
        assert_eq!(kept, 2 + KEPT_COMPILES as usize);
    }
}
