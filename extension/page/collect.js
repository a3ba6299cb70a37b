// Scrolls a page so that lazy content loads, and collects the rows of virtual lists, which keep
// only what is near the screen in the DOM. Needs serialize.js; page.d.ts describes what it defines.
globalThis.clipdownLists ??= (() => {
  const MAX_ROWS = 50_000;
  const MAX_LOADS = 100; // times that a feed may grow when its end is reached
  const DEFAULT_SECONDS = 20;
  const MIN_SCROLLER_HEIGHT = 100;
  const SAME_PLACE = 2; // px
  const MAX_ROW_GAP = 150; // px; a wider space between rows is one that is still to be filled
  const QUICK_LOOKS = 4; // most lists render within a few tasks of the scroll event
  const ROW_WAITS = 3;
  const FRAME_MS = 50; // a background tab has no frames
  const QUIET_MS = { rows: 150, settle: 700 };
  const MEDIA = "img, svg, video, canvas, iframe, input";
  const PLACEHOLDER = /^(?:(?:loading|scrolling|fetching)\b.{0,20}|[.…]+)$/i;
  const ROW_NUMBERS = ["data-index", "data-item-index", "aria-rowindex", "aria-posinset"];
  const { childrenOf, parentOf, shadowRootOf } = clipdownPage;

  /**
   * @typedef {object} Row
   * @property {Element} element
   * @property {string} key its number, if it states one, and its text
   * @property {number} top from the top of all that scrolls
   * @property {number} bottom
   * @property {number} left
   * @property {string} [html]
   */

  /** @type {(node: Node) => Element[]} */
  const elementsIn = (node) =>
    /** @type {Element[]} */ (childrenOf(node).filter((child) => child.nodeType === 1));

  /** @type {(node: Node) => Element[]} children that have boxes; slots and the like have none */
  const boxesIn = (node) =>
    elementsIn(node).flatMap((child) => {
      if (child.getClientRects().length) return [child];
      return getComputedStyle(child).display === "contents" ? boxesIn(child) : [];
    });

  /** @type {(node: Node) => string} */
  function textIn(node) {
    if (node.nodeType === Node.TEXT_NODE) return node.nodeValue ?? "";
    return /^(?:STYLE|SCRIPT)$/.test(node.nodeName) ? "" : childrenOf(node).map(textIn).join("");
  }

  /** @param {Element} element spacers and empty placeholders show nothing */
  const showsSomething = (element) =>
    /\S/.test(element.textContent ?? "") ||
    element.matches(MEDIA) ||
    element.querySelector(MEDIA) !== null ||
    /\S/.test(textIn(element));

  const pageScroller = () => document.scrollingElement ?? document.documentElement;

  /** @param {Element} scroller where its window is on the screen */
  const screenTop = (scroller) =>
    scroller === pageScroller() ? 0 : scroller.getBoundingClientRect().top + scroller.clientTop;

  /** @type {(root: Element, found?: Element[]) => Element[]} */
  function scrollersIn(root, found = []) {
    for (const element of boxesIn(root)) {
      const { clientHeight, scrollHeight } = element;
      // What is this small holds nothing worth scrolling, unless its content overflows it.
      if (clientHeight > 0 && scrollHeight < MIN_SCROLLER_HEIGHT) continue;
      if (/^(?:pre|textarea|select|svg|p)$/.test(element.localName)) continue;
      const overflows = clientHeight >= MIN_SCROLLER_HEIGHT && scrollHeight > clientHeight + 1;
      if (overflows && /auto|scroll/.test(getComputedStyle(element).overflowY)) found.push(element);
      scrollersIn(element, found);
    }
    return found;
  }

  /**
   * The widest stretch from `top` to `bottom` that none of the boxes covers.
   * @param {{top: number, bottom: number}[]} boxes
   * @param {number} top
   * @param {number} bottom
   */
  function widestGap(boxes, top, bottom) {
    let widest = 0;
    let reached = top;
    for (const box of boxes.toSorted((a, b) => a.top - b.top)) {
      widest = Math.max(widest, Math.min(box.top, bottom) - reached);
      reached = Math.max(reached, box.bottom);
    }
    return Math.max(widest, bottom - reached);
  }

  /**
   * The sign of a virtual list, seen without scrolling: room is kept for what is not there.
   * @type {(scroller: Element, box?: Element) => boolean}
   */
  function keepsRoom(scroller, box = scroller) {
    const screen = scroller.clientHeight;
    const shown = boxesIn(box).filter(showsSomething);
    const places = shown.map((child) => {
      const { top, height } = child.getBoundingClientRect();
      const spills = getComputedStyle(child).overflowY === "visible";
      return { top, bottom: top + Math.max(height, spills ? child.scrollHeight : 0) };
    });
    const isReversed = getComputedStyle(box).flexDirection === "column-reverse";
    const lead = isReversed ? box.scrollHeight - box.clientHeight : 0;
    const edge = box === scroller ? screenTop(box) : box.getBoundingClientRect().top;
    const top = edge - box.scrollTop - lead;
    const hasOwnText = childrenOf(box).some((node) => node.nodeType === 3 && textIn(node).trim());
    if (hasOwnText || !shown.length) return false;
    if (widestGap(places, top, top + box.scrollHeight) > screen) return true;
    return shown.some(
      (child, at) => places[at].bottom - places[at].top > screen && keepsRoom(scroller, child),
    );
  }

  /** The rows seen so far of one list. Each new window of rows is joined on where it overlaps. */
  class List {
    /**
     * @param {Element} scroller
     * @param {Element} anchor the element that stays while rows come and go inside it
     * @param {number} depth how many wrappers lie between it and the rows
     */
    constructor(scroller, anchor, depth) {
      this.scroller = scroller;
      this.anchor = anchor;
      this.depth = depth;
      /** @type {Row[]} */
      this.rows = [];
      this.windowStart = 0;
    }

    get container() {
      let container = this.anchor;
      for (let level = 0; level < this.depth; level += 1) {
        container = boxesIn(container).filter(showsSomething)[0] ?? container;
      }
      return container;
    }

    /** The unbroken run of rows that is now at the screen, from top to bottom. */
    look() {
      const { scrollTop, clientHeight } = this.scroller;
      const shift = scrollTop - screenTop(this.scroller);
      /** @type {Row[]} */
      const rows = [];
      for (const element of boxesIn(this.container)) {
        const { top, bottom, left } = element.getBoundingClientRect();
        const text = textIn(element).trim();
        if (text ? PLACEHOLDER.test(text) : !showsSomething(element)) continue;
        const number = ROW_NUMBERS.map((name) => element.getAttribute(name)).join("");
        const key = `${number} ${text || element.querySelector("img")?.src}`;
        rows.push({ element, key, top: top + shift, bottom: bottom + shift, left });
      }
      rows.sort((a, b) => (Math.abs(a.top - b.top) > SAME_PLACE ? a.top - b.top : a.left - b.left));
      // Lists also keep far rows: the focused one, and a pool to recycle.
      let start = rows.findIndex((row) => row.bottom > scrollTop);
      let end = rows.findLastIndex((row) => row.top < scrollTop + clientHeight) + 1;
      if (start < 0 || end <= start) return [];
      while (start > 0 && rows[start].top - rows[start - 1].bottom < MAX_ROW_GAP) start -= 1;
      while (end < rows.length && rows[end].top - rows[end - 1].bottom < MAX_ROW_GAP) end += 1;
      return rows.slice(start, end);
    }

    /** @param {Row[]} seen whether they fill the screen, as far as the list reaches */
    isFilled(seen) {
      const { scrollTop, clientHeight, scrollHeight } = this.scroller;
      const last = this.rows.at(-1);
      const top = Math.max(scrollTop, this.rows[0]?.top ?? seen[0]?.top ?? scrollTop);
      // The list ends where something else begins, or with all that scrolls.
      const bottom = Math.min(scrollTop + clientHeight, this.end(), scrollHeight);
      if (last && seen.length && seen[0].top > last.bottom + MAX_ROW_GAP) return false;
      return (
        bottom <= top || widestGap(seen, top, bottom) < Math.min(MAX_ROW_GAP, clientHeight / 3)
      );
    }

    end() {
      const shift = this.scroller.scrollTop - screenTop(this.scroller);
      /** @type {Element | null} */
      let box = this.container;
      for (; box && box !== this.scroller; box = parentOf(box)) {
        const { bottom } = box.getBoundingClientRect();
        for (let next = box.nextElementSibling; next; next = next.nextElementSibling) {
          const { top, height } = next.getBoundingClientRect();
          if (height && top >= bottom - SAME_PLACE && showsSomething(next)) return top + shift;
        }
      }
      return Number.POSITIVE_INFINITY;
    }

    /** @param {Row[]} seen */
    join(seen) {
      if (!seen.length) return;
      // Rows can repeat, and move as a list measures them: take the match that moved least.
      let [keep, from, least] = [-1, 0, Number.POSITIVE_INFINITY];
      for (let old = this.windowStart; old < this.rows.length; old += 1) {
        const { key, top, left } = this.rows[old];
        seen.forEach((row, at) => {
          const moved = Math.max(SAME_PLACE, Math.abs(row.top - top) + Math.abs(row.left - left));
          if (row.key !== key || moved > least || isStuck(row.element)) return;
          [keep, from, least] = [old + 1, at + 1, moved];
        });
      }
      const last = this.rows.at(-1);
      const follows = last && Math.abs(seen[0].top - last.bottom) <= SAME_PLACE;
      if (keep < 0 || (follows && least > SAME_PLACE)) {
        // Nothing in common: the rows are all new, or their text has changed in place.
        keep = this.rows.findLastIndex((row) => row.top < seen[0].top - SAME_PLACE) + 1;
        from = 0;
      }
      this.windowStart = Math.max(0, keep - from);
      this.rows.length = keep;
      for (let back = 1; back <= Math.min(from, keep); back += 1) {
        const [old, { key, top, bottom }] = [this.rows[keep - back], seen[from - back]];
        if (old.key === key) Object.assign(old, { top, bottom });
      }
      for (const row of seen.slice(from)) {
        if (isStuck(row.element) && this.rows.some(({ key }) => key === row.key)) continue;
        this.rows.push({ ...row, html: clipdownPage.row(row.element) });
      }
    }
  }

  /** @param {Element} element a heading that stays on the screen has no place of its own */
  const isStuck = (element) => /sticky|fixed/.test(getComputedStyle(element).position);

  /** Finds the element whose rows leave, or are given other text, as a scroller moves. */
  class Departures {
    /** @param {Element} scroller */
    constructor(scroller) {
      this.scroller = scroller;
      /** @type {MutationRecord[]} */
      this.records = [];
      /** @type {Map<Element, Set<Node>>} the children of each element that lost some text */
      this.losses = new Map();
      this.observer = new MutationObserver((records) => {
        this.records = this.records.concat(records);
      });
      this.watch(scroller);
    }

    /** @param {Element} element a record never crosses a shadow root */
    watch(element) {
      const options = { childList: true, characterData: true, subtree: true };
      for (const part of [element, ...element.querySelectorAll("*")]) {
        const root = part === element ? (shadowRootOf(part) ?? part) : shadowRootOf(part);
        if (root) this.observer.observe(root, options);
        if (root && root !== part) for (const child of elementsIn(part)) this.watch(child);
      }
      this.observer.observe(element, options);
    }

    list() {
      for (const { type, target, removedNodes } of this.records.splice(0)) {
        const owner = target.nodeType === 1 ? /** @type {Element} */ (target) : parentOf(target);
        const lost = type === "characterData" ? [target] : [...removedNodes];
        const holder = owner ?? /** @type {ShadowRoot} */ (target).host;
        for (const node of lost) if (holder && textIn(node).trim()) this.note(node, holder);
      }
      let [anchor, most] = [this.scroller, 0];
      for (const [element, children] of this.losses) {
        // Cells change side by side; rows lie one below another.
        const places = [...children].map((child) =>
          child.isConnected ? /** @type {Element} */ (child).getBoundingClientRect().top : child,
        );
        const count = new Set(places).size;
        if (count > most && element.isConnected) [anchor, most] = [element, count];
      }
      if (most < 2) return null;
      // Some lists are rebuilt whole, wrappers and all.
      let depth = 0;
      for (let inner = boxesIn(anchor).filter(showsSomething); inner.length === 1; depth += 1) {
        if (inner[0].getBoundingClientRect().height < this.scroller.clientHeight) break;
        inner = boxesIn(inner[0]).filter(showsSomething);
      }
      return new List(this.scroller, anchor, depth);
    }

    /** @type {(node: Node, holder: Element) => void} */
    note(node, holder) {
      let child = node;
      /** @type {Element | null} */
      let parent = holder;
      for (; parent && child !== this.scroller; [child, parent] = [parent, parentOf(parent)]) {
        if (child.nodeType !== 1) continue;
        this.losses.set(parent, (this.losses.get(parent) ?? new Set()).add(child));
      }
    }
  }

  const nextTask = () =>
    new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = resolve;
      port2.postMessage(null);
    });

  /** One pass over every scroller that needs it. */
  class Journey {
    /** @param {{seconds: number, feedSeconds: number, onlyLists?: boolean, within?: Element}} plan */
    constructor(plan) {
      this.plan = plan;
      this.started = performance.now();
      this.loads = 0;
      /** @type {Map<Element, {position: number, height: number, list: List | null}>} */
      this.visits = new Map();
      /** @type {Set<string>} */
      this.warnings = new Set();
      /** @type {AsyncGenerator<Pause> | null} */
      this.steps = null;
    }

    async advance() {
      this.steps ??= this.everyScroller();
      const step = await this.steps.next();
      if (step.done) this.steps = null;
      return step.done ? null : step.value;
    }

    finish() {
      const lists = new Map();
      for (const [scroller, { position, list }] of this.visits) {
        // Where nothing has left, the page itself is the better copy.
        if (list && list.rows.length > boxesIn(list.container).filter(showsSomething).length) {
          lists.set(list.container, list.rows.map((row) => row.html).join(""));
        }
        if (this.plan.onlyLists) scroller.scrollTo({ top: position, behavior: "instant" });
      }
      return { lists, warnings: [...this.warnings] };
    }

    /** @returns {AsyncGenerator<Pause>} */
    async *everyScroller() {
      const { onlyLists, within } = this.plan;
      if (!document.body) return;
      const page = pageScroller();
      for (const scroller of new Set([page, ...scrollersIn(document.documentElement)])) {
        const { scrollHeight, clientHeight, scrollTop } = scroller;
        const visit = this.visits.get(scroller);
        if (this.warnings.size || visit?.height === scrollHeight) continue;
        if (!scroller.isConnected || scrollHeight <= clientHeight + 1) continue;
        if (within && !within.contains(scroller) && !scroller.contains(within)) continue;
        const isVirtual = keepsRoom(scroller);
        if (onlyLists && !isVirtual) continue;
        if (scroller !== page && !onlyLists) {
          scroller.scrollIntoView({ block: "nearest", behavior: "instant" });
        }
        const record = { position: visit?.position ?? scrollTop, height: 0, list: null };
        this.visits.set(scroller, record);
        yield* this.travel(scroller, record, isVirtual);
        record.height = scroller.scrollHeight;
      }
    }

    /**
     * @param {Element} scroller
     * @param {{list: List | null}} record
     * @param {boolean} isVirtual
     * @returns {AsyncGenerator<Pause>}
     */
    async *travel(scroller, record, isVirtual) {
      const departures = new Departures(scroller);
      try {
        yield* this.toStart(scroller);
        while (!record.list && !this.isOutOfTime()) {
          const moved = this.scroll(scroller, scroller.scrollTop + scroller.clientHeight);
          if (moved) yield isVirtual ? "rows" : "frame";
          record.list = departures.list();
          if (!moved && !record.list && !(yield* this.grows(scroller))) break;
        }
      } finally {
        departures.observer.disconnect();
      }
      if (record.list) yield* this.gather(record.list);
    }

    /** @type {(list: List) => AsyncGenerator<Pause>} */
    async *gather(list) {
      const { scroller } = list;
      yield* this.toStart(scroller);
      yield "rows";
      let patience = ROW_WAITS;
      while (!this.isOutOfTime()) {
        let seen = list.look();
        for (let looks = 0; looks < QUICK_LOOKS + patience && !list.isFilled(seen); looks += 1) {
          if (looks < QUICK_LOOKS) await nextTask();
          else yield/** @type {const} */ (["frame", "rows", "settle"])[looks - QUICK_LOOKS];
          seen = list.look();
        }
        // A list whose rows simply lie far apart is not waited for at every step.
        patience = list.isFilled(seen) ? ROW_WAITS : Math.max(1, patience - 0.5);
        list.join(seen);
        if (list.rows.length >= MAX_ROWS) {
          this.warnings.add(`Only the first ${list.rows.length} rows of a longer list were read.`);
          return;
        }
        // The last row stays in view, so that the next window overlaps this one.
        const { scrollTop, clientHeight } = scroller;
        const last = seen.at(-1) ?? { top: 0, bottom: scrollTop + clientHeight * 1.5 };
        const target = Math.max(last.top, last.bottom - clientHeight / 2);
        if (this.scroll(scroller, Math.max(target, scrollTop + clientHeight / 4))) continue;
        if (yield* this.grows(scroller)) continue;
        list.join(list.look());
        return;
      }
    }

    /** @type {(scroller: Element) => AsyncGenerator<Pause>} a chat loads its past at the top */
    async *toStart(scroller) {
      let moved = this.scroll(scroller, -scroller.scrollHeight);
      while (moved && (yield* this.grows(scroller))) {
        moved = this.scroll(scroller, -scroller.scrollHeight);
      }
    }

    /** @type {(scroller: Element) => AsyncGenerator<Pause, boolean>} whether more loads here */
    async *grows(scroller) {
      const { scrollHeight, scrollTop } = scroller;
      if (this.isOutOfTime()) return false;
      if (this.loads >= MAX_LOADS || (this.loads > 0 && this.isPast(this.plan.feedSeconds))) {
        this.warnings.add(
          `The page keeps loading more as it scrolls. Reading stopped after ${this.loads} loads.`,
        );
        return false;
      }
      yield "settle";
      const grew =
        scroller.scrollHeight !== this.heightAtScroll || scroller.scrollTop !== scrollTop;
      this.heightAtScroll = scroller.scrollHeight;
      if (grew) this.loads += 1;
      return grew || scroller.scrollHeight !== scrollHeight;
    }

    /** @type {(scroller: Element, top: number) => boolean} whether it moved */
    scroll(scroller, top) {
      const before = scroller.scrollTop;
      const height = scroller.scrollHeight;
      scroller.scrollTo({ top, behavior: "instant" });
      if (Math.abs(scroller.scrollTop - before) < 1) return false;
      this.heightAtScroll = height;
      // The browser's own event waits for the next frame, which a background tab never has.
      const isPage = scroller === pageScroller();
      (isPage ? document : scroller).dispatchEvent(new Event("scroll", { bubbles: isPage }));
      return true;
    }

    /** @param {number} seconds */
    isPast(seconds) {
      return performance.now() - this.started > seconds * 1000;
    }

    isOutOfTime() {
      if (!this.isPast(this.plan.seconds)) return false;
      this.warnings.add("Time ran out before the end of a long list or page was reached.");
      return true;
    }
  }

  /** @param {Pause} pause with no view of the network, a page is done when it stops changing */
  function wait(pause) {
    return new Promise((resolve) => {
      if (pause === "frame") {
        requestAnimationFrame(() => nextTask().then(resolve));
        setTimeout(resolve, FRAME_MS);
        return;
      }
      setTimeout(resolve, QUIET_MS[pause]);
    });
  }

  return {
    sweep: (plan) => new Journey(plan),
    async collect({ within, seconds = DEFAULT_SECONDS } = {}) {
      const journey = new Journey({ within, seconds, feedSeconds: seconds / 2, onlyLists: true });
      for (let pause = await journey.advance(); pause; pause = await journey.advance()) {
        await wait(pause);
      }
      return journey.finish();
    },
  };
})();

// Firefox hands an injected file's last value to the extension, and cannot clone functions.
undefined;
