//! Taking a tree apart, with `serde_json`'s words and places for what does not fit.

use super::{Content, Deserialize, Error, Node};

impl Node {
    /// An error that is noticed once the whole node has been read.
    pub fn error(&self, message: String) -> Error {
        Error::data(message, self.span.map(|span| span.1))
    }

    fn described(&self) -> String {
        match &self.content {
            Content::Null => "null".to_string(),
            Content::Bool(truth) => format!("boolean `{truth}`"),
            Content::Unsigned(number) => format!("integer `{number}`"),
            Content::Negative(number) => format!("integer `{number}`"),
            Content::F32(_) | Content::F64(_) => {
                format!("floating point `{}`", crate::serde_json::to_string(self).unwrap_or_default())
            }
            Content::Text(text) => format!("string {text:?}"),
            Content::List(_) => "sequence".to_string(),
            Content::Map(_) => "map".to_string(),
        }
    }

    pub fn wrong_type(&self, expected: &str) -> Error {
        let message = format!("invalid type: {}, expected {expected}", self.described());
        match self.content {
            Content::List(_) | Content::Map(_) => Error::data(message, self.span.map(|span| span.0)),
            _ => self.error(message),
        }
    }

    pub fn wrong_value(&self, expected: &str) -> Error {
        self.error(format!("invalid value: {}, expected {expected}", self.described()))
    }

    pub fn as_text(&self, expected: &str) -> Result<&str, Error> {
        if let Content::Text(text) = &self.content { Ok(text.as_str()) } else { Err(self.wrong_type(expected)) }
    }

    pub fn as_unit(&self, expected: &str) -> Result<(), Error> {
        if let Content::Null = self.content { Ok(()) } else { Err(self.wrong_type(expected)) }
    }

    pub fn items(&self, expected: &str) -> Result<&[Node], Error> {
        if let Content::List(items) = &self.content { Ok(items.as_slice()) } else { Err(self.wrong_type(expected)) }
    }

    /// The items of a tuple or an array, or an error whose wording depends on which of them are valid.
    pub fn exactly(&self, count: usize, expected: &str) -> Result<&[Node], Error> {
        let items = self.items(expected)?;
        if items.len() == count { Ok(items) } else { Err(Error::unworded()) }
    }

    pub fn entries(&self, expected: &str) -> Result<&[(Node, Node)], Error> {
        if let Content::Map(entries) = &self.content { Ok(entries.as_slice()) } else { Err(self.wrong_type(expected)) }
    }

    /// Each field that is given, by its position in `names`, or what is wrong with its key. A name is followed by its
    /// aliases.
    pub fn fields(&self, names: &[&[&str]], is_strict: bool, expected: &str) -> Vec<Result<(usize, &Node), Error>> {
        let entries = match &self.content {
            Content::Map(entries) => entries,
            Content::List(items) if items.len() <= names.len() => return items.iter().enumerate().map(Ok).collect(),
            Content::List(_) => return vec![Err(Error::unworded())],
            _ => return vec![Err(self.wrong_type(expected))],
        };
        let (mut fields, mut seen) = (Vec::new(), vec![false; names.len()]);
        for (key, value) in entries {
            match key.position_in(names) {
                Some(at) if seen[at] => fields.push(Err(key.error(format!("duplicate field `{}`", names[at][0])))),
                Some(at) => {
                    seen[at] = true;
                    fields.push(Ok((at, value)));
                }
                None if is_strict => fields.push(Err(key.unknown("field", names))),
                None => {}
            }
        }
        fields
    }

    /// The value of a field that was not given and has no default.
    pub fn absent<T: Deserialize>(&self, name: &str) -> Result<T, Error> {
        if let Content::List(_) = self.content {
            return Err(Error::unworded());
        }
        T::__absent().ok_or_else(|| self.error(format!("missing field `{name}`")))
    }

    pub fn position_in(&self, names: &[&[&str]]) -> Option<usize> {
        let Content::Text(text) = &self.content else { return None };
        names.iter().position(|spellings| spellings.contains(&text.as_str()))
    }

    pub fn unknown(&self, kind: &str, names: &[&[&str]]) -> Error {
        let mut quoted = Vec::<String>::new();
        for spellings in names {
            let mut sorted = spellings.to_vec();
            sorted.sort();
            quoted.extend(sorted.into_iter().map(|name| format!("`{name}`")));
        }
        let expected = match quoted.len() {
            0 => format!("there are no {kind}s"),
            1 | 2 => format!("expected {}", quoted.join(" or ")),
            _ => format!("expected one of {}", quoted.join(", ")),
        };
        self.error(format!("unknown {kind} `{}`, {expected}", self.as_text("").unwrap_or("")))
    }
}
