// How far a page in a background tab has come. The caller polls, as timers there barely run.
(() => {
  const INDICATORS =
    '[aria-busy="true"], progress:not([value]), [role="progressbar"]:not([aria-valuenow]), ' +
    '[class*="spinner" i], [class*="skeleton" i]';
  const MOUNT_POINTS = "main, #app, #root, #content";
  const LOADING_LINE = /^\s*(loading|please wait)\b.{0,30}$/im;
  // Below this, a page with scripts is more likely an app's shell than finished.
  const SHELL_CHARACTERS = 40;

  /** `awaited` says that content is plainly still missing. @param {string | null} waitFor */
  function report(waitFor) {
    const parsed = document.readyState !== "loading";
    // biome-ignore lint/performance/useDomNodeTextContent: only the text that is displayed counts
    const text = document.body?.innerText ?? "";
    const state = {
      origin: location.origin,
      loadedAt: performance.timeOrigin,
      parsed,
      size: text.length,
    };
    if (!waitFor) return { ...state, awaited: looksUnfinished(text) };
    try {
      return { ...state, awaited: !clipdownPage.has(waitFor) };
    } catch {
      return { ...state, awaited: true, invalid: true };
    }
  }

  /** @param {string} text */
  function looksUnfinished(text) {
    if (document.readyState !== "complete") return true;
    if (!document.scripts.length) return false;
    const isShown = (/** @type {Element} */ element) =>
      element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    return (
      text.trim().length < SHELL_CHARACTERS ||
      [...document.querySelectorAll(MOUNT_POINTS)].some(
        (mount) =>
          isShown(mount) &&
          !mount.firstElementChild &&
          !mount.shadowRoot &&
          !mount.textContent?.trim(),
      ) ||
      LOADING_LINE.test(text) ||
      [...document.querySelectorAll(INDICATORS)].some(isShown)
    );
  }

  globalThis.clipdownProgress = { report };
})();
