// What crosses between the page, the background, our own pages and the host.

interface ErrorFields {
  code: string;
  message: string;
  [detail: string]: unknown;
}

interface Outcome {
  result?: unknown;
  error?: ErrorFields;
}

type Resources = Record<string, { type: string; base64: string }>;

interface TabCapture {
  url: string;
  type: string;
  text?: string;
  base64?: string;
  status?: number;
  excerpt?: boolean;
  warnings?: string[];
  /** After a glance that may have missed something: the origins of its frames from other sites. */
  framed?: string[];
  snapshot?: { html: string; resources: Resources };
}

interface MarkdownDocument {
  url: string | null;
  title: string | null;
  markdown: string;
  word_count: number;
  tokens: number;
  warnings: string[];
}

interface Notice {
  tone: "done" | "warning" | "failure" | "busy" | "agent";
  title: string;
  detail?: string;
}

interface CaptureRequest {
  /** `selection` falls back to the page when nothing is selected. */
  target: "page" | "selection" | "picked";
  /** For an agent: the only origins that may be read. */
  origins?: string[];
  snapshot?: boolean;
  seconds?: number;
}

interface CompletionRequest extends CaptureRequest {
  frames: FrameContent[];
  warnings: string[];
}

interface FrameContent {
  index: number;
  html: string;
}

declare var clipdownFrames: {
  origins(): string[];
  hasFocus(): boolean;
  read(allowed: string[]): FrameContent | null;
  byElement(contents: FrameContent[]): Map<Element, string>;
};

declare var clipdownTab: {
  glance(request: CaptureRequest): Promise<Outcome>;
  complete(request: CompletionRequest): Promise<Outcome>;
};
declare var clipdownProgress: {
  report(waitFor: string | null): {
    origin: string;
    parsed: boolean;
    loadedAt: number;
    size: number;
    awaited: boolean;
    invalid?: boolean;
  };
};
declare var clipdownSelection: { find(): Range[] | string | null };
declare var clipdownPicker: { pick(): Promise<boolean>; picked: Element | null };
declare var clipdownOverlay: {
  open(role: string, style: string): { host: HTMLElement; box: HTMLElement };
  notify(notice: Notice): void;
  dismiss(): void;
};
declare var clipdownSnapshot: {
  take(): { html: string; urls: string[] };
  load(urls: string[]): Promise<Resources>;
};
