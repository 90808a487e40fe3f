//! The methods of `str` that take a pattern.

use super::{Pattern, Pieces};
use std::vec::IntoIter;

impl str {
    /// Up to `limit` matches that do not overlap, from the start. An empty pattern matches between all chars.
    fn first_matches<P: Pattern>(&self, mut pattern: P, limit: usize) -> Vec<(usize, usize)> {
        let (mut found, mut from) = (Vec::new(), 0usize);
        while found.len() < limit && from <= self.len() {
            let Some((start, end)) = pattern.first_after(self, from) else { break };
            found.push((start, end));
            from = if start < end {
                end
            } else if end == self.len() {
                end + 1
            } else {
                self.ceil_char_boundary(end + 1)
            };
        }
        found
    }

    fn last_matches<P: Pattern>(&self, mut pattern: P, limit: usize) -> Vec<(usize, usize)> {
        let (mut found, mut until) = (Vec::new(), self.len());
        while found.len() < limit {
            let Some((start, end)) = pattern.last_before(self, until) else { break };
            found.push((start, end));
            if end == 0 {
                break;
            }
            until = if start < end { start } else { self.floor_char_boundary(start - 1) };
        }
        found
    }

    /// The text around the matches, which are in order.
    #[native = "pattern::around"]
    fn around(&self, matches: Vec<(usize, usize)>) -> Vec<&str>;

    pub fn contains<P: Pattern>(&self, mut pattern: P) -> bool {
        pattern.first_after(self, 0).is_some()
    }
    pub fn starts_with<P: Pattern>(&self, mut pattern: P) -> bool {
        pattern.match_from(self, 0).is_some()
    }
    pub fn ends_with<P: Pattern>(&self, mut pattern: P) -> bool {
        pattern.match_until(self, self.len()).is_some()
    }
    pub fn find<P: Pattern>(&self, mut pattern: P) -> Option<usize> {
        Some(pattern.first_after(self, 0)?.0)
    }
    pub fn rfind<P: Pattern>(&self, mut pattern: P) -> Option<usize> {
        Some(pattern.last_before(self, self.len())?.0)
    }
    pub fn strip_prefix<P: Pattern>(&self, mut prefix: P) -> Option<&str> {
        Some(self.slice(prefix.match_from(self, 0)?, self.len()))
    }
    pub fn strip_suffix<P: Pattern>(&self, mut suffix: P) -> Option<&str> {
        Some(self.slice(0, suffix.match_until(self, self.len())?))
    }

    fn without_leading<P: Pattern>(&self, pattern: &mut P) -> &str {
        let mut start = 0usize;
        while let Some(end) = P::match_from(pattern, self, start)
            && end > start
        {
            start = end;
        }
        self.slice(start, self.len())
    }

    pub fn trim_start_matches<P: Pattern>(&self, mut pattern: P) -> &str {
        self.without_leading(&mut pattern)
    }
    pub fn trim_matches<P: Pattern>(&self, mut pattern: P) -> &str {
        self.without_leading(&mut pattern).trim_end_matches(pattern)
    }

    pub fn trim_end_matches<P: Pattern>(&self, mut pattern: P) -> &str {
        let mut end = self.len();
        while let Some(start) = pattern.match_until(self, end)
            && start < end
        {
            end = start;
        }
        self.slice(0, end)
    }

    pub fn split_once<P: Pattern>(&self, mut separator: P) -> Option<(&str, &str)> {
        let (start, end) = separator.first_after(self, 0)?;
        Some((self.slice(0, start), self.slice(end, self.len())))
    }

    pub fn rsplit_once<P: Pattern>(&self, mut separator: P) -> Option<(&str, &str)> {
        let (start, end) = separator.last_before(self, self.len())?;
        Some((self.slice(0, start), self.slice(end, self.len())))
    }

    pub fn split<P: Pattern>(&self, separator: P) -> Pieces {
        self.splitn(usize::MAX, separator)
    }
    pub fn rsplit<P: Pattern>(&self, separator: P) -> Pieces {
        self.rsplitn(usize::MAX, separator)
    }

    pub fn splitn<P: Pattern>(&self, limit: usize, separator: P) -> Pieces {
        if limit == 0 {
            return Vec::new().into_iter();
        }
        self.around(self.first_matches(separator, limit - 1)).into_iter()
    }

    pub fn rsplitn<P: Pattern>(&self, limit: usize, separator: P) -> Pieces {
        if limit == 0 {
            return Vec::new().into_iter();
        }
        reversed(self.around(reversed(self.last_matches(separator, limit - 1)))).into_iter()
    }

    pub fn split_terminator<P: Pattern>(&self, terminator: P) -> Pieces {
        without_empty_last(self.around(self.first_matches(terminator, usize::MAX))).into_iter()
    }

    pub fn rsplit_terminator<P: Pattern>(&self, terminator: P) -> Pieces {
        reversed(without_empty_last(self.around(reversed(self.last_matches(terminator, usize::MAX))))).into_iter()
    }

    pub fn split_inclusive<P: Pattern>(&self, terminator: P) -> Pieces {
        let cuts = self.first_matches(terminator, usize::MAX).into_iter().map(|(_, end)| (end, end));
        without_empty_last(self.around(cuts.collect())).into_iter()
    }

    pub fn matches<P: Pattern>(&self, pattern: P) -> Pieces {
        self.match_indices(pattern).map(|found| found.1).collect::<Vec<&str>>().into_iter()
    }
    pub fn rmatches<P: Pattern>(&self, pattern: P) -> Pieces {
        self.rmatch_indices(pattern).map(|found| found.1).collect::<Vec<&str>>().into_iter()
    }
    pub fn match_indices<P: Pattern>(&self, pattern: P) -> IntoIter<(usize, &str)> {
        self.with_texts(self.first_matches(pattern, usize::MAX))
    }
    pub fn rmatch_indices<P: Pattern>(&self, pattern: P) -> IntoIter<(usize, &str)> {
        self.with_texts(self.last_matches(pattern, usize::MAX))
    }

    fn with_texts(&self, matches: Vec<(usize, usize)>) -> IntoIter<(usize, &str)> {
        matches.into_iter().map(|(start, end)| (start, self.slice(start, end))).collect::<Vec<_>>().into_iter()
    }

    pub fn replace<P: Pattern>(&self, from: P, to: &str) -> String {
        self.replacen(from, to, usize::MAX)
    }
    pub fn replacen<P: Pattern>(&self, from: P, to: &str, count: usize) -> String {
        self.around(self.first_matches(from, count)).join(to)
    }
}

fn reversed<T>(mut items: Vec<T>) -> Vec<T> {
    items.reverse();
    items
}

fn without_empty_last(mut pieces: Vec<&str>) -> Vec<&str> {
    pieces.pop_if(|last| last.is_empty());
    pieces
}
