//! The order in which a body may touch its variables.

use super::place::Place;
use crate::syntax::ast::Span;
use std::ops::RangeInclusive;

/// Nodes are numbered in the order of the source, so only a loop leads to a lower number.
#[derive(Default)]
pub(super) struct Graph {
    pub nodes: Vec<Node>,
    /// The nodes of each loop.
    pub loops: Vec<RangeInclusive<usize>>,
}

pub(super) struct Node {
    pub event: Option<Event>,
    pub next: Vec<usize>,
}

/// The last node on a path, or `None` where no path leads.
pub(super) type Exit = Option<usize>;

#[derive(Clone)]
pub(super) struct Event {
    pub access: Access,
    pub place: Place,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    /// `let x;`
    Declare,
    /// A pattern gives a new variable its value.
    Bind,
    /// A pattern reads the variant or the length, but none of the parts.
    Inspect,
    /// It is copied, or borrowed by `&`.
    Read,
    /// It is borrowed by `&mut`.
    Borrow,
    /// `+=` and its like.
    Update,
    Assign,
    Move,
}

impl Access {
    pub fn is_write(self) -> bool {
        matches!(self, Access::Borrow | Access::Update | Access::Assign)
    }
}

impl Graph {
    pub fn add(&mut self, after: impl IntoIterator<Item = usize>, event: Option<Event>) -> usize {
        let node = self.nodes.len();
        self.nodes.push(Node { event, next: Vec::new() });
        after.into_iter().for_each(|earlier| self.nodes[earlier].next.push(node));
        node
    }

    pub fn join(&mut self, exits: impl IntoIterator<Item = Exit>) -> Exit {
        match exits.into_iter().flatten().collect::<Vec<_>>()[..] {
            [] => None,
            [only] => Some(only),
            ref several => Some(self.add(several.iter().copied(), None)),
        }
    }

    pub fn close_loop(&mut self, head: Exit, ends: impl IntoIterator<Item = Exit>) {
        let Some(head) = head else { return };
        ends.into_iter().flatten().for_each(|end| self.nodes[end].next.push(head));
        self.loops.push(head..=self.nodes.len() - 1);
    }

    pub fn events(&self) -> impl Iterator<Item = (usize, &Event)> {
        self.nodes.iter().enumerate().filter_map(|(index, node)| Some((index, node.event.as_ref()?)))
    }
}
