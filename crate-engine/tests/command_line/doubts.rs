//! A check passes only on what it was told. Each test shows a doubt, and then what settles it.

use crate::Project;
use crate::check::{CHECK, MODULE, computing, players, project};

const NOTE: &str = "#[spacetimedb::table(accessor = note)] pub struct Note { id: u32, stars: u8 }\n";
const BARE: &str = "check --from old --to new";

fn changing(old: &str, new: &str) -> Project {
    let [old, new] = [old, new].map(|items| format!("{MODULE}{items}"));
    Project::with(&[("old/src/lib.rs", &old), ("new/src/lib.rs", &new), ("player.csv", &players())])
}

#[test]
fn a_step_that_depends_on_rows_needs_them() {
    for (new, failing_rows) in [
        (String::new(), "id,stars\n1,0"),
        (NOTE.replace("id:", "#[unique] id:"), "id,stars\n1,0\n1,5"),
        (NOTE.replace("id:", "#[auto_inc] id:"), "id,stars\n1,0"),
    ] {
        let (project, check) = (changing(NOTE, &new), format!("{CHECK} --break-clients"));
        project.write("note.csv", failing_rows);
        project.rehearse(&check).is(3, "or say `--empty note`");
        project.rehearse(&format!("{check} --empty note")).is(0, "an empty `note`");
        project.rehearse(&format!("{check} --empty *")).is(0, "will pass");
        project.rehearse(&format!("{check} --data note.csv")).is(1, "will fail");
    }
}

#[test]
fn made_up_rows_do_not_show_that_a_column_is_unique() {
    let project = changing(NOTE, &NOTE.replace("id:", "#[unique] id:"));
    project.rehearse(&format!("{CHECK} --break-clients --generate note=1")).is(3, "its rows are made up");
}

#[test]
fn a_table_cannot_be_both_empty_and_given_rows() {
    project(MODULE)
        .rehearse(&format!("{CHECK} --empty player"))
        .is(2, "`player` is said to be empty, and is given rows");
    project(MODULE).rehearse(&format!("{BARE} --empty players")).is(2, "players");
}

#[test]
fn the_verdict_says_which_rows_it_rests_on() {
    let project = changing(NOTE, &format!("{NOTE}{}", NOTE.replace("note", "tag").replace("Note", "Tag")));
    project.rehearse(BARE).is(0, "will pass: UpdatePerformed, on no rows but the 1 from `init`");
    project.rehearse(CHECK).is(0, "on 2 rows of `player`, with none given for `note`");
}

#[test]
fn a_visitor_with_no_rows_is_tried_too() {
    let project = project(&MODULE.replace("find(ctx.sender())?", "find(ctx.sender()).unwrap()"));
    project.write("player.csv", &format!("owner,games\n{:064x},5\n", 0));
    project.rehearse(CHECK).is(1, "view-panicked");
}

#[test]
fn the_last_of_many_users_is_tried() {
    let project = project(&computing("100 / games"));
    let rows: String = (1..=3000).rev().map(|user| format!("{:064x},{}\n", user, user % 2999)).collect();
    project.write("player.csv", &format!("owner,games\n{rows}"));
    project.rehearse(CHECK).is(1, &format!("{:04x}", 2999));
}

#[test]
fn a_view_that_fails_for_everyone_shows_nothing() {
    let needing = |module: &str| module.replace("let games =", "ctx.env.TOKEN().unwrap(); let games =");
    let project = project(&needing(&computing("100 / games")));
    project.write("old/src/lib.rs", &needing(MODULE));
    project.write("prod.env", "TOKEN=opensesame");
    project.rehearse(CHECK).is(3, "reads `TOKEN`, which was not given");
    project.rehearse(&format!("{CHECK} --from-env prod.env")).is(1, "view-panicked");
}

