//! Macros: `macro_rules!`, the compiler's own, and the attribute macros and derives that Rehearsal knows.

mod builtin;
mod derive;
mod format;
pub mod format_spec;
mod fragment;
mod known;
mod matcher;
mod rules;
mod serde;
mod spacetimedb;
mod stringify;
mod thread_local;
mod transcriber;

pub use known::KnownMacros;

use super::syntax::ast::{Block, Depth, Expr, Ident, Item, MacroCall, Mark, Pattern, Span, Token, Tokens, Type};
use super::syntax::limits::{MAX_CHAIN, MAX_EXPANSION_DEPTH, MAX_MACRO_WORK};
use super::syntax::{Builder, Config, Configs, SourceMap, SyntaxError, parse_tokens, tokens};
use builtin::Builtin;
use proc_macro2::TokenStream;
use rules::Rule;
use rustc_hash::FxHashMap;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use syn::parse::{ParseStream, Parser};

/// Parsing a token takes about as long as matching this many.
const PARSING_WORK: usize = 4;
/// What an expansion costs before its first token.
const EXPANSION_WORK: usize = 64;

pub struct Macro {
    name: Ident,
    in_library: bool,
    kind: MacroKind,
}

enum MacroKind {
    Rules(Vec<Rule>),
    Builtin(Option<Builtin>),
}

impl Macro {
    /// In the library, a macro without rules is the compiler's own of that name.
    pub fn define(name: &Ident, rules: &Tokens, in_library: bool) -> Result<Macro, SyntaxError> {
        let kind = match in_library && rules.is_empty() {
            true => MacroKind::Builtin(builtin::find(&name.name)),
            false => MacroKind::Rules(rules::parse(name, rules, in_library)?),
        };
        Ok(Macro { name: name.clone(), in_library, kind })
    }
}

/// Expands the macro calls of one compile.
pub struct Expander {
    configs: Configs,
    files: Rc<BTreeMap<String, String>>,
    build_env: Rc<BTreeMap<String, String>>,
    map: Rc<SourceMap>,
    /// For each mark that one of the user's macros made: the mark that it covers, and where the macro is defined.
    outer_marks: RefCell<FxHashMap<Mark, (Mark, Span)>>,
    work: Cell<usize>,
    surroundings_read: Cell<usize>,
}

impl Expander {
    pub fn new(
        configs: Configs,
        files: Rc<BTreeMap<String, String>>,
        build_env: Rc<BTreeMap<String, String>>,
        map: Rc<SourceMap>,
    ) -> Expander {
        let (outer_marks, work, surroundings_read) = Default::default();
        Expander { configs, files, build_env, map, outer_marks, work, surroundings_read }
    }

    /// Takes one layer of hygiene off a name. A macro's body sees the locals that are in scope where the macro is
    /// defined. So if no local has `mark`, the caller looks for one that has the returned mark and is declared before
    /// the returned span.
    pub fn outer_mark(&self, mark: Mark) -> Option<(Mark, Span)> {
        self.outer_marks.borrow().get(&mark).copied()
    }

    /// How often `env!`, `include_str!`, `line!` and their like were expanded. If checking a body changes this, the
    /// body depends on more than its text, and cannot be kept for another compile.
    pub fn surroundings_read(&self) -> usize {
        self.surroundings_read.get()
    }

    /// Whether the module may turn a lint off. The tree keeps no lint levels, so any mention of its name counts.
    pub fn may_allow(&self, lint: &str) -> bool {
        self.read_surroundings();
        self.files.values().any(|text| text.contains(lint))
    }

    /// An expansion belongs to the crate whose text has the outermost call, wherever its macros are defined.
    fn config_at(&self, call: &MacroCall) -> &Rc<Config> {
        &self.configs[self.map.unit_of(call.depth.outermost.unwrap_or(call.span))]
    }

    pub fn read_surroundings(&self) {
        self.surroundings_read.set(self.surroundings_read.get() + 1);
    }

    pub fn items(&self, definition: &Macro, call: &MacroCall) -> Result<Vec<Item>, SyntaxError> {
        self.parse(definition, call, |builder, tokens| Ok(builder.file(syn::parse2(tokens)?)?.unwrap_or_default()))
    }

