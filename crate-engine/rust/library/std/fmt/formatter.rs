//! The text so far, and the options of the placeholder that is being written.

use super::{Arguments, Result, Write};

#[opaque]
pub struct Formatter;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alignment {
    Left,
    Right,
    Center,
}

impl Formatter {
    #[native = "fmt::new"]
    pub(crate) fn new() -> Formatter;

    #[native = "fmt::finish"]
    pub(crate) fn finish(self) -> String;

    /// Writes some text, and sets the options for what follows.
    #[native = "fmt::begin"]
    pub(crate) fn begin(&mut self, before: &str, spec: u64);

    #[native = "fmt::spec"]
    pub(crate) fn spec(&self) -> u64;

    /// Moves later lines in or out by levels of four spaces.
    #[native = "fmt::indent"]
    pub(crate) fn indent(&mut self, levels: i32);

    #[native = "fmt::write_str"]
    pub fn write_str(&mut self, text: &str) -> Result;

    pub fn write_fmt(&mut self, arguments: Arguments) -> Result {
        let spec = self.spec();
        let result = arguments.write_to(self);
        self.begin("", spec);
        result
    }

    #[native = "fmt::pad"]
    pub fn pad(&mut self, text: &str) -> Result;

    #[native = "fmt::pad_integral"]
    pub fn pad_integral(&mut self, is_nonnegative: bool, prefix: &str, digits: &str) -> Result;

    #[native = "fmt::fill"]
    pub fn fill(&self) -> char;

    #[native = "fmt::align"]
    pub fn align(&self) -> Option<Alignment>;

    #[native = "fmt::width"]
    pub fn width(&self) -> Option<usize>;

    #[native = "fmt::precision"]
    pub fn precision(&self) -> Option<usize>;

    #[native = "fmt::sign_plus"]
    pub fn sign_plus(&self) -> bool;

    #[native = "fmt::sign_minus"]
    pub fn sign_minus(&self) -> bool;

    #[native = "fmt::alternate"]
    pub fn alternate(&self) -> bool;

    #[native = "fmt::sign_aware_zero_pad"]
    pub fn sign_aware_zero_pad(&self) -> bool;
}

impl Write for Formatter {
    #[native = "fmt::write_str"]
    fn write_str(&mut self, text: &str) -> Result;
}
