//! `spacetime publish` would not send the module, whatever the server would make of it.

use super::compile_error;
use crate::explain::case::Case;
use crate::explain::finding::Finding;

/// Each is an error even if the step passed, since its outcome is only the server's answer.
pub fn find(case: &Case) -> Vec<Finding> {
    let words = |why: &str| format!("The module never reaches the server: {}.", why.trim_end_matches('.'));
    compile_error::findings(case, "command-refuses", &case.report.refusals, words)
}

#[cfg(test)]
mod tests {
    use crate::explain::Severity;
    use crate::explain::testing::*;

    #[test]
    fn printing_becomes_logging() {
        let module = r#"#[reducer] fn ping(_: &ReducerContext) { println!("ping"); }"#;
        let diagnoses = played("{ publish = 'v1' }", &[module]);
        assert_eq!((diagnoses.len(), diagnoses[0].severity), (1, Severity::Error));
        check(
            &diagnoses,
            "
            command-refuses (lib.rs:1): The module never reaches the server: `spacetime publish` refuses a module that
              has `println!` anywhere in its source.
            Help: A module has no standard output. Write to the database's log, which `spacetime logs` shows.
            Fix: Write `log::info!` in place of `println!` => Created",
        );
        check_edit(&diagnoses, r#"log::info!("ping")"#);
    }

    #[test]
    fn a_comment_is_refused_too_and_gets_no_edit() {
        let diagnosis =
            played("{ publish = 'v1' }", &["#[reducer] fn ping(_: &ReducerContext) {} // no dbg! here"]).remove(0);
        assert_eq!((&*diagnosis.code, diagnosis.fixes.len()), ("command-refuses", 0));
        assert!(diagnosis.evidence[0].text.contains("comments"), "{diagnosis:?}");
    }
}
