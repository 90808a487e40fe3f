//! The module compiles, and the server refuses what it declares.

use crate::explain::case::Case;
use crate::explain::finding::Finding;
use rehearsal_database::schema::{Function, Invalid, Problem, ValidationError};
use rehearsal_host::program::{BuildMessage, Term};

pub fn find(case: &Case, invalid: &Invalid) -> Vec<Finding> {
    let finding = |ValidationError { problem, at }: &ValidationError| {
        Finding::error("invalid-module", problem, case.built(&explain(case, problem))).at(at)
    };
    invalid.errors.iter().map(finding).collect()
}

/// The server refuses the binary before it has asked what the module declares.
pub fn unloadable(BuildMessage { message, at, help, .. }: &BuildMessage) -> Finding {
    let reason = help.as_ref().unwrap_or(message);
    Finding::error("invalid-module", message, format!("The module compiles, but the server cannot load it: {reason}."))
        .at(at)
}

pub fn lifecycle_parameters(reducer: &Function) -> Finding {
    let name = &reducer.accessor;
    let message = format!("The server calls `{name}` itself, with no arguments, so it can take only its context.");
    Finding::error("invalid-module", name, message).at(&reducer.at)
}

fn explain(case: &Case, problem: &Problem) -> String {
    match problem {
        Problem::DuplicateName { name } | Problem::DuplicateFunctionName { name } => format!(
            "Two things in the module are both called `{name}`, once the server has put their names in snake case. \
             Rename one, or give it {}.",
            case.spell(Term::Name)
        ),
        Problem::DuplicateTypeName { name } => format!(
            "Two types are called `{name}`, and the server does not see where each is declared. Rename one, or give it {}.",
            case.spell(Term::TypeName)
        ),
        Problem::ReservedTableName { table } => {
            format!("`{table}` starts with `st_`, which the server keeps for its own tables.")
        }
        Problem::ScheduledEventTable { table } => {
            format!("`{table}` is both scheduled and an event table, but an event table keeps no rows to schedule.")
        }
        Problem::NamelessParameter { function, .. } => {
            format!("A parameter of `{function}` is a pattern, and the server needs a name for it. `_unused` will do.")
        }
        other => format!("The module compiles, but the server refuses what it declares: {other}"),
    }
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::*;

    #[test]
    fn a_name_that_is_taken_is_placed() {
        let diagnoses = recorded("migrate/invalid-duplicate-reducer-name", 2);
        check(
            &diagnoses,
            r#"
            invalid-module (lib.rs:8): Two things in the module are both called `end_turn`, once the server has put
              their names in snake case. Rename one, or give it `name = ".."`."#,
        );
    }
}
