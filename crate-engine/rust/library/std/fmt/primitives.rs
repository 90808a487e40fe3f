//! How the primitive types print.

use super::{Binary, Debug, Display, Formatter, LowerExp, LowerHex, Octal, Result, UpperExp, UpperHex};
use crate::std::num::{Float, Integer};

impl<T: Integer> Display for T {
    #[native = "fmt::integer_display"]
    fn fmt(&self, f: &mut Formatter) -> Result;
}

impl<T: Integer> Debug for T {
    #[native = "fmt::integer_debug"]
    fn fmt(&self, f: &mut Formatter) -> Result;
}

impl<T: Integer> LowerHex for T {
    #[native = "fmt::integer_lower_hex"]
    fn fmt(&self, f: &mut Formatter) -> Result;
}

impl<T: Integer> UpperHex for T {
    #[native = "fmt::integer_upper_hex"]
    fn fmt(&self, f: &mut Formatter) -> Result;
}

impl<T: Integer> Octal for T {
    #[native = "fmt::integer_octal"]
    fn fmt(&self, f: &mut Formatter) -> Result;
}

impl<T: Integer> Binary for T {
    #[native = "fmt::integer_binary"]
    fn fmt(&self, f: &mut Formatter) -> Result;
}

impl<T: Integer> LowerExp for T {
    #[native = "fmt::integer_lower_exp"]
    fn fmt(&self, f: &mut Formatter) -> Result;
}

impl<T: Integer> UpperExp for T {
    #[native = "fmt::integer_upper_exp"]
    fn fmt(&self, f: &mut Formatter) -> Result;
}

impl<T: Float> Display for T {
    #[native = "fmt::float_display"]
    fn fmt(&self, f: &mut Formatter) -> Result;
}

impl<T: Float> Debug for T {
    #[native = "fmt::float_debug"]
    fn fmt(&self, f: &mut Formatter) -> Result;
}

impl<T: Float> LowerExp for T {
    #[native = "fmt::float_lower_exp"]
    fn fmt(&self, f: &mut Formatter) -> Result;
}

impl<T: Float> UpperExp for T {
    #[native = "fmt::float_upper_exp"]
    fn fmt(&self, f: &mut Formatter) -> Result;
}

impl Display for str {
    #[native = "fmt::str_display"]
    fn fmt(&self, f: &mut Formatter) -> Result;
}

impl Debug for str {
    #[native = "fmt::str_debug"]
    fn fmt(&self, f: &mut Formatter) -> Result;
}

impl Display for char {
    #[native = "fmt::char_display"]
    fn fmt(&self, f: &mut Formatter) -> Result;
}

impl Debug for char {
    #[native = "fmt::char_debug"]
    fn fmt(&self, f: &mut Formatter) -> Result;
}

impl Display for bool {
    fn fmt(&self, f: &mut Formatter) -> Result {
        f.pad(if *self { "true" } else { "false" })
    }
}

impl Debug for bool {
    fn fmt(&self, f: &mut Formatter) -> Result {
        f.pad(if *self { "true" } else { "false" })
    }
}

impl Display for ! {
    fn fmt(&self, f: &mut Formatter) -> Result {
        *self
    }
}

impl Debug for ! {
    fn fmt(&self, f: &mut Formatter) -> Result {
        *self
    }
}

impl Debug for () {
    fn fmt(&self, f: &mut Formatter) -> Result {
        f.pad("()")
    }
}

impl<T: Debug> Debug for [T] {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let mut list = f.debug_list();
        let mut index = 0;
        while index < self.len() {
            list.entry(&self[index]);
            index += 1;
        }
        list.finish()
    }
}

impl<T: Debug, const N: usize> Debug for [T; N] {
    fn fmt(&self, f: &mut Formatter) -> Result {
        <[T] as Debug>::fmt(self, f)
    }
}

macro_rules! through_references {
    ($($format:ident)*) => {$(
        impl<T: $format> $format for &T {
            fn fmt(&self, f: &mut Formatter) -> Result {
                <T as $format>::fmt(*self, f)
            }
        }

        impl<T: $format> $format for &mut T {
            fn fmt(&self, f: &mut Formatter) -> Result {
                <T as $format>::fmt(&**self, f)
            }
        }
    )*};
}

through_references!(Display Debug LowerHex UpperHex Octal Binary LowerExp UpperExp);

macro_rules! debug_tuples {
    ($(($($element:ident $index:tt)*))*) => {$(
        impl<$($element: Debug),*> Debug for ($($element,)*) {
            fn fmt(&self, f: &mut Formatter) -> Result {
                f.debug_tuple("")$(.field(&self.$index))*.finish()
            }
        }
    )*};
}

debug_tuples! {
    (A 0)
    (A 0 B 1)
    (A 0 B 1 C 2)
    (A 0 B 1 C 2 D 3)
    (A 0 B 1 C 2 D 3 E 4)
    (A 0 B 1 C 2 D 3 E 4 F 5)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11)
}
