use super::*;
use crate::errand::{Errand, Fields, Typed};

fn call(texts: [&str; 3]) -> Message {
    let arguments = Fields { function: "add_player".into(), texts: texts.map(String::from).into() };
    let errand = Errand::MakeStep(Typed::Call { arguments, client: "owner".into() });
    Message::Ask(Asked { errand: errand.into(), reply: Rc::new(drop) })
}

#[test]
fn a_typed_step_keeps_its_turn_while_the_worker_reads_it() {
    let mut bench = Bench::open("leaderboard");
    let before = bench.steps();
    bench.send(call(["Di", "lots", "2"])).send(call(["Ed", "1,000", "2"]));
    bench.send(Message::Play(Action::sql("SELECT * FROM player"))).settle();
    let played: Vec<_> = bench.model.workspace.timeline[before..].iter().map(|it| it.step.action.to_string()).collect();
    assert_eq!(played, [r#"call add_player ["Ed", 1000, 2]"#, "sql SELECT * FROM player"]);
}

#[test]
fn a_typed_step_does_not_wait_for_a_long_dry_run() {
    let mut bench = Bench::open("leaderboard");
    let (players, starts) = (bench.players(), bench.starts);
    bench.retype("p.wins * 100", "p.wins * 10").send(call(["Di", "1", "2"])).wait(10_000.0).settle();
    assert_eq!((bench.players(), bench.starts), (players + 1, starts + 1));
    assert_eq!(bench.forecast(), Some(Verdict::UpdatePerformed));
}
