use rehearsal_host::{Action, Publish};
use rehearsal_session::Session;

fn errors(source: &str) -> String {
    let mut session = Session::with_languages(rehearsal_host::program::Languages::only(crate::Rust::default()));
    session.define("m", format!("use spacetimedb as _; {source}").as_str().into());
    session.play(Action::Publish(Publish { module: "m".into(), ..Publish::default() })).outcome.errors.concat()
}

#[test]
fn a_closure_borrows_a_part_of_a_box_but_takes_all_of_it() {
    let after_a_move =
        |closure| errors(&format!("fn f(p: Box<(String, String)>) {{ drop(p.0); let _g = {closure}; }}"));
    assert_eq!(after_a_move("|| p.1.len()"), "");
    for closure in ["|| p.0.len()", "move || p.1.len()", "|| drop(p.1)"] {
        assert!(after_a_move(closure).contains("moved value"), "{closure}");
    }
}

#[test]
fn a_constant_cannot_take_a_root_or_classify_a_letter() {
    assert!(errors("const X: f64 = 2f64.sqrt();").contains("cannot call non-const function `sqrt`"));
    assert!(errors("const X: bool = 'a'.is_alphabetic();").contains("cannot call non-const function"));
    assert_eq!(errors("const X: f64 = 2.5f64.floor().mul_add(2.0, 1.0);"), "");
}
