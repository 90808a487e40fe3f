use std::intrinsics::{self, transmute};

pub const fn type_name<T>() -> &str {
    intrinsics::type_name::<T>()
}
pub const fn type_name_of_val<T>(_value: &T) -> &str {
    type_name::<T>()
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TypeId(&str);

impl TypeId {
    pub const fn of<T>() -> TypeId {
        TypeId(type_name::<T>())
    }
}

/// A borrow that remembers its type, for downcasting.
pub struct Erased {
    ty: TypeId,
    value: Unknown,
}

#[opaque]
struct Unknown;

impl Erased {
    pub(crate) fn new<T>(value: &T) -> Erased {
        Erased { ty: TypeId::of::<T>(), value: transmute::<&T, Unknown>(value) }
    }

    pub(crate) fn get<T>(self) -> Option<&T> {
        if self.ty == TypeId::of::<T>() { Some(transmute::<Unknown, &T>(self.value)) } else { None }
    }
}

pub trait Any {
    fn __erased(&self) -> Erased;
}

impl<T> Any for T {
    fn __erased(&self) -> Erased {
        Erased::new::<T>(self)
    }
}

impl dyn Any {
    pub fn is<T>(&self) -> bool {
        self.downcast_ref::<T>().is_some()
    }
    pub fn downcast<T>(self: Box<Self>) -> Result<Box<T>, Box<dyn Any>> {
        self.downcast_ref::<T>().map(transmute::<&T, Box<T>>).ok_or(self)
    }
    pub fn downcast_ref<T>(&self) -> Option<&T> {
        Any::__erased(self).get::<T>()
    }
}
