// The globals that serialize.js, rows.js and collect.js define inside a page.

/// <reference lib="es2024.string" />

interface SerializeOptions {
  /** The whole content of virtual lists, by their container; from `clipdownLists`. */
  lists?: Map<Element, string>;
  /** Frames read elsewhere with `frameContent`. Null keeps the frame's tag. */
  frames?: Map<Element, string | null>;
  /** A longer result throws a RangeError. */
  maxLength?: number;
}

declare var clipdownPage: {
  /** A whole HTML document that holds the page, or only `target` within its structure. */
  serialize(target?: Element | Range | Range[] | null, options?: SerializeOptions): string;
  /** This frame's body for its parent's `frames`, or null if it holds nothing to read. */
  frameContent(options?: SerializeOptions): string | null;
  /** One row of a list, as it would be written inside its parent. */
  row(element: Element, options?: SerializeOptions): string;
  shadowRootOf(element: Element): ShadowRoot | null;
  /** The nodes that are displayed inside `node`, through shadow roots and slots. */
  childrenOf(node: Node): Node[];
  parentOf(node: Node): Element | null;
  /** Whether a selector matches, in the document or in any shadow root. */
  has(selector: string): boolean;
  /** Closed roots that the headless browser found, by host. */
  closedRoots: WeakMap<Element, ShadowRoot>;
};

interface Collected {
  lists: Map<Element, string>;
  warnings: string[];
}

/** What a sweep needs before its next step: one frame, a short wait, or a finished page. */
type Pause = "frame" | "rows" | "settle";

interface Sweep {
  /** Scrolls until it needs a pause. Null once nothing is left to scroll. */
  advance(): Promise<Pause | null>;
  /** Puts the scroll positions back. */
  finish(): Collected;
}

declare var clipdownLists: {
  /** Scrolls through the virtual lists of the person's own tab, and through nothing else. */
  collect(options?: { within?: Element; seconds?: number }): Promise<Collected>;
  /** Scrolls through everything that may load more; the caller does the waiting. */
  sweep(options: { seconds: number; feedSeconds: number }): Sweep;
};

interface Row {
  element: Element;
  /** Its number, if it states one, and its text. */
  key: string;
  /** It still shows a placeholder. */
  isPending: boolean;
  /** From the top of all that scrolls. */
  top: number;
  bottom: number;
  left: number;
  html?: string;
}

interface VirtualList {
  scroller: Element;
  /** The element that stays while rows come and go inside it. */
  anchor: Element;
  /** What belongs inside the anchor. */
  html(): string;
  /** All that have been joined, in order. */
  rows: Row[];
  /** Rows that were seen have left the DOM. */
  readonly hasLostRows: boolean;
  /** Or else they have been emptied. */
  readonly hasLostText: boolean;
  /** The unbroken run of rows that is now at the screen, from top to bottom. */
  look(): Row[];
  /** Whether these rows fill the screen, as far as the list reaches. */
  isFilled(seen: Row[]): boolean;
  /** Where something else begins. */
  end(): number;
  /** Adds the new ones among these rows. False if some were skipped before them. */
  join(seen: Row[]): boolean;
}

interface ListFinder {
  hasChanged: boolean;
  readonly hasLosses: boolean;
  /** A list that has shown itself since the last call. */
  next(): VirtualList | null;
  stop(): void;
}

declare var clipdownRows: {
  pageScroller(): Element;
  /** The page's own first. */
  scrollers(): Set<Element>;
  /** The middle of a blank stretch, which may be room kept for rows that are not there. */
  roomIn(scroller: Element): number | null;
  finder(scroller: Element): ListFinder;
};
