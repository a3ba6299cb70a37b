// Lets the person point at an element, with the mouse or the arrow keys.
(() => {
  if (Object.hasOwn(globalThis, "clipdownPicker")) return;

  const SWALLOWED = ["pointerdown", "pointerup", "mousedown", "mouseup", "dblclick", "auxclick"];
  const HINT = "Click or Enter copies it, and Esc cancels.\n↑ wider · ↓ narrower · ← → neighbours";

  /** @type {((picked: Element | null) => void) | undefined} */
  let finish;

  /** @returns {Promise<boolean>} whether something was picked; it is then in `picked` */
  function pick() {
    finish?.(null);
    const listening = new AbortController();
    const { promise, resolve } = Promise.withResolvers();
    const { host, box } = clipdownOverlay.open(
      "presentation",
      "pointer-events:none;outline:2px solid #4f46e5;background:#4f46e526;border-radius:2px",
    );
    clipdownOverlay.notify({ tone: "busy", title: "Pick an element", detail: HINT });

    let current = document.elementFromPoint(innerWidth / 2, innerHeight / 2) ?? document.body;
    /** @type {Element[]} the way back down */
    let narrower = [];

    const draw = () => {
      const { left, top, width, height } = current.getBoundingClientRect();
      const sides = Object.entries({ left, top, width, height });
      for (const [side, pixels] of sides) box.style.setProperty(side, `${pixels}px`);
    };
    /** @param {Element | null | undefined} element @param {Element[]} [wayDown] */
    const moveTo = (element, wayDown = []) => {
      if (!element || element === document.documentElement) return;
      [current, narrower] = [element, wayDown];
      draw();
    };
    /** @type {Record<string, () => void>} */
    const keys = {
      ArrowUp: () => moveTo(parentOf(current), [current, ...narrower]),
      ArrowDown: () => moveTo(narrower[0] ?? childrenOf(current)[0], narrower.slice(1)),
      ArrowLeft: () => moveTo(neighbour(current, -1)),
      ArrowRight: () => moveTo(neighbour(current, 1)),
      Enter: () => finish?.(current),
      Escape: () => finish?.(null),
    };
    /** @param {string} type @param {(event: any) => void} listener */
    const on = (type, listener) => {
      // A page must not be able to choose for the person.
      const trusted = (/** @type {Event} */ event) => event.isTrusted && listener(event);
      addEventListener(type, trusted, { capture: true, signal: listening.signal });
    };

    finish = (picked) => {
      finish = undefined;
      listening.abort();
      host.remove();
      clipdownOverlay.dismiss();
      clipdownPicker.picked = picked;
      resolve(Boolean(picked));
    };
    for (const type of SWALLOWED) on(type, swallow);
    on("scroll", draw);
    on("pointermove", (event) => moveTo(event.composedPath()[0]));
    on("click", (event) => {
      swallow(event);
      const target = event.composedPath()[0];
      // A choice that was widened by the keyboard stands.
      finish?.(narrower.includes(target) ? current : target);
    });
    on("keydown", (event) => {
      if (!Object.hasOwn(keys, event.key)) return;
      swallow(event);
      keys[event.key]();
      if (finish) current.scrollIntoView({ block: "nearest" });
    });
    draw();
    return promise;
  }

  /** @param {Event} event */
  function swallow(event) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  /** @param {Element} element @returns {Element | undefined} */
  function parentOf(element) {
    return element.parentElement ?? /** @type {ShadowRoot} */ (element.parentNode)?.host;
  }

  /** The children that take up room. @param {Element} element @returns {Element[]} */
  function childrenOf(element) {
    const children = [...(element.shadowRoot?.children ?? []), ...element.children];
    return children.filter((child) => child.getBoundingClientRect().height > 0);
  }

  /** @param {Element} element @param {number} step */
  function neighbour(element, step) {
    const siblings = childrenOf(parentOf(element) ?? element);
    return siblings[siblings.indexOf(element) + step];
  }

  globalThis.clipdownPicker = { pick, picked: null };
})();