#[test]
fn a_views_arguments_are_never_made_up() {
    let view = |value: &str| {
        format!(
            "#[spacetimedb::view(accessor = best, public)]
             fn best(ctx: &spacetimedb::AnonymousViewContext, n: u32) -> Option<Rate> {{ Some(Rate {{ value: {value} }}) }}"
        )
    };
    let project = changing(&view("n"), &view("[1, 2, 3][n as usize]"));
    project.rehearse(BARE).is(3, "--read 'best(ARGS)'");
    project.rehearse(&format!("{BARE} --read best(2)")).is(0, "will pass");
    project.rehearse(&format!("{BARE} --read best(2) --read best(3)")).is(1, "view-panicked");
    project.rehearse(&format!("{BARE} --read best(1,2)")).is(2, "`best(1,2)` cannot be read");
    project.rehearse(&format!("{BARE} --unread best")).is(0, "will pass");
}

#[test]
fn fuel_near_the_budget_settles_nothing_either_way() {
    let project = project(&computing("(0..20_000).fold(games, |sum, n| sum.wrapping_mul(31) ^ n)"));
    let with = |budget: u64| project.rehearse(&format!("{CHECK} --budget {budget}"));
    let doubt = (10..30).map(|bits| with(1 << bits)).find(|ran| ran.text.contains("spends about")).unwrap();
    let spent = doubt.is(3, "the server may count up to").text.split("spends about ").nth(1).unwrap();
    let spent: u64 = spent.split(' ').next().unwrap().replace(',', "").parse().unwrap();
    with(spent * 4).is(3, "cannot tell");
    with(spent * 100).is(0, "will pass");
    with(spent * 9 / 10).is(3, "runs out of its");
    with(spent / 100).is(1, "over-budget");
}

#[test]
fn a_stored_value_that_is_not_known_may_be_refused() {
    let project = project(&MODULE.replace("pub TOKEN", r#"#[env(values("a", "b"))] pub TOKEN"#));
    project.write("prod.env", "TOKEN=a");
    project.write("other.env", "TOKEN=c");
    project.rehearse(CHECK).is(3, "give the deployed environment with `--from-env FILE`");
    project.rehearse(&format!("{CHECK} --from-env prod.env")).is(0, "will pass");
    project.rehearse(&format!("{CHECK} --from-env other.env")).is(1, "will fail");
}

#[test]
fn a_view_that_reads_a_key_needs_its_value() {
    let project = project(&computing("ctx.env.TOKEN().map_or(games, |token| token.parse().unwrap())"));
    project.write("prod.env", "TOKEN=opensesame");
    project.write("none.env", "");
    project.rehearse(CHECK).is(3, "the view `rate` reads `TOKEN`, and the deployed value is not known");
    project.rehearse(&format!("{CHECK} --from-env prod.env")).is(1, "view-panicked");
    project.rehearse(&format!("{CHECK} --from-env none.env")).is(0, "will pass");
    project.rehearse(&format!("{CHECK} --to-env none.env")).is(0, "will pass");
}

#[test]
fn an_environment_that_is_not_known_may_be_changed_by_the_same_module() {
    let needing = MODULE.replace("let games =", "ctx.env.TOKEN().unwrap(); let games =");
    let project = Project::with(&[("old/src/lib.rs", &needing), ("new/src/lib.rs", &needing), ("none.env", "")]);
    project.rehearse(BARE).is(0, "NoUpdateNeeded");
    project.rehearse(&format!("{BARE} --to-env none.env")).is(3, "--from-env");
}

#[test]
fn a_file_that_was_not_read_may_have_changed() {
    let module = computing(r#"games / include_bytes!("map.bin").len() as u32"#);
    let project = Project::with(&[("old/src/lib.rs", &module), ("new/src/lib.rs", &module)]);
    project.write("old/src/map.bin", "x");
    project.write("new/src/map.bin", "");
    project.rehearse(BARE).is(3, "the view `rate` could not be materialized");
    project.rehearse(&format!("{BARE} --unread rate")).is(0, "will pass");
}

#[test]
fn a_refusal_by_the_command_is_named_in_the_verdict() {
    project(&computing("dbg!(games)"))
        .rehearse(&format!("{BARE} --unread rate"))
        .is(1, "will fail: `spacetime publish` refuses");
}
