// The globals that clock.js and watch.js define for settle.py.

interface Clock {
  realNow(): number;
  realTimeout(callback: () => void, delay: number): void;
  realFrame(callback: () => void): void;
  nextTask(): Promise<void>;
  /** Content has arrived, so every timer may bring more. */
  progressed(): void;
  /** Whether pollers that bring nothing are kept from running. */
  park(wanted: boolean): void;
  outlook(horizon: number): {
    /** Some could be run ahead. */
    timers: boolean;
    /** One keeps asking a server that has nothing yet. */
    polling: boolean;
    /** One keeps fetching content, and has been hurried enough. */
    paced: boolean;
    /** Content has kept coming for minutes of the page's time. */
    endless: boolean;
  };
  /** Runs the next few timers ahead of their time. */
  hurry(horizon: number): Promise<void>;
  /** Moves the time on under a script that draws frame after frame; says whether it did. */
  finishAnimation(horizon: number): boolean;
}

type Look = "waiting" | "empty" | "loading" | "sparse" | "full";

interface Report {
  /** Since the last report: more text, other text, or nothing that counts. */
  change: "progress" | "change" | null;
  look: Look;
}

interface Watch {
  report(): Report;
  frame(): Promise<void>;
  /** Lets the page notice where it is now, and runs its debouncing timers ahead. */
  afterScroll(horizon: number): Promise<void>;
  /** Whether a selector matches, in the document or in any shadow root. */
  has(selector: string): boolean;
  hasClosed(): boolean;
  /** Whether the page ran out of work within a moment. */
  idle(): Promise<boolean>;
}

declare var __clipdownClock: Clock;
