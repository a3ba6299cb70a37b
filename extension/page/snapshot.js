// Runs inside the page and records how it looks, without changing it. The result is not yet safe
// to open: the Python side removes whatever could run or make a request.
(() => {
  const HTML = "http://www.w3.org/1999/xhtml";
  const MAX_RESOURCE_BYTES = 20_000_000;
  const MAX_LOADED_BYTES = 100_000_000;
  const LOAD_TIMEOUT_MS = 15_000;
  const PARALLEL_LOADS = 6;
  const VOID = new Set(
    "area base br col embed frame hr img input link meta source track wbr".split(" "),
  );
  const UNSEEN = new Set(["script", "noscript", "template", "base", "clipdown-ui"]);
  const ENDS_PARAGRAPH = "div,p,ul,ol,dl,pre,table,figure,blockquote,section,h1,h2,h3,h4,h5,h6,hr";
  const SECRET = /password|one-time-code|\bcc-/i;
  const CSS_URL = /url\("((?:[^"\\]|\\.)*)"\)/g;
  // The CSSOM cannot spell a shorthand that has a variable once one of its parts is overridden.
  const LOST_VALUE = /[{;] [a-z][a-z-]*: ;/;

  /** @typedef {Map<string, string>} Attributes */
  /** @typedef {{name: string, attributes: Attributes, content?: string}} Tag */

  /**
   * A form's controls hide its own properties when they share a name, as `<input name=children>`.
   * @param {Node} node
   * @param {string} name
   */
  const own = (node, name) => Reflect.get(Element.prototype, name, node);

  /** @param {string} text */
  const escaped = (text) => text.replace(/[&<>"\r]/g, (mark) => `&#${mark.charCodeAt(0)};`);

  /** @param {string} css */
  const styleText = (css) => css.replace(/<\/style/gi, "\\3c /style");

  /** @param {Element} element @returns {ShadowRoot | null} */
  function shadowRootOf(element) {
    // The headless browser tells the serializer about closed roots.
    const serializer = Reflect.get(globalThis, "clipdownPage");
    if (serializer?.shadowRootOf) return serializer.shadowRootOf(element);
    const firefox = Reflect.get(element, "openOrClosedShadowRoot");
    // Firefox also reveals the roots of its own widgets.
    if (firefox && !/^(video|audio|input|details|marquee|use)$/.test(element.localName)) {
      return firefox;
    }
    const dom = globalThis.chrome?.dom;
    if (dom && element instanceof HTMLElement) return dom.openOrClosedShadowRoot(element);
    return own(element, "shadowRoot");
  }

  /** @param {CSSStyleSheet | null} sheet @returns {CSSRule[] | null} null for another origin's */
  function rulesOf(sheet) {
    try {
      return sheet && Array.from(sheet.cssRules);
    } catch {
      return null;
    }
  }

  /** @param {CSSRule[]} rules */
  const textOf = (rules) => rules.map((rule) => rule.cssText).join("\n");

  /** @param {HTMLCanvasElement | HTMLVideoElement} source @returns {string | null} */
  function pixelsOf(source) {
    try {
      if ("toDataURL" in source) return source.toDataURL();
      if (!source.videoWidth) return null;
      const canvas = document.createElement("canvas");
      Object.assign(canvas, { width: source.videoWidth, height: source.videoHeight });
      canvas.getContext("2d")?.drawImage(source, 0, 0);
      return canvas.toDataURL("image/jpeg");
    } catch {
      return null; // it shows another origin's pixels
    }
  }

  class Recorder {
    /** @type {Set<string>} */
    urls = new Set();

    /** @param {string | null | undefined} reference @param {string} base */
    note(reference, base) {
      const url = reference && !reference.startsWith("#") && URL.parse(reference, base);
      if (url && /^(https?|blob):$/.test(url.protocol)) this.urls.add(url.href.split("#")[0]);
    }

    /** @param {string} css as the CSSOM spells it @param {string} base */
    noteAllIn(css, base) {
      for (const [, url] of css.matchAll(CSS_URL)) this.note(url, base);
    }

    /** @param {CSSRule[]} rules @param {string} base @param {Document | ShadowRoot} scope */
    noteRules(rules, base, scope) {
      for (const rule of /** @type {any[]} */ (rules)) {
        if (rule.styleSheet) {
          this.note(rule.href, base);
          this.noteRules(rulesOf(rule.styleSheet) ?? [], rule.styleSheet.href ?? base, scope);
        } else if (rule.cssText.includes("url(")) {
          if (rule.style && this.applies(rule, scope)) this.noteAllIn(rule.style.cssText, base);
          if (rule.cssRules) this.noteRules(Array.from(rule.cssRules), base, scope);
        }
      }
    }

    /** @param {any} rule @param {Document | ShadowRoot} scope */
    applies(rule, scope) {
      if (!rule.selectorText) return false; // the fonts in use are among the timing entries
      try {
        const selector = rule.selectorText.replace(/::?(before|after|marker)/g, "");
        return selector.includes(":host") || scope.querySelector(selector) !== null;
      } catch {
        return true;
      }
    }

    /** @param {Document} page */
    document(page) {
      const timings = page.defaultView?.performance.getEntriesByType("resource") ?? [];
      for (const entry of /** @type {PerformanceResourceTiming[]} */ (timings)) {
        const isFont = /\.(woff2?|[ot]tf)(\?|$)/.test(entry.name);
        if (entry.initiatorType === "css" || isFont) this.note(entry.name, page.baseURI);
      }
      const doctype = page.compatMode === "BackCompat" ? "" : doctypeOf(page);
      return doctype + this.markup(page.documentElement);
    }

    /** @param {Document | ShadowRoot} scope */
    adoptedStyles(scope) {
      let html = "";
      // Firefox's content scripts cannot iterate over the page's own array.
      const sheets =
        Reflect.get(scope, "wrappedJSObject")?.adoptedStyleSheets ?? scope.adoptedStyleSheets;
      for (let index = 0; index < (sheets?.length ?? 0); index++) {
        const sheet = sheets[index];
        const rules = sheet.disabled ? [] : (rulesOf(sheet) ?? []);
        this.noteRules(rules, scope.baseURI, scope);
        html += `<style media="${escaped(sheet.media.mediaText)}">${styleText(textOf(rules))}</style>`;
      }
      return html;
    }

    /** Walks with a stack, because scripts build trees deeper than the call stack. @param {Element} root */
    markup(root) {
      /** @type {string[]} */
      const parts = [];
      /** @type {(Node | string)[]} */
      const pending = [root];
      /** @param {Node} parent @param {NodeListOf<ChildNode>} nodes */
      const enter = (parent, nodes = parent.childNodes) => {
        for (let index = nodes.length - 1; index >= 0; index--) pending.push(nodes[index]);
      };
      for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
        if (typeof node === "string") {
          parts.push(node);
          continue;
        }
        const type = own(node, "nodeType");
        if (type === Node.TEXT_NODE || type === Node.CDATA_SECTION_NODE) {
          parts.push(escaped(node.nodeValue ?? ""));
        }
        const element = /** @type {Element} */ (node);
        const tag = type === Node.ELEMENT_NODE ? this.describe(element) : null;
        if (!tag) continue;
        parts.push(`<${tag.name}`);
        for (const [name, value] of tag.attributes) parts.push(` ${name}="${escaped(value)}"`);
        // The parser drops a line break that follows these tags.
        parts.push(/^(pre|textarea|listing)$/.test(tag.name) ? ">\n" : ">");
        if (VOID.has(tag.name) && own(element, "namespaceURI") === HTML) continue;
        pending.push(`</${tag.name}>`);
        if (tag.content !== undefined) {
          parts.push(tag.content);
          continue;
        }
        const page = own(element, "ownerDocument");
        if (element === page.head) parts.push(`<base href="${escaped(page.baseURI)}">`);
        if (element === page.body) pending.push(this.adoptedStyles(page));
        enter(element, own(element, "childNodes"));
        const shadow = shadowRootOf(element);
        if (shadow) {
          parts.push('<template shadowrootmode="open">');
          pending.push(`${this.adoptedStyles(shadow)}</template>`);
          enter(shadow);
        }
      }
      return parts.join("");
    }

    /** The element as it is now, which its attributes may not say. @param {any} element @returns {Tag | null} */
    describe(element) {
      const name = own(element, "localName");
      if (UNSEEN.has(name)) return null;
      /** @type {Attributes} */
      const attributes = new Map();
      for (const attribute of own(element, "attributes")) {
        attributes.set(attribute.name, attribute.value);
      }
      const base = own(element, "baseURI");
      if (attributes.get("style")?.includes("url("))
        this.noteAllIn(element.style?.cssText ?? "", base);
      if (name.includes("-") && !element.matches(":defined")) {
        attributes.set("data-clipdown-undefined", "");
      }
      /** @type {Tag} */
      const tag = { name, attributes };
      if (name === "style" || name === "link") return this.stylesheet(element, tag);
      if (name === "img") {
        if (element.currentSrc) attributes.set("src", element.currentSrc);
        this.note(attributes.get("src"), base);
      } else if (name === "image" || name === "use") {
        this.note(element.href?.baseVal, base);
      } else if (name === "iframe" || name === "frame") {
        tag.content = "";
        const inner = element.contentDocument;
        if (inner?.documentElement && inner.defaultView?.origin === globalThis.origin) {
          attributes.set("srcdoc", this.document(inner));
        }
      } else if (name === "video") {
        const shown = element.poster && !element.currentTime ? element.poster : pixelsOf(element);
        if (shown) attributes.set("poster", shown);
        this.note(attributes.get("poster"), base);
      } else if (name === "p" && element.querySelector(ENDS_PARAGRAPH)) {
        disguiseParagraph(element, tag);
      } else if (name === "canvas") {
        paintCanvas(element, tag);
      } else {
        recordControl(element, tag);
      }
      return tag;
    }

    /** @param {HTMLStyleElement | HTMLLinkElement} element @param {Tag} tag @returns {Tag | null} */
    stylesheet(element, tag) {
      const { sheet } = element;
      if ("rel" in element && /\bicon\b/i.test(element.rel)) {
        this.note(element.href, element.baseURI);
        return tag;
      }
      if (!sheet || sheet.disabled) return null;
      if ("rel" in element && /\balternate\b/i.test(element.rel)) return null;
      const base = sheet.href ?? element.baseURI;
      const rules = rulesOf(sheet);
      this.noteRules(rules ?? [], base, /** @type {Document} */ (element.getRootNode()));
      let css = textOf(rules ?? []);
      if (!rules || LOST_VALUE.test(css)) {
        if (tag.name === "link") {
          this.note(base, base);
          return tag;
        }
        if (element.textContent?.trim()) css = element.textContent;
      }
      const attributes = new Map([["media", sheet.media.mediaText]]);
      if (sheet.href) attributes.set("data-clipdown-base", sheet.href);
      const isRawText = element.namespaceURI === HTML;
      return { name: "style", attributes, content: isRawText ? styleText(css) : escaped(css) };
    }
  }

  /** @param {Document} page */
  function doctypeOf(page) {
    return page.doctype ? new XMLSerializer().serializeToString(page.doctype) : "<!doctype html>";
  }

  /** As a background, so that the page's rules for `canvas` still apply. @param {HTMLCanvasElement} canvas @param {Tag} tag */
  function paintCanvas(canvas, tag) {
    const pixels = pixelsOf(canvas);
    if (!pixels) return;
    const { display, width, height } = getComputedStyle(canvas);
    // Where scripts are turned off, a canvas is an ordinary inline element with no size.
    const box = `display:${display === "inline" ? "inline-block" : display};width:${width};height:${height}`;
    const paint = `background-image:url("${pixels}");background-size:100% 100%;background-origin:content-box;background-repeat:no-repeat`;
    tag.attributes.set("style", `${canvas.style.cssText};${box};${paint}`);
    tag.content = "";
  }

  /**
   * A script can put blocks in a paragraph, but the parser would end it at the first.
   * @param {Element} paragraph
   * @param {Tag} tag
   */
  function disguiseParagraph(paragraph, tag) {
    const style = getComputedStyle(paragraph);
    const names =
      "display margin padding color font-family font-size font-weight line-height text-align";
    const look = names.split(" ").map((name) => `${name}:${style.getPropertyValue(name)}`);
    tag.name = "div";
    tag.attributes.set("style", [tag.attributes.get("style") ?? "", ...look].join(";"));
  }

  /** @param {any} control @param {Tag} tag */
  function recordControl(control, tag) {
    const { name, attributes } = tag;
    /** @param {string} flag */
    const mirror = (flag) => (control[flag] ? attributes.set(flag, "") : attributes.delete(flag));
    if (name === "option") mirror("selected");
    if (name === "textarea") tag.content = escaped(control.value ?? "");
    if (name !== "input") return;
    // A password that the person chose to reveal has the type `text`.
    const purpose = `${control.type} ${attributes.get("autocomplete")} ${control.name} ${control.id}`;
    if (/^(checkbox|radio)$/.test(control.type)) mirror("checked");
    else if (/^(submit|reset|button|image)$/.test(control.type)) return;
    else if (SECRET.test(purpose) || /^(hidden|file)$/.test(control.type))
      attributes.delete("value");
    else attributes.set("value", control.value ?? "");
  }

  /** @param {Blob} blob @returns {Promise<string>} */
  function base64Of(blob) {
    return new Promise((resolve, reject) => {
      const reader = new FileReader();
      reader.onload = () => resolve(String(reader.result).replace(/^.*,/, ""));
      reader.onerror = () => reject(reader.error);
      reader.readAsDataURL(blob);
    });
  }

  /**
   * Fetch as the page would, with its cookies. What fails or is too large is left out.
   * @param {string[]} urls
   * @returns {Promise<Record<string, {type: string, base64: string}>>}
   */
  async function load(urls) {
    /** @type {Record<string, {type: string, base64: string}>} */
    const loaded = {};
    const queue = urls.values();
    const signal = AbortSignal.timeout(LOAD_TIMEOUT_MS);
    let room = MAX_LOADED_BYTES;
    const work = async () => {
      for (const url of queue) {
        try {
          const response = await fetch(url, { cache: "force-cache", signal });
          const declared = Number(response.headers.get("content-length"));
          if (!response.ok || declared > MAX_RESOURCE_BYTES) continue;
          const blob = await response.blob();
          if (blob.size > Math.min(room, MAX_RESOURCE_BYTES)) continue;
          room -= blob.size;
          loaded[url] = { type: blob.type, base64: await base64Of(blob) };
        } catch {
          // Another origin's file that the page may show but not read; the caller reports it.
        }
      }
    };
    await Promise.all(Array.from({ length: PARALLEL_LOADS }, work));
    return loaded;
  }

  /** @returns {{html: string, urls: string[]}} the page's look, and the files that it uses */
  function take() {
    const recorder = new Recorder();
    const html = recorder.document(document);
    return { html, urls: [...recorder.urls] };
  }

  Object.assign(globalThis, { clipdownSnapshot: { take, load } });
})();
