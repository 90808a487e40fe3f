//! Changes that reach every file of a module.

use super::Code;
use rehearsal_host::program::Source;
pub use rehearsal_host::program::{Edit, Patch, apply};

/// Respells an identifier in every file.
pub fn rename(source: &Source, from: &str, to: &str) -> Vec<Patch> {
    let in_file = |code: Code| code.find(&[from]).map(|token| code.replace(token..token + 1, to)).collect::<Vec<_>>();
    Code::mentioning(source, from).flat_map(in_file).collect()
}

/// Adds `field: value` to every literal of a struct that neither has the field nor ends in `..base`.
pub fn fill_literals(source: &Source, name: &str, field: &str, value: &str) -> Vec<Patch> {
    let in_file = |code: Code| {
        let fill = |opener: usize| {
            let fields = code.items(opener);
            let is_complete = fields.iter().any(|it| [field, "."].contains(&code.spelling(it.start)));
            let last = fields.last().filter(|_| !is_complete)?;
            Some(code.insert_after(last.end - 1, format!(",{}{field}: {value}", code.gap_before(last.start))))
        };
        code.literals(name).filter_map(fill).collect::<Vec<_>>()
    };
    Code::mentioning(source, name).flat_map(in_file).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::editor::{Arguments, Members};
    use rehearsal_database::value::Location;

    fn place(line: u32, column: u32) -> Location {
        Location { file: Source::ROOT.into(), line, column, end_line: line, end_column: column }
    }

    fn edited(text: &str, edit: impl Fn(&Source) -> Vec<Patch>) -> String {
        let source = Source::from(text);
        apply(&source, edit(&source)).unwrap().files[Source::ROOT].to_string()
    }

    #[test]
    fn a_rename_spares_strings_comments_and_longer_words() {
        let text = "let hp = max_hp; // hp\nf(\"hp\", hp)";
        assert_eq!(edited(text, |it| rename(it, "hp", "life")), "let life = max_hp; // hp\nf(\"hp\", life)");
    }

    #[test]
    fn only_literals_that_lack_the_field_are_filled() {
        let text = "struct P { a: u8 } fn f() -> P { g(P { a: 1 }, P { a, ..p }, P { b }) }";
        let filled = "struct P { a: u8 } fn f() -> P { g(P { a: 1, b: 0 }, P { a, ..p }, P { b }) }";
        assert_eq!(edited(text, |it| fill_literals(it, "P", "b", "0")), filled);
    }

    #[test]
    fn a_member_moves_with_its_attributes_and_comments() {
        let text = "struct P {\n  /// Né.\n  #[x(1, 2)]\n  a: Map<u8, u8>, // first\n  b: u8\n}";
        let swapped = "struct P {\n  b: u8,\n  /// Né.\n  #[x(1, 2)]\n  a: Map<u8, u8>, // first\n}";
        for newline in ["\n", "\r\n"] {
            let swap = |source: &Source| vec![Members::around(source, &place(5, 2)).unwrap().arrange([1, 0])];
            assert_eq!(edited(&text.replace('\n', newline), swap), swapped.replace('\n', newline));
        }
    }

    #[test]
    fn an_argument_is_added_replaced_or_removed() {
        let text = "#[allow(x)] #[view(accessor = v, name = \"a\", public)]";
        let with = |edit: fn(&Arguments) -> Option<Patch>| {
            edited(text, |source| Vec::from_iter(edit(&Arguments::of(source, "view", &place(1, 0)).unwrap())))
        };
        assert_eq!(with(|it| it.set("name", "\"b\"")), "#[allow(x)] #[view(accessor = v, name = \"b\", public)]");
        assert_eq!(with(|it| it.set("k", "1")), "#[allow(x)] #[view(accessor = v, k = 1, name = \"a\", public)]");
        assert_eq!(with(|it| it.remove("public")), "#[allow(x)] #[view(accessor = v, name = \"a\")]");
        assert_eq!(with(|it| it.remove("accessor")), "#[allow(x)] #[view(name = \"a\", public)]");
    }
}
