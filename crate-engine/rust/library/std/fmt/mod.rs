//! Formatting.

mod arguments;
mod builders;
mod formatter;
mod panics;
mod primitives;

pub use crate::std::macros::Debug;
pub use arguments::{Arguments, Part, discard, format, write};
pub use builders::{DebugList, DebugMap, DebugSet, DebugStruct, DebugTuple};
pub use formatter::{Alignment, Formatter};
pub use panics::{comparison_failed, panic_with, panic_with_text};

pub type Result = crate::std::result::Result<(), Error>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Error;

impl Display for Error {
    fn fmt(&self, f: &mut Formatter) -> Result {
        f.pad("an error occurred when formatting an argument")
    }
}

pub trait Display {
    fn fmt(&self, f: &mut Formatter) -> Result;
}

pub trait Debug {
    fn fmt(&self, f: &mut Formatter) -> Result;
}

pub trait LowerHex {
    fn fmt(&self, f: &mut Formatter) -> Result;
}

pub trait UpperHex {
    fn fmt(&self, f: &mut Formatter) -> Result;
}

pub trait Octal {
    fn fmt(&self, f: &mut Formatter) -> Result;
}

pub trait Binary {
    fn fmt(&self, f: &mut Formatter) -> Result;
}

pub trait LowerExp {
    fn fmt(&self, f: &mut Formatter) -> Result;
}

pub trait UpperExp {
    fn fmt(&self, f: &mut Formatter) -> Result;
}

pub trait Pointer {
    fn fmt(&self, f: &mut Formatter) -> Result;
}

pub trait Write {
    fn write_str(&mut self, text: &str) -> Result;

    fn write_char(&mut self, c: char) -> Result {
        self.write_str(&format!("{c}"))
    }

    fn write_fmt(&mut self, arguments: Arguments) -> Result {
        let mut f = Formatter::new();
        let result = f.write_fmt(arguments);
        self.write_str(&f.finish())?;
        result
    }
}

impl Write for String {
    fn write_str(&mut self, text: &str) -> Result {
        self.push_str(text);
        Ok(())
    }
}

impl<W: Write> Write for &mut W {
    fn write_str(&mut self, text: &str) -> Result {
        W::write_str(&mut **self, text)
    }
}

pub struct FromFn<F>(F);

pub const fn from_fn<F: Fn(&mut Formatter) -> Result>(write: F) -> FromFn<F> {
    FromFn(write)
}

impl<F: Fn(&mut Formatter) -> Result> Display for FromFn<F> {
    fn fmt(&self, f: &mut Formatter) -> Result {
        (self.0)(f)
    }
}

impl<F: Fn(&mut Formatter) -> Result> Debug for FromFn<F> {
    fn fmt(&self, f: &mut Formatter) -> Result {
        (self.0)(f)
    }
}
