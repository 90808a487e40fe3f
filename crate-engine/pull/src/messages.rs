//! The server's messages in version 2 of its WebSocket protocol, as far as a reader needs them.

use rehearsal_database::value::U256;
use rehearsal_database::value::bsatn::{DecodeError, Reader};

pub(crate) enum Message<'a> {
    Greeting {
        identity: U256,
        connection: u128,
    },
    /// The answer to a subscription or a query, by table. It may leave out a table that has no rows.
    Rows(Vec<(&'a str, Rows<'a>)>),
    Refusal(&'a str),
    /// One transaction.
    Changes(Vec<Change<'a>>),
}

pub(crate) struct Change<'a> {
    pub table: &'a str,
    pub inserted: Rows<'a>,
    pub deleted: Rows<'a>,
}

/// Rows in BSATN, each as its own bytes.
pub(crate) type Rows<'a> = Vec<&'a [u8]>;

impl<'a> Message<'a> {
    /// One request is under way at a time, so the numbers that say which is answered are passed over.
    pub fn read(bytes: &'a [u8]) -> Result<Self, DecodeError> {
        let reader = &mut Reader::new(bytes);
        let unknown = |tag, sum| Err(DecodeError::UnknownTag { tag, sum });
        if let tag @ 1.. = reader.byte()? {
            return unknown(tag, "compression");
        }
        Ok(match reader.byte()? {
            0 => Self::Greeting { identity: identity(reader)?, connection: u128::from_le_bytes(reader.fixed("u128")?) },
            1 => reader.fixed::<8>("numbers").and_then(|_| tables(reader))?,
            3 => {
                optional(reader, Reader::u32)?;
                Self::Refusal(reader.u32().and_then(|_| reader.text())?)
            }
            4 => Self::Changes(reader.list(changes_of_set)?.into_iter().flatten().collect()),
            5 => match reader.u32().and_then(|_| reader.byte())? {
                0 => tables(reader)?,
                _ => Self::Refusal(reader.text()?),
            },
            tag => return unknown(tag, "ServerMessage"),
        })
    }
}

pub(crate) fn identity(reader: &mut Reader<'_>) -> Result<U256, DecodeError> {
    reader.fixed("u256").map(U256::from_le_bytes)
}

pub(crate) fn optional<'a, T>(
    reader: &mut Reader<'a>,
    read: impl FnOnce(&mut Reader<'a>) -> Result<T, DecodeError>,
) -> Result<Option<T>, DecodeError> {
    (reader.byte()? == 0).then(|| read(reader)).transpose()
}

fn tables<'a>(reader: &mut Reader<'a>) -> Result<Message<'a>, DecodeError> {
    reader.list(|reader| Ok((reader.text()?, rows(reader)?))).map(Message::Rows)
}

fn changes_of_set<'a>(reader: &mut Reader<'a>) -> Result<Vec<Change<'a>>, DecodeError> {
    reader.u32()?;
    let tables = reader.list(|reader| {
        let table = reader.text()?;
        reader.list(|reader| match reader.byte()? {
            0 => Ok(Change { table, inserted: rows(reader)?, deleted: rows(reader)? }),
            // The other kind is for event tables, which are not asked for.
            tag => Err(DecodeError::UnknownTag { tag, sum: "TableUpdateRows" }),
        })
    })?;
    Ok(tables.into_iter().flatten().collect())
}

/// Either all rows have one size, or a list says where each starts.
fn rows<'a>(reader: &mut Reader<'a>) -> Result<Rows<'a>, DecodeError> {
    let unreadable = DecodeError::TooShort { what: "rows", expected: 1, given: 0 };
    if reader.byte()? == 0 {
        let (size, bytes) = (usize::from(u16::from_le_bytes(reader.fixed("u16")?)), reader.bytes()?);
        return match bytes {
            [] => Ok(Vec::new()),
            _ if size > 0 && bytes.len().is_multiple_of(size) => Ok(bytes.chunks(size).collect()),
            _ => Err(unreadable),
        };
    }
    let starts = reader.list(|reader| reader.fixed("u64").map(|it| u64::from_le_bytes(it) as usize))?;
    let bytes = reader.bytes()?;
    let ends = starts.iter().skip(1).copied().chain([bytes.len()]);
    starts.iter().zip(ends).map(|(&start, end)| bytes.get(start..end)).collect::<Option<_>>().ok_or(unreadable)
}
