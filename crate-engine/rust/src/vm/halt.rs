//! Why the machine stops before a function returns.

/// Boxed, so that a result is no larger than a value.
pub type VmResult<T> = Result<T, Box<Halt>>;

#[derive(Debug)]
pub enum Halt {
    Panic(String),
    /// The host kills the instance, and nothing is logged.
    Trap(String),
    /// The budget or the work cap is spent.
    OutOfFuel,
    Unsupported(String),
}

impl Halt {
    #[cold]
    pub fn panic(message: impl Into<String>) -> Box<Halt> {
        Box::new(Halt::Panic(message.into()))
    }

    #[cold]
    pub fn unsupported(reason: impl Into<String>) -> Box<Halt> {
        Box::new(Halt::Unsupported(reason.into()))
    }

    /// A value is not what its type promised: a fault of Rehearsal's, or code that the borrow checker would refuse.
    #[cold]
    pub fn mismatch(expected: &str) -> Box<Halt> {
        Halt::unsupported(format!("internal error: expected {expected}"))
    }
}
