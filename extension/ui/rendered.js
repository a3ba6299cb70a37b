// The host's HTML, rebuilt from a short list of elements: it began as a web page's text.

import { element } from "./page.js";

const KEPT = new Set(
  `p h1 h2 h3 h4 h5 h6 blockquote pre code ul ol li hr br em strong del sub sup section
   table thead tbody tr th td a`.split(/\s+/),
);
const KEPT_ATTRIBUTES = ["align", "start", "title"];
const ID_PREFIX = "note-";

/**
 * @param {string} html
 * @param {boolean} withPictures loading one tells its site that the page is being read
 * @returns {{content: DocumentFragment, held: number}} `held` counts the pictures not loaded
 */
export function rebuild(html, withPictures) {
  let held = 0;

  /** @param {Node} source @param {ParentNode} parent */
  const copyChildren = (source, parent) => {
    for (const node of source.childNodes) {
      if (node instanceof Text) parent.append(node.data);
      else if (node instanceof Element) parent.append(copy(node));
    }
  };
  /** @param {Element} source @returns {Node} */
  const copy = (source) => {
    const name = source.localName;
    if (name === "input") {
      return element("input", {
        type: "checkbox",
        disabled: true,
        checked: source.hasAttribute("checked"),
      });
    }
    if (name === "img") {
      const [src, alt] = [source.getAttribute("src") ?? "", source.getAttribute("alt") ?? ""];
      const isRemote = /^https?:/i.test(src);
      if (src.startsWith("data:image/") || (isRemote && withPictures))
        return element("img", { src, alt });
      if (isRemote) held += 1;
      return element(
        "span",
        { className: "picture", title: src },
        alt ? `Picture: ${alt}` : "Picture",
      );
    }
    const made = element(KEPT.has(name) ? name : "span");
    for (const attribute of KEPT_ATTRIBUTES.filter((each) => source.hasAttribute(each))) {
      made.setAttribute(attribute, String(source.getAttribute(attribute)));
    }
    if (source.id) made.id = ID_PREFIX + source.id;
    if (name === "a")
      link(/** @type {HTMLAnchorElement} */ (made), source.getAttribute("href") ?? "");
    copyChildren(source, made);
    if (name === "blockquote") labelAlert(made);
    return made;
  };

  const content = document.createDocumentFragment();
  copyChildren(new DOMParser().parseFromString(html, "text/html").body, content);
  return { content, held };
}

/** GitHub's `> [!NOTE]`, which the renderer leaves as text. @param {HTMLElement} quote */
function labelAlert(quote) {
  const text = quote.firstElementChild?.firstChild;
  const marker =
    text instanceof Text && /^\[!(NOTE|TIP|IMPORTANT|WARNING|CAUTION)\]/.exec(text.data);
  if (!marker) return;
  text.deleteData(0, marker[0].length);
  text.before(element("strong", { className: "alert" }, marker[1]));
}

/** @param {HTMLAnchorElement} anchor @param {string} href */
function link(anchor, href) {
  if (/^(https?|mailto):/i.test(href)) {
    Object.assign(anchor, { href, target: "_blank", rel: "noopener noreferrer" });
  } else if (href.startsWith("#")) {
    anchor.href = `#${ID_PREFIX}${href.slice(1)}`;
  }
}
