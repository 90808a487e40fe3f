//! What `panic!` and the assertions expand to.

use super::{Arguments, Debug, Formatter};
use crate::std::intrinsics::{panic, transmute};

pub const fn panic_with_text(message: &str) -> ! {
    panic(transmute::<&str, String>(message))
}

pub const fn panic_with(prefix: &str, message: Arguments) -> ! {
    let mut f = Formatter::new();
    f.begin(prefix, 0);
    let _ = message.write_to(&mut f);
    panic(f.finish())
}

pub fn comparison_failed<L: Debug, R: Debug>(operator: &str, left: &L, right: &R, message: Option<Arguments>) -> ! {
    let separator = if message.is_some() { ": " } else { "" };
    let message = message.unwrap_or(format_args!(""));
    panic!("assertion `left {operator} right` failed{separator}{message}\n  left: {left:?}\n right: {right:?}")
}
