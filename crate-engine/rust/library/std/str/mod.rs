mod chars;
mod pattern;
mod search;

pub use self::chars::{CharIndices, Chars};
pub use self::pattern::Pattern;
use std::fmt::{self, Display, Formatter};
use std::intrinsics::transmute;
use std::slice::SliceIndex;
use std::vec::IntoIter;

/// A text is cut up at once, and the pieces are then handed out.
pub type Pieces = IntoIter<&str>;
pub type Lines = Pieces;
pub type SplitWhitespace = Pieces;
pub type Split<P> = Pieces;
pub type Bytes = IntoIter<u8>;

impl str {
    #[native = "str::len"]
    pub const fn len(&self) -> usize;
    #[native = "str::is_empty"]
    pub const fn is_empty(&self) -> bool;
    #[native = "str::is_char_boundary"]
    pub const fn is_char_boundary(&self, index: usize) -> bool;
    #[native = "str::slice"]
    pub(crate) const fn slice(&self, start: usize, end: usize) -> &str;
    #[native = "str::bytes"]
    pub const fn as_bytes(&self) -> &[u8];
    #[native = "str::is_ascii"]
    pub const fn is_ascii(&self) -> bool;
    #[native = "str::eq_ignore_ascii_case"]
    pub const fn eq_ignore_ascii_case(&self, other: &str) -> bool;
    #[native = "str::repeat"]
    pub fn repeat(&self, times: usize) -> String;
    #[native = "str::trim"]
    pub fn trim(&self) -> &str;
    #[native = "str::trim_start"]
    pub fn trim_start(&self) -> &str;
    #[native = "str::trim_end"]
    pub fn trim_end(&self) -> &str;
    #[native = "str::to_lowercase"]
    pub fn to_lowercase(&self) -> String;
    #[native = "str::to_uppercase"]
    pub fn to_uppercase(&self) -> String;
    #[native = "str::to_ascii_lowercase"]
    pub fn to_ascii_lowercase(&self) -> String;
    #[native = "str::to_ascii_uppercase"]
    pub fn to_ascii_uppercase(&self) -> String;
    #[native = "str::lines"]
    fn all_lines(&self) -> Vec<&str>;
    #[native = "str::words"]
    fn words(&self) -> Vec<&str>;
    #[native = "str::utf16"]
    fn utf16(&self) -> Vec<u16>;
    /// Found before `ToString`'s, which would go through a formatter.
    #[intrinsic = "transmute"]
    #[not_const]
    pub fn to_string(&self) -> String;

    pub fn into_string(self: Box<str>) -> String {
        transmute::<Box<str>, String>(self)
    }
    pub fn parse<F: FromStr>(&self) -> Result<F, F::Err> {
        F::from_str(self)
    }
    pub fn get<I: SliceIndex<str>>(&self, index: I) -> Option<&I::Output> {
        I::get(index, self)
    }
    pub fn chars(&self) -> Chars {
        Chars { text: self, front: 0, back: self.len() }
    }
    pub fn char_indices(&self) -> CharIndices {
        CharIndices(self.chars())
    }
    pub fn bytes(&self) -> Bytes {
        self.as_bytes().read_all().into_iter()
    }
    pub fn encode_utf16(&self) -> IntoIter<u16> {
        self.utf16().into_iter()
    }
    pub fn lines(&self) -> Lines {
        self.all_lines().into_iter()
    }
    pub fn split_whitespace(&self) -> SplitWhitespace {
        self.words().into_iter()
    }

    pub fn split_ascii_whitespace(&self) -> Pieces {
        self.split(|c: char| c.is_ascii_whitespace()).filter(|word| !word.is_empty()).collect::<Vec<&str>>().into_iter()
    }

    pub fn trim_left(&self) -> &str {
        self.trim_start()
    }
    pub fn trim_right(&self) -> &str {
        self.trim_end()
    }
    pub const fn trim_ascii(&self) -> &str {
        self.trim_ascii_start().trim_ascii_end()
    }
    pub const fn trim_ascii_start(&self) -> &str {
        self.trim_start_matches(|c: char| c.is_ascii_whitespace())
    }
    pub const fn trim_ascii_end(&self) -> &str {
        self.trim_end_matches(|c: char| c.is_ascii_whitespace())
    }
    pub const fn make_ascii_lowercase(&mut self) {
        *transmute::<&mut str, &mut String>(self) = self.to_ascii_lowercase();
    }
    pub const fn make_ascii_uppercase(&mut self) {
        *transmute::<&mut str, &mut String>(self) = self.to_ascii_uppercase();
    }
    pub fn escape_default(&self) -> std::char::Escape {
        std::char::Spelled::new(self.chars().flat_map(char::escape_default).collect())
    }
    pub fn escape_unicode(&self) -> std::char::Escape {
        std::char::Spelled::new(self.chars().flat_map(char::escape_unicode).collect())
    }
    pub fn escape_debug(&self) -> std::char::Escape {
        std::char::Spelled::new(self.escaped_for_debug())
    }

    #[native = "str::escape_debug"]
    fn escaped_for_debug(&self) -> String;

    pub const fn split_at(&self, mid: usize) -> (&str, &str) {
        (self.slice(0, mid), self.slice(mid, self.len()))
    }
    pub const fn split_at_checked(&self, mid: usize) -> Option<(&str, &str)> {
        self.is_char_boundary(mid).then(|| self.split_at(mid))
    }

    pub const fn floor_char_boundary(&self, index: usize) -> usize {
        let mut index = index.min(self.len());
        while !self.is_char_boundary(index) {
            index -= 1;
        }
        index
    }

    pub const fn ceil_char_boundary(&self, index: usize) -> usize {
        let mut index = index.min(self.len());
        while !self.is_char_boundary(index) {
            index += 1;
        }
        index
    }

    pub const fn from_utf8(bytes: &[u8]) -> Result<&str, Utf8Error> {
        from_utf8(bytes)
    }
}

impl AsRef<str> for str {
    fn as_ref(&self) -> &str {
        self
    }
}

impl AsRef<[u8]> for str {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

pub trait FromStr {
    type Err;
    fn from_str(text: &str) -> Result<Self, Self::Err>;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseBoolError;

error_message!(ParseBoolError, "provided string was not `true` or `false`");

impl FromStr for bool {
    type Err = ParseBoolError;

    fn from_str(text: &str) -> Result<bool, ParseBoolError> {
        match text {
            "true" => Ok(true),
            "false" => Ok(false),
            _ => Err(ParseBoolError),
        }
    }
}

#[native = "str::from_utf8"]
pub const fn from_utf8(bytes: &[u8]) -> Result<&str, Utf8Error>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Utf8Error {
    valid_up_to: usize,
    error_len: Option<u8>,
}

impl Utf8Error {
    pub const fn valid_up_to(&self) -> usize {
        self.valid_up_to
    }
    pub const fn error_len(&self) -> Option<usize> {
        self.error_len.map(|len| len as usize)
    }
}

impl Display for Utf8Error {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self.error_len {
            Some(len) => write!(f, "invalid utf-8 sequence of {len} bytes from index {}", self.valid_up_to),
            None => write!(f, "incomplete utf-8 byte sequence from index {}", self.valid_up_to),
        }
    }
}

impl std::error::Error for Utf8Error {}
