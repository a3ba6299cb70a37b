// Runs inside the page, for the extension and for the headless browser alike.
Object.assign(globalThis, {
  clipdownPage: {
    /** @returns {string} the page as HTML */
    serialize: () => `<!doctype html>${document.documentElement.outerHTML}`,
  },
});
