use crate::Project;

pub const MODULE: &str = r#"use spacetimedb::{Identity, ReducerContext, SpacetimeType, Table, ViewContext};

#[spacetimedb::table(accessor = player, public)]
pub struct Player {
    #[primary_key]
    owner: Identity,
    games: u32,
}

#[spacetimedb::env]
pub struct Env {
    pub TOKEN: Option<String>,
}

#[derive(SpacetimeType)]
pub struct Rate {
    value: u32,
}

#[spacetimedb::reducer(init)]
pub fn init(ctx: &ReducerContext) {
    ctx.db.player().insert(Player { owner: Identity::ZERO, games: 1 });
}

#[spacetimedb::view(accessor = rate, public)]
fn rate(ctx: &ViewContext) -> Option<Rate> {
    let games = ctx.db.player().owner().find(ctx.sender())?.games;
    Some(Rate { value: games })
}
"#;

/// The second player has had no games.
pub fn players() -> String {
    format!("owner,games\n{:064x},5\n{:064x},0\n", 0, 0xbad)
}

pub fn computing(value: &str) -> String {
    MODULE.replace("value: games", &format!("value: {value}"))
}

pub fn project(new: &str) -> Project {
    Project::with(&[("old/src/lib.rs", MODULE), ("new/src/lib.rs", new), ("player.csv", &players())])
}

pub const CHECK: &str = "check --from old --to new --data player.csv";

#[test]
fn the_one_row_that_breaks_a_view_decides_the_verdict() {
    let project = project(&computing("100 / games"));
    project.rehearse("check --from old --to new").is(0, "will pass: UpdatePerformed");
    project.rehearse(CHECK).is(1, "will fail: ErrorExecutingMigration").is(1, "lib.rs:28").is(1, "0bad");
    project.rehearse(&format!("{CHECK} --unread rate")).is(0, "will pass");
}

#[test]
fn files_for_one_table_add_up_under_either_of_its_names() {
    let renamed = |module: &str| module.replace("accessor = player,", r#"accessor = player, name = "member","#);
    let project = project(&renamed(&computing("100 / games")));
    project.write("old/src/lib.rs", &renamed(MODULE));
    project.write("member.csv", &format!("owner,games\n{:064x},2\n", 7));
    project.rehearse(CHECK).is(1, "0bad");
    project.rehearse(&format!("{CHECK} member.csv")).is(1, "0bad");
}

#[test]
fn the_budget_applies_to_the_publish() {
    let project = project(&computing("(0..20_000).fold(games, |sum, n| sum.wrapping_mul(31) ^ n)"));
    project.rehearse(CHECK).is(0, "will pass");
    project.rehearse(&format!("{CHECK} --budget 2_000")).is(1, "over-budget");
    project.rehearse(&format!("{CHECK} --work-cap 50_000")).is(3, "cannot tell");
}

#[test]
fn a_view_that_cannot_be_run_in_either_version_is_never_a_pass() {
    let unsupported = computing("unsafe { games }");
    let project = project(&unsupported);
    project.rehearse(CHECK).is(3, "cannot tell");
    project.write("old/src/lib.rs", &format!("// Earlier.\n{unsupported}"));
    project.rehearse(CHECK).is(3, "the view `rate` could not be materialized");
}

#[test]
fn disconnecting_clients_takes_consent() {
    let project = project(&MODULE.replace("value: u32", "value: u64").replace("value: games", "value: games.into()"));
    project.rehearse(CHECK).is(1, "will fail");
    project.rehearse(&format!("{CHECK} --break-clients")).is(0, "UpdatePerformedWithClientDisconnect");
}

#[test]
fn a_revision_is_read_from_git() {
    let project = Project::with(&[("server/src/lib.rs", MODULE), ("tool/src/lib.rs", ""), ("player.csv", &players())]);
    project.commit();
    project.write("server/src/lib.rs", &computing("100 / games"));
    project
        .rehearse("check --from HEAD --path server --data player.csv --format github")
        .is(1, "file=server/src/lib.rs,line=28");
    project.rehearse("check --from HEAD --to HEAD --path server").is(0, "NoUpdateNeeded");
    project
        .rehearse("check --from HEAD")
        .is(2, "several modules, so name the folder of one, or its database with `--database`: server, tool");
    project.rehearse("check --from HEAD --path client").is(2, "there is no folder ./client at HEAD");
}

#[test]
fn a_wrong_call_says_what_is_wrong() {
    let project = project(MODULE);
    project.write("bad.csv", &players().replace(",5", ",five"));
    project.write("broken/lib.rs", "fn");
    for (arguments, words) in [
        ("--from nowhere --to new", "`nowhere` is neither a folder nor a git revision"),
        ("--from broken --to new", "the deployed module"),
        ("--from old --to new --data player=bad.csv", "bad.csv: line 2, column `games`"),
        ("--from old --to new --data bad.csv", "there is no table `bad`"),
        ("--from old --to new --data gone.csv", "gone.csv"),
        ("--from old --to new --unread rat", "no view `rat`"),
        ("--from old --to new --budget lots", "whole number"),
    ] {
        project.rehearse(&format!("check {arguments}")).is(2, words);
    }
}
