// The page as a person sees it, as plain HTML. The extension and the headless browser both run
// this file, in an isolated world; page.d.ts describes what it defines.
//
// Shadow roots, slots and frames are flattened. What stylesheets decide is written as inline
// style, and only where it differs from the tag's default. Hidden parts are marked, not dropped:
// whether a closed tab panel is content is for the pipeline to say.
globalThis.clipdownPage ??= (() => {
  const MAX_LENGTH = 50_000_000;
  const MAX_DEPTH = 500; // an HTML parser flattens what lies deeper
  const SCRIPT_HEAD = 2000; // enough to recognise a bot check by
  const MIN_FRAME_SIDE = 20;
  const PLAYER_SHARE = 0.5; // of a frame's area, above which its text is only the controls
  const OFF_SCREEN = -500;
  const MIN_FONT_SIZE = 2;
  const BOLD = 600;
  const SAME_COLOR = 8; // in each channel
  const MAX_LAYERS = 20; // backgrounds come early among their siblings
  const PALE = /^rgb\((?:2[2-5]\d(?:, )?){3}\)$/;
  const { ELEMENT_NODE: ELEMENT, TEXT_NODE: TEXT } = Node;
  const WHITE = "rgb(255, 255, 255)";
  const HTML = "http://www.w3.org/1999/xhtml";

  /** @param {string} names */
  const tags = (names) => new Set(names.split(" "));
  const SKIPPED = tags("style template noscript noframes noembed clipdown-ui");
  const UNSTYLED = tags("script link meta base title br wbr source track col option");
  const VOID = tags("area base br col embed hr img input link meta param source track wbr");
  const REPLACED = tags("img picture video audio canvas iframe input select textarea object embed");
  const BLOCKS = tags(
    "address article aside blockquote body caption center colgroup dd details dialog dir div dl " +
      "dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li " +
      "main menu nav ol p pre search section summary table tbody td tfoot th thead tr ul",
  );
  const MENUS = tags("nav header footer dialog");
  const ROW_GROUPS = tags("thead tbody tfoot");
  const TABLE_PARTS = tags("caption colgroup col thead tbody tfoot tr td th");
  const STRUCTURES = tags("table thead tbody tfoot tr td th ul ol li dl dd blockquote details");
  /** @type {Record<string, string | undefined>} */
  const RENAMED = { xmp: "pre", plaintext: "pre", frameset: "div", frame: "iframe" };
  /** @type {Record<string, string>} */
  const ENTITIES = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
  const ADDRESSES = tags("href src poster data-src");
  // Declarations that carry meaning. The rest are layout, or are judged here from computed style.
  const MEANINGFUL_STYLE =
    /(?<=^|;)\s*(?:font-(?:weight|style|family)|text-(?:align|decoration[\w-]*)|top|vertical-align|list-style[\w-]*)\s*:[^;]*/gi;
  const REVEALED_ON_SCROLL = /\b(?:aos|wow|reveal|animat|fade|elementor-invisible)/i;
  const FORMULA = ".katex, .MathJax, mjx-container, math";

  /** @type {WeakMap<Element, ShadowRoot>} */
  const closedRoots = new WeakMap();
  const extensionDom = globalThis.chrome?.dom;
  // The only built-in elements that can have a shadow root.
  const BOX_HOSTS = tags("article aside blockquote body div footer header main nav section");
  const TEXT_HOSTS = tags("h1 h2 h3 h4 h5 h6 p span");

  /**
   * @param {Element & {openOrClosedShadowRoot?: ShadowRoot | null}} element
   * @param {string} name
   */
  function shadowRootOf(element, name = element.localName) {
    const isText = TEXT_HOSTS.has(name);
    if (!isText && !BOX_HOSTS.has(name) && !name.includes("-")) return null;
    const root = element.shadowRoot ?? closedRoots.get(element) ?? element.openOrClosedShadowRoot;
    if (root || !extensionDom || element.namespaceURI !== HTML) return root ?? null;
    // Chromium's call is slow, and an anonymous span that has content of its own is no component.
    if (isText && element.firstChild && !element.id) return null;
    return extensionDom.openOrClosedShadowRoot(/** @type {HTMLElement} */ (element)) ?? null;
  }

  /**
   * @param {Node} node
   * @returns {node is Element}
   */
  const isElement = (node) => node.nodeType === ELEMENT;

  /** @param {Node} node */
  function childrenOf(node) {
    let parent = node;
    if (isElement(node)) {
      if (node.localName === "slot") {
        const assigned = /** @type {HTMLSlotElement} */ (node).assignedNodes?.();
        if (assigned?.length) return [...assigned];
      }
      parent = shadowRootOf(node) ?? node;
    }
    const children = [];
    for (let child = parent.firstChild; child; child = child.nextSibling) children.push(child);
    return children;
  }

  /** @type {(node: Node) => Element | null} */
  const parentOf = (node) =>
    node.parentElement ?? /** @type {ShadowRoot | null} */ (node.parentNode)?.host ?? null;

  /** @type {(selector: string, root?: ParentNode) => boolean} */
  const has = (selector, root = document) =>
    root.querySelector(selector) !== null ||
    [...root.querySelectorAll("*")].some((element) => {
      const inner = shadowRootOf(element);
      return inner !== null && has(selector, inner);
    });

  // What a person sees

  /** @param {Element} element */
  const styleOf = (element) => getComputedStyle(element);
  /** @param {string} color a computed one */
  const isClear = (color) => color.startsWith("rgba(") && color.endsWith(", 0)");
  /** @param {CSSStyleDeclaration} style */
  const isPositioned = ({ position }) => position === "absolute" || position === "fixed";
  /** @param {CSSStyleDeclaration} style */
  const isAnimated = (style) =>
    /[1-9]/.test(style.transitionDuration) || style.animationName !== "none";

  /**
   * Sections that fade in as they scroll into view are content, although not seen yet.
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   */
  const awaitsReveal = (element, style) =>
    !isPositioned(style) &&
    (isAnimated(style) ||
      style.transform !== "none" ||
      REVEALED_ON_SCROLL.test(`${element.getAttribute("class")} ${element.getAttributeNames()}`));

  /**
   * Whether a displayed box is clipped to nothing or moved off the page.
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   */
  function isOutOfSight(element, style) {
    const positioned = isPositioned(style);
    const clips = style.overflowY !== "visible";
    if (!positioned && !clips) return false;
    if (positioned && /^rect\((?:[01]px,? ?){4}\)$/.test(style.clip)) return true;
    if (/^inset\((?:50|100)%\)$/.test(style.clipPath)) return true;
    // A part of a closed panel has no box, which says nothing about the part itself.
    const box = element.getClientRects()[0];
    if (!box) return false;
    if (positioned && style.direction === "ltr" && Number.parseFloat(style.left) < OFF_SCREEN) {
      return box.right < 0;
    }
    if (positioned && Number.parseFloat(style.top) < OFF_SCREEN) {
      return box.bottom + scrollY < 0;
    }
    if (!clips || style.display === "inline" || (box.width > 1 && box.height > 1)) return false;
    // An accordion's panel slides open; and a box does not clip what is positioned outside it.
    return !isAnimated(style) && (positioned || element.scrollHeight > 1);
  }

  /**
   * How a transparent or invisible element counts: "whole" hides all of it, "text" only its own
   * text, as a descendant is visible again, and "passing" nothing, as it is about to be shown.
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   */
  function veilOf(element, style) {
    const transparent = style.opacity === "0";
    if (!transparent && style.visibility === "visible") return null;
    if (element.localName === "body" || awaitsReveal(element, style)) return "passing";
    if (transparent) return "whole";
    const inside = [...element.querySelectorAll("*")];
    return inside.some((part) => styleOf(part).visibility === "visible") ? "text" : "whole";
  }

  /** @param {string} color a computed one; none of the channels if it is not in sRGB */
  const channelsOf = (color) =>
    (color.startsWith("rgb") ? (color.match(/\d+/g) ?? []) : []).slice(0, 3).map(Number);

  /**
   * Whether an element's own text is painted so that it cannot be read.
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   */
  function isTextIllegible(element, style) {
    if (Number.parseFloat(style.fontSize) < MIN_FONT_SIZE) return true;
    // A heading that a picture replaces still says what the picture says.
    if (Number.parseFloat(style.textIndent) < OFF_SCREEN) return !/^h\d$/.test(element.localName);
    const { color } = style;
    if (!PALE.test(color) && !isClear(color)) return false;
    if (style.textShadow !== "none" || style.webkitTextStrokeWidth !== "0px") return false;
    if (style.webkitTextFillColor !== color || isAnimated(style)) return false;
    const behind = colorBehind(element);
    if (behind === null || isClear(color)) return behind !== null;
    const paper = channelsOf(behind);
    return channelsOf(color).every((channel, at) => Math.abs(channel - paper[at]) <= SAME_COLOR);
  }

  /**
   * The plain colour behind an element, or null wherever a picture or a layer may be there.
   * @param {Element} element
   */
  function colorBehind(element) {
    const line = [];
    let color = "";
    /** @type {Element | null} */
    let box = element;
    for (; box && !color; box = parentOf(box)) {
      const style = styleOf(box);
      if (style.backgroundImage !== "none" || style.mixBlendMode !== "normal") return null;
      if (style.position !== "static" || style.display === "grid") return null;
      if (!isClear(style.backgroundColor)) color = style.backgroundColor;
      line.push(box);
    }
    if (!color && (window !== window.top || styleOf(element).colorScheme !== "normal")) return null;
    if (color && !PALE.test(color)) return color;
    const { top, bottom } = element.getBoundingClientRect();
    /** @param {Element} layer */
    const liesBehind = (layer) => {
      const { position } = styleOf(layer);
      if (position !== "absolute")
        return position === "fixed" && layer.clientHeight > innerHeight / 2;
      const place = layer.getBoundingClientRect();
      return place.top <= top && place.bottom >= bottom;
    };
    /** @param {Element} holder */
    const hasLayer = (holder) =>
      ["::before", "::after"].some((part) => isPositioned(getComputedStyle(holder, part))) ||
      childrenOf(holder).filter(isElement).slice(0, MAX_LAYERS).some(liesBehind);
    return line.some(hasLayer) ? null : color || WHITE;
  }

  /**
   * The display to write, or "" where the tag already says it.
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   * @param {string} display
   * @param {Place} place
   */
  function displayOf(element, style, display, place) {
    const name = element.localName;
    if (place.isRow) return BLOCKS.has(name) ? "" : "block";
    if (BLOCKS.has(name)) {
      if ((name !== "div" && name !== "p") || !display.startsWith("inline")) return "";
      // Columns of a layout are inline boxes too, but they hold blocks.
      if (element.querySelector("p, div, ul, ol, table, pre, h1, h2, h3, h4")) return "";
      return display === "inline" ? display : "inline-block";
    }
    if (REPLACED.has(name) || display === "contents" || display.startsWith("ruby")) return "";
    if (display.startsWith("inline")) {
      const touches =
        element.nextSibling?.nodeType === ELEMENT || element.previousSibling?.nodeType === ELEMENT;
      return touches && !place.verbatim && /[1-9]/.test(style.marginLeft + style.marginRight)
        ? "inline-block"
        : "";
    }
    if (style.float !== "none") return ""; // a drop cap is still part of its word
    if (!place.sideBySide && display !== "table-cell" && !isPositioned(style)) return "block";
    // Headlines are split into letters in order to animate them.
    return element.textContent?.length === 1 ? "" : "inline-block";
  }

  /** @param {CSSStyleDeclaration} style of text that has line breaks, outside `pre` */
  function spacingOf({ whiteSpace, fontFamily }) {
    if (!/^(?:pre|break)/.test(whiteSpace)) return "";
    const isCode = whiteSpace === "pre" && fontFamily.includes("monospace");
    return isCode
      ? "white-space:pre;font-family:monospace;"
      : `white-space:${whiteSpace === "pre-line" ? whiteSpace : "pre-wrap"};`;
  }

  /**
   * What a stylesheet makes a span mean: emphasis in a sentence, or a gutter in code.
   * @param {Element} span
   * @param {CSSStyleDeclaration} style
   * @param {Place} inside
   */
  function emphasisOf(span, style, inside) {
    const parent = span.parentElement;
    if (!parent || !span.hasAttribute("class")) return "";
    if (inside.verbatim) {
      const isGutter = style.userSelect === "none" && styleOf(parent).userSelect !== "none";
      return isGutter ? "user-select:none;" : "";
    }
    let marks = style.textDecorationLine.includes("line-through")
      ? "text-decoration:line-through;"
      : "";
    if (parent.localName !== "p") return marks;
    const around = styleOf(parent);
    if (Number(style.fontWeight) >= BOLD && Number(around.fontWeight) < BOLD)
      marks += "font-weight:700;";
    if (style.fontStyle === "italic" && around.fontStyle !== "italic")
      marks += "font-style:italic;";
    return marks;
  }

  // Writing

  /**
   * What an element needs to know of those around it.
   * @typedef {object} Place
   * @property {string} parent the tag that was written around it
   * @property {number} depth
   * @property {boolean} sideBySide its parent lays blocks out within a line
   * @property {boolean} verbatim inside `pre`
   * @property {boolean} linked inside `a`
   * @property {boolean} veiled inside something invisible that is already accounted for
   * @property {boolean} [isRow]
   * @property {boolean} inMenu
   * @property {boolean} unseen in a closed menu, whose styles are costly and of no use
   */

  /** @type {(parent: string) => Place} */
  const placeIn = (parent) => ({
    parent,
    depth: 0,
    sideBySide: false,
    verbatim: false,
    linked: false,
    veiled: false,
    inMenu: false,
    unseen: false,
  });

  /** @param {string} text */
  const escaped = (text) =>
    /[&<>"]/.test(text) ? text.replace(/[&<>"]/g, (mark) => ENTITIES[mark]) : text;

  /**
   * Scripts can build tables that a parser would take apart. The tag that keeps the element in
   * its place; "" to write only its content.
   * @param {string} name
   * @param {string} display
   * @param {string} parent
   */
  function tagWithin(name, display, parent) {
    if (parent === "tr") {
      if (name === "td" || name === "th") return name;
      return display === "contents" || display === "inline" ? "" : "td";
    }
    if (parent === "table" || ROW_GROUPS.has(parent)) {
      if (TABLE_PARTS.has(name)) return name;
      return display === "table-row" ? "tr" : "";
    }
    return TABLE_PARTS.has(name) ? "div" : name;
  }

  /**
   * The attributes whose live value differs from the markup's; null removes one.
   * @param {Element} element
   * @returns {Record<string, string | null> | undefined}
   */
  function liveAttributes(element) {
    const name = element.localName;
    if (name === "input") {
      const { type, checked, value } = /** @type {HTMLInputElement} */ (element);
      // Only a button's label: "show password" turns a password into an ordinary field.
      return {
        value: /^(?:submit|button)$/.test(type) ? value : null,
        checked: checked ? "" : null,
      };
    }
    if (name === "img") {
      const { currentSrc, srcset } = /** @type {HTMLImageElement} */ (element);
      const chooses = srcset || element.parentElement?.localName === "picture";
      if (chooses && currentSrc.startsWith("http")) return { src: currentSrc, srcset: null };
    }
  }

  /** @param {Element} element */
  const holdsPage = (element) =>
    element.parentElement?.localName === "body" || element.matches("main, :has(main, h1)");

  class Writer {
    /**
     * @param {SerializeOptions} options
     * @param {Range[]} [ranges] write only what these cover
     */
    constructor(options, ranges) {
      this.options = options;
      this.ranges = ranges;
      /** @type {string[]} */
      this.parts = [];
      this.room = options.maxLength ?? MAX_LENGTH;
      this.blocks = 0;
      /** @type {Element | null} the row that names the columns of selected cells */
      this.header = null;
      /** @type {string | null} set within a frame, whose addresses are relative to its own */
      this.base = null;
    }

    /** @param {string} html */
    counted(html) {
      this.room -= html.length;
      if (this.room < 0) throw new RangeError("The page is too large.");
      return html;
    }

    /** @param {string} html */
    put(html) {
      this.parts.push(this.counted(html));
    }

    /**
     * @param {Element} element
     * @param {string} marks declarations to write in its style
     * @param {Record<string, string | null>} [changes]
     */
    attributes(element, marks, changes = liveAttributes(element)) {
      let html = "";
      let style = marks;
      for (const name of element.getAttributeNames()) {
        let value = element.getAttribute(name) ?? "";
        if (name === "class") {
          html += ` class="${escaped(value)}"`; // half of all attributes
          continue;
        }
        if (name === "style") style += value.match(MEANINGFUL_STYLE)?.join(";") ?? "";
        if (name === "style" || name === "srcdoc" || (changes && name in changes)) continue;
        if (name === "hidden" && !marks.startsWith("display:none")) continue;
        // An open dialog hides the whole page from screen readers, but not from sight.
        if (name === "aria-hidden" && !marks && holdsPage(element)) continue;
        if (this.base) value = this.absolute(name, value);
        if (/^[\w:.-]+$/.test(name)) html += ` ${name}="${escaped(value)}"`;
      }
      for (const name in changes) {
        const value = changes[name];
        if (value !== null) html += ` ${name}="${escaped(value)}"`;
      }
      return style ? `${html} style="${escaped(style)}"` : html;
    }

    /** @type {(name: string, value: string) => string} */
    absolute(name, value) {
      const base = this.base ?? undefined;
      /** @param {string} address */
      const resolved = (address) =>
        URL.canParse(address, base) ? new URL(address, base).href : address;
      if (name.endsWith("srcset")) return value.replace(/(?<=^\s*|,\s+)[^\s,]\S*/g, resolved);
      return ADDRESSES.has(name) && !value.startsWith("#") ? resolved(value) : value;
    }

    /** @param {Node} node the part of a text node that is to be written */
    textOf(node) {
      const text = node.nodeValue ?? "";
      if (!this.ranges) return text;
      const parts = this.ranges.map((range) => {
        const root = /** @type {ShadowRoot} */ (node.getRootNode());
        if (root !== range.startContainer.getRootNode()) {
          // A component's own text counts when the component is selected whole.
          const isCut = [range.startContainer, range.endContainer].some((end) =>
            root.host?.contains(end),
          );
          return isCut ? "" : text;
        }
        if (!range.intersectsNode(node)) return "";
        const start = node === range.startContainer ? range.startOffset : 0;
        return text.slice(start, node === range.endContainer ? range.endOffset : undefined);
      });
      return this.ranges.length > 1 && parts.every((part) => part === text) ? text : parts.join("");
    }

    /** @param {Node} node */
    covers(node) {
      if (this.header && node.contains(this.header)) return true;
      return (
        this.ranges?.some(
          (range) =>
            node.getRootNode() !== range.startContainer.getRootNode() || range.intersectsNode(node),
        ) ?? true
      );
    }

    /**
     * @param {Element} element
     * @param {Place} place
     */
    element(element, place) {
      const name = element.localName;
      if (SKIPPED.has(name)) return;
      if (element === this.header) return this.whole(element, place);
      if (this.ranges && !this.covers(element)) {
        // The selected cells of a row stay in their columns.
        if (place.parent === "tr" && this.ranges?.length === 1) this.put("<td></td>");
        return;
      }
      if (UNSTYLED.has(name)) return this.unstyled(element);
      if (element.namespaceURI !== HTML) {
        // An icon's paths are bulky, and a drawing that holds fields would give their values away.
        const text = element.textContent?.trim() ?? "";
        const isWhole = (text || name !== "svg") && !element.querySelector("input, textarea");
        const outline = () => `<${name}${this.attributes(element, "")}>${escaped(text)}</${name}>`;
        return this.put(isWhole ? element.outerHTML : outline());
      }
      if (place.depth > MAX_DEPTH) return this.put(escaped(element.textContent ?? ""));

      const style = styleOf(element);
      const display = place.unseen ? "" : style.display;
      const veil = place.veiled || display === "none" ? null : veilOf(element, style);
      const hidden =
        !place.unseen &&
        name !== "body" &&
        (display === "none" || veil === "whole" || isOutOfSight(element, style));
      if ((name === "iframe" || name === "frame") && !hidden && this.frame(element)) return;

      let tag = tagWithin(RENAMED[name] ?? name, display, place.parent);
      if (tag === "a" && place.linked) tag = "span"; // a parser would end the outer link here
      if (tag === "slot" || (tag === "body" && this.base)) tag = "";
      if (hidden && !tag) return;
      const opening = this.parts.push("") - 1;
      const { blocks } = this;
      const passesOn = display === "contents" || display === "inline";
      const isRow = display.endsWith("flex") && style.flexDirection.startsWith("row");
      const inMenu = place.inMenu || MENUS.has(name);
      /** @type {Place} */
      const inside = {
        parent: tag || place.parent,
        depth: place.depth + 1,
        sideBySide: passesOn ? place.sideBySide : isRow || display.startsWith("inline"),
        verbatim: place.verbatim || tag === "pre",
        linked: place.linked || tag === "a",
        veiled: place.veiled || hidden || veil === "whole" || veil === "passing",
        inMenu,
        unseen: place.unseen || (hidden && inMenu),
      };
      const hasBreaks = this.content(element, style, inside, veil === "text");
      if (!tag) return;

      let marks = "";
      if (!place.unseen) {
        const shown = hidden ? "none" : displayOf(element, style, display, place);
        marks = shown && `display:${shown};`;
        if (hasBreaks && !inside.verbatim) marks += spacingOf(style);
        if (tag === "span") marks += emphasisOf(element, style, inside);
      }
      if (tag === "p" && this.blocks > blocks) tag = "div"; // a parser would end it at the block
      if (BLOCKS.has(tag)) this.blocks += 1;
      const changes = tag === "ol" ? this.numbering(element) : undefined;
      // A parser drops the line break that follows these tags.
      const lead = tag === "pre" || tag === "textarea" ? "\n" : "";
      const attributes = this.attributes(element, marks, changes);
      this.parts[opening] = this.counted(`<${tag}${attributes}>${lead}`);
      if (!VOID.has(tag)) this.put(`</${tag}>`);
    }

    /**
     * Writes what is inside an element, and says whether its own text has line breaks.
     * @param {Element} element
     * @param {CSSStyleDeclaration} style
     * @param {Place} inside
     * @param {boolean} invisible
     */
    content(element, style, inside, invisible) {
      const name = element.localName;
      if (name === "iframe" || (name === "textarea" && inside.veiled)) return false;
      const collected =
        name === "textarea"
          ? escaped(/** @type {HTMLTextAreaElement} */ (element).value)
          : this.options.lists?.get(element);
      if (collected !== undefined) {
        this.put(collected);
        return false;
      }
      let hasBreaks = false;
      /** @type {boolean | undefined} */
      let illegible;
      const assigned = name === "slot" ? childrenOf(element) : null;
      let child = assigned ? assigned.shift() : (shadowRootOf(element, name) ?? element).firstChild;
      for (; child; child = assigned ? assigned.shift() : child.nextSibling) {
        const { nodeType } = child;
        if (nodeType === ELEMENT) this.element(/** @type {Element} */ (child), inside);
        if (nodeType !== TEXT) continue;
        const text = this.textOf(child);
        hasBreaks ||= text.includes("\n");
        if (!/\S/.test(text)) {
          this.put(text);
          continue;
        }
        illegible ??= invisible || (!inside.veiled && isTextIllegible(element, style));
        this.put(illegible ? `<span style="display:none">${escaped(text)}</span>` : escaped(text));
      }
      return hasBreaks;
    }

    /** @type {(element: Element, place: Place) => void} whether it is selected or not */
    whole(element, place) {
      const writer = new Writer({ maxLength: this.room });
      writer.element(element, place);
      this.put(writer.parts.join(""));
    }

    /** @param {Element} element one that has no look of its own */
    unstyled(element) {
      const name = element.localName;
      if (name === "source" && element.parentElement?.localName === "picture") {
        const picture = element.parentElement.querySelector("img");
        if (picture?.currentSrc.startsWith("http")) return; // the choice is already made
      }
      const changes = name === "base" ? { href: element.baseURI } : undefined;
      this.put(`<${name}${this.attributes(element, "", changes)}>`);
      if (VOID.has(name)) return;
      let text = element.textContent ?? "";
      if (name === "script") {
        const isContent = /ld\+json|math/.test(element.getAttribute("type") ?? "");
        text = isContent ? text : text.slice(0, SCRIPT_HEAD);
        this.put(text.replace(/<(?=\/script|!--)/gi, "\\u003c"));
      } else {
        this.put(escaped(text));
      }
      this.put(`</${name}>`);
    }

    /** @param {Element} list a selection's first item keeps its number */
    numbering(list) {
      if (!this.ranges) return undefined;
      const items = /** @type {HTMLLIElement[]} */ ([...list.querySelectorAll(":scope > li")]);
      const reversed = list.hasAttribute("reversed");
      let number = Number(list.getAttribute("start") ?? (reversed ? items.length : 1));
      for (const item of items) {
        if (item.hasAttribute("value")) number = item.value;
        if (this.covers(item)) break;
        number += reversed ? -1 : 1;
      }
      return { start: String(number) };
    }

    /** @param {Element} element writes a frame's content in its place, if it has any */
    frame(element) {
      const { width, height } = element.getBoundingClientRect();
      // A frame that sizes itself to its content may not have done so yet; a tracker has no width.
      if (width < MIN_FRAME_SIDE || (height < MIN_FRAME_SIDE && height > 0)) return false;
      const { src, contentDocument } = /** @type {HTMLIFrameElement} */ (element);
      let html = this.options.frames?.get(element);
      // With document.domain, a frame of another origin can be reached too.
      if (html === undefined && contentDocument?.defaultView?.origin === globalThis.origin) {
        html = frameContent({ ...this.options, maxLength: this.room }, contentDocument);
      }
      if (!html) return false;
      this.blocks += 1;
      this.put(`<div data-clipdown-frame="${escaped(src)}">${html}</div>`);
      return true;
    }

    /**
     * Writes a part of the page inside the ancestors that give it meaning.
     * @param {Element} part
     */
    excerpt(part) {
      const isRows = /^(?:table|thead|tbody|tfoot|tr)$/.test(part.localName);
      const table = isRows && part.closest("table");
      if (table) {
        const first = table.querySelector("tr");
        this.header = first?.matches("thead > tr, :not(:has(> td))") ? first : null;
        this.ranges ??= [rangeAround(part)];
        part = table;
      }
      const ancestors = [];
      // Words from within a list item or a cell are only words; a whole item needs its list.
      let needsParent = !this.ranges && /^(?:li|dt|dd)$/.test(part.localName);
      for (let box = parentOf(part); box && box.localName !== "body"; box = parentOf(box)) {
        const isStructure = STRUCTURES.has(box.localName);
        ancestors.unshift({ box, tag: isStructure && !needsParent ? "div" : box.localName });
        needsParent &&= !isStructure;
      }
      if (part.localName === "li" && !this.ranges) this.ranges = [rangeAround(part)];
      for (const { box, tag } of ancestors) {
        // Only the class, which may name a code block's language: the person sees this part.
        const names = tag === box.localName ? (box.getAttribute("class") ?? "") : "";
        const link = tag === "a" ? ` href="${escaped(box.getAttribute("href") ?? "")}"` : "";
        const start = tag === "ol" ? ` start="${this.numbering(box)?.start ?? 1}"` : "";
        this.put(`<${tag} class="${escaped(names)}"${link}${start}>`);
      }
      const place = placeIn(ancestors.at(-1)?.tag ?? "body");
      place.verbatim = ancestors.some(({ tag }) => tag === "pre");
      if (part.localName === "li" && !/^[uo]l$/.test(place.parent)) {
        this.content(part, styleOf(part), place, false);
      } else {
        this.element(part, place);
      }
      for (const { tag } of ancestors.reverse()) this.put(`</${tag}>`);
    }
  }

  /** @param {Element} element */
  function rangeAround(element) {
    const range = new Range();
    range.selectNode(element);
    return range;
  }

  /** @param {Range[]} ranges the element that holds them all */
  function holderOf(ranges) {
    const span = ranges[0].cloneRange();
    const last = ranges[ranges.length - 1];
    span.setEnd(last.endContainer, last.endOffset);
    const node = span.commonAncestorContainer;
    return (isElement(node) ? node : parentOf(node)) ?? document.body;
  }

  /** @type {typeof clipdownPage.serialize} */
  function serialize(target, options = {}) {
    const root = document.documentElement;
    if (!root) return "";
    let ranges = !target || "nodeType" in target ? undefined : [target].flat();
    let part = ranges ? holderOf(ranges) : /** @type {Element | null | undefined} */ (target);
    const formula = ranges && part?.closest(FORMULA);
    // A formula is only of use whole.
    if (formula) [part, ranges] = [formula.closest(".katex") ?? formula, undefined];

    const head = new Writer(options);
    head.put(`<!doctype html><html data-clipdown-rendered${head.attributes(root, "")}><head>`);
    for (const element of document.head?.querySelectorAll("title, base, meta, link, script") ??
      []) {
      head.unstyled(element);
    }
    const body = new Writer({ ...options, maxLength: head.room }, ranges);
    if (part && part !== root && part !== document.body) {
      body.excerpt(part);
    } else {
      // Scripts also put content beside the body.
      for (const child of childrenOf(root).filter(isElement)) {
        if (child !== document.head) body.element(child, placeIn("html"));
      }
    }
    return `${head.parts.join("")}</head>${body.parts.join("")}</html>`.toWellFormed();
  }

  /** @type {(options?: SerializeOptions, page?: Document) => string | null} */
  function frameContent(options = {}, page = document) {
    const { body } = page;
    if (!body) return null;
    const area = page.documentElement.clientWidth * (page.defaultView?.innerHeight ?? 0);
    const isPlayer = [...body.querySelectorAll("video, canvas")].some(
      (media) => media.clientWidth * media.clientHeight > area * PLAYER_SHARE,
    );
    if (isPlayer) return null;
    const writer = new Writer(options);
    writer.base = page.baseURI;
    writer.element(body, placeIn("html"));
    const html = writer.parts.join("");
    const hasText = /\S/.test(html.replace(/<script[^>]*>.*?<\/script>|<[^>]*>/gs, ""));
    return hasText ? html.toWellFormed() : null;
  }

  /** @type {typeof clipdownPage.row} */
  function row(element, options = {}) {
    const writer = new Writer(options);
    if (window !== window.top) writer.base = element.baseURI;
    const place = placeIn(parentOf(element)?.localName ?? "div");
    const isFadingIn = styleOf(element).opacity === "0";
    writer.element(element, { ...place, isRow: true, veiled: isFadingIn });
    return writer.parts.join("");
  }

  return { serialize, frameContent, row, shadowRootOf, childrenOf, parentOf, has, closedRoots };
})();

// Firefox hands an injected file's last value to the extension, and cannot clone functions.
undefined;
