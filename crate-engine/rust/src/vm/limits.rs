//! What one call may use. Passing one of these limits says nothing of what the server would do, so it is no verdict.

use super::Halt;

/// The sum of the frames' shares beyond which the server's stack may have overflowed.
pub const FULL_STACK: u32 = 1 << 24;
/// How many values inside one another may be dropped at once. Compiled code makes a call for each level, and
/// also to clone or compare them.
pub const MAX_DROPPED_DEPTH: u32 = 1_024;
/// For constants, which the compiler works out, and which so have no share of the server's stack.
pub const MAX_CALL_DEPTH: usize = 10_000;
pub const MAX_STACK_SLOTS: usize = 1 << 22;
/// How often native code may call back into the loop, which uses the real stack.
pub const MAX_REENTRIES: u32 = 48;
pub const MAX_MEMORY: u64 = 384 << 20;
pub const MAX_LOG_BYTES: usize = 32 << 20;
/// What a line counts for besides its text.
pub const BYTES_PER_LOG_LINE: usize = 64;
pub const MAX_CONSTANT_FUEL: u64 = 200_000_000;
/// The effort that each fuel of the work cap allows, which makes the default cap about four seconds.
pub const EFFORT_PER_FUEL: u64 = 2;
pub const TRACED_FRAMES: usize = 32;

#[cold]
pub fn exceeded(what: String) -> Box<Halt> {
    Halt::unsupported(format!("{what}, which is past Rehearsal's limit"))
}

#[cold]
pub fn stack_in_doubt(what: String) -> Box<Halt> {
    Halt::unsupported(format!("{what}, which may overflow the server's stack: only the real build can tell"))
}

pub fn too_much_memory() -> Box<Halt> {
    exceeded(format!("more than {} MiB of memory in one call", MAX_MEMORY >> 20))
}
