//! Shares work out among the processor's cores. The parts don't depend on how many there are, so no result does.

use std::{
    ops::Range,
    sync::{Mutex, PoisonError},
};

use wgpu::{WasmNotSend, WasmNotSync};

/// A part of this many boids is worth a thread.
const PART: usize = 1 << 16;

#[cfg(not(target_arch = "wasm32"))]
pub(crate) fn count() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The result of each job, in their order.
pub(crate) fn map<Job: WasmNotSend, T: WasmNotSend>(jobs: Vec<Job>, work: impl Fn(Job) -> T + WasmNotSync) -> Vec<T> {
    let (threads, mut results) = (jobs.len(), Vec::from_iter(jobs.iter().map(|_| None)));
    let due = Mutex::new(jobs.into_iter().zip(&mut results));
    let next = || due.lock().unwrap_or_else(PoisonError::into_inner).next();
    on_threads(threads, &|| std::iter::from_fn(next).for_each(|(job, result)| *result = Some(work(job))));
    results.into_iter().flatten().collect()
}

/// The result for each part of `items`, in their order.
pub(crate) fn map_parts<Item: Sync, T: Send>(items: &[Item], work: impl Fn(&[Item]) -> T + Sync) -> Vec<T> {
    map(items.chunks(PART).collect(), work)
}

/// A list of `length` items, of which `make` gives those in any range. Each thread is the first to touch its own part
/// of the memory, which takes as long as making the items does.
pub(crate) fn collect<T: Copy + Send>(length: usize, make: impl Fn(Range<usize>) -> Vec<T> + Sync) -> Vec<T> {
    let mut items = Vec::with_capacity(length);
    let parts = items.spare_capacity_mut()[..length].chunks_mut(PART).zip((0..).step_by(PART)).collect();
    map(parts, |(part, first): (&mut [_], usize)| _ = part.write_copy_of_slice(&make(first..first + part.len())));
    // SAFETY: the parts cover `length` items, and each has been written whole. A list of another length panics.
    #[expect(unsafe_code)]
    unsafe {
        items.set_len(length);
    }
    items
}

#[cfg(not(target_arch = "wasm32"))]
fn on_threads(most: usize, work: &(dyn Fn() + Sync)) {
    let others = if most > 1 { count().min(most) - 1 } else { 0 };
    std::thread::scope(|scope| {
        (0..others).for_each(|_| drop(scope.spawn(work)));
        work();
    });
}

#[cfg(target_arch = "wasm32")]
fn on_threads(_: usize, work: &dyn Fn()) {
    work();
}

#[test]
fn parts_come_back_whole_and_in_order() {
    for length in [0, 1, PART, 3 * PART + 1] {
        let items = collect(length, Vec::from_iter);
        assert!(items.iter().copied().eq(0..length));
        assert_eq!(map_parts(&items, <[usize]>::to_vec).concat(), items);
    }
}
