//! What a module declares.

/// A module's declarations as it wrote them, before the server validates them.
#[derive(Clone, Debug, Default)]
pub struct Declarations {}

/// A module's validated declarations.
#[derive(Clone, Debug, Default)]
pub struct Schema {}
