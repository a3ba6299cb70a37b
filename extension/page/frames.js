// Frames from other sites, which the page cannot see into. They are read on their own, where
// that is allowed, and meet their parent by their place in `window.frames`.
(() => {
  const MIN_SIDE = 100;

  function foreign() {
    return [...document.querySelectorAll("iframe")].filter(
      (frame) => frame.contentDocument?.defaultView?.origin !== globalThis.origin,
    );
  }

  /** The origins of those that are large enough to hold something to read. */
  function origins() {
    const large = foreign().filter(
      (frame) => Math.min(frame.clientWidth, frame.clientHeight) >= MIN_SIDE,
    );
    return [...new Set(large.map((frame) => URL.parse(frame.src)?.origin ?? "null"))];
  }

  function hasFocus() {
    return foreign().some((frame) => frame === document.activeElement);
  }

  /** Runs in every frame that we may enter. @param {string[]} allowed @returns {FrameContent | null} */
  function read(allowed) {
    if (window === top || parent !== top || !allowed.includes(location.origin)) return null;
    const index = Array.from({ length: parent.length }, (_, i) => parent[i]).indexOf(window);
    const html = clipdownPage.frameContent();
    return html && index >= 0 ? { index, html } : null;
  }

  /** @param {FrameContent[]} contents */
  function byElement(contents) {
    /** @type {Map<Element, string>} */
    const placed = new Map();
    for (const { index, html } of contents) {
      const frame = foreign().find((frame) => frame.contentWindow === window[index]);
      if (frame) placed.set(frame, html);
    }
    return placed;
  }

  globalThis.clipdownFrames = { origins, hasFocus, read, byElement };
})();
