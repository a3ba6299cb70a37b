// Finds what the person has selected: in the page, a frame of its own, a shadow tree or a field.
(() => {
  const MAX_SHADOW_DEPTH = 32;

  /** @param {Document} page @returns {Range[] | string | null} a field's selection is plain text */
  function find(page = document) {
    const focused = /** @type {any} */ (deepestFocus(page));
    if (focused?.contentDocument) return find(focused.contentDocument);
    if (focused?.type === "password") return null;
    if (focused?.selectionEnd > focused?.selectionStart) {
      return focused.value.slice(focused.selectionStart, focused.selectionEnd);
    }
    const selection = page.getSelection();
    if (!selection?.rangeCount) return null;
    // Firefox selects table cells as one range each.
    const plain = Array.from({ length: selection.rangeCount }, (_, i) => selection.getRangeAt(i));
    const ranges = (
      plain.length === 1 ? [insideShadows(page, selection) ?? plain[0]] : plain
    ).filter((range) => !range.collapsed);
    // A stray drag over blank space is not what the person means to copy.
    const isMeant = selection.toString().trim() || ranges.some(holdsPicture);
    return ranges.length && isMeant ? ranges : null;
  }

  /** @param {Document} page */
  function deepestFocus(page) {
    let focused = page.activeElement;
    for (
      let inner = focused;
      inner;
      inner = clipdownPage.shadowRootOf(inner)?.activeElement ?? null
    ) {
      focused = inner;
    }
    return focused;
  }

  /**
   * Browsers report a selection inside a shadow tree as the whole host, until shown its root.
   * @param {Document} page @param {any} selection @returns {Range | null}
   */
  function insideShadows(page, selection) {
    /** @type {ShadowRoot[]} */
    const shadowRoots = [];
    let range = null;
    while (selection.getComposedRanges && shadowRoots.length < MAX_SHADOW_DEPTH) {
      const [found] = selection.getComposedRanges({ shadowRoots });
      if (!found || found.startContainer.getRootNode() !== found.endContainer.getRootNode()) break;
      range = page.createRange();
      range.setStart(found.startContainer, found.startOffset);
      range.setEnd(found.endContainer, found.endOffset);
      const first = found.startContainer.childNodes[found.startOffset];
      const root = first?.nodeType === Node.ELEMENT_NODE && clipdownPage.shadowRootOf(first);
      if (!root || shadowRoots.includes(root)) break;
      shadowRoots.push(root);
    }
    return range;
  }

  /** @param {Range} range */
  function holdsPicture(range) {
    const scope = /** @type {Element} */ (range.commonAncestorContainer);
    const pictures = scope.querySelectorAll?.("img, svg, math") ?? [];
    return [...pictures].some((picture) => range.intersectsNode(picture));
  }

  globalThis.clipdownSelection = { find };
})();
