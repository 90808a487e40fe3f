/// What a string can be searched for. Offsets are in bytes, and a match is its start and end.
///
/// The provided methods serve patterns that accept single chars; literals have natives.
pub trait Pattern {
    fn accepts(&mut self, _c: char) -> bool {
        false
    }

    /// The end of a match that starts at `start`.
    fn match_from(&mut self, text: &str, start: usize) -> Option<usize> {
        if start == text.len() {
            return None;
        }
        let c = text.char_at(start);
        Self::accepts(self, c).then_some(start + c.len_utf8())
    }

    /// The start of a match that ends at `end`.
    fn match_until(&mut self, text: &str, end: usize) -> Option<usize> {
        if end == 0 {
            return None;
        }
        let c = text.char_before(end);
        Self::accepts(self, c).then_some(end - c.len_utf8())
    }

    fn first_after(&mut self, text: &str, mut start: usize) -> Option<(usize, usize)> {
        while start < text.len() {
            let c = text.char_at(start);
            if Self::accepts(self, c) {
                return Some((start, start + c.len_utf8()));
            }
            start += c.len_utf8();
        }
        None
    }

    fn last_before(&mut self, text: &str, mut end: usize) -> Option<(usize, usize)> {
        while end > 0 {
            let c = text.char_before(end);
            if Self::accepts(self, c) {
                return Some((end - c.len_utf8(), end));
            }
            end -= c.len_utf8();
        }
        None
    }
}

macro_rules! literal_patterns {
    ($($ty:ty),*) => {$(
        impl Pattern for $ty {
            #[native = "pattern::match_from"]
            fn match_from(&mut self, text: &str, start: usize) -> Option<usize>;
            #[native = "pattern::match_until"]
            fn match_until(&mut self, text: &str, end: usize) -> Option<usize>;
            #[native = "pattern::first_after"]
            fn first_after(&mut self, text: &str, start: usize) -> Option<(usize, usize)>;
            #[native = "pattern::last_before"]
            fn last_before(&mut self, text: &str, end: usize) -> Option<(usize, usize)>;
        }
    )*};
}

literal_patterns!(char, &str, &&str, &String);

impl<F: FnMut(char) -> bool> Pattern for F {
    fn accepts(&mut self, c: char) -> bool {
        (*self)(c)
    }
}

impl Pattern for &[char] {
    fn accepts(&mut self, c: char) -> bool {
        self.contains(&c)
    }
}

impl<const N: usize> Pattern for [char; N] {
    fn accepts(&mut self, c: char) -> bool {
        self.contains(&c)
    }
}

impl<const N: usize> Pattern for &[char; N] {
    fn accepts(&mut self, c: char) -> bool {
        self.contains(&c)
    }
}
