//! Between JSON text and the library's `serde::Node`.

use super::{Native, bytes, cost};
use crate::vm::{Halt, Val};
use serde::ser::{Error, Serialize, Serializer};
use serde_json::Value;

// The variants of the library's `Content`.
const NULL: i64 = 0;
const BOOL: u32 = 1;
const UNSIGNED: u32 = 2;
const NEGATIVE: u32 = 3;
const F64: u32 = 5;
const TEXT: u32 = 6;
const LIST: u32 = 7;
const MAP: u32 = 8;

/// What `serde_json` reads. It writes deeper values, but our stack might not.
const DEEPEST: u32 = 128;

pub(super) fn find(name: &str) -> Option<Native> {
    Some(match name {
        "read" => |machine, _, args| {
            let text = if let Val::Str(text) = &args[0] { text.as_bytes().to_vec() } else { bytes::of(&args[0])? };
            machine.reserve(cost::of(text.len(), 4 * size_of::<Val>() as u64))?;
            machine.charge(cost::of(text.len(), cost::TEXT_BYTE))?;
            machine.exert(cost::of(text.len(), cost::effort::JSON_BYTE))?;
            let checked = serde_json::from_slice::<Value>(&text).map_err(|error| syntax_error(&error));
            Ok(Val::result(checked.map(|_| Reader { text: &text, at: 0 }.node())))
        },
        "write" => |machine, _, args| {
            machine.reserve(text_bytes(&args[0], 0))?;
            let node = Node { node: &args[0], depth: 0 };
            let text =
                if args[1].as_bool()? { serde_json::to_string_pretty(&node) } else { serde_json::to_string(&node) };
            match text.map_err(|error| error.to_string()) {
                Ok(text) => {
                    machine.charge(cost::of(text.len(), cost::TEXT_BYTE)).map(|()| Val::result(Ok(Val::str(text))))
                }
                Err(message) if message == TOO_DEEP => Err(Halt::unsupported(message)),
                Err(message) => Ok(Val::result(Err(Val::str(message)))),
            }
        },
        _ => return None,
    })
}

fn syntax_error(error: &serde_json::Error) -> Val {
    let text = error.to_string();
    let message = text.rsplit_once(" at line ").map_or(&*text, |(message, _)| message);
    Val::record([Val::str(message), Val::usize(error.line()), Val::usize(error.column())])
}

/// Walks text that is known to be valid. A `Value` would lose the places, the order and repeated keys.
struct Reader<'a> {
    text: &'a [u8],
    at: usize,
}

impl Reader<'_> {
    fn peek(&mut self) -> Option<u8> {
        self.at += self.rest().iter().take_while(|byte| b" \t\r\n,:".contains(byte)).count();
        self.rest().first().copied()
    }

    fn rest(&self) -> &[u8] {
        self.text.get(self.at..).unwrap_or_default()
    }

    fn node(&mut self) -> Val {
        let (first, start) = (self.peek(), self.at);
        let content = match first {
            Some(b'[') => variant(LIST, self.members(Self::node)),
            Some(b'{') => variant(MAP, self.members(|reader| Val::record([reader.node(), reader.node()]))),
            _ => self.scalar(),
        };
        Val::record([content, Val::record([Val::usize(start), Val::usize(self.at)])])
    }

    fn members(&mut self, member: fn(&mut Self) -> Val) -> Val {
        self.at += 1;
        let members = std::iter::from_fn(|| self.peek().filter(|byte| !b"]}".contains(byte)).map(|_| member(self)));
        let members = Val::list(members);
        self.at += 1;
        members
    }

    fn scalar(&mut self) -> Val {
        let mut values = serde_json::Deserializer::from_slice(self.rest()).into_iter::<Value>();
        let value = values.next().and_then(Result::ok);
        self.at += values.byte_offset().max(1);
        match value {
            Some(Value::Bool(truth)) => variant(BOOL, Val::bool(truth)),
            Some(Value::String(text)) => variant(TEXT, Val::str(text)),
            Some(Value::Number(number)) => match (number.as_u64(), number.as_i64()) {
                (Some(number), _) => variant(UNSIGNED, Val::U64(number)),
                (_, Some(number)) => variant(NEGATIVE, Val::Int(number)),
                _ => variant(F64, Val::F64(number.as_f64().unwrap_or_default())),
            },
            _ => Val::Int(NULL),
        }
    }
}

fn variant(index: u32, payload: Val) -> Val {
    Val::Record(index, [payload].into())
}

/// The length of a node's strings. They can be shared, and so be far longer written out than they are in memory.
fn text_bytes(value: &Val, depth: u32) -> u64 {
    /// A map's entry lies in a list, in a `Content`, in a node.
    const VALUES_PER_LEVEL: u32 = 4;
    let parts = match value {
        Val::Str(text) => return text.len() as u64,
        _ if depth > (DEEPEST + 1) * VALUES_PER_LEVEL => return 0,
        Val::List(items) => items,
        _ => value.fields(),
    };
    parts.iter().map(|part| text_bytes(part, depth + 1)).sum()
}

const TOO_DEEP: &str = "writing JSON that is nested more than 128 deep";

struct Node<'a> {
    node: &'a Val,
    depth: u32,
}

impl Serialize for Node<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.depth > DEEPEST {
            return Err(S::Error::custom(TOO_DEEP));
        }
        let Some(Val::Record(variant, payload)) = self.node.fields().first() else {
            return serializer.serialize_unit();
        };
        let child = |node| Node { node, depth: self.depth + 1 };
        let entry = |entry| if let [key, value] = Val::fields(entry) { Some((child(key), child(value))) } else { None };
        match (*variant, &**payload) {
            (BOOL, [Val::Int(truth)]) => serializer.serialize_bool(*truth != 0),
            (_, [Val::Int(number)]) => serializer.serialize_i64(*number),
            (_, [Val::U64(number)]) => serializer.serialize_u64(*number),
            (_, [Val::F32(number)]) => serializer.serialize_f32(*number),
            (_, [Val::F64(number)]) => serializer.serialize_f64(*number),
            (_, [Val::Str(text)]) => serializer.serialize_str(text),
            (LIST, [items]) => serializer.collect_seq(items.as_slice().unwrap_or_default().iter().map(child)),
            (_, [entries]) => serializer.collect_map(entries.as_slice().unwrap_or_default().iter().filter_map(entry)),
            _ => serializer.serialize_unit(),
        }
    }
}
