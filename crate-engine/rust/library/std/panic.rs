#[auto]
pub trait UnwindSafe {}
#[auto]
pub trait RefUnwindSafe {}
