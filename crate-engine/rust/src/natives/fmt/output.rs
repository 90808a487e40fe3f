//! The state of a `Formatter`: padding and indentation.

use super::number::{self, Digits, Radix};
use crate::expand::format_spec::{Align, Spec};
use crate::types::IntTy;

#[derive(Default)]
pub(super) struct Output {
    pub text: String,
    pub spec: Spec,
    /// How many characters of padding were written since they were last charged for.
    pub unpaid_padding: usize,
    /// The depth within `{:#?}`.
    pub indent: usize,
}

impl Output {
    #[inline]
    pub fn write(&mut self, text: &str) {
        if self.indent > 0 {
            self.write_indented(text);
        } else if !text.is_empty() {
            self.text.push_str(text);
        }
    }

    #[cold]
    fn write_indented(&mut self, text: &str) {
        for line in text.split_inclusive('\n') {
            if self.text.ends_with('\n') {
                self.text.extend(std::iter::repeat_n("    ", self.indent));
            }
            self.text.push_str(line);
        }
    }

    /// Writes text, cut to the precision.
    pub fn pad(&mut self, text: &str) {
        let end = self.spec.precision.and_then(|count| text.char_indices().nth(count.into()));
        self.padded(&[end.map_or(text, |(end, _)| &text[..end])], Align::Left);
    }

    /// Writes an integer as `Display` does. `bits` is its two's complement, sign-extended.
    pub fn decimal(&mut self, bits: u128, ty: IntTy) {
        match u64::try_from(bits) {
            Ok(small) if self.spec.width.is_none() && !self.spec.plus => self.write(itoa::Buffer::new().format(small)),
            _ => self.pad_number(&number::integer(bits, ty, Radix::Decimal, &self.spec)),
        }
    }

    pub fn pad_number(&mut self, digits: &Digits<'_>) {
        let Spec { plus, alternate, zero, .. } = self.spec;
        let sign = match (digits.is_negative, plus && digits.has_sign) {
            (true, _) => "-",
            (false, true) => "+",
            (false, false) => "",
        };
        let prefix = if alternate { digits.prefix } else { "" };
        let zeros = if zero { "0".repeat(self.shortfall(&[sign, prefix, &digits.text])) } else { String::new() };
        self.padded(&[sign, prefix, &zeros, &digits.text], Align::Right);
    }

    /// How many characters the pieces are short of the width.
    fn shortfall(&self, pieces: &[&str]) -> usize {
        let length = || pieces.iter().map(|piece| piece.chars().count()).sum();
        self.spec.width.map_or(0, |width| usize::from(width).saturating_sub(length()))
    }

    fn padded(&mut self, pieces: &[&str], default: Align) {
        let padding = self.shortfall(pieces);
        self.unpaid_padding += padding;
        let before = match self.spec.align.unwrap_or(default) {
            Align::Left => 0,
            Align::Right => padding,
            Align::Center => padding / 2,
        };
        self.fill(before);
        pieces.iter().for_each(|piece| self.write(piece));
        self.fill(padding - before);
    }

    fn fill(&mut self, count: usize) {
        if count > 0 {
            self.write(&self.spec.fill.encode_utf8(&mut [0; 4]).repeat(count));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::number::FloatStyle;
    use super::*;
    use crate::expand::format_spec;

    fn printed(template: &str, add: impl FnOnce(&mut Output, &str)) -> String {
        let (placeholders, _) = format_spec::parse(template).unwrap();
        let mut output = Output { spec: Spec::from_bits(placeholders[0].spec.to_bits()), ..Output::default() };
        add(&mut output, placeholders[0].constructor);
        output.text
    }

    /// Compares each template with what the `format!` of the compiler that builds this test gives.
    macro_rules! agree {
        ($value:expr, $add:expr, $($template:literal)*) => {
            $(assert_eq!(printed($template, $add), format!($template, $value), "{}", $template);)*
        };
    }

    #[test]
    fn text_is_padded_and_cut_by_characters() {
        for text in ["", "é", "héllo wörld"] {
            let add = |output: &mut Output, _: &str| output.pad(text);
            agree!(text, add, "{}" "{:5}" "{:>5}" "{:*^6}" "{:é<4.2}" "{:.0}" "{:05}" "{:}>3}");
        }
    }

    #[test]
    fn integers_agree_with_std() {
        for value in [0, 7, -7, 1250, i16::MIN, i16::MAX] {
            let add = |output: &mut Output, constructor: &str| {
                let radix = match constructor {
                    "debug" => Radix::for_debug(&output.spec),
                    "lower_hex" => Radix::LowerHex,
                    "upper_hex" => Radix::UpperHex,
                    "octal" => Radix::Octal,
                    "binary" => Radix::Binary,
                    "lower_exp" => Radix::LowerExp,
                    "upper_exp" => Radix::UpperExp,
                    _ => Radix::Decimal,
                };
                output.pad_number(&number::integer(value as u128, IntTy::I16, radix, &output.spec));
            };
            agree!(value, add, "{}" "{:+}" "{:<6}" "{:^+7}" "{:*<06}" "{:.2}" "{:#}" "{:x}" "{:#06X}" "{:+#o}" "{:#12b}");
            agree!(value, add, "{:?}" "{:02x?}" "{:#X?}" "{:e}" "{:+.1E}" "{:010.3e}");
        }
    }

    #[test]
    fn floats_agree_with_std() {
        for value in [0.0, -0.0, 0.1, -2.5, 1e16, 1e-7, f32::MAX, f32::NEG_INFINITY, f32::NAN, -f32::NAN] {
            let add = |output: &mut Output, constructor: &str| {
                let style = match constructor {
                    "debug" => FloatStyle::Debug,
                    "lower_exp" => FloatStyle::LowerExp,
                    "upper_exp" => FloatStyle::UpperExp,
                    _ => FloatStyle::Display,
                };
                output.pad_number(&number::float(value, style, &output.spec));
            };
            agree!(value, add, "{}" "{:+}" "{:.0}" "{:08.2}" "{:<8.1}" "{:?}" "{:+.3?}" "{:9?}" "{:e}" "{:+012.2E}");
        }
    }
}
