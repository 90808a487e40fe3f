//! What bindings that were generated from one schema can do with a server that has another.
//!
//! Rows and arguments travel in BSATN, which has no names. So a renamed field does no harm, and two columns of one type
//! that swap places still decode, each as the other.

use crate::explain::Finding;
use crate::explain::words::names;
use rehearsal_database::schema::{Column, Function, Schema};
use rehearsal_database::value::{Location, Member, Name, Type};

const CODE: &str = "bindings-break";

pub(super) fn breaks(old: &Schema, new: &Schema) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut report = |message: String, at: Option<&Location>| findings.push(Finding::warning(CODE, "", message).at(at));
    for (name, columns, _) in readable(old) {
        match readable(new).find(|(other, ..)| *other == name) {
            None if new.table(name).is_some() => {
                report(format!("Old clients can no longer read `{name}`, which becomes private."), None)
            }
            None => report(format!("Old clients can no longer read `{name}`, which is gone."), None),
            Some((_, now, at)) => {
                let fault = misreading(&Column::row_type(now), &Column::row_type(columns), name);
                fault
                    .into_iter()
                    .for_each(|why| report(format!("Old clients cannot decode the rows of `{name}`: {why}."), at));
            }
        }
    }
    for (kind, before, after) in
        [("reducer", &old.reducers, &new.reducers), ("procedure", &old.procedures, &new.procedures)]
    {
        for function in before.iter().filter(|it| is_callable(it)) {
            let now = after.iter().find(|it| it.name == function.name);
            let message = |why| format!("Old clients can no longer call the {kind} `{}`: {why}.", function.name);
            miscalling(function, now)
                .into_iter()
                .for_each(|why| report(message(why), now.and_then(|it| it.at.as_ref())));
        }
    }
    findings
}

fn readable(schema: &Schema) -> impl Iterator<Item = (&Name, &[Column], Option<&Location>)> {
    let tables = schema.tables.iter().filter(|it| it.is_public).map(|it| (&it.name, &*it.columns, it.at.as_ref()));
    tables.chain(schema.views.iter().filter(|it| it.is_public).map(|it| (&it.name, &*it.columns, it.at.as_ref())))
}

fn is_callable(function: &Function) -> bool {
    !function.is_private && function.lifecycle.is_none()
}

fn miscalling(old: &Function, new: Option<&Function>) -> Option<String> {
    let Some(new) = new.filter(|it| is_callable(it)) else {
        return Some(if new.is_some() { "only the owner may" } else { "it is gone" }.into());
    };
    let [sent, taken] = [old, new].map(|it| Type::product(None, it.parameters.clone()));
    let result = || misreading(new.returns.as_ref()?, old.returns.as_ref()?, "result");
    misreading(&sent, &taken, &new.name).or_else(result)
}

/// Why a value that is `written` as one type is not `read` rightly as another. `path` names it.
fn misreading(written: &Type, read: &Type, path: &str) -> Option<String> {
    let (ours, theirs) = (written.members(), read.members());
    let listed = |members: &[Member]| names(members.iter().map(|it| &it.name));
    let is_moved = |(position, it): (usize, &Member)| {
        theirs.iter().position(|other| other.name == it.name).is_some_and(|at| at != position)
    };
    let differ = || Some(format!("`{path}` is sent with {}, and read with {}", listed(ours), listed(theirs)));
    match (written, read) {
        (Type::Array(ours), Type::Array(theirs)) => misreading(ours, theirs, path),
        (Type::Product(_), Type::Product(_)) if ours.len() != theirs.len() => differ(),
        (Type::Sum(_), Type::Sum(_)) if ours.len() > theirs.len() => differ(),
        (Type::Product(_), Type::Product(_)) | (Type::Sum(_), Type::Sum(_)) => {
            match ours.iter().enumerate().any(is_moved) {
                true => differ(),
                false => {
                    ours.iter().zip(theirs).find_map(|(a, b)| misreading(&a.ty, &b.ty, &format!("{path}.{}", a.name)))
                }
            }
        }
        _ => (written != read)
            .then(|| format!("`{path}` is sent as `{}`, and read as `{}`", written.rust(), read.rust())),
    }
}
