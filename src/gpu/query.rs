//! Buffers to read from the GPU, with a function that decodes them. Queries combine into a single read-back.

use std::ops::Range;

use super::{Gpu, Readback};

type Decoder<T> = Box<dyn FnOnce(&[&[u8]]) -> T + Send>;

pub(crate) struct Query<T> {
    /// Some bytes of some buffers.
    parts: Vec<(wgpu::Buffer, Range<u64>)>,
    decode: Decoder<T>,
}

impl<T: 'static> Query<T> {
    /// Each part is a buffer, and how many of its first bytes are read. `decode` gets those, in that order.
    pub fn new(parts: Vec<(wgpu::Buffer, u64)>, decode: impl FnOnce(&[&[u8]]) -> T + Send + 'static) -> Self {
        Self { parts: parts.into_iter().map(|(buffer, size)| (buffer, 0..size)).collect(), decode: Box::new(decode) }
    }

    pub fn map<U: 'static>(self, then: impl FnOnce(T) -> U + Send + 'static) -> Query<U> {
        let decode = self.decode;
        Query { parts: self.parts, decode: Box::new(|bytes| then(decode(bytes))) }
    }

    pub fn and<U: 'static>(self, other: Query<U>) -> Query<(T, U)> {
        let (split, first, second) = (self.parts.len(), self.decode, other.decode);
        let decode = Box::new(move |bytes: &[&[u8]]| (first(&bytes[..split]), second(&bytes[split..])));
        Query { parts: [self.parts, other.parts].concat(), decode }
    }

    /// Reads the buffers as they are after what has been submitted.
    pub fn ask(self, gpu: &Gpu) -> Readback<T> {
        self.ask_after(gpu, gpu.encoder("Query::ask"))
    }

    /// Submits `encoder` first.
    pub fn ask_after(self, gpu: &Gpu, mut encoder: wgpu::CommandEncoder) -> Readback<T> {
        let copy = |(source, bytes): (wgpu::Buffer, Range<u64>)| {
            let size = bytes.end - bytes.start;
            let buffer = gpu.readable(size.next_multiple_of(16).max(16));
            encoder.copy_buffer_to_buffer(&source, bytes.start, &buffer, 0, size);
            (buffer, size as usize)
        };
        let (buffers, sizes): (_, Vec<_>) = self.parts.into_iter().map(copy).unzip();
        gpu.read_buffers(encoder, buffers, move |bytes| {
            (self.decode)(&bytes.iter().zip(sizes).map(|(bytes, size)| &bytes[..size]).collect::<Vec<_>>())
        })
    }
}

impl<T: bytemuck::Pod> Query<T> {
    /// The value at the start of `buffer`.
    pub fn value(buffer: &wgpu::Buffer) -> Self {
        Self::new(vec![(buffer.clone(), size_of::<T>() as u64)], |bytes| bytemuck::pod_read_unaligned(bytes[0]))
    }
}

impl<T: bytemuck::Pod> Query<Vec<T>> {
    /// The first `count` values in `buffer`.
    pub fn values(buffer: &wgpu::Buffer, count: u64) -> Self {
        Self::values_among(buffer, 0..count)
    }

    /// Those at these places.
    pub fn values_among(buffer: &wgpu::Buffer, places: Range<u64>) -> Self {
        let bytes = places.start * size_of::<T>() as u64..places.end * size_of::<T>() as u64;
        Self { parts: vec![(buffer.clone(), bytes)], decode: Box::new(|bytes| bytemuck::pod_collect_to_vec(bytes[0])) }
    }
}
