// Scrolls a page so that lazy content loads and virtual lists show every row. Needs serialize.js
// and rows.js; page.d.ts describes what it defines.
globalThis.clipdownLists ??= (() => {
  const MAX_ROWS = 50_000;
  const MAX_LOADS = 100; // times that a feed may grow when its end is reached
  const MAX_VISITS = 4; // to a scroller whose height keeps changing
  const DEFAULT_SECONDS = 20;
  const QUICK_LOOKS = 4; // most lists render within a few tasks of the scroll event
  /** @type {Pause[]} */
  const ROW_WAITS = ["frame", "rows", "settle", "settle", "settle"];
  const FUTILE_WAITS = 2; // then the rows simply lie far apart
  const FRAME_MS = 50; // a background tab has no frames
  const PAUSE_MS = { rows: 120, settle: 600 };
  const ROWS_MISSING = "Some rows of a long list could not be read.";
  const { pageScroller, roomIn } = clipdownRows;

  /**
   * @typedef {{seconds: number, feedSeconds: number, onlyLists?: boolean, within?: Element}} Plan
   * @typedef {{position: number, height: number, count: number, lists: VirtualList[]}} Visit
   */

  const nextTask = () =>
    new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = resolve;
      port2.postMessage(null);
    });

  /** @implements {Sweep} */
  class Journey {
    /** @param {Plan} plan */
    constructor(plan) {
      this.plan = plan;
      this.started = performance.now();
      this.loads = 0;
      this.isAtEdge = false; // the last scroll went as far as the content then reached
      this.isOver = false;
      /** @type {Map<Element, Visit>} */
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
      for (const [scroller, visit] of this.visits) {
        // Where nothing has left, the page itself is the better copy.
        for (const list of visit.lists.filter(({ hasLostText }) => hasLostText)) {
          lists.set(list.anchor, list.html());
        }
        this.scroll(scroller, visit.position);
      }
      return { lists, warnings: [...this.warnings] };
    }

    /** @returns {AsyncGenerator<Pause>} */
    async *everyScroller() {
      const { onlyLists, within } = this.plan;
      for (const scroller of document.body ? clipdownRows.scrollers() : []) {
        const { scrollHeight, clientHeight, scrollTop } = scroller;
        const visit = this.visits.get(scroller) ?? {
          position: scrollTop,
          height: 0,
          count: 0,
          lists: [],
        };
        if (visit.height === scrollHeight || visit.count >= MAX_VISITS) continue;
        if (!scroller.isConnected || scrollHeight <= clientHeight + 1) continue;
        if (this.isOver && visit.count) continue;
        if (within && !within.contains(scroller) && !scroller.contains(within)) continue;
        const room = roomIn(scroller);
        if (onlyLists && room === null) continue;
        this.visits.set(scroller, visit);
        if (!onlyLists && scroller !== pageScroller()) {
          scroller.scrollIntoView({ block: "nearest", behavior: "instant" });
        }
        visit.count += 1;
        yield* this.travel(scroller, visit.lists, room);
        visit.height = scroller.scrollHeight;
      }
    }

    /** @type {(scroller: Element, lists: VirtualList[], room: number | null) => AsyncGenerator<Pause>} */
    async *travel(scroller, lists, room) {
      const known = lists.at(-1);
      if (known) return yield* this.gather(known); // it has grown since
      const finder = clipdownRows.finder(scroller);
      try {
        if (room !== null) {
          this.scroll(scroller, room - scroller.clientHeight / 2);
          yield "frame";
          if (!finder.hasChanged) yield "rows";
          // The person's own page is not scrolled further for what was only a blank space.
          if (!finder.hasChanged && this.plan.onlyLists) return;
        }
        let list = finder.next();
        if (!list) yield* this.toStart(scroller);
        const screenDown = () => scroller.scrollTop + scroller.clientHeight;
        while (!list && (yield* this.move(scroller, screenDown))) {
          yield room === null ? "frame" : "rows";
          list = finder.next();
        }
        for (list ??= finder.next(); list; list = finder.next()) {
          lists.push(list);
          yield* this.toStart(scroller);
          yield "rows";
          yield* this.gather(list);
        }
        // Blank room that moves as the page is scrolled belongs to a list that was not understood.
        const roomNow =
          room !== null && !lists.length && finder.hasLosses ? roomIn(scroller) : null;
        if (
          room !== null &&
          roomNow !== null &&
          Math.abs(roomNow - room) > scroller.clientHeight / 2
        )
          this.warnings.add(ROWS_MISSING);
      } finally {
        finder.stop();
      }
    }

    /** @type {(list: VirtualList) => AsyncGenerator<Pause>} from here to the end */
    async *gather(list) {
      const { scroller } = list;
      let futile = 0;
      /** Takes in the rows at the screen, and says where to go next. */
      const target = () => {
        const { scrollTop, clientHeight } = scroller;
        const seen = list.look();
        if (!list.join(seen)) this.warnings.add(ROWS_MISSING);
        const last = seen.at(-1);
        if (!last) return scrollTop + clientHeight / 2;
        // The last row stays in view, so that the next window overlaps this one. Until rows are
        // seen to leave, they may be lazy sections, of which none may be passed over.
        const reach = list.hasLostRows ? Number.POSITIVE_INFINITY : scrollTop + clientHeight;
        const overlapping = Math.max(last.top, last.bottom - clientHeight / 2);
        return Math.min(reach, Math.max(overlapping, scrollTop + clientHeight / 4));
      };
      const isFilled = () => list.isFilled(list.look());
      do {
        if (list.rows.length >= MAX_ROWS) {
          return this.stop(`Only the first ${list.rows.length} rows of a longer list were read.`);
        }
        if (!list.hasLostRows) yield "frame"; // such rows are filled once they are seen to be in view
        let looks = 0;
        const allowed = QUICK_LOOKS + (futile < FUTILE_WAITS ? ROW_WAITS.length : 1);
        for (; looks < allowed && !isFilled(); looks += 1) {
          if (looks < QUICK_LOOKS) await nextTask();
          else yield ROW_WAITS[looks - QUICK_LOOKS];
          if (this.isAtEdge && ROW_WAITS[looks - QUICK_LOOKS] === "rows") break; // `move` waits here
        }
        futile = looks < allowed || isFilled() ? 0 : futile + 1;
      } while (yield* this.move(scroller, target));
      const unread = Math.min(list.end(), scroller.scrollHeight) - (list.rows.at(-1)?.bottom ?? 0);
      if (
        !this.isOver &&
        list.hasLostRows &&
        scroller.scrollTop > 0 &&
        unread > 2 * scroller.clientHeight
      )
        this.warnings.add(ROWS_MISSING);
    }

    /** @type {(scroller: Element) => AsyncGenerator<Pause>} a chat loads its past at the top */
    async *toStart(scroller) {
      let height = scroller.scrollHeight;
      const start = () => {
        // At the very top, the browser does not keep its place when rows are put above it.
        if (scroller.scrollHeight > height)
          this.scroll(scroller, scroller.scrollTop + scroller.clientHeight);
        height = scroller.scrollHeight;
        return -height;
      };
      if (this.scroll(scroller, -height)) {
        while (yield* this.move(scroller, start)) yield "frame";
      }
      this.isAtEdge = false;
    }

    /**
     * Scrolls on, waiting for more to load at an end. Says whether there was anywhere to go.
     * @type {(scroller: Element, target: () => number) => AsyncGenerator<Pause, boolean>}
     */
    async *move(scroller, target) {
      const { isAtEdge } = this;
      const seconds = (performance.now() - this.started) / 1000;
      let top = target();
      if (seconds > this.plan.seconds) {
        this.stop("Time ran out before the end of a long list or page was reached.");
        return false;
      }
      if (!this.scroll(scroller, top)) {
        yield "settle";
        top = target();
        if (!this.scroll(scroller, top)) return false;
      }
      if (!isAtEdge) return true;
      this.loads += 1;
      if (this.loads < MAX_LOADS && seconds < this.plan.feedSeconds) return true;
      if (!this.isOver) {
        this.stop(
          `The page loads more whenever it is scrolled. Reading stopped after ${this.loads} loads.`,
        );
      }
      return false;
    }

    /** @param {string} warning */
    stop(warning) {
      this.isOver = true;
      this.warnings.add(warning);
    }

    /** @type {(scroller: Element, top: number) => boolean} whether it moved */
    scroll(scroller, top) {
      const before = scroller.scrollTop;
      scroller.scrollTo({ top, behavior: "instant" });
      if (Math.abs(scroller.scrollTop - before) < 1) return false;
      const after = scroller.scrollTop;
      this.isAtEdge =
        Math.abs(after - top) >= 1 || after + scroller.clientHeight >= scroller.scrollHeight - 1;
      // The browser's own event waits for the next frame, which a background tab never has.
      const isPage = scroller === pageScroller();
      (isPage ? document : scroller).dispatchEvent(new Event("scroll", { bubbles: isPage }));
      return true;
    }
  }

  /** @param {Pause} pause a tab has no view of the network, so it can only give it a moment */
  const wait = (pause) =>
    new Promise((resolve) => {
      if (pause === "frame") requestAnimationFrame(() => nextTask().then(resolve));
      setTimeout(resolve, pause === "frame" ? FRAME_MS : PAUSE_MS[pause]);
    });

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
