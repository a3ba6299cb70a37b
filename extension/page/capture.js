// Captures this page, or a part of it, in the form that the host takes.
(() => {
  const MAX_FILE_BYTES = 40 * 1024 * 1024;
  const SELECTED_IN_FRAME = "To copy a selection in a frame from another site, right-click it.";

  /** @param {CaptureRequest} request */
  function glance(request) {
    return guarded(request, async () => {
      const selected = request.target === "selection" ? clipdownSelection.find() : null;
      if (typeof selected === "string")
        return { text: selected, type: "text/plain", excerpt: true };
      if (selected) return { text: clipdownPage.serialize(selected), excerpt: true };
      if (!pickedFor(request) && !/html/.test(document.contentType))
        return { ...(await file()), status: status() };
      return { ...page(request, {}, []), framed: clipdownFrames.origins() };
    });
  }

  /** The page again, with its long lists and other sites' frames. Null if that adds nothing. @param {CompletionRequest} request */
  function complete(request) {
    return guarded(request, async () => {
      const { seconds, snapshot } = request;
      const collected = await clipdownLists.collect({ within: pickedFor(request), seconds });
      const warnings = [...request.warnings, ...collected.warnings];
      const frames = clipdownFrames.byElement(request.frames);
      if (!collected.lists.size && !frames.size && !warnings.length && !snapshot) return null;
      const content = page(request, { lists: collected.lists, frames }, warnings);
      return snapshot ? { ...content, snapshot: await look() } : content;
    });
  }

  /**
   * @param {CaptureRequest} request
   * @param {() => Promise<Partial<TabCapture> | null>} read
   * @returns {Promise<Outcome>}
   */
  async function guarded({ origins }, read) {
    // Checked here, in the very document that is read: a tab can navigate at any moment.
    if (origins && !origins.includes(location.origin)) {
      return failure("navigated", "The tab went to another site while it was being read.");
    }
    try {
      const content = await read();
      return { result: content && { type: "text/html", ...content, url: location.href } };
    } catch (error) {
      if (error instanceof RangeError) {
        return failure("too_large", "The page is too large. Select a part of it and copy that.");
      }
      return failure("internal", `The page could not be captured (${error}). Reload it.`);
    }
  }

  /** @param {CaptureRequest} request @param {SerializeOptions} options @param {string[]} warnings */
  function page(request, options, warnings) {
    const picked = pickedFor(request);
    if (request.target === "selection" && clipdownFrames.hasFocus())
      warnings.push(SELECTED_IN_FRAME);
    const text = clipdownPage.serialize(picked, options);
    return picked ? { text, warnings, excerpt: true } : { text, warnings, status: status() };
  }

  /** @param {CaptureRequest} request */
  function pickedFor({ target }) {
    return (target === "picked" && clipdownPicker.picked) || undefined;
  }

  /** What the browser shows in a viewer of its own, such as plain text or a PDF. */
  async function file() {
    const type = document.contentType;
    const shown = document.querySelector("body > pre");
    if (shown) return { type, text: shown.textContent ?? "" };
    const blob = await (await fetch(location.href, { cache: "force-cache" })).blob();
    if (blob.size > MAX_FILE_BYTES) throw new RangeError("The file is too large.");
    return { type, base64: new Uint8Array(await blob.arrayBuffer()).toBase64() };
  }

  async function look() {
    const { html, urls } = clipdownSnapshot.take();
    return { html, resources: await clipdownSnapshot.load(urls) };
  }

  /** The HTTP status, unless an app has since moved on from the address that it was for. */
  function status() {
    const [load] = /** @type {PerformanceNavigationTiming[]} */ (
      performance.getEntriesByType("navigation")
    );
    const withoutFragment = (/** @type {string} */ url) => url.split("#")[0];
    const applies = load && withoutFragment(load.name) === withoutFragment(location.href);
    return (applies && load.responseStatus) || undefined;
  }

  /** @param {string} code @param {string} message */
  function failure(code, message) {
    return { error: { code, message } };
  }

  globalThis.clipdownTab = { glance, complete };
})();
