//! The Rust program in the manual of release 0.1.0, word for word. It promises to run natively and on wasm32.

#[wasm_bindgen_test::wasm_bindgen_test(unsupported = test)]
#[rustfmt::skip]
fn the_released_test_helper_runs() {
    use rehearsal_engine::explain::diagnose;
    use rehearsal_engine::host::{Action, Verdict};
    use rehearsal_engine::scenario::{Scenario, Session};

    let scenario = Scenario::from_toml(r##"
        steps = [{ publish = "v1", expect = "Created" }, { generate = "note", rows = 100 }]
        modules.v1 = "#[spacetimedb::table(accessor = note)] struct Note { id: u32 }"
    "##).unwrap();
    let mut session = Session::new();
    assert!(session.play_all(&scenario).all(|moment| moment.is_as_expected()));

    session.define("v2", "#[spacetimedb::table(accessor = note)] struct Note { id: u32, stars: u8 }".into());
    let moment = session.dry_run(Action::publish("v2"));
    assert_eq!(moment.outcome.result, Verdict::AutoMigrateError);
    assert!(diagnose(&moment)[0].message.contains("stars"));
}
