// A clock that can be run ahead, in a page or a worker, so that nobody sleeps for a timer.
//
// Timers are told apart by the place in the code that set them. That is how a poller is
// recognised: the same place keeps making requests, and no content comes of them.
(() => {
  if ("__clipdownClock" in globalThis) return; // a frame's first document shares its window
  const FRUITLESS_POLLS = 5; // then a finished page's poller is parked
  const EARLY_POLLS = 2; // an unfinished page polls for a server that needs real time
  const HURRIED_POLLS = 20; // a server is not asked faster than this, even fruitfully
  const FRUITLESS_COST_MS = 250; // of running a finished page's clock or animation ahead
  const FIRST_ID = 1_000_000; // clear of any timers that were set before this script ran
  const SLICE_MS = 250; // the page may start a request that only the browser can see
  const SLICE_COST_MS = 30;
  const MAX_SKIPPED_MS = 180_000; // content that is still coming by then never ends

  const { setTimeout, clearTimeout, MessageChannel, Date: RealDate, Error: RealError } = globalThis;
  const RealPromise = Promise; // a stand-in of the page's may rely on timers
  const realNow = performance.now.bind(performance);
  const requestFrame = globalThis.requestAnimationFrame?.bind(globalThis);

  /**
   * @typedef {{polls: number, hurried: number, cost: number}} Site since the last progress,
   *   but for `hurried`
   * @typedef {{run: () => void, due: number, every: number | null, site: Site, handle?: number}} Timer
   */
  /** @type {Map<number, Timer>} */
  const timers = new Map();
  /** @type {Map<string, Site>} */
  const sites = new Map();
  /** @type {Site | null} the site whose callback, or its promises, are running */
  let running = null;
  let hasRequested = false;
  let lastId = FIRST_ID;
  let skipped = 0;
  let skippedAtProgress = 0;
  let hurrying = false;
  let skippedAtReason = 0;
  let known = { growth: 0, reasons: 0 };
  let isFinished = false;
  let hasParked = false;
  let framesAsked = 0;

  const now = () => realNow() + skipped;
  const channel = new MessageChannel();
  /** @type {(() => void)[]} */
  const afterTask = [];
  channel.port1.onmessage = () => afterTask.shift()?.();
  /** @returns {Promise<void>} */
  const nextTask = () =>
    new RealPromise((resolve) => {
      afterTask.push(resolve);
      channel.port2.postMessage(null);
    });

  /** @type {(id: number, timer: Timer) => void} */
  function arm(id, timer) {
    clearTimeout(timer.handle);
    const onTime = () => {
      if (isFinished && timer.site.polls >= FRUITLESS_POLLS) hasParked = true;
      else if (!hurrying) fire(id, timer);
    };
    timer.handle = setTimeout(onTime, Math.ceil(timer.due - now()));
  }

  function armAll() {
    hasParked = false;
    // Those that are overdue run in the order of their arming.
    for (const [id, timer] of [...timers].sort(([, a], [, b]) => a.due - b.due)) arm(id, timer);
  }

  /** @type {(id: number, timer: Timer) => void} */
  function fire(id, timer) {
    clearTimeout(timer.handle);
    if (timer.every === null) {
      timers.delete(id);
    } else {
      timer.due = now() + Math.max(timer.every, 1);
      arm(id, timer);
    }
    running = timer.site;
    nextTask().then(() => {
      if (running === timer.site) running = null;
    });
    try {
      timer.run();
    } catch (error) {
      reportError(error);
    }
  }

  /** @param {boolean} repeats */
  const setter =
    (repeats) =>
    /** @type {(handler: TimerHandler, delay?: number, ...values: unknown[]) => number} */
    (handler, delay = 0, ...values) => {
      const wait = Math.max(delay | 0, 0);
      const place = `${new RealError().stack}`;
      const site = sites.get(place) ?? { polls: 0, hurried: 0, cost: 0 };
      sites.set(place, site);
      const run =
        typeof handler === "function"
          ? () => handler.apply(globalThis, values)
          : () => new Function("code", "(0, eval)(code)")(`${handler}`);
      const timer = { run, due: now() + wait, every: repeats ? wait : null, site };
      lastId += 1;
      timers.set(lastId, timer);
      arm(lastId, timer);
      return lastId;
    };

  /** @param {unknown} id */
  function clear(id) {
    clearTimeout(Number(id) > FIRST_ID ? timers.get(Number(id))?.handle : Number(id));
    timers.delete(Number(id));
  }

  /** @type {(owner: any, name: string) => void} */
  function noteRequests(owner, name) {
    owner[name] = new Proxy(owner[name], {
      apply(original, self, values) {
        if (running) {
          running.polls += 1;
          if (hurrying) running.hurried += 1;
          running = null;
        }
        hasRequested = true;
        return Reflect.apply(original, self, values);
      },
    });
  }

  Object.assign(globalThis, {
    setTimeout: setter(false),
    setInterval: setter(true),
    clearTimeout: clear,
    clearInterval: clear,
  });
  // Every message would be sent to us, and a page can log without end.
  for (const name of ["log", "info", "warn", "error", "debug", "trace", "table", "dir"]) {
    Object.assign(console, { [name]: () => {} });
  }
  noteRequests(globalThis, "fetch");
  if (globalThis.XMLHttpRequest) noteRequests(XMLHttpRequest.prototype, "send");

  // Every way to read the time moves with the timers, or a debounce would wait all over again.
  const realDateNow = RealDate.now;
  RealDate.now = () => realDateNow() + Math.ceil(skipped);
  performance.now = now;
  globalThis.Date = new Proxy(RealDate, {
    construct: (target, values, kind) =>
      Reflect.construct(target, values.length ? values : [RealDate.now()], kind),
  });
  RealDate.prototype.constructor = Date;
  if (requestFrame) {
    globalThis.requestAnimationFrame = (callback) => {
      framesAsked += 1;
      return requestFrame((time) => callback(time + skipped));
    };
  }

  /** @param {Timer} timer */
  const mayHurry = ({ site }) =>
    site.polls < FRUITLESS_POLLS &&
    site.hurried < HURRIED_POLLS &&
    (site.cost < FRUITLESS_COST_MS || !isFinished);

  /** @param {number} limit the earliest timer that may be run ahead, if it is due by then */
  function earliest(limit) {
    /** @type {[number, Timer] | null} */
    let first = null;
    for (const entry of timers) {
      const timer = entry[1];
      if (timer.due <= limit && mayHurry(timer) && timer.due < (first?.[1].due ?? Infinity)) {
        first = entry;
      }
    }
    return first;
  }

  /** @param {number} span timers that are not hurried stay in real time */
  function skip(span) {
    if (span <= 0) return;
    skipped += span;
    for (const timer of timers.values()) if (!mayHurry(timer)) timer.due += span;
  }

  /** @param {number} horizon how far past the last progress the clock may be run */
  const limitOf = (horizon) => now() + Math.max(0, horizon - (skipped - skippedAtProgress));

  /** @type {Clock} */
  const clock = {
    realNow,
    nextTask,
    realTimeout: (callback, delay) => setTimeout(callback, delay),
    realFrame: (callback) => requestFrame?.(callback),

    progressed() {
      skippedAtProgress = skipped;
      for (const site of sites.values()) Object.assign(site, { polls: 0, cost: 0 });
      if (hasParked) armAll();
    },

    outlook({ growth, reasons, finished, horizon }) {
      if (reasons !== known.reasons) skippedAtReason = skipped;
      if (reasons !== known.reasons || growth !== known.growth) clock.progressed();
      known = { growth, reasons };
      isFinished = finished;
      if (hasParked && !finished) armAll();
      const limit = limitOf(horizon);
      const soon = [...timers.values()].filter((timer) => timer.due <= limit);
      return {
        timers: soon.some(mayHurry),
        polling: soon.some(({ site }) => site.polls >= EARLY_POLLS),
        paced: soon.some(({ site }) => site.hurried >= HURRIED_POLLS && site.polls < EARLY_POLLS),
        endless: skipped - skippedAtReason > MAX_SKIPPED_MS,
      };
    },

    async hurry(horizon) {
      if (hurrying) return;
      const started = realNow();
      const limit = limitOf(horizon);
      let next = earliest(limit);
      const sliceEnd = Math.min(limit, Math.max(next?.[1].due ?? 0, now() + SLICE_MS));
      hurrying = true;
      hasRequested = false;
      while (next && !hasRequested && realNow() - started < SLICE_COST_MS) {
        const [id, timer] = next;
        const before = realNow();
        skip(timer.due - now());
        fire(id, timer);
        await nextTask();
        timer.site.cost += realNow() - before;
        next = earliest(sliceEnd);
      }
      hurrying = false;
      armAll();
    },

    finishAnimation(horizon) {
      const isAnimating = framesAsked > 1;
      const span = limitOf(horizon) - now();
      framesAsked = 0;
      if (!isAnimating) return;
      skip(span);
      armAll();
    },
  };
  Object.defineProperty(globalThis, "__clipdownClock", { value: clock });
})();
