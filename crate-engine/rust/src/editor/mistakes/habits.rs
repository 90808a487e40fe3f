//! Mistakes that come of habit: code that is right in SpacetimeDB 1.x, in a reducer, or in a program with a terminal.

use super::{Line, advice};
use crate::editor::environment::declare;
use crate::editor::{Code, Patch};
use rehearsal_host::program::{BuildAdvice, Mistake};

/// Each macro that prints, and the one of `log` that takes its place.
const PRINTING: [(&str, &str); 5] =
    [("println", "info"), ("print", "info"), ("eprintln", "error"), ("eprint", "error"), ("dbg", "debug")];

pub fn env_get(line: &Line) -> Option<BuildAdvice> {
    let method = line.find(&[".", "env_get", "("])? + 1;
    let help = "`ctx.env_get(..)` does not exist, though error pages recommend it. Use `ctx.env.get(\"KEY\")`, or \
                `ctx.env.KEY()`. Either way, the key must be a field of the `#[spacetimedb::env]` struct.";
    let mut patches = vec![line.code.replace(method..method + 1, "env.get")];
    // To read a key that is not declared would compile, and then kill the call.
    let key = line.code.spelling(method + 2).strip_prefix('"').and_then(|key| key.strip_suffix('"'));
    patches.extend(key.and_then(|key| declare(line.source, &line.code, key, "Option<String>")));
    advice(help, line.edit("Use `ctx.env.get(..)`", patches))
}

pub fn undeclared_key(line: &Line) -> Option<BuildAdvice> {
    let Mistake::UnknownMember { name: key, .. } = line.mistake? else { return None };
    line.find(&["env", ".", key, "("])?;
    let help = "`ctx.env` has a method for each field of the `#[spacetimedb::env]` struct, and no others.";
    advice(help, line.edit(format!("Declare `{key}`"), [declare(line.source, &line.code, key, "String")?]))
}

/// Offers the rewrites of the whole module at once, since one such error hides the next.
pub fn first_version(line: &Line) -> Option<BuildAdvice> {
    let help = if line.tokens.clone().any(|token| is_bare_name(&line.code, token)) {
        "This is SpacetimeDB 1.x syntax. In 2.x the method's name is `accessor = x`, and `name` takes a string."
    } else if line.tokens.clone().any(|token| is_context_field(&line.code, token)) {
        "This is SpacetimeDB 1.x syntax. In 2.x `ctx.sender()` and `ctx.connection_id()` are methods."
    } else {
        return None;
    };
    let rewrite = |code: Code| {
        let names = code.find(&["name", "="]).filter(|&token| is_bare_name(&code, token));
        let fields = code.find(&["."]).filter(|&token| is_context_field(&code, token));
        let names = names.map(|token| code.replace(token..token + 1, "accessor"));
        names.chain(fields.map(|dot| code.insert_after(dot + 1, "()"))).collect::<Vec<_>>()
    };
    advice(help, line.edit("Rewrite the module's 1.x syntax for 2.x", Code::all(line.source).flat_map(rewrite)))
}

fn is_bare_name(code: &Code, token: usize) -> bool {
    code.reads(token, &["name", "="])
        && code.spelling(token + 2).starts_with(|first: char| first.is_alphabetic() || first == '_')
        && code
            .opener(token)
            .is_some_and(|opener| matches!(code.spelling(opener.wrapping_sub(1)), "table" | "view" | "index"))
}

fn is_context_field(code: &Code, dot: usize) -> bool {
    code.spelling(dot) == "."
        && matches!(code.spelling(dot.wrapping_sub(1)), "ctx" | "_ctx" | "context")
        && matches!(code.spelling(dot + 1), "sender" | "connection_id")
        && code.spelling(dot + 2) != "("
}

