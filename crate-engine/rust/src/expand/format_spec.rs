//! Format strings, and the options of one placeholder.

/// What follows the `:` of a placeholder, but for the trait. It reaches the running program as one `u64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spec {
    pub fill: char,
    pub align: Option<Align>,
    pub plus: bool,
    pub minus: bool,
    pub alternate: bool,
    pub zero: bool,
    /// `x?`
    pub lower_hex: bool,
    /// `X?`
    pub upper_hex: bool,
    pub width: Option<u16>,
    pub precision: Option<u16>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Left,
    Right,
    Center,
}

const FILL_BITS: u32 = 21;
const FLAGS_SHIFT: u32 = FILL_BITS + 2;
const WIDTH_SHIFT: u32 = 32;
const PRECISION_SHIFT: u32 = 48;
const ALIGNS: [Option<Align>; 4] = [None, Some(Align::Left), Some(Align::Right), Some(Align::Center)];

impl Default for Spec {
    #[inline(always)]
    fn default() -> Spec {
        Spec::from_bits(0)
    }
}

impl Spec {
    /// The default is 0.
    pub fn to_bits(self) -> u64 {
        let Spec { plus, minus, alternate, zero, lower_hex, upper_hex, width, precision, .. } = self;
        let flags = [plus, minus, alternate, zero, lower_hex, upper_hex, width.is_some(), precision.is_some()];
        let flags = flags.into_iter().rev().fold(0, |bits, flag| bits << 1 | u64::from(flag));
        let align = ALIGNS.iter().position(|align| *align == self.align).unwrap_or(0) as u64;
        (u64::from(self.fill) ^ u64::from(' '))
            | align << FILL_BITS
            | flags << FLAGS_SHIFT
            | u64::from(width.unwrap_or(0)) << WIDTH_SHIFT
            | u64::from(precision.unwrap_or(0)) << PRECISION_SHIFT
    }

    #[inline(always)]
    pub fn from_bits(bits: u64) -> Spec {
        let flag = |index: u32| bits >> (FLAGS_SHIFT + index) & 1 == 1;
        Spec {
            fill: char::from_u32(bits as u32 & ((1 << FILL_BITS) - 1) ^ u32::from(' ')).unwrap_or(' '),
            align: ALIGNS[(bits >> FILL_BITS & 3) as usize],
            plus: flag(0),
            minus: flag(1),
            alternate: flag(2),
            zero: flag(3),
            lower_hex: flag(4),
            upper_hex: flag(5),
            width: flag(6).then_some((bits >> WIDTH_SHIFT) as u16),
            precision: flag(7).then_some((bits >> PRECISION_SHIFT) as u16),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Argument<'a> {
    Index(usize),
    Name(&'a str),
}

pub struct Placeholder<'a> {
    /// The text between the previous placeholder and this one.
    pub before: String,
    pub value: Argument<'a>,
    /// The function of the library's `fmt::Part` that stands for the trait.
    pub constructor: &'static str,
    pub spec: Spec,
    pub width: Option<Argument<'a>>,
    pub precision: Option<Argument<'a>>,
}

/// The placeholders of a format string, and the text after the last.
pub fn parse(template: &str) -> Result<(Vec<Placeholder<'_>>, String), String> {
    let mut reader = Reader { rest: template, next_index: 0 };
    let (mut placeholders, mut text) = (Vec::new(), String::new());
    while let Some(c) = reader.take() {
        match c {
            '{' | '}' if reader.eat(c) => text.push(c),
            '{' => placeholders.push(reader.placeholder(std::mem::take(&mut text))?),
            '}' => return Err("unmatched `}` found".to_owned()),
            _ => text.push(c),
        }
    }
    Ok((placeholders, text))
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    rest: &'a str,
    /// The argument that the next `{}` takes.
    next_index: usize,
}

impl<'a> Reader<'a> {
    fn take(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let first = chars.next();
        self.rest = chars.as_str();
        first
    }

    fn eat(&mut self, expected: char) -> bool {
        self.rest.strip_prefix(expected).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, is_taken: fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.len() - self.rest.trim_start_matches(is_taken).len());
        self.rest = rest;
        taken
    }

    fn next_argument(&mut self) -> Argument<'a> {
        self.next_index += 1;
        Argument::Index(self.next_index - 1)
    }

    fn argument(&mut self) -> Option<Argument<'a>> {
        match self.take_while(|c| c.is_ascii_digit()) {
            "" => Some(self.take_while(unicode_ident::is_xid_continue)).filter(|it| !it.is_empty()).map(Argument::Name),
            digits => Some(Argument::Index(digits.parse().unwrap_or(usize::MAX))),
        }
    }

    /// A width or precision: a number, or the argument that gives one.
    fn count(&mut self) -> Result<(Option<u16>, Option<Argument<'a>>), String> {
        let before = *self;
        match self.argument() {
            Some(argument) if self.eat('$') => Ok((None, Some(argument))),
            Some(Argument::Index(number)) => match u16::try_from(number) {
                Ok(number) => Ok((Some(number), None)),
                Err(_) => Err("a width or precision must be at most 65535".to_owned()),
            },
            _ => {
                *self = before;
                Ok((None, None))
            }
        }
    }

    fn placeholder(&mut self, before: String) -> Result<Placeholder<'a>, String> {
        let value = self.argument();
        self.take_while(char::is_whitespace);
        let (mut spec, mut width, mut precision, mut constructor) = (Spec::default(), None, None, "display");
        if self.eat(':') {
            self.flags(&mut spec);
            (spec.width, width) = self.count()?;
            if self.eat('.') {
                (spec.precision, precision) =
                    if self.eat('*') { (None, Some(self.next_argument())) } else { self.count()? };
            }
            constructor = self.format_trait(&mut spec)?;
        }
        self.take_while(char::is_whitespace);
        match self.take() {
            Some('}') => {}
            Some('.') if value.is_some() => return Err("field access isn't supported".to_owned()),
            Some(other) => return Err(format!("expected `}}`, found `{other}`")),
            None => return Err("expected `}` but string was terminated".to_owned()),
        }
        let value = value.unwrap_or_else(|| self.next_argument());
        Ok(Placeholder { before, value, constructor, spec, width, precision })
    }

    fn flags(&mut self, spec: &mut Spec) {
        if self.rest.chars().nth(1).is_some_and(|c| matches!(c, '<' | '>' | '^')) {
            spec.fill = self.take().unwrap_or(' ');
        }
        let aligns = [('<', Align::Left), ('>', Align::Right), ('^', Align::Center)];
        spec.align = aligns.into_iter().find(|(symbol, _)| self.eat(*symbol)).map(|(_, align)| align);
        spec.plus = self.eat('+');
        spec.minus = !spec.plus && self.eat('-');
        spec.alternate = self.eat('#');
        spec.zero = !self.rest.starts_with("0$") && self.eat('0');
    }

    fn format_trait(&mut self, spec: &mut Spec) -> Result<&'static str, String> {
        Ok(match self.take_while(|c| c.is_alphanumeric() || c == '?') {
            "" => "display",
            name @ ("?" | "x?" | "X?") => {
                (spec.lower_hex, spec.upper_hex) = (name == "x?", name == "X?");
                "debug"
            }
            "x" => "lower_hex",
            "X" => "upper_hex",
            "o" => "octal",
            "b" => "binary",
            "e" => "lower_exp",
            "E" => "upper_exp",
            "p" => "pointer",
            name => return Err(format!("unknown format trait `{name}`")),
        })
    }
}
