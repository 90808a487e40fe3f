//! A table's rows, kept up with the server's changes until the pull is over.

use std::collections::HashMap;

#[derive(Default)]
pub(crate) struct Replica {
    /// Every row that has ever come, one after another, and where each ends.
    bytes: Vec<u8>,
    ends: Vec<usize>,
    /// How many times each row has gone. That many of its first copies are no longer there.
    gone: HashMap<Box<[u8]>, usize>,
}

impl Replica {
    pub fn insert(&mut self, rows: &[&[u8]]) {
        self.bytes.reserve(rows.iter().map(|row| row.len()).sum());
        for row in rows {
            self.bytes.extend_from_slice(row);
            self.ends.push(self.bytes.len());
        }
    }

    pub fn delete(&mut self, rows: &[&[u8]]) {
        rows.iter().for_each(|&row| *self.gone.entry(row.into()).or_default() += 1);
    }

    /// How many rows are there now.
    pub fn len(&self) -> usize {
        self.ends.len().saturating_sub(self.gone.values().sum())
    }

    /// Those rows, one after another.
    pub fn into_bytes(self) -> Vec<u8> {
        if self.gone.is_empty() { self.bytes } else { self.rows().concat() }
    }

    /// The rows that are there now, the oldest first.
    pub fn rows(&self) -> Vec<&[u8]> {
        let mut gone: HashMap<&[u8], usize> = self.gone.iter().map(|(row, times)| (&**row, *times)).collect();
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        let all = starts.zip(&self.ends).map(|(start, &end)| &self.bytes[start..end]);
        all.filter(|row| gone.get_mut(row).filter(|times| **times > 0).map(|times| *times -= 1).is_none()).collect()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_row_that_goes_and_comes_back_is_there_once() {
        let mut replica = super::Replica::default();
        replica.insert(&[b"ada", b"bo", b"chen"]);
        replica.delete(&[b"ada", b"bo"]);
        replica.insert(&[b"ada"]);
        assert_eq!(replica.rows(), [&b"chen"[..], b"ada"]);
    }
}