pub fn absent_method(line: &Line) -> Option<BuildAdvice> {
    let Mistake::UnknownMember { name, owner } = line.mistake? else { return None };
    let is_on_view = owner.contains("ViewHandle") || owner.contains("ReadOnly");
    let help = match &**name {
        "iter" if is_on_view => {
            "A view cannot scan a table. Filter a btree index by a range, such as `.score().filter(0u32..)`, or return \
             `impl Query<T>` from `ctx.from`."
        }
        "insert" | "try_insert" | "update" | "delete" if is_on_view => "A view can only read. Write in a reducer.",
        "find" | "update" if owner.contains("RangedIndex") => {
            "Only a unique column has `find`, and only the primary key has `update`. This index has `filter`."
        }
        "sender" if owner.contains("AnonymousViewContext") => {
            "An anonymous view is the same for everyone. Take `&ViewContext` to have a sender."
        }
        _ => return None,
    };
    advice(help, [])
}

pub fn private_view(line: &Line) -> Option<BuildAdvice> {
    let name = line.find(&["view", "("]).filter(|_| line.mistake.is_none())?;
    let is_attribute =
        line.code.opener(name).is_some_and(|opener| line.code.reads(opener.wrapping_sub(1), &["#", "["]));
    let arguments = line.code.items(name + 1);
    if !is_attribute || arguments.iter().any(|argument| line.code.spelling(argument.start) == "public") {
        return None;
    }
    let patch = line.code.insert_after(arguments.last()?.end - 1, ", public");
    advice("A view is always public: its body decides who sees what.", line.edit("Add `public`", [patch]))
}

pub fn missing_mut(line: &Line) -> Option<BuildAdvice> {
    let Mistake::Immutable { variable } = line.mistake? else { return None };
    let is_binding = |&token: &usize| {
        let before = line.code.spelling(token.wrapping_sub(1));
        matches!(before, "let" | "for")
            || (before == "(" && matches!(line.code.spelling(token.wrapping_sub(2)), "Some" | "Ok"))
            || line.code.spelling(token + 1) == ":"
    };
    let binding = line.code.find(&[variable]).filter(|&token| token < line.culprit.start).rfind(is_binding)?;
    let rewrite = line.edit(format!("Declare `{variable}` with `mut`"), [line.code.insert_before(binding, "mut ")]);
    advice(format!("`{variable}` can only change if it is declared with `mut`."), rewrite)
}

/// `spacetime publish` refuses a module that prints anywhere, so the whole module is rewritten at once.
pub fn printing(line: &Line) -> Option<BuildAdvice> {
    let (name, level) = PRINTING.into_iter().find(|(name, _)| line.find(&[name, "!"]).is_some())?;
    let rewrite = |log: &str| {
        let patches = Code::all(line.source).flat_map(|code| log_instead(&code, log));
        line.edit(format!("Write `{log}::{level}!` in place of `{name}!`"), patches)
    };
    // The SDK's own `log` serves a module whose manifest does not list the crate.
    let manifest = line.source.file(rehearsal_host::program::Source::MANIFEST);
    let lacks_log = manifest.and_then(|text| text.parse::<toml::Table>().ok()).is_some_and(|manifest| {
        manifest.get("dependencies").and_then(|dependencies| dependencies.get("log")).is_none()
    });
    let help = "A module has no standard output. Write to the database's log, which `spacetime logs` shows.";
    advice(help, rewrite(if lacks_log { "spacetimedb::log" } else { "log" })).filter(|_| line.mistake.is_none())
}

fn log_instead(code: &Code, log: &str) -> Vec<Patch> {
    let mut patches = Vec::new();
    for (name, level) in PRINTING {
        for token in code.find(&[name, "!"]) {
            let has_path = code.reads(token.wrapping_sub(3), &["std", ":", ":"]);
            let start = if has_path { token - 3 } else { token };
            patches.push(code.replace(start..token + 1, format!("{log}::{level}")));
            match code.items(token + 2).len() {
                0 => patches.push(code.insert_after(token + 2, "\"\"")),
                values if name == "dbg" => {
                    patches.push(code.insert_after(token + 2, format!("\"{}\", ", vec!["{:?}"; values].join(", "))));
                }
                _ => {}
            }
        }
    }
    patches
}
