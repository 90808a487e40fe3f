use std::cmp::Ordering;
use std::fmt::{self, Debug, Display, Formatter};
use std::hash::{Hash, Hasher};
use std::ops::Deref;

pub trait Borrow<Borrowed> {
    /// Whether the borrowed form is the same value to the machine, so that maps can compare it with keys natively.
    const IS_SAME_VALUE: bool = false;

    fn borrow(&self) -> &Borrowed;
}

pub trait BorrowMut<Borrowed>: Borrow<Borrowed> {
    fn borrow_mut(&mut self) -> &mut Borrowed;
}

macro_rules! borrows_as {
    ($([$($generics:tt)*] $owner:ty => $borrowed:ty;)*) => {$(
        impl<$($generics)*> Borrow<$borrowed> for $owner {
            const IS_SAME_VALUE: bool = true;
            fn borrow(&self) -> &$borrowed { std::intrinsics::transmute::<&Self, &$borrowed>(self) }
        }
    )*};
}

borrows_as! {
    [T] T => T;
    [T] &T => T;
    [T] Box<T> => T;
    [T] std::rc::Rc<T> => T;
    [T] std::sync::Arc<T> => T;
    [T] Vec<T> => [T];
    [T, const N: usize] [T; N] => [T];
    [] String => str;
}

impl<T> BorrowMut<T> for T {
    fn borrow_mut(&mut self) -> &mut T {
        self
    }
}

pub trait ToOwned {
    type Owned: Borrow<Self>;
    fn to_owned(&self) -> Self::Owned;
    fn clone_into(&self, target: &mut Self::Owned) {
        *target = Self::to_owned(self);
    }
}

impl<T: Clone> ToOwned for T {
    type Owned = T;
    fn to_owned(&self) -> T {
        T::clone(self)
    }
}

impl ToOwned for str {
    type Owned = String;
    fn to_owned(&self) -> String {
        self.to_string()
    }
}

impl<T: Clone> ToOwned for [T] {
    type Owned = Vec<T>;
    fn to_owned(&self) -> Vec<T> {
        self.to_vec()
    }
}

pub enum Cow<B: ToOwned> {
    Borrowed(&B),
    Owned(B::Owned),
}

impl<B: ToOwned> Cow<B> {
    pub fn into_owned(self) -> B::Owned {
        match self {
            Cow::Borrowed(value) => B::to_owned(value),
            Cow::Owned(value) => value,
        }
    }

    pub fn to_mut(&mut self) -> &mut B::Owned {
        match self {
            Cow::Owned(value) => value,
            Cow::Borrowed(value) => {
                *self = Cow::Owned(B::to_owned(*value));
                self.to_mut()
            }
        }
    }
}

impl<B: ToOwned> Deref for Cow<B> {
    type Target = B;

    fn deref(&self) -> &B {
        match self {
            Cow::Borrowed(value) => *value,
            Cow::Owned(value) => <B::Owned as Borrow<B>>::borrow(value),
        }
    }
}

impl<B: ToOwned> AsRef<B> for Cow<B> {
    fn as_ref(&self) -> &B {
        &**self
    }
}

impl<B: ToOwned> Borrow<B> for Cow<B> {
    fn borrow(&self) -> &B {
        &**self
    }
}

impl<B: ToOwned> Clone for Cow<B> {
    fn clone(&self) -> Self {
        if let Cow::Borrowed(value) = self { Cow::Borrowed(*value) } else { Cow::Owned(B::to_owned(&**self)) }
    }
}

impl<B: ToOwned> Default for Cow<B>
where
    B::Owned: Default,
{
    fn default() -> Self {
        Cow::Owned(Default::default())
    }
}

impl<B: ToOwned + PartialEq> PartialEq for Cow<B> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<B: ToOwned + Eq> Eq for Cow<B> {}

impl<B: ToOwned + PartialOrd> PartialOrd for Cow<B> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        B::partial_cmp(&**self, &**other)
    }
}

impl<B: ToOwned + Ord> Ord for Cow<B> {
    fn cmp(&self, other: &Self) -> Ordering {
        B::cmp(&**self, &**other)
    }
}

impl<B: ToOwned + Hash> Hash for Cow<B> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        B::hash(&**self, state)
    }
}

impl<B: ToOwned + Debug> Debug for Cow<B> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        <B as Debug>::fmt(&**self, f)
    }
}

impl<B: ToOwned + Display> Display for Cow<B> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        <B as Display>::fmt(&**self, f)
    }
}

impl PartialEq<str> for Cow<str> {
    fn eq(&self, other: &str) -> bool {
        **self == *other
    }
}

impl PartialEq<&str> for Cow<str> {
    fn eq(&self, other: &&str) -> bool {
        **self == **other
    }
}

impl PartialEq<String> for Cow<str> {
    fn eq(&self, other: &String) -> bool {
        **self == *other.as_str()
    }
}

impl From<&str> for Cow<str> {
    fn from(text: &str) -> Self {
        Cow::Borrowed(text)
    }
}

impl From<&String> for Cow<str> {
    fn from(text: &String) -> Self {
        Cow::Borrowed(text.as_str())
    }
}

impl From<String> for Cow<str> {
    fn from(text: String) -> Self {
        Cow::Owned(text)
    }
}

impl From<Cow<str>> for String {
    fn from(text: Cow<str>) -> String {
        text.into_owned()
    }
}

impl<T: Clone> From<&[T]> for Cow<[T]> {
    fn from(items: &[T]) -> Self {
        Cow::Borrowed(items)
    }
}

impl<T: Clone> From<Vec<T>> for Cow<[T]> {
    fn from(items: Vec<T>) -> Self {
        Cow::Owned(items)
    }
}

impl<T> Borrow<T> for &mut T {
    fn borrow(&self) -> &T {
        &**self
    }
}

impl PartialEq<Cow<str>> for String {
    fn eq(&self, other: &Cow<str>) -> bool {
        *self.as_str() == **other
    }
}

impl PartialEq<Cow<str>> for &str {
    fn eq(&self, other: &Cow<str>) -> bool {
        **self == **other
    }
}
