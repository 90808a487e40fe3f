use std::borrow::Cow;
use std::fmt::Write;

const TEXT: &str = "  Grüße, wörld! a,b,,c  ";

#[derive(Debug)]
struct Nested {
    name: &'static str,
    pair: (u8, Option<f32>),
    unit: Unit,
    list: Vec<Result<i8, ()>>,
}

#[derive(Debug)]
struct Unit;

fn edited(change: impl FnOnce(&mut String)) -> String {
    let mut text = String::from("héllo");
    change(&mut text);
    text
}

cases! {
    plain_formats: [
        format!("{}{} {:+} {:04} {:>6}|{:<4.2}|{}", -7i8, u64::MAX, 3u16, -5i32, 12usize, "héllo", i128::MIN),
        format!("{0} {1} {0}", &&5u8, Box::new(String::from("b"))),
        format!("{TEXT} {:^5} {} end", String::from("é"), u128::MAX),
        format!("no placeholder"),
    ]
    searching: [
        (TEXT.find(','), TEXT.rfind("b,"), TEXT.find(char::is_uppercase), TEXT.find(['!', 'w']), TEXT.contains("ß")),
        (TEXT.starts_with(' '), TEXT.ends_with("c"), TEXT.strip_prefix("  G"), TEXT.trim().strip_suffix('c')),
        TEXT.match_indices(',').collect::<Vec<_>>(),
        (TEXT.matches("ö").count(), TEXT.get(2..5), TEXT.get(2..6), &TEXT[..3], TEXT.is_char_boundary(5)),
    ]
    splitting: [
        TEXT.split(',').map(str::trim).collect::<Vec<_>>(),
        (TEXT.rsplit(",").next(), TEXT.splitn(2, ',').last(), TEXT.rsplitn(2, ',').collect::<Vec<_>>()),
        (TEXT.split_once(", "), TEXT.rsplit_once(','), TEXT.split_whitespace().rev().collect::<Vec<_>>()),
        ("a\r\nb\n\nc\n".lines().collect::<Vec<_>>(), "a;b;".split_terminator(';').count(), "ab".split("").collect::<Vec<_>>()),
        "a1b2".split_inclusive(|c: char| c.is_ascii_digit()).collect::<Vec<_>>(),
    ]
    converting: [
        (TEXT.to_uppercase(), TEXT.to_ascii_lowercase(), TEXT.replace(',', ";;"), TEXT.replacen("r", "", 1), "ab".repeat(3)),
        (TEXT.trim_start(), TEXT.trim_end_matches([' ', 'c']), "xxaxx".trim_matches('x'), "Ab".eq_ignore_ascii_case("aB")),
        (TEXT.len(), TEXT.chars().count(), TEXT.bytes().map(u32::from).sum::<u32>(), TEXT.char_indices().nth(6)),
        (TEXT.chars().rev().collect::<String>(), ["a", "b"].concat(), vec!["a".to_string(), "b".into()].join("-")),
        (String::from_utf8(vec![104, 255]).map_err(|error| error.to_string()), String::from_utf8_lossy(&[104, 255])),
        (String::from("a") + "b" + &'c'.to_string(), "a" < "B", Cow::from("x") == "x", "é\n\"".escape_default().to_string()),
    ]
    editing: [
        edited(|text| text.insert(0, '¡')),
        edited(|text| text.insert_str(3, "__")),
        edited(|text| text.truncate(3)),
        edited(|text| text.retain(|c| c != 'l')),
        edited(|text| text.replace_range(1..3, "e")),
        edited(|text| text.make_ascii_uppercase()),
        edited(|text| { let head: String = text.drain(..3).collect(); text.extend([head]) }),
        edited(|text| { let (last, first) = (text.pop(), text.remove(0)); write!(text, "{last:?}{first}").unwrap() }),
    ]
    chars: [
        ('7'.to_digit(10), 'f'.to_digit(16), char::from_digit(11, 16), char::from_u32(0xd800), char::from(65u8), 'é' as u32),
        ('ß'.to_uppercase().to_string(), 'é'.is_alphabetic(), '٣'.is_numeric(), '_'.is_ascii_punctuation(), 'é'.len_utf8()),
        (('a'..='e').step_by(2).collect::<String>(), (b'a' + 2) as char, b'Z'.to_ascii_lowercase(), '\''),
    ]
    formatting: [
        format!("{:5}|{:<5}|{:^5}|{:*>5}|{:05}|{:+}|{:+05}", 1, 2, 3, 4, -5, 6, 7),
        format!("{:x} {:#X} {:#06b} {:o} {:#010x} {:x} {:e}", 255, 255, 5, 8, 255, -1i8, 1200),
        format!("{:.2} {:8.3} {:e} {} {:?} {} {:?} {:08.2}", 1.005, -2.5f32, 1234.5, 1.0, 1.0, 1e21, 1e21, -3.14159),
        format!("{:.2}|{:>6.3}|{:^7}|{:?}|{:6?}|", "héllo", "héllo", 'c', "a\tb", Some(1)),
        format!("{1} {0} {name:>width$} {:.*} {{}}", 1, 2.25, name = "n", width = 3),
        format!("{:02x?} {:5.1?}", [1u8, 171], (1.25, 2.0)),
        format!("{:#?}", Nested { name: "n", pair: (1, Some(0.5)), unit: Unit, list: vec![Ok(1), Err(())] }),
    ]
}
