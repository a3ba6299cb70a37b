// Watches a frame's text, and says how finished the frame looks. Runs before the page's scripts,
// after clock.js; settle.py decides what to wait for.
(() => {
  const EMPTY_LENGTH = 12; // characters outside menus
  const SPARSE_LENGTH = 80;
  const ALONE_LENGTH = 200; // with less than this, a loading sign is all that the page shows
  const AMPLE_LENGTH = 3000;
  const SHRINKAGE = 16; // characters; a page that loses more starts to grow anew
  const FRESH_STARTS = 4; // but a carousel does so for ever
  const IDLE_CHANGES = 6; // then text that changes without growing is a ticker
  const MIN_SIGN_SIDE = 14; // px; smaller ones are "live" dots
  const MIN_SKELETON_WIDTH = 80;
  const MIN_HOLE_WIDTH = 300;
  const MIN_FRAME_HEIGHT = 100;
  const CHALLENGE_LENGTH = 2500; // of its text, and of its markup:
  const CHALLENGE_MARKUP = 200_000;
  const MAX_CANDIDATES = 200;
  const IDLE_WAIT_MS = 150;
  const MENUS = "nav, header, footer, aside, [role=navigation], [role=banner], [role=contentinfo]";
  const SIGNS =
    "[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:not([value]), " +
    ["spinner", "skeleton", "shimmer", "loader", "loading", "placeholder-glow"]
      .map((word) => `[class*=${word} i], [id*=${word} i]`)
      .join();
  const SIGN_ANIMATION = /spin|rotat|shimmer|pulse|load|skeleton|wave/i;
  const WAITING_WORDS =
    "loading|please wait|one moment|fetching|preparing|processing|generating|redirecting|" +
    "connecting|initiali[sz]ing|pending|queued|wird geladen|lädt|laden|chargement|cargando|" +
    "carregando|caricamento|загрузка|加载中|正在加载|読み込み中|로딩";
  const WAITING = new RegExp(
    `^[^\\p{L}\\n]*(?:(?:${WAITING_WORDS})(?:[^\\p{L}\\n]*|.{0,40}(?:\\.\\.\\.|…|%).{0,12})` +
      "|(?!\\p{L}*thing|coming|during)\\p{L}+ing\\b.{0,30}(?:\\.\\.\\.|…))$",
    "imu",
  );

  const clock = __clipdownClock;
  const RealPromise = Promise;
  const { requestIdleCallback, getComputedStyle } = globalThis;
  /** @type {Set<ShadowRoot>} */
  const roots = new Set();
  let isDirty = true;
  let text = "";
  let longest = 0;
  let freshStarts = 0;
  let idleChanges = 0;
  let longestNudged = -1;
  /** @type {ReturnType<typeof judge> | null} */
  let verdict = null;
  /** @type {Map<IntersectionObserver, Set<Element>>} */
  const watched = new Map();

  const observer = new MutationObserver(() => {
    isDirty = true;
  });
  /** @param {Node} root */
  const observe = (root) =>
    observer.observe(root, {
      subtree: true,
      childList: true,
      characterData: true,
      attributes: true,
    });
  /** @param {ShadowRoot} root */
  function adopt(root) {
    roots.add(root);
    observe(root);
    return root;
  }
  /** @param {ParentNode} parent */
  function adoptDeclared(parent) {
    for (const { shadowRoot } of parent.querySelectorAll("*")) {
      if (shadowRoot) adoptDeclared(adopt(shadowRoot));
    }
  }

  observe(document);
  Element.prototype.attachShadow = new Proxy(Element.prototype.attachShadow, {
    apply: (original, self, values) => adopt(Reflect.apply(original, self, values)),
  });
  const { observe: observeView, unobserve, disconnect } = IntersectionObserver.prototype;
  /** @type {ThisType<IntersectionObserver> & Partial<IntersectionObserver>} */
  const noting = {
    observe(target) {
      observeView.call(this, target);
      watched.set(this, (watched.get(this) ?? new Set()).add(target));
    },
    unobserve(target) {
      unobserve.call(this, target);
      watched.get(this)?.delete(target);
    },
    disconnect() {
      disconnect.call(this);
      watched.delete(this);
    },
  };
  Object.assign(IntersectionObserver.prototype, noting);
  addEventListener("DOMContentLoaded", () => {
    isDirty = true;
    adoptDeclared(document);
    // The browser's own timer for a refresh cannot be run ahead.
    const refresh = document.querySelector("meta[http-equiv=refresh i]")?.getAttribute("content");
    const [, seconds, address] =
      refresh?.match(/^\s*([\d.]+)[\s;,]+(?:url\s*=\s*)?['"]?([^'"]+)/i) ?? [];
    if (Number(seconds) > 0 && !/^\s*javascript:/i.test(address)) {
      setTimeout(() => location.replace(address), Number(seconds) * 1000);
    }
  });

  const liveRoots = () => [...roots].filter((root) => root.host.isConnected);
  /** @param {string} selector */
  const everywhere = (selector) =>
    [document, ...liveRoots()].flatMap((root) => [...root.querySelectorAll(selector)]);
  /** @param {Element} element */
  // biome-ignore lint/performance/useDomNodeTextContent: only what is displayed counts
  const textOf = (element) => /** @type {HTMLElement} */ (element).innerText ?? "";
  /** @param {Element} element */
  const isShown = (element) =>
    element.checkVisibility({ opacityProperty: true, visibilityProperty: true });

  function visibleText() {
    const inRoots = liveRoots().flatMap((root) =>
      [...root.childNodes].map((node) => {
        if (node instanceof Element) return node.localName === "style" ? "" : textOf(node);
        return node instanceof Text ? node.data : "";
      }),
    );
    // With every number alike, a clock or a counter is no change.
    return [document.body ? textOf(document.body) : "", ...inRoots].join("\n").replace(/\d+/g, "0");
  }

  /** @returns {Report["change"]} */
  function measure() {
    if (!isDirty) return null;
    isDirty = false;
    verdict = null;
    const before = text;
    text = visibleText();
    if (text === before) return null;
    const isFreshStart = text.length < longest - SHRINKAGE && freshStarts < FRESH_STARTS;
    if (text.length > longest || isFreshStart) {
      if (isFreshStart) freshStarts += 1;
      longest = text.length;
      idleChanges = 0;
      clock.progressed();
      return "progress";
    }
    idleChanges += 1;
    return idleChanges <= IDLE_CHANGES ? "change" : null;
  }

  /** @param {Element} element a spinner or a skeleton says nothing, or very little */
  function isSign(element) {
    if (/^(?:img|picture|video|iframe|html|body)$/.test(element.localName)) return false;
    const { width, height, right } = element.getBoundingClientRect();
    if (width < MIN_SIGN_SIDE || height < MIN_SIGN_SIDE / 2 || right < 0) return false;
    if (!isShown(element) || element.querySelector("img, video, input, button")) return false;
    // Pictures and players are not loaded, so their placeholders stay.
    if (element.closest(`${MENUS}, figure, picture, button, [class*=player i]`)) return false;
    return element.ariaBusy === "true" || textOf(element).length < SPARSE_LENGTH / 2;
  }

  function showsLoading() {
    if (WAITING.test(text)) return true;
    if (everywhere(SIGNS).slice(0, MAX_CANDIDATES).some(isSign)) return true;
    return animations().some((animation) => {
      const { target } = /** @type {KeyframeEffect} */ (animation.effect);
      if (!target || !isEndless(animation) || textOf(target).trim()) return false;
      const name = /** @type {CSSAnimation} */ (animation).animationName ?? "";
      return (
        (SIGN_ANIMATION.test(name) || target.clientWidth > MIN_SKELETON_WIDTH) && isSign(target)
      );
    });
  }

  /** An empty box that a script could find by name, and fill. */
  const hasHole = () =>
    everywhere(":is(div, section, article, ul, ol, tbody)[id]:empty")
      .slice(0, MAX_CANDIDATES)
      .some(
        (box) =>
          box.clientWidth >= MIN_HOLE_WIDTH &&
          !box.closest(MENUS) &&
          !/\bads?\b|gpt|modal|portal|toast|announce|overlay|fb-root|status|live|top/i.test(
            box.id,
          ) &&
          getComputedStyle(box).position === "static" &&
          ![...roots].some(({ host }) => host === box),
      );

  /** @returns {Pick<Report, "look" | "blank">} */
  function judge() {
    const isMinor = innerWidth < MIN_HOLE_WIDTH || innerHeight < MIN_FRAME_HEIGHT;
    if (isMinor) return { look: "empty", blank: false }; // a widget is never waited for
    /** @param {string} words */
    const size = (words) => words.replace(/\d+/g, "0").replace(/\s+/g, "").length;
    const menus = everywhere(MENUS).filter((menu) => !menu.parentElement?.closest(MENUS));
    const inMenus = menus.filter(isShown).reduce((sum, menu) => sum + size(textOf(menu)), 0);
    const hasFrame = everywhere("iframe, frame").some(
      (frame) => frame.clientHeight >= MIN_FRAME_HEIGHT,
    );
    const length = size(text) - inMenus + (hasFrame ? EMPTY_LENGTH : 0);
    const isLoading = showsLoading();
    const sign = WAITING.exec(text)?.[0] ?? "";
    const blank = length <= size(sign) && (isLoading || !document.images.length);
    // Long pages nearly all have empty boxes for advertisements, and many a spinner in a widget.
    if (length > AMPLE_LENGTH && document.readyState !== "loading") {
      return { look: isLoading ? "sparse" : "full", blank };
    }
    if (isLoading) return { look: length < ALONE_LENGTH ? "waiting" : "loading", blank };
    if (length < EMPTY_LENGTH) return { look: "empty", blank };
    const main = document.querySelector("main, [role=main]");
    const isMainBlank = main && !roots.size && !hasFrame && !textOf(main).trim();
    if (isMainBlank || document.readyState === "loading") return { look: "loading", blank };
    return { look: length < SPARSE_LENGTH || hasHole() ? "sparse" : "full", blank };
  }

  /**
   * A feed that does not fill the window cannot be scrolled, and its end never leaves the view.
   * In a smaller window, the person's scrolling would have asked it for more.
   */
  function nudge() {
    if (document.documentElement.scrollHeight > innerHeight + 1) return;
    document.dispatchEvent(new Event("scroll", { bubbles: true }));
    for (const [watcher, targets] of watched) {
      for (const target of targets) {
        unobserve.call(watcher, target);
        observeView.call(watcher, target);
      }
    }
  }

  const animations = () => [document, ...liveRoots()].flatMap((root) => root.getAnimations());
  /** @param {Animation} animation */
  const isEndless = (animation) => animation.effect?.getComputedTiming().endTime === Infinity;

  /** Content fades in, and routers wait for a transition's end. */
  function finishTransitions() {
    const passing = animations().filter(
      (animation) =>
        animation.playState === "running" &&
        animation.playbackRate !== 0 &&
        animation.timeline === document.timeline &&
        !isEndless(animation),
    );
    for (const animation of passing) animation.finish();
    isDirty ||= passing.length > 0;
  }

  /** @type {Watch} */
  const watch = {
    report() {
      finishTransitions();
      const change = measure();
      const isShort = !verdict && window === top && text.length < CHALLENGE_LENGTH;
      const markup = isShort ? document.documentElement?.outerHTML : undefined;
      verdict ??= judge();
      return {
        change,
        ...verdict,
        markup: markup && markup.length < CHALLENGE_MARKUP ? markup : undefined,
      };
    },
    frame: () =>
      new RealPromise((resolve) => {
        // Observers are told in a task after the frame. A frame out of sight is never painted.
        clock.realFrame(() => clock.nextTask().then(resolve));
        clock.realTimeout(resolve, IDLE_WAIT_MS);
      }),
    async afterScroll(horizon) {
      await watch.frame();
      clock.progressed();
      await clock.hurry(horizon);
    },
    has: (selector) => everywhere(selector).length > 0,
    hasClosed: () => liveRoots().some((root) => root.mode === "closed"),
    async drain(horizon) {
      if (longestNudged !== longest) nudge();
      longestNudged = longest;
      clock.finishAnimation(horizon);
      await watch.frame();
      return new RealPromise((resolve) => {
        requestIdleCallback(({ didTimeout }) => resolve(!didTimeout), { timeout: IDLE_WAIT_MS });
      });
    },
  };
  Object.defineProperty(globalThis, "__clipdownWatch", { value: watch, configurable: true });
})();
