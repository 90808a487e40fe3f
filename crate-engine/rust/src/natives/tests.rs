//! Values that the library must give, where rustc cannot compile the same expression into a differential case.

use rehearsal_database::value::U256;
use rehearsal_session::{Scenario, Session};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hasher};

/// What a module logs of an expression.
fn printed(expression: &str) -> String {
    let reducer = format!(r#"#[reducer] fn run(_: &ReducerContext) {{ log::info!("{{:?}}", {expression}) }}"#);
    let text = format!(
        "steps = [{{ publish = 'm' }}, {{ call = 'run' }}]\nmodules.m = '''use spacetimedb::*; use std::hash::*; {reducer}'''"
    );
    let moment = Session::with_languages(rehearsal_host::program::Languages::only(crate::Rust::default()))
        .play_all(&Scenario::from_toml(&text).unwrap())
        .last()
        .unwrap();
    [&moment.outcome.logs[..], &moment.outcome.errors].concat().concat().replace("Info: ", "")
}

#[test]
fn identities_and_wide_integers_hash_as_the_real_ones() {
    let number = U256::from_words(7 << 64 | 5, 3 << 64 | 1);
    let after_length = |length: &[u8]| {
        let mut hasher = DefaultHasher::new();
        hasher.write(&[length, &number.to_le_bytes()].concat());
        hasher.finish()
    };
    assert_eq!(BuildHasherDefault::<DefaultHasher>::new().hash_one(number), after_length(&2usize.to_le_bytes()));
    let in_a_module = after_length(&2u32.to_le_bytes()).to_string();
    for ty in ["sats::u256::from_le_bytes", "sats::i256::from_le_bytes", "Identity::from_byte_array"] {
        let hash = format!("BuildHasherDefault::<DefaultHasher>::new().hash_one({ty}({:?}))", number.to_le_bytes());
        assert_eq!(printed(&hash), in_a_module, "{ty}");
    }
}

/// The values are those of a wasm32 build, which `libm`'s own functions miss in the last bit.
#[test]
fn inverse_hyperbolic_functions_round_as_in_a_module() {
    let inside = "((0.45f64 * 7.0).asinh(), 1.2f64.acosh(), 0.15f64.atanh())";
    assert_eq!(printed(inside), "(1.8648427196422914, 0.6223625037147785, 0.1511404359364668)");
    let at_the_edges = "(0f64.asinh(), 1e308f64.asinh(), 1e200f64.acosh(), 0.5f32.acosh(), 1f64.atanh())";
    assert_eq!(printed(at_the_edges), "(0.0, inf, 461.2101657793691, NaN, inf)");
}
