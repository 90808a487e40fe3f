use std::fmt::{self, Display, Formatter};
use std::intrinsics::transmute;
use std::str::Chars;

pub const MAX: char = '\u{10FFFF}';
pub const REPLACEMENT_CHARACTER: char = '\u{FFFD}';

pub const fn from_u32(code: u32) -> Option<char> {
    char::from_u32(code)
}
pub const fn from_digit(digit: u32, radix: u32) -> Option<char> {
    char::from_digit(digit, radix)
}

impl char {
    pub const MIN: char = '\0';
    pub const MAX: char = self::MAX;
    pub const REPLACEMENT_CHARACTER: char = self::REPLACEMENT_CHARACTER;

    #[native = "char::is_alphabetic"]
    #[not_const]
    pub fn is_alphabetic(self) -> bool;
    #[native = "char::is_alphanumeric"]
    #[not_const]
    pub fn is_alphanumeric(self) -> bool;
    #[native = "char::is_numeric"]
    #[not_const]
    pub fn is_numeric(self) -> bool;
    #[native = "char::is_lowercase"]
    pub const fn is_lowercase(self) -> bool;
    #[native = "char::is_uppercase"]
    pub const fn is_uppercase(self) -> bool;
    #[native = "char::is_whitespace"]
    pub const fn is_whitespace(self) -> bool;
    #[native = "char::is_control"]
    #[not_const]
    pub fn is_control(self) -> bool;
    #[native = "char::len_utf8"]
    pub const fn len_utf8(self) -> usize;
    /// Found before `ToString`'s, which would go through a formatter.
    #[native = "char::to_string"]
    #[not_const]
    pub fn to_string(&self) -> String;
    #[native = "char::escape_default"]
    fn escaped(self) -> String;

    pub const fn from_u32(code: u32) -> Option<char> {
        if let 0..=0xD7FF | 0xE000..=0x10FFFF = code { Some(transmute::<u32, char>(code)) } else { None }
    }

    pub const fn from_digit(digit: u32, radix: u32) -> Option<char> {
        assert!(radix <= 36, "from_digit: radix is too high (maximum 36)");
        (digit < radix).then_some((if digit < 10 { b'0' + digit as u8 } else { b'a' + digit as u8 - 10 }) as char)
    }

    pub const fn to_digit(self, radix: u32) -> Option<u32> {
        assert!(radix >= 2 && radix <= 36, "to_digit: invalid radix -- radix must be in the range 2 to 36 inclusive");
        let digit = match self {
            '0'..='9' => self as u32 - '0' as u32,
            'a'..='z' => self as u32 - 'a' as u32 + 10,
            'A'..='Z' => self as u32 - 'A' as u32 + 10,
            _ => return None,
        };
        (digit < radix).then_some(digit)
    }

    pub const fn is_digit(self, radix: u32) -> bool {
        self.to_digit(radix).is_some()
    }
    pub const fn len_utf16(self) -> usize {
        if self > '\u{FFFF}' { 2 } else { 1 }
    }
    pub fn to_lowercase(self) -> ToLowercase {
        Spelled::new(self.to_string().to_lowercase())
    }
    pub fn to_uppercase(self) -> ToUppercase {
        Spelled::new(self.to_string().to_uppercase())
    }
    pub fn escape_default(self) -> Escape {
        Spelled::new(self.escaped())
    }
    pub fn escape_debug(self) -> Escape {
        self.to_string().escape_debug()
    }
    pub fn escape_unicode(self) -> Escape {
        Spelled::new(format!("\\u{{{:x}}}", self as u32))
    }

    pub const fn encode_utf8(self, buffer: &mut [u8]) -> &mut str {
        let (needed, room) = (self.len_utf8(), buffer.len());
        assert!(
            needed <= room,
            "encode_utf8: need {needed} bytes to encode U+{:04X} but buffer has just {room}",
            self as u32
        );
        buffer.window_mut(0, needed).overwrite(self.to_string().as_bytes());
        self.to_string().leak()
    }
}

