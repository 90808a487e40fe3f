//! The database's catalog of views no longer matches the running module.

use super::last_resorts::delete_data;
use crate::explain::Fact;
use crate::explain::case::Case;
use crate::explain::finding::Finding;
use crate::explain::remedy::Remedy;
use crate::explain::words::names;
use rehearsal_host::{Action, Drift};

pub const CODE: &str = "view-drift";

pub fn find(case: &Case, view: &str) -> Finding {
    let message = format!(
        "The running module declares the view `{view}`, but the database has lost it. The server plans from the module \
         and not from the database, so it looks for a view that is not there."
    );
    let at = case.schema().and_then(|schema| schema.view(view)?.at.as_ref());
    let unrestored: Vec<_> = case.after.unrestored().collect();
    let harm = (!unrestored.is_empty()).then(|| {
        Fact::new("Not rolled back", format!("{}: half migrated until the server restarts.", names(unrestored)))
    });
    describe(case, &case.report.drift, Finding::error(CODE, "", message).at(at).facts(harm)).remedies(delete_data(case))
}

pub fn warn(case: &Case) -> Option<Finding> {
    let drift = case.after.drift();
    let at = case.schema()?.view(drift.lost.first()?)?.at.as_ref();
    let message = format!(
        "The database still lacks {}. Nobody can read it, and the next publish that keeps its clients will fail.",
        names(&drift.lost)
    );
    Some(describe(case, &drift, Finding::warning(CODE, "", message).at(at)))
}

fn describe(case: &Case, drift: &Drift, finding: Finding) -> Finding {
    let declared: Vec<&str> =
        case.old_schema().iter().flat_map(|schema| &schema.views).map(|view| &*view.name).collect();
    let kept = declared.iter().copied().filter(|view| drift.lost.iter().all(|lost| lost != view));
    let reconcile = Remedy::first("Rebuild the catalog of views (only in Rehearsal)", Action::Reconcile)
        .costing("The real server has no such command. This shows what the publish does once the drift is gone.");
    finding
        .fact("The module's views", names(&declared))
        .fact("The database's views", names(kept.chain(drift.stray.iter().map(String::as_str))))
        .fact(
            "Works on the real server",
            "Deleting all data. If the row in `st_view` was only renamed, renaming it back.",
        )
        .fact("Does not work", "Removing, renaming or reshaping the view, or inserting its row into `st_view`.")
        .remedies(rename_back(drift))
        .remedies([reconcile])
}

fn rename_back(drift: &Drift) -> Option<Remedy> {
    let ([lost], [stray]) = (&drift.lost[..], &drift.stray[..]) else { return None };
    let statement =
        format!("UPDATE st_view SET view_name = '{lost}' WHERE view_name = '{}'", stray.replace('\'', "''"));
    Some(Remedy::first(format!("Rename `{stray}` back to `{lost}` in `st_view`"), Action::sql(&statement)))
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::*;

    #[test]
    fn a_renamed_row_is_renamed_back() {
        let diagnoses = recorded("views/drift-by-rename-is-undone", 4);
        check(
            &diagnoses,
            "
            view-drift (lib.rs:11): The running module declares the view `heavy`, but the database has lost it. The
              server plans from the module and not from the database, so it looks for a view that is not there.
            The module's views: `heavy`
            The database's views: `mislaid`
            Works on the real server: Deleting all data. If the row in `st_view` was only renamed, renaming it back.
            Does not work: Removing, renaming or reshaping the view, or inserting its row into `st_view`.
            Fix: Rename `mislaid` back to `heavy` in `st_view` => UpdatePerformed
            Fix: Rebuild the catalog of views (only in Rehearsal) => UpdatePerformed
            - The real server has no such command. This shows what the publish does once the drift is gone.",
        );
    }
}
