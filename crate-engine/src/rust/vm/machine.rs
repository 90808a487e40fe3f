//! The machine, as natives see it.

use super::{Halt, Val, VmResult};
use crate::program::LogLevel;

pub struct Machine<'a> {
    pub host: &'a mut dyn std::any::Any,
}

impl Machine<'_> {
    /// Spends fuel.
    pub fn charge(&mut self, _fuel: u64) -> VmResult<()> {
        Err(Halt::unsupported("the machine"))
    }

    /// Refuses a list or string that would grow past the memory limit. Call it before growing one.
    pub fn reserve(&mut self, _bytes: u64) -> VmResult<()> {
        Err(Halt::unsupported("the machine"))
    }

    /// The value that a `&mut T` points at.
    pub fn load(&self, _place: &Val) -> VmResult<Val> {
        Err(Halt::unsupported("the machine"))
    }

    /// Changes the value that a `&mut T` points at. For a `&mut [T]`, use [`Machine::with_slice_mut`].
    pub fn with_mut<T>(&mut self, _place: &Val, _change: impl FnOnce(&mut Val) -> VmResult<T>) -> VmResult<T> {
        Err(Halt::unsupported("the machine"))
    }

    pub fn with_slice_mut<T>(&mut self, _place: &Val, _change: impl FnOnce(&mut [Val]) -> VmResult<T>) -> VmResult<T> {
        Err(Halt::unsupported("the machine"))
    }

    /// A `&mut [T]` for part of another.
    pub fn window_mut(&self, _place: &Val, _range: std::ops::Range<usize>) -> VmResult<Val> {
        Err(Halt::unsupported("the machine"))
    }

    /// Calls a callback: a `&mut dyn FnMut(..)`.
    pub fn call(&mut self, _callback: &Val, _args: &[Val]) -> VmResult<Val> {
        Err(Halt::unsupported("the machine"))
    }

    /// The user's line that is running.
    pub fn user_location(&self) -> Option<crate::value::Location> {
        None
    }

    /// Adds a line to the log, at the user's line that is running.
    pub fn log(&mut self, _level: LogLevel, _message: String) -> VmResult<()> {
        Err(Halt::unsupported("the machine"))
    }
}
