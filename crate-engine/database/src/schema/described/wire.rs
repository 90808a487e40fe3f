//! Reading the parts of a description, from BSATN or from JSON.

use crate::value::Name;
use crate::value::bsatn::{DecodeError, Reader};

pub(super) trait Decode: Sized {
    fn decode(reader: &mut Reader<'_>) -> Result<Self, DecodeError>;
}

/// Declares structs and enums whose fields and variants are in the order of their bytes. An enum also gives the name
/// that the server's messages have for it. A field or a variant gives its key in JSON, where that is not its own name.
macro_rules! wire {
    () => {};
    ($(#[$meta:meta])* struct $name:ident { $($(#[$about:meta])* $field:ident $(as $key:literal)?: $ty:ty),* $(,)? } $($rest:tt)*) => {
        $(#[$meta])*
        #[derive(Clone, Debug)]
        pub(super) struct $name { $($(#[$about])* pub $field: $ty),* }

        impl Decode for $name {
            fn decode(reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
                Ok(Self { $($field: Decode::decode(reader)?),* })
            }
        }

        impl FromJson for $name {
            fn from_json(json: &Json) -> Result<Self, String> {
                Ok(Self { $($field: json::field(json, [$($key,)? stringify!($field)][0])?),* })
            }
        }

        wire!($($rest)*);
    };
    (
        $(#[$meta:meta])*
        enum $name:ident as $sum:literal { $($variant:ident $(($ty:ty))? $(as $key:literal)?),* $(,)? }
        $($rest:tt)*
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug)]
        pub(super) enum $name { $($variant $(($ty))?),* }

        impl Decode for $name {
            fn decode(reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
                let variants: &[fn(&mut Reader<'_>) -> Result<Self, DecodeError>] =
                    &[$(|_reader| Ok(Self::$variant $((<$ty>::decode(_reader)?))?)),*];
                let tag = reader.byte()?;
                reader.nested(variants.get(usize::from(tag)).ok_or(DecodeError::UnknownTag { tag, sum: $sum })?)
            }
        }

        impl FromJson for $name {
            fn from_json(json: &Json) -> Result<Self, String> {
                let (key, _payload) = json::variant(json)?;
                $(if key.eq_ignore_ascii_case([$($key,)? stringify!($variant)][0]) {
                    return Ok(Self::$variant $((<$ty>::from_json(_payload)?))?);
                })*
                Err(format!("`{key}` is no variant of {}", $sum))
            }
        }

        wire!($($rest)*);
    };
}
pub(super) use wire;

macro_rules! decode_integers {
    ($($int:ident)*) => {$(
        impl Decode for $int {
            fn decode(reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
                reader.fixed(stringify!($int)).map($int::from_le_bytes)
            }
        }
    )*};
}
decode_integers!(u8 u16 u32 i128);

/// 32 bytes that nothing here needs.
#[derive(Clone, Debug)]
pub(super) struct Hash;

impl Decode for Hash {
    fn decode(reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
        reader.fixed::<32>("u256").map(|_| Self)
    }
}

impl Decode for bool {
    fn decode(reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
        reader.bool()
    }
}

impl Decode for Name {
    fn decode(reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
        reader.text().map(Into::into)
    }
}

impl Decode for Box<[u8]> {
    fn decode(reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
        reader.bytes().map(Into::into)
    }
}

impl<T: Decode> Decode for Box<T> {
    fn decode(reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
        T::decode(reader).map(Box::new)
    }
}

impl<T: Decode> Decode for Vec<T> {
    fn decode(reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
        reader.list(T::decode)
    }
}

impl<T: Decode> Decode for Option<T> {
    fn decode(reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
        match reader.byte()? {
            0 => T::decode(reader).map(Some),
            1 => Ok(None),
            tag => Err(DecodeError::UnknownTag { tag, sum: "option" }),
        }
    }
}
