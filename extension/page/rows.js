// Virtual lists keep only the rows near the screen in the DOM. This file finds such a list and
// joins the rows that it shows; collect.js does the scrolling. Needs serialize.js.
globalThis.clipdownRows ??= (() => {
  const MIN_SCROLLER_HEIGHT = 100;
  const SAME_PLACE = 2; // px
  const MAX_ROW_GAP = 150; // px; a wider space between rows is one that is still to be filled
  const MAX_CLOCK_CHANGE = 8; // characters that rows may lose without having lost content
  const MEDIA = "img, svg, video, canvas, iframe, input, br";
  const PENDING_TEXT = /^(?:loading|scrolling|fetching)\b.{0,20}$|^[.…]+$|loading(?:\.\.\.|…)$/i;
  const PENDING_PART = "[aria-busy=true], [class*=skeleton i]";
  const ROW_NUMBERS = ["data-index", "data-item-index", "aria-rowindex", "aria-posinset"];
  const { childrenOf, parentOf, shadowRootOf } = clipdownPage;

  /** @type {(node: Node) => Element[]} children that have boxes; slots and the like have none */
  const boxesIn = (node) =>
    childrenOf(node).flatMap((child) => {
      if (child.nodeType !== Node.ELEMENT_NODE) return [];
      const element = /** @type {Element} */ (child);
      if (element.getClientRects().length) return [element];
      return getComputedStyle(element).display === "contents" ? boxesIn(element) : [];
    });

  /** @type {(node: Node) => string} */
  function textIn(node) {
    if (node.nodeType === Node.TEXT_NODE) return node.nodeValue ?? "";
    return /^(?:STYLE|SCRIPT)$/.test(node.nodeName) ? "" : childrenOf(node).map(textIn).join("");
  }

  /** @type {(node: Node) => boolean} spacers and empty placeholders show nothing */
  function showsSomething(node) {
    if (node.nodeType !== Node.ELEMENT_NODE) return /\S/.test(textIn(node));
    if (/^(?:STYLE|SCRIPT)$/.test(node.nodeName)) return false;
    return /** @type {Element} */ (node).matches(MEDIA) || childrenOf(node).some(showsSomething);
  }

  /** @type {(row: Element, text?: string) => string} */
  function keyOf(row, text = textIn(row).trim()) {
    const number = ROW_NUMBERS.map((name) => row.getAttribute(name)).join("");
    return `${number} ${text || row.querySelector("img")?.src}`;
  }

  /** @param {Node} node */
  const shownIn = (node) => boxesIn(node).filter(showsSomething);
  /** @param {Element} element a heading that stays on the screen has no place of its own */
  const isStuck = (element) => /sticky|fixed/.test(getComputedStyle(element).position);
  /** @param {Element} element */
  const isVisible = (element) => getComputedStyle(element).visibility === "visible";
  const pageScroller = () => document.scrollingElement ?? document.documentElement;

  /** @param {Element} scroller what turns a place on the screen into one in its content */
  function shiftOf(scroller) {
    if (scroller === pageScroller()) return scroller.scrollTop;
    return scroller.scrollTop - scroller.getBoundingClientRect().top - scroller.clientTop;
  }

  /** @type {(root: Element, found: Set<Element>) => Set<Element>} */
  function scrollersIn(root, found) {
    for (const element of boxesIn(root)) {
      const { clientHeight, scrollHeight } = element;
      if (clientHeight > 0 && scrollHeight < MIN_SCROLLER_HEIGHT) continue;
      if (/^(?:pre|textarea|select|svg|p)$/.test(element.localName)) continue;
      if (clientHeight >= MIN_SCROLLER_HEIGHT && scrollHeight > clientHeight + 1) {
        const { overflowY } = getComputedStyle(element);
        // Libraries that draw their own scroll bar hide the overflow.
        const scrolls =
          overflowY === "hidden" ? roomIn(element) !== null : /auto|scroll/.test(overflowY);
        if (scrolls && showsSomething(element)) found.add(element);
      }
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
    let widest = { top, height: 0 };
    let reached = top;
    for (const box of [...boxes.toSorted((a, b) => a.top - b.top), { top: bottom, bottom }]) {
      const height = Math.min(box.top, bottom) - reached;
      if (height > widest.height) widest = { top: reached, height };
      reached = Math.max(reached, box.bottom);
    }
    return widest;
  }

  /** @type {typeof clipdownRows.roomIn} */
  function roomIn(scroller) {
    const { clientHeight, scrollHeight } = scroller;
    const shift = shiftOf(scroller);
    /** @type {(box: Element) => {top: number, bottom: number}[]} */
    const covered = (box) => [
      ...childrenOf(box)
        .filter((node) => node.nodeType === Node.TEXT_NODE && showsSomething(node))
        .map((text) => {
          const range = new Range();
          range.selectNodeContents(text);
          const { top, bottom } = range.getBoundingClientRect();
          return { top: top + shift, bottom: bottom + shift };
        }),
      ...shownIn(box).flatMap((child) => {
        const { top, bottom, height } = child.getBoundingClientRect();
        const spills = getComputedStyle(child).overflowY === "visible";
        const isTall = Math.max(height, spills ? child.scrollHeight : 0) > clientHeight;
        const scrolls = !spills && child.scrollHeight > child.clientHeight + 1;
        const isLeaf = !isTall || scrolls || child.matches(MEDIA);
        return isLeaf ? [{ top: top + shift, bottom: bottom + shift }] : covered(child);
      }),
    ];
    const boxes = covered(scroller);
    // A chat that is laid out from the bottom counts its positions back from there.
    const isReversed = getComputedStyle(scroller).flexDirection === "column-reverse";
    const top = isReversed ? clientHeight - scrollHeight : 0;
    const gap = widestGap(boxes, top, top + scrollHeight);
    return boxes.length && gap.height > clientHeight / 2 + MAX_ROW_GAP
      ? gap.top + gap.height / 2
      : null;
  }

  /**
   * The rows seen so far of one list. Each new window of rows is joined on where it overlaps.
   * @implements {VirtualList}
   */
  class List {
    /**
     * @param {Element} scroller
     * @param {Element} anchor the element that stays while rows come and go inside it
     */
    constructor(scroller, anchor) {
      this.scroller = scroller;
      this.anchor = anchor;
      /** @type {Row[]} */
      this.rows = [];
      this.windowStart = 0;
      // Some lists are rebuilt whole, wrappers and all.
      this.wrappers = 0;
      for (let inner = shownIn(anchor); inner.length === 1; inner = shownIn(inner[0])) {
        if (inner[0].getBoundingClientRect().height < scroller.clientHeight) break;
        this.wrappers += 1;
      }
    }

    get container() {
      let container = this.anchor;
      for (let level = 0; level < this.wrappers; level += 1) {
        container = shownIn(container)[0] ?? container;
      }
      return container;
    }

    get hasLostRows() {
      return this.rows.length > shownIn(this.container).length;
    }

    get hasLostText() {
      /** @param {{key: string}[]} rows */
      const size = (rows) => rows.reduce((sum, row) => sum + row.key.length, 0);
      const present = shownIn(this.container).map((element) => ({ key: keyOf(element) }));
      return this.hasLostRows || size(this.rows) > size(present) + MAX_CLOCK_CHANGE;
    }

    html() {
      const { anchor, container } = this;
      const rows = this.rows.map((row) => row.html).join("");
      if (container === anchor) return rows;
      return clipdownPage.row(shownIn(anchor)[0], { lists: new Map([[container, rows]]) });
    }

    look() {
      const { scrollTop, clientHeight } = this.scroller;
      const shift = shiftOf(this.scroller);
      // Rows stay invisible until they have been measured, or while they wait to be recycled.
      const visible = shownIn(this.container).filter(isVisible);
      const rows = visible.map((element) => {
        const { top, bottom, left } = element.getBoundingClientRect();
        const text = textIn(element).trim();
        const key = keyOf(element, text);
        const isPending = PENDING_TEXT.test(text) || element.querySelector(PENDING_PART) !== null;
        return { element, key, isPending, top: top + shift, bottom: bottom + shift, left };
      });
      rows.sort((a, b) => (Math.abs(a.top - b.top) > SAME_PLACE ? a.top - b.top : a.left - b.left));
      // Lists also keep far rows: the focused one, and a pool to recycle.
      let start = rows.findIndex((row) => row.bottom > scrollTop);
      let end = rows.findLastIndex((row) => row.top < scrollTop + clientHeight) + 1;
      if (start < 0 || end <= start) return [];
      /** @param {number} at */
      const adjoins = (at) => rows[at].top - rows[at - 1].bottom < MAX_ROW_GAP;
      while (start > 0 && adjoins(start) && !rows[start - 1].isPending) start -= 1;
      while (end < rows.length && adjoins(end) && !rows[end].isPending) end += 1;
      return rows.slice(start, end);
    }

    /** @param {Row[]} seen */
    isFilled(seen) {
      const { scrollTop, clientHeight } = this.scroller;
      const first = this.rows[0] ?? seen[0];
      const top = Math.max(scrollTop, first?.top ?? this.start());
      const bottom = Math.min(scrollTop + clientHeight, this.end());
      const gap = widestGap(seen, top, bottom).height;
      return !seen.some((row) => row.isPending) && gap < Math.min(MAX_ROW_GAP, clientHeight / 3);
    }

    start() {
      return this.container.getBoundingClientRect().top + shiftOf(this.scroller);
    }

    /** Where something else begins. */
    end() {
      /** @type {Element | null} */
      let box = this.container;
      for (; box && box !== this.scroller; box = parentOf(box)) {
        const { bottom } = box.getBoundingClientRect();
        for (let next = box.nextElementSibling; next; next = next.nextElementSibling) {
          const { top, height } = next.getBoundingClientRect();
          const follows = height > 0 && top >= bottom - SAME_PLACE && !isStuck(next);
          if (follows && showsSomething(next)) return top + shiftOf(this.scroller);
        }
      }
      return Number.POSITIVE_INFINITY;
    }

    /** @param {Row[]} seen */
    join(seen) {
      const moving = seen.filter((row) => !isStuck(row.element));
      if (!moving.length) return true;
      // Rows can repeat, and move as a list measures them: take the match that moved least.
      let [keep, from, least] = [-1, 0, Number.POSITIVE_INFINITY];
      for (let old = this.windowStart; old < this.rows.length; old += 1) {
        const { key, top, left } = this.rows[old];
        for (const row of moving) {
          const moved = Math.max(SAME_PLACE, Math.abs(row.top - top) + Math.abs(row.left - left));
          if (row.key === key && moved <= least) {
            [keep, from, least] = [old + 1, seen.indexOf(row) + 1, moved];
          }
        }
      }
      const gap = moving[0].top - (this.rows.at(-1)?.bottom ?? moving[0].top);
      const isUnrelated = keep < 0 || (Math.abs(gap) <= SAME_PLACE && least > SAME_PLACE);
      if (isUnrelated) {
        // The rows are all new, or their text has changed in place.
        keep = this.rows.findLastIndex((row) => row.top < moving[0].top - SAME_PLACE) + 1;
        from = 0;
      }
      this.windowStart = Math.max(0, keep - from);
      const replaced = this.rows.splice(keep);
      for (let back = 1; back <= Math.min(from, keep); back += 1) {
        const [old, row] = [this.rows[keep - back], seen[from - back]];
        // A row that keeps its heading is filled as it comes into view, and emptied as it leaves.
        const hasFilled =
          old.element === row.element &&
          row.key.length > old.key.length &&
          Math.abs(old.top - row.top) < this.scroller.clientHeight;
        if (hasFilled) Object.assign(old, row, { html: clipdownPage.row(row.element) });
        else if (old.key === row.key) Object.assign(old, { top: row.top, bottom: row.bottom });
      }
      for (const row of seen.slice(from)) {
        const fuller = replaced.find(
          (old) => old.element === row.element && old.key.startsWith(row.key),
        );
        if (fuller && Math.abs(fuller.top - row.top) <= SAME_PLACE) {
          this.rows.push(fuller);
          continue;
        }
        if (!moving.includes(row) && this.rows.some(({ key }) => key === row.key)) continue;
        this.rows.push({ ...row, html: clipdownPage.row(row.element) });
      }
      return !isUnrelated || gap < this.scroller.clientHeight;
    }
  }

  /**
   * Finds the element whose rows leave, or are given other text, as a scroller moves.
   * @implements {ListFinder}
   */
  class Finder {
    /** @param {Element} scroller */
    constructor(scroller) {
      this.scroller = scroller;
      this.hasChanged = false;
      /** @type {Element[]} */
      this.found = [];
      /** @type {Map<Element, Set<Element>>} the children of each element that lost some text */
      this.losses = new Map();
      this.observer = new MutationObserver((records) => {
        this.hasChanged = true;
        for (const record of records) this.note(record);
      });
      this.watch(scroller);
    }

    /** @param {Element | ShadowRoot} root a record never crosses a shadow root */
    watch(root) {
      this.observer.observe(root, { childList: true, characterData: true, subtree: true });
      const hosts = [...("host" in root ? [] : [root]), ...root.querySelectorAll("*")];
      for (const inner of hosts.map((host) => shadowRootOf(host))) if (inner) this.watch(inner);
      for (const slot of root.querySelectorAll("slot")) {
        for (const part of slot.assignedElements?.() ?? []) {
          this.observer.observe(part.parentNode ?? part, {
            childList: true,
            characterData: true,
            subtree: true,
          });
        }
      }
    }

    /** @param {MutationRecord} record */
    note({ type, target, removedNodes }) {
      const host = /** @type {ShadowRoot} */ (target).nodeType === Node.DOCUMENT_FRAGMENT_NODE;
      const holder = host ? /** @type {ShadowRoot} */ (target).host : target;
      const line = [];
      /** @type {Element | null} */
      let box = type === "characterData" ? parentOf(holder) : /** @type {Element} */ (holder);
      for (; box; box = box === this.scroller ? null : parentOf(box)) line.push(box);
      if (line.some((part) => this.found.includes(part))) return;
      for (const node of type === "characterData" ? [target] : removedNodes) {
        const text = textIn(node).trim();
        // A grid may have emptied a row before it removes it.
        if (text ? PENDING_TEXT.test(text) : node.nodeType !== Node.ELEMENT_NODE) continue;
        const chain =
          node.nodeType === Node.ELEMENT_NODE ? [/** @type {Element} */ (node), ...line] : line;
        for (let at = 1; at < chain.length; at += 1) {
          this.losses.set(chain[at], (this.losses.get(chain[at]) ?? new Set()).add(chain[at - 1]));
        }
      }
    }

    get hasLosses() {
      return this.losses.size > 0;
    }

    next() {
      let [anchor, most] = [this.scroller, 0];
      for (const [element, children] of this.losses) {
        const isTaken = this.found.some(
          (known) => element.contains(known) || known.contains(element),
        );
        if (isTaken || !element.isConnected) continue;
        // Cells change side by side; rows lie one below another.
        const places = [...children].map((child) =>
          child.isConnected ? child.getBoundingClientRect().top : child,
        );
        const count = new Set(places).size;
        if (count > most && this.holdsRows(element)) [anchor, most] = [element, count];
      }
      if (most < 2) return null;
      this.found.push(anchor);
      return new List(this.scroller, anchor);
    }

    /** @param {Element} element a clock or a ticker is rebuilt too, but is small */
    holdsRows(element) {
      const boxes = [element, ...boxesIn(element)].map((box) => box.getBoundingClientRect());
      const extent =
        Math.max(...boxes.map((box) => box.bottom)) - Math.min(...boxes.map((box) => box.top));
      return extent > this.scroller.clientHeight / 2;
    }

    stop() {
      this.observer.disconnect();
    }
  }

  return {
    scrollers: () => scrollersIn(document.documentElement, new Set([pageScroller()])),
    pageScroller,
    roomIn,
    finder: (scroller) => new Finder(scroller),
  };
})();

// Firefox hands an injected file's last value to the extension, and cannot clone functions.
undefined;
