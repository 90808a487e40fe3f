//! The `anyhow` crate.

use std::error::Error as StdError;
use std::fmt::{self, Debug, Display, Formatter};
use std::ops::Deref;

pub type Result<T, E = Error> = std::result::Result<T, E>;

pub struct Error(Box<dyn StdError>);

pub fn Ok<T>(value: T) -> Result<T> {
    std::result::Result::Ok(value)
}

/// A message, and the error that it explains.
struct Link<M> {
    message: M,
    cause: Option<Error>,
}

impl<M: Display> Display for Link<M> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        <M as Display>::fmt(&self.message, f)
    }
}

impl<M: Display> Debug for Link<M> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{:?}", self.message.to_string())
    }
}

impl<M: Display> StdError for Link<M> {
    fn source(&self) -> Option<&dyn StdError> {
        Some(&*self.cause.as_ref()?.0)
    }

    fn __erased(&self) -> std::any::Erased {
        std::any::Erased::new::<M>(&self.message)
    }

    fn __beneath_context(&self) -> Option<&dyn StdError> {
        self.source()
    }
}

impl Error {
    pub fn new<E: StdError>(error: E) -> Error {
        Error(Box::<E>::new(error))
    }

    pub fn msg<M: Display>(message: M) -> Error {
        Error::new(Link { message, cause: None })
    }

    pub fn from_boxed(error: Box<dyn StdError>) -> Error {
        Error(error)
    }

    pub fn context<C: Display>(self, message: C) -> Error {
        Error::new(Link { message, cause: Some(self) })
    }

    pub fn chain(&self) -> std::vec::IntoIter<&dyn StdError> {
        let mut errors: Vec<&dyn StdError> = vec![&*self.0];
        while let Some(cause) = errors[errors.len() - 1].source() {
            errors.push(cause);
        }
        errors.into_iter()
    }

    pub fn root_cause(&self) -> &dyn StdError {
        self.chain().last().unwrap()
    }

    pub fn is<E>(&self) -> bool {
        self.downcast_ref::<E>().is_some()
    }

    /// Looks beneath the contexts that were added, and no further.
    pub fn downcast_ref<E>(&self) -> Option<&E> {
        let mut error: &dyn StdError = &*self.0;
        loop {
            if let Some(found) = error.__erased().get::<E>() {
                return Some(found);
            }
            error = error.__beneath_context()?;
        }
    }

    pub fn downcast<E>(self) -> Result<E> {
        self.downcast_ref::<E>().map(std::intrinsics::read::<E>).ok_or(self)
    }
}

impl Deref for Error {
    type Target = dyn StdError;

    fn deref(&self) -> &dyn StdError {
        &*self.0
    }
}

impl AsRef<dyn StdError> for Error {
    fn as_ref(&self) -> &dyn StdError {
        &*self.0
    }
}

impl<E: StdError> From<E> for Error {
    fn from(error: E) -> Error {
        Error::new(error)
    }
}

impl From<Error> for Box<dyn StdError> {
    fn from(error: Error) -> Self {
        error.0
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}", self.0)?;
        if f.alternate() {
            for cause in self.chain().skip(1) {
                write!(f, ": {cause}")?;
            }
        }
        fmt::Result::Ok(())
    }
}

impl Debug for Error {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        if f.alternate() {
            std::intrinsics::unsupported_if_reached("`{:#?}` of an `anyhow::Error`");
        }
        write!(f, "{}", self.0)?;
        let causes: Vec<String> = self.chain().skip(1).map(|cause| cause.to_string()).collect();
        if !causes.is_empty() {
            f.write_str("\n\nCaused by:")?;
        }
        for (number, cause) in causes.iter().enumerate() {
            let label = if causes.len() == 1 { "    ".to_string() } else { format!("{number:>5}: ") };
            write!(f, "\n{label}{}", cause.replace('\n', &format!("\n{}", " ".repeat(label.len()))))?;
        }
        fmt::Result::Ok(())
    }
}

pub trait Context<T, E> {
    fn with_context<C: Display, F: FnOnce() -> C>(self, message: F) -> Result<T>;

    fn context<C: Display>(self, message: C) -> Result<T> {
        self.with_context(|| message)
    }
}

impl<T, E: Into<Error>> Context<T, E> for Result<T, E> {
    fn with_context<C: Display, F: FnOnce() -> C>(self, message: F) -> Result<T> {
        self.map_err(|error| <E as Into<Error>>::into(error).context(message()))
    }
}

impl<T> Context<T, std::convert::Infallible> for Option<T> {
    fn with_context<C: Display, F: FnOnce() -> C>(self, message: F) -> Result<T> {
        self.ok_or_else(|| Error::msg(message()))
    }
}

/// What `anyhow!` takes alone.
#[partial]
pub trait Cause {
    fn into_error(self) -> Error;
}

impl<E: StdError> Cause for E {
    fn into_error(self) -> Error {
        Error::new(self)
    }
}

macro_rules! causes {
    ($($ty:ty => $convert:expr),*) => {$(
        impl Cause for $ty {
            fn into_error(self) -> Error {
                $convert(self)
            }
        }
    )*};
}

causes!(Error => std::convert::identity, Box<dyn StdError> => Error, String => Error::msg, &str => Error::msg);

#[macro_export]
macro_rules! anyhow {
    ($message:literal $(,)?) => { $crate::anyhow::Error::msg($crate::std::macros::format!($message)) };
    ($cause:expr $(,)?) => { $crate::anyhow::Cause::into_error($cause) };
    ($($message:tt)*) => { $crate::anyhow::Error::msg($crate::std::macros::format!($($message)*)) };
}

#[macro_export]
macro_rules! format_err {
    ($($input:tt)*) => { $crate::anyhow::anyhow!($($input)*) };
}

#[macro_export]
macro_rules! bail {
    ($($input:tt)*) => { return $crate::std::result::Result::Err($crate::anyhow::anyhow!($($input)*)) };
}

#[macro_export]
macro_rules! ensure {
    ($condition:expr $(,)?) => {
        if !$condition {
            $crate::anyhow::bail!($crate::anyhow::failed($crate::std::macros::stringify!($condition)));
        }
    };
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            $crate::anyhow::bail!($($message)+);
        }
    };
}

/// The real macro takes a comparison apart, to print both of its sides.
pub fn failed(condition: &str) -> String {
    if condition.contains(['=', '<', '>']) {
        std::intrinsics::unsupported_if_reached("the message of a comparison that fails in `ensure!`");
    }
    format!("Condition failed: `{condition}`")
}
