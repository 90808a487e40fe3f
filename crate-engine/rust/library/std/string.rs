use std::borrow::Cow;
use std::convert::Infallible;
use std::fmt::{self, Debug, Display, Formatter};
use std::hash::{Hash, Hasher};
use std::ops::{Add, AddAssign, Deref, DerefMut, RangeBounds};
use std::slice::checked_range;
use std::str::{Chars, FromStr, Utf8Error};

#[opaque]
pub struct String;

/// As for a `Vec`.
#[native = "str::check_room"]
fn check_room(bytes: usize);

impl String {
    pub const fn new() -> String {
        "".to_string()
    }
    pub fn with_capacity(capacity: usize) -> String {
        check_room(capacity);
        String::new()
    }

    #[native = "str::len"]
    pub const fn len(&self) -> usize;
    #[native = "str::is_empty"]
    pub const fn is_empty(&self) -> bool;
    #[intrinsic = "transmute"]
    pub const fn as_str(&self) -> &str;
    #[intrinsic = "transmute"]
    pub const fn as_mut_str(&mut self) -> &mut str;
    #[intrinsic = "transmute"]
    pub fn into_boxed_str(self) -> Box<str>;
    /// Found before `ToString`'s, which would go through a formatter.
    #[intrinsic = "transmute"]
    #[not_const]
    pub fn to_string(&self) -> String;
    #[native = "str::bytes"]
    pub const fn into_bytes(self) -> Vec<u8>;
    #[native = "str::push"]
    pub fn push(&mut self, c: char);
    #[native = "str::push_str"]
    pub fn push_str(&mut self, text: &str);
    /// Both offsets must be char boundaries.
    #[native = "str::splice"]
    fn splice(&mut self, start: usize, end: usize, text: &str);
    #[native = "str::from_utf8_lossy"]
    fn repair_utf8(bytes: &[u8]) -> String;
    #[native = "str::from_utf16_lossy"]
    pub fn from_utf16_lossy(units: &[u16]) -> String;

    pub fn from_utf8(bytes: Vec<u8>) -> Result<String, FromUtf8Error> {
        match std::str::from_utf8(&bytes) {
            Ok(text) => Ok(text.to_string()),
            Err(error) => Err(FromUtf8Error { bytes, error }),
        }
    }

    pub fn from_utf8_lossy(bytes: &[u8]) -> Cow<str> {
        if let Ok(text) = std::str::from_utf8(bytes) {
            Cow::Borrowed(text)
        } else {
            Cow::Owned(String::repair_utf8(bytes))
        }
    }

    pub fn reserve(&mut self, additional: usize) {
        check_room(additional)
    }
    pub fn reserve_exact(&mut self, additional: usize) {
        check_room(additional)
    }
    pub fn shrink_to_fit(&mut self) {}
    pub fn leak(self) -> &mut str {
        Box::leak(self.into_boxed_str())
    }
    pub fn clear(&mut self) {
        *self = String::new();
    }

    pub fn truncate(&mut self, new_len: usize) {
        if new_len >= self.len() {
            return;
        }
        assert!(self.is_char_boundary(new_len));
        self.splice(new_len, self.len(), "");
    }

    pub fn pop(&mut self) -> Option<char> {
        let len = self.len();
        if len == 0 {
            return None;
        }
        let c = self.char_before(len);
        self.splice(len - c.len_utf8(), len, "");
        Some(c)
    }

    pub fn remove(&mut self, index: usize) -> char {
        let c = self.slice(index, self.len()).chars().next().expect("cannot remove a char from the end of a string");
        self.splice(index, index + c.len_utf8(), "");
        c
    }

    pub fn insert(&mut self, idx: usize, c: char) {
        self.insert_str(idx, &c.to_string())
    }

    pub fn insert_str(&mut self, idx: usize, text: &str) {
        assert!(self.is_char_boundary(idx));
        self.splice(idx, idx, text);
    }

    pub fn split_off(&mut self, at: usize) -> String {
        assert!(self.is_char_boundary(at));
        let rest = self.slice(at, self.len()).to_string();
        self.truncate(at);
        rest
    }

    pub fn retain<F: FnMut(char) -> bool>(&mut self, mut is_kept: F) {
        *self = self.chars().filter(|c| is_kept(*c)).collect();
    }

