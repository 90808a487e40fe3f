//! What one call may use. The server's own limits are not modelled, so passing one of these is no verdict.

use super::Halt;

pub const MAX_CALL_DEPTH: usize = 10_000;
pub const MAX_STACK_SLOTS: usize = 1 << 22;
/// How often native code may call back into the loop, which uses the real stack.
pub const MAX_REENTRIES: u32 = 48;
pub const MAX_MEMORY: u64 = 384 << 20;
pub const MAX_LOG_BYTES: usize = 32 << 20;
/// What a line counts for besides its text.
pub const BYTES_PER_LOG_LINE: usize = 64;
pub const MAX_CONSTANT_FUEL: u64 = 200_000_000;
/// The effort that each fuel of the work cap allows, which makes the default cap about eight seconds.
pub const EFFORT_PER_FUEL: u64 = 4;
pub const TRACED_FRAMES: usize = 32;

#[cold]
pub fn exceeded(what: String) -> Box<Halt> {
    Halt::unsupported(format!("{what}, which is past Rehearsal's limit"))
}

pub fn too_much_memory() -> Box<Halt> {
    exceeded(format!("more than {} MiB of memory in one call", MAX_MEMORY >> 20))
}
