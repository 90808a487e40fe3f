//! `json!`. The helpers take one value a step, so a long literal stays within the limit on expansions.

#[macro_export]
macro_rules! json {
    (null) => { $crate::serde_json::Value::Null };
    ([$($items:tt)*]) => { $crate::serde_json::Value::Array($crate::serde_json::json_items!([] $($items)*)) };
    ({$($entries:tt)*}) => { $crate::serde_json::value::object($crate::serde_json::json_entries!([] $($entries)*)) };
    ($value:expr) => { $crate::serde_json::to_value(&$value).unwrap() };
}

#[macro_export]
macro_rules! json_items {
    ([$($done:expr,)*]) => { $crate::std::macros::vec![$($done),*] };
    ([$($done:expr,)*] $item:tt $(, $($rest:tt)*)?) => {
        $crate::serde_json::json_items!([$($done,)* $crate::serde_json::json!($item),] $($($rest)*)?)
    };
    ([$($done:expr,)*] $item:expr $(, $($rest:tt)*)?) => {
        $crate::serde_json::json_items!([$($done,)* $crate::serde_json::json!($item),] $($($rest)*)?)
    };
}

#[macro_export]
macro_rules! json_entries {
    ([$($done:expr,)*]) => { $crate::std::macros::vec![$($done),*] };
    ([$($done:expr,)*] $key:tt : $value:tt $(, $($rest:tt)*)?) => {
        $crate::serde_json::json_entries!([$($done,)* ($key.into(), $crate::serde_json::json!($value)),] $($($rest)*)?)
    };
    ([$($done:expr,)*] $key:tt : $value:expr $(, $($rest:tt)*)?) => {
        $crate::serde_json::json_entries!([$($done,)* ($key.into(), $crate::serde_json::json!($value)),] $($($rest)*)?)
    };
    ([$($done:expr,)*] $head:tt $next:tt $($rest:tt)+) => {
        $crate::serde_json::json_entries!(@key [$($done,)*] ($head $next) $($rest)+)
    };
    (@key $done:tt $key:tt : $($rest:tt)+) => { $crate::serde_json::json_entries!($done $key : $($rest)+) };
    (@key $done:tt ($($key:tt)*) $next:tt $($rest:tt)+) => {
        $crate::serde_json::json_entries!(@key $done ($($key)* $next) $($rest)+)
    };
}
