//! Compiles shaders while frames go on.

#[cfg(target_arch = "wasm32")]
mod browser;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) mod threads;

use futures_channel::oneshot;

use crate::gpu::{Gpu, GpuError, Shader};

/// Resolves once the device has them all.
pub(super) type Compilation = oneshot::Receiver<Result<(), GpuError>>;

pub(super) fn compile(gpu: &Gpu, shaders: Vec<Shader>) -> Compilation {
    let ((sender, compilation), gpu) = (oneshot::channel(), gpu.clone());
    #[cfg(not(target_arch = "wasm32"))]
    threads::compile(gpu, shaders, sender);
    #[cfg(target_arch = "wasm32")]
    wasm_bindgen_futures::spawn_local(async move { drop(sender.send(browser::compile(&gpu, &shaders).await)) });
    compilation
}