macro_rules! ascii_methods {
    ($($T:ident)*) => {$(
        impl $T {
            pub const fn is_ascii(&self) -> bool { (*self as u32) < 128 }
            pub const fn is_ascii_digit(&self) -> bool { matches!(*self as char, '0'..='9') }
            pub const fn is_ascii_lowercase(&self) -> bool { matches!(*self as char, 'a'..='z') }
            pub const fn is_ascii_uppercase(&self) -> bool { matches!(*self as char, 'A'..='Z') }
            pub const fn is_ascii_alphabetic(&self) -> bool { matches!(*self as char, 'a'..='z' | 'A'..='Z') }
            pub const fn is_ascii_alphanumeric(&self) -> bool { matches!(*self as char, 'a'..='z' | 'A'..='Z' | '0'..='9') }
            pub const fn is_ascii_hexdigit(&self) -> bool { matches!(*self as char, '0'..='9' | 'a'..='f' | 'A'..='F') }
            pub const fn is_ascii_graphic(&self) -> bool { matches!(*self as char, '!'..='~') }
            pub const fn is_ascii_punctuation(&self) -> bool { self.is_ascii_graphic() && !self.is_ascii_alphanumeric() }
            pub const fn is_ascii_whitespace(&self) -> bool { matches!(*self as char, ' ' | '\t' | '\n' | '\x0C' | '\r') }
            pub const fn is_ascii_control(&self) -> bool { matches!(*self as char, '\0'..='\x1F' | '\x7F') }
            pub const fn to_ascii_lowercase(&self) -> $T { if self.is_ascii_uppercase() { (*self as u8 + 32) as $T } else { *self } }
            pub const fn to_ascii_uppercase(&self) -> $T { if self.is_ascii_lowercase() { (*self as u8 - 32) as $T } else { *self } }
            pub const fn make_ascii_lowercase(&mut self) { *self = self.to_ascii_lowercase(); }
            pub const fn make_ascii_uppercase(&mut self) { *self = self.to_ascii_uppercase(); }
            pub const fn eq_ignore_ascii_case(&self, other: &$T) -> bool { self.to_ascii_lowercase() == other.to_ascii_lowercase() }
        }
    )*};
}

ascii_methods!(char u8);

/// A few chars, to iterate over or to display.
#[derive(Clone)]
pub struct Spelled(Chars);

pub type ToLowercase = Spelled;
pub type ToUppercase = Spelled;
pub type Escape = Spelled;

impl Spelled {
    pub(crate) fn new(text: String) -> Spelled {
        Spelled(text.chars())
    }
}

impl Iterator for Spelled {
    type Item = char;
    fn next(&mut self) -> Option<char> {
        self.0.next()
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        std::iter::exactly(self.0.clone().count())
    }
}

impl DoubleEndedIterator for Spelled {
    fn next_back(&mut self) -> Option<char> {
        self.0.next_back()
    }
}

impl ExactSizeIterator for Spelled {}

impl Display for Spelled {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(self.0.as_str())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CharTryFromError(());

error_message!(CharTryFromError, "converted integer out of range for `char`");

impl TryFrom<u32> for char {
    type Error = CharTryFromError;
    fn try_from(code: u32) -> Result<char, CharTryFromError> {
        char::from_u32(code).ok_or(CharTryFromError(()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TryFromCharError(());

error_message!(TryFromCharError, "unicode code point out of range");

impl TryFrom<char> for u8 {
    type Error = TryFromCharError;
    fn try_from(c: char) -> Result<u8, TryFromCharError> {
        (c <= '\u{FF}').then_some(c as u8).ok_or(TryFromCharError(()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum CharErrorKind {
    EmptyString,
    TooManyChars,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseCharError {
    kind: CharErrorKind,
}

impl Display for ParseCharError {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.pad(match self.kind {
            CharErrorKind::EmptyString => "cannot parse char from empty string",
            CharErrorKind::TooManyChars => "too many characters in string",
        })
    }
}

impl std::error::Error for ParseCharError {}

impl std::str::FromStr for char {
    type Err = ParseCharError;

    fn from_str(text: &str) -> Result<char, ParseCharError> {
        let c = text.chars().next().ok_or(ParseCharError { kind: CharErrorKind::EmptyString })?;
        if c.len_utf8() == text.len() { Ok(c) } else { Err(ParseCharError { kind: CharErrorKind::TooManyChars }) }
    }
}
