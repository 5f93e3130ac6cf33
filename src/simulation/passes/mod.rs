//! What a stage's passes are made of. All but `program`, which binds them to buffers, is plain data.

pub(super) mod build;
pub(super) mod cells;
pub(super) mod layout;
pub(super) mod parameters;
pub(super) mod pass;
pub(super) mod program;
pub(super) mod work;
