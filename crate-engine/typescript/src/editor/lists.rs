//! Edits to the items of an object or an array.

use crate::spots::Spot;
use rehearsal_database::value::Name;
use rehearsal_host::program::Patch;
use rehearsal_syntax::Kind;

/// The line break and the indent before an item, or else a space.
fn gap_before(item: Spot<'_>) -> &str {
    let before = &item.file.text[..item.node.bytes.start];
    let indent = before.trim_end_matches([' ', '\t']).strip_suffix('\n');
    indent.map_or(" ", |rest| &before[rest.len()..])
}

/// Adds items at a position among those that are written out.
pub fn insert(list: Spot, position: usize, items: &[String]) -> Option<Patch> {
    let next = list.children().nth(position);
    let gap = next.or(list.children().next_back()).map_or(" ", gap_before);
    let text = items.join(&format!(",{gap}"));
    (list.node.kind == Kind::Object).then(|| match (next, list.children().next_back()) {
        (Some(next), _) => next.before(format!("{text},{gap}")),
        (None, Some(last)) => last.after(format!(",{gap}{text}")),
        (None, None) => list.replace(format!("{{ {text} }}")),
    })
}

pub fn push(list: Spot, items: &[String]) -> Option<Patch> {
    insert(list, usize::MAX, items)
}

pub fn set(object: Spot, key: &str, value: &str) -> Option<Patch> {
    let property = format!("{key}: {value}");
    let present = object.children().find(|it| it.is(Kind::Property, key));
    present.map(|it| it.replace(&property)).or_else(|| push(object, &[property]))
}

/// Puts the items, which have these names, in their published order with the new ones last.
pub fn restore_order(list: Spot, names: &[Name], published: &[Name]) -> Option<Patch> {
    let (items, text) = (Vec::from_iter(list.children()), list.file.text);
    let mut order = Vec::from_iter(0..names.len());
    order.sort_by_key(|&at| published.iter().position(|old| *old == names[at]).unwrap_or(usize::MAX));
    let (first, last) = (items.first().filter(|_| items.len() == names.len())?, items.last()?);
    let end_of_line = |from: usize| from + text[from..].find(['\r', '\n']).unwrap_or(text.len() - from);
    let end = end_of_line(last.node.bytes.end);
    if end >= list.node.bytes.end || items.iter().any(|item| gap_before(*item) == " ") {
        let texts = Vec::from_iter(order.iter().map(|&at| items[at].text()));
        return Some(list.patch(first.node.bytes.start..last.node.bytes.end, texts.join(", ")));
    }
    // Each item has lines of its own, and takes the comments above it and beside it along.
    let start = |at: usize| end_of_line(at.checked_sub(1).map_or(list.node.bytes.start, |it| items[it].node.bytes.end));
    let lines = |at: usize| {
        let own_end = items[at].node.bytes.end;
        format!("{},{}", &text[start(at)..own_end], text[own_end..end_of_line(own_end)].trim_start_matches(','))
    };
    Some(list.patch(start(0)..end, order.into_iter().map(lines).collect::<String>()))
}