    pub fn drain<R: RangeBounds<usize>>(&mut self, range: R) -> Chars {
        let (start, end) = checked_range(range, self.len());
        assert!(self.is_char_boundary(start));
        assert!(self.is_char_boundary(end));
        let drained = self.slice(start, end);
        self.splice(start, end, "");
        drained.chars()
    }

    pub fn replace_range<R: RangeBounds<usize>>(&mut self, range: R, text: &str) {
        let (start, end) = checked_range(range, self.len());
        assert!(self.is_char_boundary(start), "start of range should be a character boundary");
        assert!(self.is_char_boundary(end), "end of range should be a character boundary");
        self.splice(start, end, text);
    }
}

pub trait ToString {
    fn to_string(&self) -> String;
}

impl<T: Display> ToString for T {
    fn to_string(&self) -> String {
        format!("{self}")
    }
}

impl Deref for String {
    type Target = str;
    #[intrinsic = "transmute"]
    fn deref(&self) -> &str;
}

impl DerefMut for String {
    #[intrinsic = "transmute"]
    fn deref_mut(&mut self) -> &mut str;
}

impl AsRef<str> for String {
    fn as_ref(&self) -> &str {
        self.as_str()
    }
}

impl AsRef<[u8]> for String {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

#[structural]
impl Clone for String {
    fn clone(&self) -> String {
        self.to_string()
    }
}

impl Default for String {
    fn default() -> String {
        String::new()
    }
}

#[structural]
impl Hash for String {
    fn hash<H: Hasher>(&self, state: &mut H) {
        <str as Hash>::hash(self.as_str(), state)
    }
}

impl Debug for String {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        <str as Debug>::fmt(self.as_str(), f)
    }
}

impl Display for String {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl Add<&str> for String {
    type Output = String;

    fn add(mut self, text: &str) -> String {
        self.push_str(text);
        self
    }
}

impl AddAssign<&str> for String {
    fn add_assign(&mut self, text: &str) {
        self.push_str(text)
    }
}

macro_rules! texts_are_equatable {
    ($($left:ty, $right:ty;)*) => {$(
        #[structural]
        impl PartialEq<$right> for $left {
            fn eq(&self, other: &$right) -> bool { std::cmp::equals(self, other) }
        }
    )*};
}

texts_are_equatable!(String, str; String, &str; str, String; &str, String;);

macro_rules! string_from {
    ($($from:ty),*) => {$(
        impl From<$from> for String {
            fn from(text: $from) -> String { text.to_string() }
        }
    )*};
}

string_from!(&str, &mut str, &String, Box<str>, char);

impl FromStr for String {
    type Err = Infallible;
    fn from_str(text: &str) -> Result<String, Infallible> {
        Ok(text.to_string())
    }
}

macro_rules! string_collects {
    ($($Item:ty: |$text:ident, $item:ident| $push:expr;)*) => {$(
        impl Extend<$Item> for String {
            fn extend<I: IntoIterator<Item = $Item>>(&mut self, items: I) {
                let $text = self;
                items.into_iter().fold((), move |_, $item: $Item| $push)
            }
        }

        impl FromIterator<$Item> for String {
            fn from_iter<I: IntoIterator<Item = $Item>>(items: I) -> String {
                let mut collected = String::new();
                <String as Extend<$Item>>::extend(&mut collected, items);
                collected
            }
        }
    )*};
}

string_collects! {
    char: |text, c| text.push(c);
    &char: |text, c| text.push(*c);
    &str: |text, part| text.push_str(part);
    String: |text, part| text.push_str(&part);
    Box<str>: |text, part| text.push_str(&part);
    Cow<str>: |text, part| text.push_str(&part);
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FromUtf8Error {
    bytes: Vec<u8>,
    error: Utf8Error,
}

impl FromUtf8Error {
    pub fn utf8_error(&self) -> Utf8Error {
        self.error
    }
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }
}

impl Display for FromUtf8Error {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        Display::fmt(&self.error, f)
    }
}

impl std::error::Error for FromUtf8Error {}

impl TryFrom<Vec<u8>> for String {
    type Error = FromUtf8Error;

    fn try_from(bytes: Vec<u8>) -> Result<String, FromUtf8Error> {
        String::from_utf8(bytes)
    }
}
