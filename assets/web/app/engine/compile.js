// Compiles a shader in the background. src/studio/compiler/browser.rs is the other side, and says why.

/** @type {GPUBlendComponent} */
const OVER = { srcFactor: "one", dstFactor: "one-minus-src-alpha", operation: "add" };

/** @type {GPUDepthStencilState} */
const REVERSED_DEPTH = { format: "depth32float", depthWriteEnabled: true, depthCompare: "greater" };

/**
 * @typedef {object} Description
 * @property {Partial<GPUBindGroupLayoutEntry>[]} resources
 * @property {string} [entryPoint] of a compute shader
 * @property {GPUTextureFormat[]} [formats] of a drawing shader's targets
 * @property {number} [samples] if those have a depth buffer
 */

/**
 * @param {GPUDevice} device
 * @param {string} code WGSL
 * @param {string} description a {@link Description} as JSON
 * @returns {Promise<{ pipeline?: GPUPipelineBase, problem?: string, offset?: number }>}
 */
export async function compile(device, code, description) {
  /** @type {Description} */
  const { resources, entryPoint, formats = [], samples } = JSON.parse(description);
  const visibility = entryPoint ? GPUShaderStage.COMPUTE : GPUShaderStage.VERTEX | GPUShaderStage.FRAGMENT;
  const entries = resources.map((layout, binding) => ({ ...layout, binding, visibility }));
  // An error outside a scope would have the device given up.
  device.pushErrorScope("validation");
  const module = device.createShaderModule({ code });
  const layout = device.createPipelineLayout({ bindGroupLayouts: [device.createBindGroupLayout({ entries })] });
  device.popErrorScope().catch(() => {});
  try {
    const targets = formats.map((format) => ({ format, blend: { color: OVER, alpha: OVER } }));
    const solid = samples ? { depthStencil: REVERSED_DEPTH, multisample: { count: samples } } : {};
    const pipeline = await (entryPoint
      ? device.createComputePipelineAsync({ layout, compute: { module, entryPoint } })
      : device.createRenderPipelineAsync({ layout, vertex: { module }, fragment: { module, targets }, ...solid }));
    return { pipeline };
  } catch (error) {
    const first = (await module.getCompilationInfo()).messages.find(({ type }) => type === "error");
    if (!first?.lineNum) return { problem: first?.message ?? /** @type {Error} */ (error).message };
    return { problem: first.message, offset: new TextEncoder().encode(code.slice(0, first.offset)).length };
  }
}
