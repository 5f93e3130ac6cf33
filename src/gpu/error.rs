//! What goes wrong with a device or a shader.

/// A failure of the GPU or its driver.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GpuError {
    /// Nothing on this machine runs compute shaders.
    #[error(
        "found no GPU adapter. Install your card's Vulkan, Metal or DirectX 12 driver, or a software one \
         (Debian and Ubuntu: mesa-vulkan-drivers)"
    )]
    NoAdapter,
    /// No adapter has the name that was asked for.
    #[error("no adapter's name contains `{name}`; there is {}", known.join(", "))]
    UnknownAdapter {
        /// What was asked for.
        name: String,
        /// What there is.
        known: Vec<String>,
    },
    /// `MURMUR_KERNELS` has this value, which names no shape.
    #[error("MURMUR_KERNELS is `{0}`; expected gpu or cpu")]
    UnknownKernels(String),
    /// The device was lost, ran out of memory or refused a command.
    #[error("the GPU failed: {0}")]
    Device(String),
    /// The driver ended a loop early, so the last steps are wrong.
    #[error(
        "the driver cut a shader's loop short, as older lavapipe does after 65,535 turns, so the result would be \
         wrong; use a newer driver, or a neighbour_budget from 1 to 8192"
    )]
    LoopCutShort,
    /// What was given to draw into has this fault. The device is as usable as before.
    #[error("{0}")]
    Target(String),
    /// A shader doesn't compile. The device is as usable as before.
    #[error(transparent)]
    Shader(#[from] ShaderError),
}

impl GpuError {
    pub(crate) fn device(cause: impl ToString) -> Self {
        Self::Device(cause.to_string())
    }
}

/// Why a shader doesn't compile.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}{}: {problem}", line.map_or(String::new(), |line| format!(", line {line}")))]
#[non_exhaustive]
pub struct ShaderError {
    /// The module that is at fault, or the shader's main one if the compiler doesn't say.
    pub file: String,
    /// The line there, from 1.
    pub line: Option<usize>,
    /// What the compiler said.
    pub problem: String,
}