    /// The items of an impl or a trait.
    pub fn impl_items(&self, definition: &Macro, call: &MacroCall) -> Result<Vec<Item>, SyntaxError> {
        self.parse(definition, call, |builder, tokens| {
            (|input: ParseStream<'_>| builder.associated_items(input)).parse2(tokens)
        })
    }

    /// A call at the end of a block may expand to statements, which become a block of their own.
    pub fn expr(&self, definition: &Macro, call: &MacroCall) -> Result<Expr, SyntaxError> {
        self.parse(definition, call, |builder, tokens| match syn::parse2(tokens.clone()) {
            Ok(expr) => builder.expr(&expr),
            Err(_) => builder.statements(&syn::Block::parse_within.parse2(tokens)?, call.span).map(Expr::from),
        })
    }

    /// Statements to be spliced into the caller's block.
    pub fn statements(&self, definition: &Macro, call: &MacroCall) -> Result<Block, SyntaxError> {
        self.parse(definition, call, |builder, tokens| {
            builder.statements(&syn::Block::parse_within.parse2(tokens)?, call.span)
        })
    }

    pub fn pattern(&self, definition: &Macro, call: &MacroCall) -> Result<Pattern, SyntaxError> {
        self.parse(definition, call, |builder, tokens| {
            builder.pattern(&syn::Pat::parse_multi_with_leading_vert.parse2(tokens)?)
        })
    }

    pub fn ty(&self, definition: &Macro, call: &MacroCall) -> Result<Type, SyntaxError> {
        self.parse(definition, call, |builder, tokens| builder.ty(&syn::parse2(tokens)?))
    }

    fn parse<T>(
        &self,
        definition: &Macro,
        call: &MacroCall,
        build: impl FnOnce(&mut Builder<'_>, TokenStream) -> syn::Result<T>,
    ) -> Result<T, SyntaxError> {
        thread_local!(static LIBRARY_CONFIG: OnceCell<Rc<Config>> = const { OnceCell::new() });
        let tokens = self.expand(definition, call)?;
        self.spend(EXPANSION_WORK + PARSING_WORK * tokens::measure(&tokens, call.span)?, call.span)?;
        let config = match self.map.file_of(call.span) {
            None if definition.in_library => {
                LIBRARY_CONFIG.with(|it| it.get_or_init(|| Config::library().into()).clone())
            }
            _ => self.config_at(call).clone(),
        };
        let outermost = call.depth.outermost.or(Some(call.span));
        let depth = Depth { expansions: call.depth.expansions + 1, nodes: call.depth.nodes, outermost };
        parse_tokens(&tokens, call.span, depth, &config, &KnownMacros, build)
    }

    fn expand(&self, definition: &Macro, call: &MacroCall) -> Result<Vec<Token>, SyntaxError> {
        let name = &definition.name.name;
        if call.depth.expansions >= MAX_EXPANSION_DEPTH || call.depth.nodes > MAX_CHAIN {
            let message = format!("`{name}!` recurses past Rehearsal's limit of {MAX_EXPANSION_DEPTH} expansions");
            return Err(SyntaxError::unsupported(message, call.depth.outermost.unwrap_or(call.span)));
        }
        match &definition.kind {
            MacroKind::Rules(rules) => {
                let (rule, captures) = matcher::select(self, definition, rules, call)?;
                transcriber::transcribe(self, definition, &rule.body, &captures, call.span)
            }
            MacroKind::Builtin(Some(expand)) => expand(self, call),
            MacroKind::Builtin(None) => Err(SyntaxError::unsupported(format!("the macro `{name}!`"), call.span)),
        }
    }

    fn spend(&self, work: usize, call: Span) -> Result<(), SyntaxError> {
        self.work.set(self.work.get().saturating_add(work));
        if self.work.get() > MAX_MACRO_WORK {
            let message = format!("expanding macros is past Rehearsal's limit of {MAX_MACRO_WORK} steps");
            return Err(SyntaxError::unsupported(message, call));
        }
        Ok(())
    }
}
