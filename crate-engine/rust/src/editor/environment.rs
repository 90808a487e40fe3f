//! The `#[spacetimedb::env]` struct, and the code that reads its keys.

use super::{Code, Edit, Patch};
use rehearsal_database::schema::EnvironmentVariable;
use rehearsal_host::program::{Mention, Source};

/// Finds `ctx.env.KEY()` and `ctx.env.get("KEY")`.
pub fn readers(source: &Source, key: &str, most: usize) -> Vec<Mention> {
    let quoted = format!("\"{key}\"");
    let (getter, by_name) = (["env", ".", key, "("], ["env", ".", "get", "(", &quoted]);
    let mut mentions = Vec::new();
    for code in Code::mentioning(source, key) {
        for token in code.find(&getter).chain(code.find(&by_name)).take(most - mentions.len()) {
            let function = code.find(&["fn"]).rfind(|&start| start < token).map(|start| code.spelling(start + 1));
            mentions.push(Mention { function: function.unwrap_or_default().into(), at: code.location(token + 2) });
        }
    }
    mentions
}

pub fn make_optional(source: &Source, key: &EnvironmentVariable) -> Option<Edit> {
    let (code, field) = Code::at(source, key.at.as_ref()?)?;
    let ty = field.clone().find(|&token| code.spelling(token) == ":")? + 1..field.end;
    let mut patches = vec![code.replace(ty.clone(), format!("Option<{}>", code.text(ty)))];
    for code in Code::mentioning(source, &key.name) {
        let read = [".", &*key.name, "(", ")"];
        patches.extend(code.find(&read).map(|dot| code.insert_after(dot + 3, ".unwrap_or_default()")));
    }
    Some(Edit::new(patches).costing("While it is not set, it reads as empty."))
}

/// Adds a key to the struct, or else a struct to the end of `here`. `None` if the key is declared already.
pub fn declare(source: &Source, here: &Code, key: &str, ty: &str) -> Option<Patch> {
    let field = format!("\n    pub {key}: {ty},");
    for code in Code::all(source) {
        if let Some(attribute) = code.find(&["env", "]"]).next() {
            let opener = code.find(&["{"]).find(|&token| token > attribute)?;
            let is_declared = (opener..code.closer(opener)?).any(|token| code.reads(token, &[key, ":"]));
            return (!is_declared).then(|| code.insert_after(opener, field));
        }
    }
    Some(here.insert_before(usize::MAX, format!("\n#[spacetimedb::env]\npub struct Env {{{field}\n}}\n")))
}
