// The globals that clock.js and watch.js define for survey.py and settle.py.

interface Clock {
  realNow(): number;
  realTimeout(callback: () => void, delay: number): void;
  realFrame(callback: () => void): void;
  nextTask(): Promise<void>;
  /** Content has arrived, so every timer may bring more. */
  progressed(): void;
  /** Takes the news of the whole page. Once it is finished, fruitless pollers are parked. */
  outlook(news: { growth: number; reasons: number; finished: boolean; horizon: number }): {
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
  /** Moves the time on under a script that draws frame after frame. */
  finishAnimation(horizon: number): void;
}

type Look = "waiting" | "empty" | "loading" | "sparse" | "full";

interface Report {
  /** Since the last report: more text, other text, or nothing that counts. */
  change: "progress" | "change" | null;
  look: Look;
  /** It shows nothing but, perhaps, a loading sign. */
  blank: boolean;
  /** The whole document, when it has changed and is short enough to be a bot check. */
  markup?: string;
}

interface Watch {
  report(): Report;
  frame(): Promise<void>;
  /** Lets the page notice where it is now, and runs its debouncing timers ahead. */
  afterScroll(horizon: number): Promise<void>;
  /** Whether a selector matches, in the document or in any shadow root. */
  has(selector: string): boolean;
  hasClosed(): boolean;
  /** Lets animations end and queued work finish. False if the page stayed busy. */
  drain(horizon: number): Promise<boolean>;
}

declare var __clipdownClock: Clock;
