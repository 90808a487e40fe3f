use super::{SECRET, Team, source};

#[test]
fn a_check_pulls_and_leaves_nothing_on_disk() {
    let team = Team::replaying("busy");
    let before = team.files();
    let ran = team.rehearse(&crate::manual::shown("check").replace("my-game", "shop"));
    ran.is(0, "will pass: UpdatePerformed, on ")
        .is(0, "2 rows of `player`")
        .is(0, &format!("reading `shop` from {}", team.url));
    assert!(team.files() == before);
}

#[test]
fn a_view_fails_for_a_real_user_whose_row_stays_out_of_a_ci_log() {
    let team = Team::replaying("busy");
    team.rehearse("check --database shop --to panics").is(1, "Trapped while evaluating views").never_says(&[SECRET]);
    let ran = team.rehearse("check --database shop --to panics --format github");
    ran.is(1, "view-panicked").never_says(&["chen@", "c200", SECRET]);
}

#[test]
fn a_value_that_stayed_off_the_disk_is_a_doubt_until_it_is_given() {
    let team = Team::pulled("busy", "");
    team.rehearse("check --from copy").is(3, "the view `rate` reads `DIVISOR`, whose value was not pulled");
    team.rehearse("check --from copy --to panics").is(3, "whose value was not pulled");
    team.project.write("real.env", &format!("DIVISOR={SECRET}"));
    team.rehearse("check --from copy --from-env real.env").is(0, "will pass");
    team.rehearse("check --from copy --from-env real.env --to panics").is(1, "will fail");
}

#[test]
fn a_skipped_table_is_a_doubt_where_the_verdict_rests_on_it() {
    let team = Team::pulled("skipped", "--skip player --with-env");
    team.rehearse("check --from copy --to panics").is(3, "the view `rate` reads `player`, which was not pulled whole");
    team.rehearse("check --from copy --unread rate").is(0, "with none given for `player`");
    team.project
        .write("unique/src/lib.rs", &source("v1").replace("    games: u32,\n}", "    #[unique]\n    games: u32,\n}"));
    team.rehearse("check --from copy --unread rate --to unique").is(3, "only if no two rows share a value");
}

#[test]
fn a_sampled_table_may_hold_more_readers() {
    let ran = Team::replaying("sampled").rehearse("check --database shop --sample 3");
    ran.is(3, "the view `rate` may be held by the users in `extreme`").is(3, "3 sampled rows of `extreme`");
}

#[test]
fn a_renamed_view_is_repaired_by_a_command() {
    let team = Team::pulled("renamed", "--with-env");
    team.rehearse("check --from copy").is(1, "the catalog lacks the view `rate`").is(1, "view-drift");
    let repair = "spacetime sql shop \"UPDATE st_view SET view_name = 'rate' WHERE view_id = 4096\"";
    team.rehearse("drift --from copy").is(1, "the catalog has the view `mislaid`").is(1, repair);
}

#[test]
fn a_dropped_view_breaks_its_removal_and_has_no_repair() {
    let team = Team::replaying("dropped");
    let module = source("v1");
    team.project.write("spacetimedb/src/lib.rs", module.split("#[spacetimedb::view").next().unwrap());
    team.rehearse("check --database shop --break-clients").is(1, "RemoveView: view `rate` not found in database");
    team.rehearse("drift --database shop").is(1, "nothing short of `--delete-data`");
}

#[test]
fn drift_compares_the_source_too() {
    let team = Team::pulled("busy", "");
    team.rehearse("drift --from copy --source spacetimedb").is(0, "the deployed module and the source agree");
    team.project.write(
        "other/src/lib.rs",
        &source("v1").replace("fn churn", "fn stir").replace("    email", "    #[index(btree)]\n    email"),
    );
    team.rehearse("drift --from copy --source other").is(1, "AddIndex").is(1, "only the deployed module has `churn`");
}

#[test]
fn a_table_that_differs_in_the_catalog_gets_no_verdict() {
    let team = Team::pulled("busy", "--with-env");
    team.amend_manifest(|manifest| {
        manifest["database"]["tables"]["player"]["layout"]["constraints"][0] = "old_key".into()
    });
    team.rehearse("check --from copy").is(3, "`player` has other unique constraints in the catalog than in the module");
}
