//! `murmur serve` and `murmur render`, run as a user runs them. The pages are tested in tests/web.

mod clients;
mod faults;
mod films;
mod stream;
mod tools;
