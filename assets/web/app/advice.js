// Finds out whether this browser can run the viewer, and if not says why and plays a recorded flock. An old browser
// can't read the viewer's modules, so this is a plain script in an old dialect.

(function () {
  /** @param {string} id */
  function find(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
  }

  /** @param {string} reason */
  function advise(reason) {
    const video = /** @type {HTMLVideoElement} */ (find("recording"));
    find("reason").textContent = reason;
    find("loading").hidden = true;
    find("flock").hidden = true;
    find("browsers").hidden = location.protocol === "file:";
    video.hidden = false;
    video.controls = matchMedia("(prefers-reduced-motion: reduce)").matches;
    video.autoplay = !video.controls;
    video.src = "starlings.mp4";
    return false;
  }

  function isFit() {
    if (location.protocol === "file:") {
      return advise(
        "This page can't run from disk. Put its folder on a web server, or run “python3 -m http.server” " +
          "in that folder and open http://localhost:8000/."
      );
    }
    if (window.isSecureContext === false) {
      return advise("Browsers offer WebGPU only over HTTPS or on localhost, and this page came over plain HTTP.");
    }
    if (!navigator.gpu) return advise("Murmuration runs on the GPU through WebGPU, which this browser lacks.");
    return navigator.gpu.requestAdapter().then(function (adapter) {
      const reason = "This browser has WebGPU, but offers no GPU. Its graphics acceleration may be off, or the driver blocked.";
      return adapter !== null || advise(reason);
    });
  }

  /** @type {any} */ (window).isBrowserFit = isFit();
})();
