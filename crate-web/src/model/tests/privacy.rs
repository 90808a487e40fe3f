//! Private stays private.

use super::*;

fn assert_leaves_only_if_ticked(bench: &Bench, private: &str) {
    let unticked = bench.shared(&Marks::default());
    assert!(!leaks(&unticked), "{unticked}");
    assert!(bench.shared(&bench.model.workspace.private()).contains(private));
}

#[test]
fn a_fix_that_was_written_from_imported_rows_stays_behind() {
    let mut bench = Bench::members();
    bench.send(Message::Play(import_members(1))).retype("email:", "#[unique] email:").send(Message::Publish).settle();
    assert_leaves_only_if_ticked(bench.fix("elete").settle(), "DELETE FROM");
}

#[test]
fn an_identity_or_a_value_that_is_copied_out_of_private_data_stays_behind() {
    for action in [
        Action::Sql { statement: "SELECT * FROM me".into(), client: member(1) },
        Action::sql("SELECT * FROM member WHERE email = 'kit@secret.example'"),
        Action::sql(&format!("SELECT * FROM member WHERE who = 0x{}", member(2))),
        Action::sql("SELECT * FROM note WHERE text = 'secret-token'"),
    ] {
        let mut bench = Bench::members();
        assert_leaves_only_if_ticked(
            bench.send(Message::Play(import_members(1))).send(Message::Play(action)),
            "SELECT",
        );
    }
}

#[test]
fn a_reopened_file_is_still_private_even_if_it_has_lost_its_marks() {
    let mut bench = Bench::members();
    bench.send(Message::Play(import_members(1))).settle();
    let mut scenario = bench.model.workspace.scenario(&bench.model.workspace.private());
    assert_leaves_only_if_ticked(bench.receive(&scenario.to_toml().unwrap(), false), "secret-token");
    assert!(bench.model.hides("TOKEN", "secret-token"));

    scenario.steps.iter_mut().for_each(|step| step.private = Marks::default());
    assert_leaves_only_if_ticked(bench.receive(&scenario.to_toml().unwrap(), false), "kit@secret.example");
}

#[test]
fn an_example_stays_public_on_its_way_through_a_link() {
    let mut bench = Bench::open("leaderboard");
    let link = bench.shared(&Marks::default());
    assert_eq!(bench.receive(&link, false).shared(&Marks::default()), link);
}

#[test]
fn the_recipient_is_told_what_was_left_out_and_gets_no_green_light() {
    let mut bench = Bench::members();
    let link = bench.send(Message::Play(import_members(1))).retype("< 100", "< 50").shared(&Marks::default());
    let (summary, line) = bench.receive(&link, true).summary();
    assert_eq!(summary.light, Light::Unknown);
    assert!(line.contains("leaves out rows of `member` and the value of `TOKEN`"), "{line}");
    assert!(bench.model.notice.as_ref().unwrap().text.contains("rows of `member`"));
}

#[test]
fn a_hidden_value_is_covered_in_what_the_module_says_and_a_zero_is_not() {
    let mut bench = Bench::members();
    bench.send(Message::LoadEnv([("MIN".into(), "0".into())].into())).send(Message::Publish);
    let log = |bench: &mut Bench| bench.settle().model.last_step().unwrap().1.outcome.logs.concat();
    assert_eq!(log(bench.send(Message::Play(Action::call("jot", "[]")))), "Info: 0 notes before ***");
    assert_eq!(log(bench.send(Message::ToggleSecret("TOKEN".into()))), "Info: 0 notes before secret-token");
}

#[test]
fn a_step_that_quotes_a_hidden_value_is_named_without_it() {
    let mut bench = Bench::members();
    bench.send(Message::Play(Action::sql("DELETE FROM note WHERE text = 'secret-token'")));
    assert_eq!(bench.model.words_of(&bench.model.workspace.timeline[1].step).0, "DELETE FROM note WHERE text = '***'");
}

#[test]
fn a_value_stays_hidden_when_a_fix_gives_it_another_key() {
    let mut bench = Bench::members();
    bench.retype("TOKEN", "API_TOKEN").send(Message::Publish).settle().fix("API_TOKEN");
    assert!(bench.model.hides("API_TOKEN", "secret-token"));
    assert_leaves_only_if_ticked(&bench, "API_TOKEN = \"secret-token\"");
}
