use std::iter::SizeHint;

impl str {
    #[native = "str::char_at"]
    pub(crate) fn char_at(&self, start: usize) -> char;
    #[native = "str::char_before"]
    pub(crate) fn char_before(&self, end: usize) -> char;
    #[native = "str::char_count"]
    fn char_count(&self) -> usize;
    #[native = "str::chars"]
    fn all_chars(&self) -> Vec<char>;
}

#[derive(Clone)]
pub struct Chars {
    pub(crate) text: &str,
    pub(crate) front: usize,
    pub(crate) back: usize,
}

impl Chars {
    pub fn as_str(&self) -> &str {
        self.text.slice(self.front, self.back)
    }
}

impl std::fmt::Debug for Chars {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Chars({:?})", self.as_str().all_chars())
    }
}

impl Iterator for Chars {
    type Item = char;

    fn next(&mut self) -> Option<char> {
        if self.front == self.back {
            return None;
        }
        let c = self.text.char_at(self.front);
        self.front += c.len_utf8();
        Some(c)
    }

    fn size_hint(&self) -> SizeHint {
        ((self.back - self.front).div_ceil(4), Some(self.back - self.front))
    }
    fn count(self) -> usize {
        self.as_str().char_count()
    }
    fn last(mut self) -> Option<char> {
        self.next_back()
    }
    fn fold<S, G: FnMut(S, char) -> S>(self, init: S, g: G) -> S {
        self.as_str().all_chars().into_iter().fold(init, g)
    }
}

impl DoubleEndedIterator for Chars {
    fn next_back(&mut self) -> Option<char> {
        if self.front == self.back {
            return None;
        }
        let c = self.text.char_before(self.back);
        self.back -= c.len_utf8();
        Some(c)
    }
}

#[derive(Clone)]
pub struct CharIndices(pub(crate) Chars);

impl CharIndices {
    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }
    pub fn offset(&self) -> usize {
        self.0.front
    }
}

impl Iterator for CharIndices {
    type Item = (usize, char);
    fn next(&mut self) -> Option<(usize, char)> {
        Some((self.0.front, self.0.next()?))
    }
    fn size_hint(&self) -> SizeHint {
        self.0.size_hint()
    }
}

impl DoubleEndedIterator for CharIndices {
    fn next_back(&mut self) -> Option<(usize, char)> {
        let c = self.0.next_back()?;
        Some((self.0.back, c))
    }
}
