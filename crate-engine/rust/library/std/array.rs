use std::intrinsics::transmute;
pub use std::vec::IntoIter;

pub fn from_fn<T, const N: usize, F: FnMut(usize) -> T>(f: F) -> [T; N] {
    from_vec((0..N).map(f).collect())
}
pub fn repeat<T: Clone, const N: usize>(item: T) -> [T; N] {
    from_vec(std::vec::from_elem(item, N))
}

/// The vector must hold `N` items.
pub(crate) fn from_vec<T, const N: usize>(items: Vec<T>) -> [T; N] {
    transmute::<Vec<T>, [T; N]>(items)
}

impl<T, const N: usize> [T; N] {
    #[intrinsic = "transmute"]
    pub const fn as_slice(&self) -> &[T];
    #[intrinsic = "transmute"]
    pub const fn as_mut_slice(&mut self) -> &mut [T];

    pub fn map<F: FnMut(T) -> U, U>(self, f: F) -> [U; N] {
        from_vec(std::vec::from_array(self).into_iter().map(f).collect())
    }
    pub const fn each_ref(&self) -> [&T; N] {
        transmute::<&[T; N], [&T; N]>(self)
    }
    pub const fn each_mut(&mut self) -> [&mut T; N] {
        from_vec(self.iter_mut().collect())
    }
}

#[structural]
impl<T: Clone, const N: usize> Clone for [T; N] {
    fn clone(&self) -> Self {
        from_vec(self.to_vec())
    }
}

impl<T: Copy, const N: usize> Copy for [T; N] {}

impl<T: Default, const N: usize> Default for [T; N] {
    fn default() -> Self {
        from_fn(|_| T::default())
    }
}

impl<T, const N: usize> AsRef<[T]> for [T; N] {
    fn as_ref(&self) -> &[T] {
        self.as_slice()
    }
}

impl<T, const N: usize> AsMut<[T]> for [T; N] {
    fn as_mut(&mut self) -> &mut [T] {
        self.as_mut_slice()
    }
}

impl<T, const N: usize> IntoIterator for [T; N] {
    type Item = T;
    type IntoIter = IntoIter<T>;
    fn into_iter(self) -> IntoIter<T> {
        std::vec::from_array(self).into_iter()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct TryFromSliceError(());

error_message!(TryFromSliceError, "could not convert slice to array");

impl<T, const N: usize> TryFrom<&[T]> for &[T; N] {
    type Error = TryFromSliceError;
    fn try_from(items: &[T]) -> Result<Self, TryFromSliceError> {
        items.as_array::<N>().ok_or(TryFromSliceError(()))
    }
}

impl<T: Copy, const N: usize> TryFrom<&[T]> for [T; N] {
    type Error = TryFromSliceError;
    fn try_from(items: &[T]) -> Result<Self, TryFromSliceError> {
        items.as_array::<N>().copied().ok_or(TryFromSliceError(()))
    }
}

impl<T: Copy, const N: usize> TryFrom<&mut [T]> for [T; N] {
    type Error = TryFromSliceError;
    fn try_from(items: &mut [T]) -> Result<Self, TryFromSliceError> {
        <Self as TryFrom<&[T]>>::try_from(&*items)
    }
}

impl<T, const N: usize> TryFrom<Vec<T>> for [T; N] {
    type Error = Vec<T>;
    fn try_from(items: Vec<T>) -> Result<Self, Vec<T>> {
        if items.len() == N { Ok(from_vec(items)) } else { Err(items) }
    }
}
