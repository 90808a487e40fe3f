use std::intrinsics::transmute;

/// An item of a slice that can be concatenated.
pub trait Concat {
    type Output;
    fn concat_all(parts: &[Self]) -> Self::Output;
}

pub trait Join<Separator>: Concat {
    fn join_all(parts: &[Self], separator: Separator) -> Self::Output;
}

impl<T> [T] {
    pub fn concat(&self) -> T::Output
    where
        T: Concat,
    {
        T::concat_all(self)
    }
    pub fn join<Separator>(&self, separator: Separator) -> <T as Concat>::Output
    where
        T: Join<Separator>,
    {
        T::join_all(self, separator)
    }
}

#[native = "str::join"]
fn join_texts<Text>(parts: &[Text], separator: &str) -> String;

macro_rules! texts_join {
    ($($Text:ty),*) => {$(
        impl Concat for $Text {
            type Output = String;
            fn concat_all(parts: &[Self]) -> String { join_texts(parts, "") }
        }

        impl Join<&str> for $Text {
            fn join_all(parts: &[Self], separator: &str) -> String { join_texts(parts, separator) }
        }
    )*};
}

texts_join!(&str, String, Box<str>);

impl Concat for std::borrow::Cow<str> {
    type Output = String;
    fn concat_all(parts: &[Self]) -> String {
        Self::join_all(parts, "")
    }
}

impl Join<&str> for std::borrow::Cow<str> {
    fn join_all(parts: &[Self], separator: &str) -> String {
        join_texts(&parts.iter().map(|part| &**part).collect::<Vec<&str>>(), separator)
    }
}

fn join_lists<List, T: Clone>(parts: &[List], separator: &[T]) -> Vec<T> {
    let mut joined = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        if index > 0 {
            joined.extend_from_slice(separator);
        }
        joined.extend_from_slice(transmute::<&List, &[T]>(part));
    }
    joined
}

macro_rules! lists_join {
    ($([$($generics:tt)*] $List:ty),*) => {$(
        impl<T: Clone, $($generics)*> Concat for $List {
            type Output = Vec<T>;
            fn concat_all(parts: &[Self]) -> Vec<T> { join_lists::<Self, T>(parts, &[]) }
        }

        impl<T: Clone, $($generics)*> Join<&T> for $List {
            fn join_all(parts: &[Self], separator: &T) -> Vec<T> { join_lists(parts, super::from_ref(separator)) }
        }

        impl<T: Clone, $($generics)*> Join<&[T]> for $List {
            fn join_all(parts: &[Self], separator: &[T]) -> Vec<T> { join_lists(parts, separator) }
        }
    )*};
}

lists_join!([] Vec<T>, [] &[T], [const N: usize] [T; N]);
