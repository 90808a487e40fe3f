use std::any::Erased;
use std::fmt::{self, Debug, Display, Formatter};

/// An error type whose message never varies.
macro_rules! error_message {
    ($ty:ty, $message:literal) => {
        impl std::fmt::Display for $ty {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.pad($message)
            }
        }

        impl std::error::Error for $ty {}
    };
}

pub trait Error: Debug + Display {
    fn source(&self) -> Option<&dyn Error> {
        None
    }
    fn cause(&self) -> Option<&dyn Error> {
        self.source()
    }
    fn description(&self) -> &str {
        "description() is deprecated; use Display"
    }
    fn __erased(&self) -> Erased {
        Erased::new::<Self>(self)
    }
    /// The error that this one only adds a message to, for `anyhow`'s downcasts.
    fn __beneath_context(&self) -> Option<&dyn Error> {
        None
    }
}

impl dyn Error {
    pub fn is<T: Error>(&self) -> bool {
        self.downcast_ref::<T>().is_some()
    }
    pub fn downcast<T: Error>(self: Box<Self>) -> Result<Box<T>, Box<dyn Error>> {
        self.downcast_ref::<T>().map(std::intrinsics::transmute::<&T, Box<T>>).ok_or(self)
    }
    pub fn downcast_ref<T: Error>(&self) -> Option<&T> {
        self.__erased().get::<T>()
    }
}

impl Error for fmt::Error {}

impl<E: Error> From<E> for Box<dyn Error> {
    fn from(error: E) -> Self {
        Box::<E>::new(error)
    }
}

struct Message(String);

impl Debug for Message {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        Debug::fmt(&self.0, f)
    }
}

impl Display for Message {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl Error for Message {}

impl From<String> for Box<dyn Error> {
    fn from(message: String) -> Self {
        Box::<Message>::new(Message(message))
    }
}

impl From<&str> for Box<dyn Error> {
    fn from(message: &str) -> Self {
        Box::<Message>::new(Message(message.to_string()))
    }
}

impl From<std::borrow::Cow<str>> for Box<dyn Error> {
    fn from(message: std::borrow::Cow<str>) -> Self {
        Box::<Message>::new(Message(message.into_owned()))
    }
}
