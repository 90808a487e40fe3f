use super::{Content, Deserialize, Error, Node, Serialize};
use std::any::type_name;
use std::intrinsics::unsupported_if_reached;
use std::num::{Float, Integer, convert};

const TOO_WIDE: &str = "an integer of more than 64 bits in JSON";

impl<T: Integer> Serialize for T {
    fn __to_node(&self) -> Node {
        Node::new(match (convert::<u64, T>(*self), convert::<i64, T>(*self)) {
            (Some(number), _) => Content::Unsigned(number),
            (_, Some(number)) => Content::Negative(number),
            _ => unsupported_if_reached(TOO_WIDE),
        })
    }
}

impl<T: Integer> Deserialize for T {
    fn __from_node(node: &Node) -> Result<T, Error> {
        let number = match node.content {
            Content::Unsigned(number) => convert::<T, u64>(number),
            Content::Negative(number) => convert::<T, i64>(number),
            _ if T::BITS > 64 => unsupported_if_reached(TOO_WIDE),
            _ => return Err(node.wrong_type(type_name::<T>())),
        };
        number.ok_or_else(|| node.wrong_value(type_name::<T>()))
    }

    fn __from_key(key: &Node) -> Result<T, Error> {
        crate::serde_json::from_str::<T>(key.as_text("")?).map_err(|_| Error::unworded())
    }
}

impl<T: Float> Deserialize for T {
    fn __from_node(node: &Node) -> Result<T, Error> {
        match node.content {
            Content::Unsigned(number) => Ok(number as T),
            Content::Negative(number) => Ok(number as T),
            Content::F32(number) => Ok(number as T),
            Content::F64(number) => Ok(number as T),
            _ => Err(node.wrong_type(type_name::<T>())),
        }
    }
}

macro_rules! written_as {
    ($($($ty:ty),* => |$value:pat_param| $content:expr;)*) => {$($(
        impl Serialize for $ty {
            fn __to_node(&self) -> Node {
                let $value = self;
                Node::new($content)
            }
        }
    )*)*};
}

written_as! {
    () => |_| Content::Null;
    bool => |truth| Content::Bool(*truth);
    f32 => |number| Content::F32(*number);
    f64 => |number| Content::F64(*number);
    char, str, String, std::borrow::Cow<str> => |text| Content::Text(text.to_string());
}

impl Deserialize for () {
    fn __from_node(node: &Node) -> Result<(), Error> {
        node.as_unit("unit")
    }
}

impl Deserialize for bool {
    fn __from_node(node: &Node) -> Result<bool, Error> {
        if let Content::Bool(truth) = node.content { Ok(truth) } else { Err(node.wrong_type("a boolean")) }
    }
}

impl Deserialize for char {
    fn __from_node(node: &Node) -> Result<char, Error> {
        node.as_text("a character")?.parse::<char>().map_err(|_| node.wrong_value("a character"))
    }
}

impl Deserialize for String {
    fn __from_node(node: &Node) -> Result<String, Error> {
        Ok(node.as_text("a string")?.to_string())
    }
}
