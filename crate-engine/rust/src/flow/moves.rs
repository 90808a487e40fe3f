//! Finds a use of a value that was moved or never set, and a second assignment to an immutable variable.
//!
//! Each of these mistakes is a pair of events with a path between them. So a search starts at every move, declaration
//! and first assignment, and follows the graph until the variable gets a new value. In `loop { drop(name); }` it starts
//! at the move, goes round the loop, and meets the same move as a use.

use super::graph::{Access, Event, Graph};
use super::{Subject, permission};
use crate::problem::{Checked, Problem};
use crate::tree::LocalId;
use rustc_hash::FxHashMap;

/// Far more than a written function needs.
const MAX_STEPS: usize = 20_000_000;

/// The nodes that mention a variable.
struct Mentions {
    first: usize,
    last: usize,
    is_assigned: bool,
}

pub(super) fn check(subject: &Subject<'_>, graph: &Graph) -> Checked<()> {
    let mut mentions = FxHashMap::<Option<LocalId>, Mentions>::default();
    for (node, event) in graph.events() {
        let known =
            mentions.entry(event.place.local()).or_insert(Mentions { first: node, last: node, is_assigned: false });
        known.last = node;
        known.is_assigned |= event.access == Access::Assign;
    }
    let mut search = Search { graph, visited_from: vec![usize::MAX; graph.nodes.len()], steps: 0 };
    for (node, cause) in graph.events() {
        let mentions = &mentions[&cause.place.local()];
        let is_immutable = cause.place.local().is_some_and(|local| !subject.body[local].is_mutable);
        let mistake = match cause.access {
            Access::Move | Access::Declare => search
                .first(node, mentions, |later| after_loss(cause, later))
                .map(|later| Problem::error(later.span, describe_loss(subject, cause, later))),
            Access::Bind | Access::Assign if is_immutable && mentions.is_assigned && cause.place.steps.is_empty() => {
                search.first(node, mentions, |later| after_assignment(cause, later)).map(|later| {
                    let message = permission::assigned_twice(subject, &later.place);
                    permission::unchangeable(subject, &later.place, later.span, message)
                })
            }
            _ => None,
        };
        if let Some(mistake) = mistake {
            return Err(mistake);
        }
        if search.steps > MAX_STEPS {
            return Err(Problem::unsupported(cause.span, "a function with too many variables to follow their moves"));
        }
    }
    Ok(())
}

enum Finding {
    Mistake,
    /// The event ends the search along this path, as when a moved variable is given a new value.
    Settled,
    Unrelated,
}

fn after_loss(loss: &Event, later: &Event) -> Finding {
    let (is_inside, is_around) = (loss.place.contains(&later.place), later.place.contains(&loss.place));
    match later.access {
        Access::Declare | Access::Bind | Access::Assign if is_around => Finding::Settled,
        Access::Inspect if !is_inside => Finding::Unrelated,
        _ if is_inside || is_around => Finding::Mistake,
        _ => Finding::Unrelated,
    }
}

fn after_assignment(first: &Event, later: &Event) -> Finding {
    match later.access {
        Access::Declare | Access::Bind if later.place.contains(&first.place) => Finding::Settled,
        Access::Assign if later.place.contains(&first.place) => Finding::Mistake,
        _ => Finding::Unrelated,
    }
}

fn describe_loss(subject: &Subject<'_>, loss: &Event, later: &Event) -> String {
    if loss.access == Access::Declare {
        return format!("used binding {} isn't initialized on every path", loss.place.show(subject));
    }
    let (moved, place) = if loss.place.contains(&later.place) { ("moved", loss) } else { ("partially moved", later) };
    let what = if later.access == Access::Assign { "assign to part" } else { "use" };
    format!("{what} of {moved} value: {}", place.place.show(subject))
}

struct Search<'a> {
    graph: &'a Graph,
    /// For each node, where the latest search that reached it began.
    visited_from: Vec<usize>,
    steps: usize,
}

impl<'a> Search<'a> {
    fn first(&mut self, start: usize, mentions: &Mentions, judge: impl Fn(&Event) -> Finding) -> Option<&'a Event> {
        let graph = self.graph;
        // The search can stop after the last mention of the variable, or after the last loop that leads back to a
        // mention.
        let repeating = graph.loops.iter().filter(|nodes| (mentions.first..=mentions.last).contains(nodes.start()));
        let horizon = repeating.map(|nodes| *nodes.end()).fold(mentions.last, usize::max);
        self.steps += graph.loops.len();
        let mut pending = graph.nodes[start].next.clone();
        let mut mistakes = Vec::new();
        while let Some(node) = pending.pop() {
            self.steps += 1;
            if node > horizon || std::mem::replace(&mut self.visited_from[node], start) == start {
                continue;
            }
            match graph.nodes[node].event.as_ref().map_or(Finding::Unrelated, &judge) {
                Finding::Mistake => mistakes.push(node),
                Finding::Settled => {}
                Finding::Unrelated => pending.extend(&graph.nodes[node].next),
            }
        }
        graph.nodes[mistakes.into_iter().min()?].event.as_ref()
    }
}
