//! What `format_args!` makes.

use super::{Binary, Debug, Display, Formatter, LowerExp, LowerHex, Octal, Result, UpperExp, UpperHex, Write};
use std::intrinsics::{read, transmute};

#[derive(Clone, Copy)]
pub struct Arguments {
    parts: &[Part],
    after: &str,
}

/// A placeholder, and the text before it.
pub struct Part {
    before: &str,
    /// The options, packed by the macro.
    spec: u64,
    value: Erased,
    write: fn(Erased, &mut Formatter) -> Result,
}

/// A borrow of a value of any type.
#[opaque]
struct Erased;

impl Arguments {
    #[formatting = "arguments"]
    pub const fn new(parts: &[Part], after: &str) -> Arguments {
        Arguments { parts, after }
    }

    pub(crate) fn line(self) -> Arguments {
        let mut after = String::from(self.after);
        after.push_str("\n");
        Arguments { parts: self.parts, after: &after }
    }

    pub const fn as_str(&self) -> Option<&str> {
        if self.parts.is_empty() { Some(self.after) } else { None }
    }

    /// Writes with the options of each placeholder, and leaves those of the last.
    pub(crate) fn write_to(&self, f: &mut Formatter) -> Result {
        let (mut index, count) = (0, self.parts.len());
        while index < count {
            let part = &self.parts[index];
            f.begin(part.before, part.spec);
            if let Err(error) = (part.write)(read(&part.value), f) {
                return Err(error);
            }
            index += 1;
        }
        f.write_str(self.after)
    }
}

impl Display for Arguments {
    fn fmt(&self, f: &mut Formatter) -> Result {
        f.write_fmt(*self)
    }
}

impl Debug for Arguments {
    fn fmt(&self, f: &mut Formatter) -> Result {
        f.write_fmt(*self)
    }
}

impl Part {
    fn new<T>(before: &str, spec: u64, value: &T, write: fn(&T, &mut Formatter) -> Result) -> Part {
        Part { before, spec, value: transmute(value), write: transmute(write) }
    }

    #[formatting = "display"]
    pub fn display<T: Display>(before: &str, spec: u64, value: &T) -> Part {
        Part::new(before, spec, value, <T as Display>::fmt)
    }

    pub fn debug<T: Debug>(before: &str, spec: u64, value: &T) -> Part {
        Part::new(before, spec, value, <T as Debug>::fmt)
    }

    pub fn lower_hex<T: LowerHex>(before: &str, spec: u64, value: &T) -> Part {
        Part::new(before, spec, value, <T as LowerHex>::fmt)
    }

    pub fn upper_hex<T: UpperHex>(before: &str, spec: u64, value: &T) -> Part {
        Part::new(before, spec, value, <T as UpperHex>::fmt)
    }

    pub fn octal<T: Octal>(before: &str, spec: u64, value: &T) -> Part {
        Part::new(before, spec, value, <T as Octal>::fmt)
    }

    pub fn binary<T: Binary>(before: &str, spec: u64, value: &T) -> Part {
        Part::new(before, spec, value, <T as Binary>::fmt)
    }

    pub fn lower_exp<T: LowerExp>(before: &str, spec: u64, value: &T) -> Part {
        Part::new(before, spec, value, <T as LowerExp>::fmt)
    }

    pub fn upper_exp<T: UpperExp>(before: &str, spec: u64, value: &T) -> Part {
        Part::new(before, spec, value, <T as UpperExp>::fmt)
    }

    #[unsupported = "`{:p}`, which prints an address"]
    pub fn pointer<T>(before: &str, spec: u64, value: &T) -> Part;

    pub fn with_width(self, width: &usize) -> Part {
        Part { spec: with_width(self.spec, *width), ..self }
    }

    pub fn with_precision(self, precision: &usize) -> Part {
        Part { spec: with_precision(self.spec, *precision), ..self }
    }
}

#[native = "fmt::with_width"]
fn with_width(spec: u64, width: usize) -> u64;

#[native = "fmt::with_precision"]
fn with_precision(spec: u64, precision: usize) -> u64;

#[not_const]
#[formatting = "format"]
pub fn format(arguments: Arguments) -> String {
    let mut f = Formatter::new();
    if let Err(_) = arguments.write_to(&mut f) {
        super::panic_with_text("a formatting trait implementation returned an error when the underlying stream did not: Error");
    }
    f.finish()
}

pub fn write(sink: &mut dyn Write, arguments: Arguments) -> Result {
    sink.write_fmt(arguments)
}

pub fn discard(arguments: Arguments) {
    format(arguments);
}
