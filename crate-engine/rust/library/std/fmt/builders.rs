//! The helpers for `Debug` impls.

use super::{Debug, Formatter, Result};

/// Entries between brackets, on one line or, with `{:#?}`, on a line each.
struct Entries {
    f: &mut Formatter,
    result: Result,
    count: usize,
}

impl Entries {
    fn new(f: &mut Formatter, start: &str) -> Entries {
        let result = f.write_str(start);
        Entries { f, result, count: 0 }
    }

    fn text(&mut self, text: &str) {
        if self.result.is_ok() {
            self.result = self.f.write_str(text);
        }
    }

    fn value(&mut self, value: &dyn Debug) {
        if self.result.is_ok() {
            self.result = Debug::fmt(value, self.f);
        }
    }

    /// Before the first entry come `bracket` and, on one line, `space`.
    fn open(&mut self, bracket: &str, space: &str) {
        let is_pretty = self.f.alternate();
        if self.count == 0 {
            self.text(bracket);
            self.text(if is_pretty { "\n" } else { space });
        } else if !is_pretty {
            self.text(", ");
        }
        if is_pretty {
            self.f.indent(1);
        }
    }

    fn close(&mut self) {
        if self.f.alternate() {
            self.text(",\n");
            self.f.indent(-1);
        }
        self.count += 1;
    }

    fn entry(&mut self, bracket: &str, value: &dyn Debug) {
        self.open(bracket, "");
        self.value(value);
        self.close();
    }

    fn finish(&mut self, end: &str) -> Result {
        self.text(end);
        self.result
    }

    /// Ends with `..`, where `end` closes the brackets.
    fn finish_non_exhaustive(&mut self, bracket: &str, space: &str, end: &str) -> Result {
        if self.count > 0 && self.f.alternate() {
            self.text("    ..\n");
        } else {
            self.text(if self.count == 0 { bracket } else { "," });
            self.text(if self.count == 0 { space } else { " " });
            self.text("..");
            self.text(space);
        }
        self.finish(end)
    }
}

pub struct DebugStruct(Entries);

pub struct DebugTuple {
    entries: Entries,
    is_nameless: bool,
}

pub struct DebugList(Entries);
pub struct DebugSet(Entries);
pub struct DebugMap(Entries);

impl Formatter {
    pub fn debug_struct(&mut self, name: &str) -> DebugStruct {
        DebugStruct(Entries::new(self, name))
    }

    pub fn debug_tuple(&mut self, name: &str) -> DebugTuple {
        DebugTuple { entries: Entries::new(self, name), is_nameless: name.is_empty() }
    }

    pub fn debug_list(&mut self) -> DebugList {
        DebugList(Entries::new(self, "["))
    }

    pub fn debug_set(&mut self) -> DebugSet {
        DebugSet(Entries::new(self, "{"))
    }

    pub fn debug_map(&mut self) -> DebugMap {
        DebugMap(Entries::new(self, "{"))
    }
}

impl DebugStruct {
    pub fn field(&mut self, name: &str, value: &dyn Debug) -> &mut DebugStruct {
        self.0.open(" {", " ");
        self.0.text(name);
        self.0.text(": ");
        self.0.value(value);
        self.0.close();
        self
    }

    pub fn finish(&mut self) -> Result {
        let end = if self.0.count == 0 { "" } else if self.0.f.alternate() { "}" } else { " }" };
        self.0.finish(end)
    }

    pub fn finish_non_exhaustive(&mut self) -> Result {
        self.0.finish_non_exhaustive(" {", " ", "}")
    }
}

impl DebugTuple {
    pub fn field(&mut self, value: &dyn Debug) -> &mut DebugTuple {
        self.entries.entry("(", value);
        self
    }

    pub fn finish(&mut self) -> Result {
        let count = self.entries.count;
        let needs_comma = count == 1 && self.is_nameless && !self.entries.f.alternate();
        self.entries.finish(if count == 0 { "" } else if needs_comma { ",)" } else { ")" })
    }

    pub fn finish_non_exhaustive(&mut self) -> Result {
        self.entries.finish_non_exhaustive("(", "", ")")
    }
}

impl DebugList {
    pub fn entry(&mut self, value: &dyn Debug) -> &mut DebugList {
        self.0.entry("", value);
        self
    }

    pub fn entries<D: Debug, I: IntoIterator<Item = D>>(&mut self, values: I) -> &mut DebugList {
        for value in values {
            self.0.entry("", &value);
        }
        self
    }

    pub fn finish(&mut self) -> Result {
        self.0.finish("]")
    }

    pub fn finish_non_exhaustive(&mut self) -> Result {
        self.0.finish_non_exhaustive("", "", "]")
    }
}

impl DebugSet {
    pub fn entry(&mut self, value: &dyn Debug) -> &mut DebugSet {
        self.0.entry("", value);
        self
    }

    pub fn entries<D: Debug, I: IntoIterator<Item = D>>(&mut self, values: I) -> &mut DebugSet {
        for value in values {
            self.0.entry("", &value);
        }
        self
    }

    pub fn finish(&mut self) -> Result {
        self.0.finish("}")
    }

    pub fn finish_non_exhaustive(&mut self) -> Result {
        self.0.finish_non_exhaustive("", "", "}")
    }
}

impl DebugMap {
    pub fn key(&mut self, key: &dyn Debug) -> &mut DebugMap {
        self.0.open("", "");
        self.0.value(key);
        self.0.text(": ");
        self
    }

    pub fn value(&mut self, value: &dyn Debug) -> &mut DebugMap {
        self.0.value(value);
        self.0.close();
        self
    }

    pub fn entry(&mut self, key: &dyn Debug, value: &dyn Debug) -> &mut DebugMap {
        self.key(key).value(value)
    }

    pub fn entries<K: Debug, V: Debug, I: IntoIterator<Item = (K, V)>>(&mut self, entries: I) -> &mut DebugMap {
        for (key, value) in entries {
            self.entry(&key, &value);
        }
        self
    }

    pub fn finish(&mut self) -> Result {
        self.0.finish("}")
    }

    pub fn finish_non_exhaustive(&mut self) -> Result {
        self.0.finish_non_exhaustive("", "", "}")
    }
}
