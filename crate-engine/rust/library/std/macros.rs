//! The macros that are in scope everywhere.

// The compiler's own.
#[macro_export] #[builtin] macro_rules! cfg {}
#[macro_export] #[builtin] macro_rules! column {}
#[macro_export] #[builtin] macro_rules! compile_error {}
#[macro_export] #[builtin] macro_rules! concat {}
#[macro_export] #[builtin] macro_rules! condition_text {}
#[macro_export] #[builtin] macro_rules! env {}
#[macro_export] #[builtin] macro_rules! file {}
#[macro_export] #[builtin] macro_rules! format_args {}
#[macro_export] #[builtin] macro_rules! include {}
#[macro_export] #[builtin] macro_rules! include_bytes {}
#[macro_export] #[builtin] macro_rules! include_str {}
#[macro_export] #[builtin] macro_rules! line {}
#[macro_export] #[builtin] macro_rules! module_path {}
#[macro_export] #[builtin] macro_rules! option_env {}
#[macro_export] #[builtin] macro_rules! stringify {}
#[macro_export] #[builtin] macro_rules! thread_local {}

// The derives.
#[macro_export] #[builtin] macro_rules! Clone {}
#[macro_export] #[builtin] macro_rules! Copy {}
#[macro_export] #[builtin] macro_rules! Debug {}
#[macro_export] #[builtin] macro_rules! Default {}
#[macro_export] #[builtin] macro_rules! Eq {}
#[macro_export] #[builtin] macro_rules! Hash {}
#[macro_export] #[builtin] macro_rules! Ord {}
#[macro_export] #[builtin] macro_rules! PartialEq {}
#[macro_export] #[builtin] macro_rules! PartialOrd {}

#[macro_export]
macro_rules! vec {
    () => { $crate::std::vec::Vec::new() };
    ($element:expr; $count:expr) => { $crate::std::vec::from_elem($element, $count) };
    ($($elements:tt)+) => { $crate::std::vec::from_array([$($elements)+]) };
}

#[macro_export]
macro_rules! matches {
    ($value:expr, $pattern:pat $(if $guard:expr)? $(,)?) => {
        match $value {
            $pattern $(if $guard)? => true,
            _ => false,
        }
    };
}

#[macro_export]
macro_rules! format {
    ($($message:tt)*) => { $crate::std::fmt::format($crate::std::macros::format_args!($($message)*)) };
}

#[macro_export]
macro_rules! write {
    ($sink:expr, $($message:tt)*) => { $sink.write_fmt($crate::std::macros::format_args!($($message)*)) };
}

#[macro_export]
macro_rules! writeln {
    ($sink:expr $(,)?) => { $sink.write_fmt($crate::std::fmt::Arguments::new(&[], "\n")) };
    ($sink:expr, $($message:tt)*) => {
        $sink.write_fmt($crate::std::fmt::Arguments::line($crate::std::macros::format_args!($($message)*)))
    };
}

// A module has no standard output: what it prints is formatted and lost.
#[macro_export]
macro_rules! print {
    ($($message:tt)*) => { $crate::std::fmt::discard($crate::std::macros::format_args!($($message)*)) };
}

#[macro_export]
macro_rules! println {
    () => { () };
    ($($message:tt)+) => { $crate::std::macros::print!($($message)+) };
}

#[macro_export]
macro_rules! eprint {
    ($($message:tt)*) => { $crate::std::macros::print!($($message)*) };
}

#[macro_export]
macro_rules! eprintln {
    ($($message:tt)*) => { $crate::std::macros::println!($($message)*) };
}

#[macro_export]
macro_rules! dbg {
    () => { () };
    ($value:expr $(,)?) => {
        match $value {
            value => {
                $crate::std::macros::print!("{:#?}", value);
                value
            }
        }
    };
    ($($value:expr),+ $(,)?) => { ($($crate::std::macros::dbg!($value)),+) };
}

#[macro_export]
macro_rules! panic {
    () => { $crate::std::fmt::panic_with_text("explicit panic") };
    ($($message:tt)+) => { $crate::std::fmt::panic_with("", $crate::std::macros::format_args!($($message)+)) };
}

#[macro_export]
macro_rules! unreachable {
    () => { $crate::std::fmt::panic_with_text("internal error: entered unreachable code") };
    ($($message:tt)+) => {
        $crate::std::fmt::panic_with(
            "internal error: entered unreachable code: ",
            $crate::std::macros::format_args!($($message)+),
        )
    };
}

#[macro_export]
macro_rules! todo {
    () => { $crate::std::fmt::panic_with_text("not yet implemented") };
    ($($message:tt)+) => {
        $crate::std::fmt::panic_with("not yet implemented: ", $crate::std::macros::format_args!($($message)+))
    };
}

#[macro_export]
macro_rules! unimplemented {
    () => { $crate::std::fmt::panic_with_text("not implemented") };
    ($($message:tt)+) => {
        $crate::std::fmt::panic_with("not implemented: ", $crate::std::macros::format_args!($($message)+))
    };
}

#[macro_export]
macro_rules! assert {
    ($condition:expr $(,)?) => {
        if !$condition {
            $crate::std::fmt::panic_with_text($crate::std::macros::concat!(
                "assertion failed: ",
                $crate::std::macros::condition_text!($condition)
            ))
        }
    };
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            $crate::std::macros::panic!($($message)+)
        }
    };
}

#[macro_export]
macro_rules! assert_eq {
    ($($input:tt)*) => { $crate::std::macros::assert_comparison!(==, "==", $($input)*) };
}

#[macro_export]
macro_rules! assert_ne {
    ($($input:tt)*) => { $crate::std::macros::assert_comparison!(!=, "!=", $($input)*) };
}

#[macro_export]
macro_rules! assert_comparison {
    ($operator:tt, $text:tt, $left:expr, $right:expr $(,)?) => {
        match (&$left, &$right) {
            (left, right) => {
                if !(*left $operator *right) {
                    $crate::std::fmt::comparison_failed($text, left, right, $crate::std::option::Option::None)
                }
            }
        }
    };
    ($operator:tt, $text:tt, $left:expr, $right:expr, $($message:tt)+) => {
        match (&$left, &$right) {
            (left, right) => {
                if !(*left $operator *right) {
                    let message = $crate::std::macros::format_args!($($message)+);
                    $crate::std::fmt::comparison_failed($text, left, right, $crate::std::option::Option::Some(message))
                }
            }
        }
    };
}

#[macro_export]
macro_rules! debug_assert {
    ($($input:tt)*) => { if $crate::std::macros::cfg!(debug_assertions) { $crate::std::macros::assert!($($input)*) } };
}

#[macro_export]
macro_rules! debug_assert_eq {
    ($($input:tt)*) => { if $crate::std::macros::cfg!(debug_assertions) { $crate::std::macros::assert_eq!($($input)*) } };
}

#[macro_export]
macro_rules! debug_assert_ne {
    ($($input:tt)*) => { if $crate::std::macros::cfg!(debug_assertions) { $crate::std::macros::assert_ne!($($input)*) } };
}
