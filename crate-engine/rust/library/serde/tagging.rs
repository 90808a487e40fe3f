//! The ways of telling an enum's variants apart.

use super::{Content, Error, Node};

#[derive(Clone, Copy)]
pub enum Tagging {
    External,
    Internal(&'static str),
    Adjacent(&'static str, &'static str),
    Untagged,
}

impl Tagging {
    pub fn write(self, variant: &str, payload: Option<Node>) -> Node {
        match (self, payload) {
            (Tagging::External, None) => Node::text(variant),
            (Tagging::External, Some(payload)) => Node::object().with(variant, &payload),
            (Tagging::Internal(tag) | Tagging::Adjacent(tag, _), None) => Node::object().with(tag, &variant),
            (Tagging::Internal(tag), Some(payload)) => Node::object().with(tag, &variant).with_flattened(&payload),
            (Tagging::Adjacent(tag, key), Some(payload)) => Node::object().with(tag, &variant).with(key, &payload),
            (Tagging::Untagged, payload) => payload.unwrap_or_else(Node::null),
        }
    }

    /// Reads the enum `name`, given how to build a variant from its position and payload. `other` takes unknown tags.
    pub fn read<T>(
        self,
        node: &Node,
        name: &str,
        variants: &[&[&str]],
        other: Option<usize>,
        build: impl Fn(usize, Option<&Node>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let position = |tag: &Node| -> Result<usize, Error> {
            tag.as_text("variant identifier")?;
            tag.position_in(variants).or(other).ok_or_else(|| tag.unknown("variant", variants))
        };
        match (self, &node.content) {
            (Tagging::Untagged, _) => (0..variants.len())
                .find_map(|at| build(at, Some(node)).ok())
                .ok_or_else(|| Error::data(format!("data did not match any variant of untagged enum {name}"), None)),
            (Tagging::External, Content::Text(_)) => build(position(node)?, None),
            (Tagging::External, Content::Map(entries)) if entries.len() == 1 => {
                build(position(&entries[0].0)?, Some(&entries[0].1))
            }
            (Tagging::Internal(tag), Content::Map(entries)) => {
                let at = position(required(node, entries, tag)?)?;
                let rest: Vec<(Node, Node)> = entries.iter().filter(|entry| !is_named(entry, tag)).cloned().collect();
                // A unit variant ignores the other entries, so it is tried without them.
                let built = build(at, None).or_else(|_| build(at, Some(&Node::new(Content::Map(rest)))));
                built.map_err(|_| Error::unworded())
            }
            (Tagging::Adjacent(tag, key), Content::Map(entries)) => {
                let at = position(required(node, entries, tag)?)?;
                let payload = required(node, entries, key).ok();
                let built = build(at, payload).or_else(|error| match payload {
                    None => std::intrinsics::unsupported_if_reached("a tagged variant without its content"),
                    Some(_) => Err(error),
                });
                built.map_err(|_| Error::unworded())
            }
            (Tagging::Internal(_) | Tagging::Adjacent(..), Content::List(_)) => {
                std::intrinsics::unsupported_if_reached("a tagged enum that is written as a JSON array")
            }
            _ => Err(Error::unworded()),
        }
    }
}

/// The payload of a variant that needs one.
pub fn payload(payload: Option<&Node>) -> Result<&Node, Error> {
    payload.ok_or_else(Error::unworded)
}

pub fn no_payload(payload: Option<&Node>) -> Result<(), Error> {
    payload.map_or(Ok(()), |node| node.as_unit("unit"))
}

fn is_named(entry: &(Node, Node), name: &str) -> bool {
    matches!(&entry.0.content, Content::Text(key) if key.as_str() == name)
}

fn required(node: &Node, entries: &[(Node, Node)], name: &str) -> Result<&Node, Error> {
    let entry = entries.iter().find(|entry| is_named(*entry, name));
    entry.map(|entry| &entry.1).ok_or_else(|| node.error(format!("missing field `{name}`")))
}
