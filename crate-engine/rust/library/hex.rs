//! The `hex` crate, version 0.4.

use std::fmt::{self, Display, Formatter};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FromHexError {
    InvalidHexCharacter { c: char, index: usize },
    OddLength,
    InvalidStringLength,
}

impl Display for FromHexError {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            FromHexError::InvalidHexCharacter { c, index } => write!(f, "Invalid character {c:?} at position {index}"),
            FromHexError::OddLength => f.write_str("Odd number of digits"),
            FromHexError::InvalidStringLength => f.write_str("Invalid string length"),
        }
    }
}

impl std::error::Error for FromHexError {}

#[native = "digest::hex"]
pub(crate) fn digits(bytes: &[u8]) -> String;

pub fn encode<T: AsRef<[u8]>>(data: T) -> String {
    digits(data.as_ref())
}

pub fn encode_upper<T: AsRef<[u8]>>(data: T) -> String {
    encode(data).to_ascii_uppercase()
}

pub fn encode_to_slice<T: AsRef<[u8]>>(data: T, output: &mut [u8]) -> Result<(), FromHexError> {
    let text = encode(data);
    if text.len() != output.len() {
        return Err(FromHexError::InvalidStringLength);
    }
    output.overwrite(text.as_bytes());
    Ok(())
}

pub fn decode<T: AsRef<[u8]>>(text: T) -> Result<Vec<u8>, FromHexError> {
    let text: &[u8] = text.as_ref();
    let mut bytes = vec![0u8; text.len() / 2];
    decode_to_slice(text, &mut bytes)?;
    Ok(bytes)
}

pub fn decode_to_slice<T: AsRef<[u8]>>(text: T, output: &mut [u8]) -> Result<(), FromHexError> {
    let text: &[u8] = text.as_ref();
    if text.len() % 2 == 1 {
        return Err(FromHexError::OddLength);
    }
    if text.len() / 2 != output.len() {
        return Err(FromHexError::InvalidStringLength);
    }
    for at in 0..output.len() {
        output[at] = digit(text[2 * at], 2 * at)? << 4 | digit(text[2 * at + 1], 2 * at + 1)?;
    }
    Ok(())
}

fn digit(byte: u8, index: usize) -> Result<u8, FromHexError> {
    match byte {
        b'0'..=b'9' => Ok(byte - b'0'),
        b'a'..=b'f' => Ok(byte - b'a' + 10),
        b'A'..=b'F' => Ok(byte - b'A' + 10),
        _ => Err(FromHexError::InvalidHexCharacter { c: byte as char, index }),
    }
}

pub trait ToHex {
    fn encode_hex<T: FromIterator<char>>(&self) -> T;
    fn encode_hex_upper<T: FromIterator<char>>(&self) -> T;
}

impl<D: AsRef<[u8]>> ToHex for D {
    fn encode_hex<T: FromIterator<char>>(&self) -> T {
        encode(self).chars().collect()
    }
    fn encode_hex_upper<T: FromIterator<char>>(&self) -> T {
        encode_upper(self).chars().collect()
    }
}

pub trait FromHex {
    type Error;

    fn from_hex<T: AsRef<[u8]>>(text: T) -> Result<Self, Self::Error>;
}

impl FromHex for Vec<u8> {
    type Error = FromHexError;

    fn from_hex<T: AsRef<[u8]>>(text: T) -> Result<Self, FromHexError> {
        decode(text)
    }
}

impl<const N: usize> FromHex for [u8; N] {
    type Error = FromHexError;

    fn from_hex<T: AsRef<[u8]>>(text: T) -> Result<Self, FromHexError> {
        let mut bytes = [0u8; N];
        decode_to_slice(text, &mut bytes)?;
        Ok(bytes)
    }
}
