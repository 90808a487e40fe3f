//! Damages text by whole words, so that much of it still parses and reaches what lies behind the parser.

const EDGES: &[&str] = &[
    "0",
    "-1",
    "255",
    "65536",
    "2147483648",
    "4294967295",
    "9223372036854775807",
    "-9223372036854775808",
    "18446744073709551615",
    "340282366920938463463374607431768211455",
    "1e999",
    "1e-999",
    "-0.0",
    "NaN",
    "0x",
    "9999-12-31",
    "0000-00-00T24:60:60+99:99",
    "\"",
    "'",
    "\\",
    "\0",
    "\r",
    "\n",
    "\t",
    "é",
    "ß",
    "😀",
    "\u{feff}",
    "\u{202e}",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "<",
    ">",
    ",",
    ";",
    "$",
    "#",
    "_",
    "",
];

pub struct Mutator<'a> {
    random: fastrand::Rng,
    /// The texts that words are taken from.
    donors: Vec<&'a str>,
}

impl<'a> Mutator<'a> {
    pub fn new(seed: u64, donors: Vec<&'a str>) -> Self {
        Mutator { random: fastrand::Rng::with_seed(seed), donors }
    }

    pub fn choose<'t, T>(&mut self, choices: &'t [T]) -> &'t T {
        &choices[self.random.usize(..choices.len())]
    }

    pub fn damage(&mut self, text: &str) -> String {
        let mut words = words_of(text);
        for _ in 0..*self.choose(&[1, 1, 1, 2, 4]) {
            self.change(&mut words);
        }
        words.concat()
    }

    fn change<'t>(&mut self, words: &mut Vec<&'t str>)
    where
        'a: 't,
    {
        let mut target = self.run_in(words.len());
        let donor = words_of(self.donors[self.random.usize(..self.donors.len())]);
        let replacement = match self.random.u8(..20) {
            0 => words[target.clone()].repeat(*self.choose(&[100, 1000, 20_000])),
            1 | 2 => words[target.clone()].repeat(2),
            3 | 4 => Vec::new(),
            5..8 => vec![*self.choose(EDGES)],
            8..11 => donor[self.run_in(donor.len())].to_vec(),
            kind => {
                // One name or number for another.
                let is_like =
                    |word: &&str| word.starts_with(if kind < 14 { char::is_numeric } else { char::is_alphabetic });
                let places = words.iter().enumerate().filter(|(_, word)| is_like(word)).map(|(at, _)| at);
                let Some(at) = self.random.choice(places.collect::<Vec<_>>()) else { return };
                target = at..at + 1;
                let others = if kind < 14 { EDGES } else { &words[..] }.iter().copied().filter(is_like);
                self.random.choice(others.collect::<Vec<_>>()).into_iter().collect()
            }
        };
        if words.len() + replacement.len() < 1_000_000 {
            words.splice(target, replacement);
        }
    }

    fn run_in(&mut self, length: usize) -> std::ops::Range<usize> {
        let start = self.random.usize(..=length);
        start..length.min(start + *self.choose(&[0, 1, 1, 2, 3, 5, 12]))
    }
}

/// Each run of letters and digits, and each other character.
fn words_of(mut text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    while let Some(first) = text.chars().next() {
        let length = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
        let (word, rest) = text.split_at(length.max(first.len_utf8()));
        words.push(word);
        text = rest;
    }
    words
}
