//! What people write because it works somewhere else.

use super::{Advice, Line};
use crate::explain::case::Case;
use crate::explain::edit::{Code, Patch};

pub fn env_get(case: &Case, line: &Line) -> Option<Advice> {
    let method = line.find(&[".", "env_get", "("])? + 1;
    let help = "`ctx.env_get(..)` does not exist, though error pages recommend it. Use `ctx.env.get(\"KEY\")`, or \
                `ctx.env.KEY()`. Either way, the key must be a field of the `#[spacetimedb::env]` struct.";
    let mut patches = vec![line.code.replace(method..method + 1, "env.get")];
    let key = line.code.spelling(method + 2).strip_prefix('"').and_then(|key| key.strip_suffix('"'));
    patches.extend(key.and_then(|key| declare(case, &line.code, key, "Option<String>")));
    Some(Advice::new(help, case.edit("Use `ctx.env.get(..)`", patches)))
}

pub fn undeclared_key(case: &Case, line: &Line) -> Option<Advice> {
    let key = line.quoted().next().filter(|&key| line.find(&["env", ".", key, "("]).is_some())?;
    let remedy = case.edit(format!("Declare `{key}`"), [declare(case, &line.code, key, "String")?]);
    let help = "`ctx.env` has a method for each field of the `#[spacetimedb::env]` struct, and no others.";
    Some(Advice::new(help, remedy))
}

/// `None` if the key is declared already. To read one that is not would compile, and then kill the call.
fn declare(case: &Case, here: &Code, key: &str, ty: &str) -> Option<Patch> {
    let field = format!("\n    pub {key}: {ty},");
    for code in Code::all(case.source()?) {
        if let Some(attribute) = code.find(&["env", "]"]).next() {
            let opener = code.find(&["{"]).find(|&token| token > attribute)?;
            let is_declared = (opener..code.closer(opener)?).any(|token| code.reads(token, &[key, ":"]));
            return (!is_declared).then(|| code.insert_after(opener, field));
        }
    }
    Some(here.insert_before(usize::MAX, format!("\n#[spacetimedb::env]\npub struct Env {{{field}\n}}\n")))
}

/// Offers the rewrites of the whole module at once, since one such error hides the next.
pub fn first_version(case: &Case, line: &Line) -> Option<Advice> {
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
    Some(Advice::new(
        help,
        case.edit("Rewrite the module's 1.x syntax for 2.x", Code::all(case.source()?).flat_map(rewrite)),
    ))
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

pub fn absent_method(_: &Case, line: &Line) -> Option<Advice> {
    let is_on_view = line.message.contains("ViewHandle") || line.message.contains("ReadOnly");
    let help = match line.quoted().next()? {
        "iter" if is_on_view => {
            "A view cannot scan a table. Filter a btree index by a range, such as `.score().filter(0u32..)`, or return \
             `impl Query<T>` from `ctx.from`."
        }
        "insert" | "try_insert" | "update" | "delete" if is_on_view => "A view can only read. Write in a reducer.",
        "find" | "update" if line.message.contains("RangedIndex") => {
            "Only a unique column has `find`, and only the primary key has `update`. This index has `filter`."
        }
        "sender" if line.message.contains("AnonymousViewContext") => {
            "An anonymous view is the same for everyone. Take `&ViewContext` to have a sender."
        }
        _ => return None,
    };
    Some(Advice::new(help, []))
}

pub fn private_view(case: &Case, line: &Line) -> Option<Advice> {
    let opener = line.find(&["view", "("]).filter(|_| line.message.contains("public"))? + 1;
    let patch = line.code.insert_after(line.code.items(opener).last()?.end - 1, ", public");
    Some(Advice::new("A view is always public: its body decides who sees what.", case.edit("Add `public`", [patch])))
}

pub fn missing_mut(case: &Case, line: &Line) -> Option<Advice> {
    let variable = line.quoted().last().filter(|_| line.message.contains("mutable"))?;
    let is_binding = |&token: &usize| {
        let before = line.code.spelling(token.wrapping_sub(1));
        matches!(before, "let" | "for")
            || (before == "(" && matches!(line.code.spelling(token.wrapping_sub(2)), "Some" | "Ok"))
            || line.code.spelling(token + 1) == ":"
    };
    let binding = line.code.find(&[variable]).filter(|&token| token < line.culprit.start).rfind(is_binding)?;
    let remedy = case.edit(format!("Declare `{variable}` with `mut`"), [line.code.insert_before(binding, "mut ")]);
    Some(Advice::new(format!("`{variable}` can only change if it is declared with `mut`."), remedy))
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::*;

    #[test]
    fn the_old_syntax_is_rewritten_all_at_once() {
        let diagnoses = example("old-syntax", &[]);
        check(
            &diagnoses,
            "
            compile-error (lib.rs:3): Expected a string literal for `name`, but found an identifier. Did you mean to
              specify an `accessor`?
            If you're migrating from SpacetimeDB 1.*, replace `name = visitor` with `accessor = visitor`.
            Help: This is SpacetimeDB 1.x syntax. In 2.x the method's name is `accessor = x`, and `name` takes a
              string.
            Fix: Rewrite the module's 1.x syntax for 2.x => Created",
        );
        check_edit(&diagnoses, "identity: ctx.sender() }");
    }

    #[test]
    fn env_get_is_replaced_and_its_key_declared() {
        let diagnoses = example(
            "view-panics",
            &[("    let champion", "    let _ = ctx.env_get(\"MOTD\");\n    let champion"), ("find(7)", "find(1)")],
        );
        check(
            &diagnoses,
            r#"
            compile-error (lib.rs:19): no method named `env_get` found for `&AnonymousViewContext`
            Help: `ctx.env_get(..)` does not exist, though error pages recommend it. Use `ctx.env.get("KEY")`, or
              `ctx.env.KEY()`. Either way, the key must be a field of the `#[spacetimedb::env]` struct.
            Fix: Use `ctx.env.get(..)` => UpdatePerformed"#,
        );
        check_edit(&diagnoses, "pub MOTD: Option<String>,");
    }
}
