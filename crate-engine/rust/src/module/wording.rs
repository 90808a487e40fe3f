//! The messages that hold none of the data which a module was working on.

use rehearsal_host::program::Source;

/// The panics of the language and of std that have nothing filled in.
const FIXED_PANICS: [&str; 15] = [
    "attempt to add with overflow",
    "attempt to subtract with overflow",
    "attempt to multiply with overflow",
    "attempt to divide with overflow",
    "attempt to negate with overflow",
    "attempt to shift left with overflow",
    "attempt to shift right with overflow",
    "attempt to divide by zero",
    "attempt to calculate the remainder with a divisor of zero",
    "called `Option::unwrap()` on a `None` value",
    "capacity overflow",
    "explicit panic",
    "internal error: entered unreachable code",
    "not implemented",
    "not yet implemented",
];

/// Whether a text is one of those, or a whole string literal of the module, as in `expect("no champion")`.
pub fn is_fixed(source: &Source, text: &str) -> bool {
    let literal = format!("{text:?}");
    FIXED_PANICS.contains(&text)
        || source.files.iter().any(|(path, code)| path.ends_with(".rs") && code.contains(&literal))
}
