// The one port to the native host. While it is open, the browser keeps this script alive.

import { Failure, outcomeOf } from "../shared/failure.js";
import { framesOf, joining } from "./framing.js";

const HOST_NAME = "clipdown.host";
const PROTOCOL = 1;
// Each is shorter than the 30 s after which a browser stops an idle background script.
const RECONNECT_DELAYS_MS = [100, 1000, 3000, 10_000, 20_000];
const HEALTHY_AFTER_MS = 60_000;
const HELLO_DEADLINE_MS = 30_000;

/** @typedef {(params: any, signal: AbortSignal) => unknown} Method */

/** @type {Record<string, Method>} */
let methods = {};
/** @type {Connection | null} */
let current = null;
let recentDeaths = 0;

class Connection {
  #port = chrome.runtime.connectNative(HOST_NAME);
  /** @type {Map<number, PromiseWithResolvers<any>>} */
  #calls = new Map();
  /** @type {Map<number, AbortController>} */
  #answering = new Map();
  #lastId = 0;
  #greetedAt = 0;
  /** @type {Failure | null} */
  #ended = null;

  constructor() {
    this.#port.onMessage.addListener(joining((message) => this.#receive(message)));
    this.#port.onDisconnect.addListener((/** @type {any} */ port) => {
      this.#end(this.#failureFor((chrome.runtime.lastError ?? port.error)?.message ?? ""));
    });
    this.ready = this.#greet();
  }

  /** @param {string} method @param {object} params */
  call(method, params) {
    if (this.#ended) return Promise.reject(this.#ended);
    const reply = Promise.withResolvers();
    this.#calls.set(++this.#lastId, reply);
    this.#send({ id: this.#lastId, method, params });
    return reply.promise;
  }

  async #greet() {
    const timer = setTimeout(() => this.#end(this.#failureFor("no answer")), HELLO_DEADLINE_MS);
    try {
      const host = await this.call("hello", { protocol: PROTOCOL, browser: browserName() });
      if (host.protocol !== PROTOCOL) {
        throw new Failure("protocol_mismatch", "The host speaks another protocol.", host);
      }
      this.#greetedAt = Date.now();
    } catch (error) {
      // Hang up, so that the next try starts whichever host is installed by then.
      this.#end(Failure.from(error));
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  /** @param {any} message */
  #receive(message) {
    if ("cancel" in message) return this.#answering.get(message.cancel)?.abort();
    if ("method" in message) return this.#answer(message);
    // The host could not read a frame, so there is no telling which call it belonged to.
    if (message.id === null) return this.#end(Failure.fromFields(message.error));
    const reply = this.#calls.get(message.id);
    this.#calls.delete(message.id);
    if (message.error) reply?.reject(Failure.fromFields(message.error));
    else reply?.resolve(message.result);
  }

  /** @param {{id: number, method: string, params: any}} request */
  async #answer({ id, method, params }) {
    const controller = new AbortController();
    this.#answering.set(id, controller);
    const outcome = await outcomeOf(() => {
      if (Object.hasOwn(methods, method)) return methods[method](params, controller.signal);
      throw new Failure("invalid_request", `The extension has no method ${method}. Update it.`);
    });
    this.#answering.delete(id);
    if (!this.#ended) this.#send({ id, ...outcome });
  }

  /** @param {object} message */
  #send(message) {
    for (const frame of framesOf(message)) this.#port.postMessage(frame);
  }

  /** @param {string} reason the browser's own words */
  #failureFor(reason) {
    if (this.#greetedAt) {
      return new Failure("host_died", "The clipdown program stopped and is restarting. Try again.");
    }
    const code = /not found|no such native/i.test(reason) ? "host_missing" : "host_broken";
    return new Failure(code, "The clipdown program did not start.", { reason });
  }

  /** @param {Failure} failure */
  #end(failure) {
    if (this.#ended) return;
    this.#ended = failure;
    this.#port.disconnect();
    current = null;
    for (const reply of this.#calls.values()) reply.reject(failure);
    for (const controller of this.#answering.values()) controller.abort();
    if (this.#greetedAt && Date.now() - this.#greetedAt > HEALTHY_AFTER_MS) recentDeaths = 0;
    // A host that never worked is left alone until the next click.
    if (this.#greetedAt || recentDeaths > 0) {
      const delay = RECONNECT_DELAYS_MS[recentDeaths++];
      if (delay) setTimeout(startHost, delay);
    }
  }
}

/** Say what the host may ask of us. @param {Record<string, Method>} offered */
export function offerToHost(offered) {
  methods = offered;
}

/** Start the host ahead of need. Whoever then calls it is told if that failed. */
export function startHost() {
  connection().ready.catch(() => {});
}

/** @param {string} method @param {object} [params] @returns {Promise<any>} */
export async function callHost(method, params = {}) {
  const host = connection();
  await host.ready;
  return host.call(method, params);
}

/** Whether the fix is a command at a terminal. @param {Failure} failure */
export function needsSetup({ code }) {
  return ["host_missing", "host_broken", "protocol_mismatch"].includes(code);
}

function connection() {
  current ??= new Connection();
  return current;
}

function browserName() {
  /** @type {{brand: string}[] | undefined} */
  const brands = /** @type {any} */ (navigator).userAgentData?.brands;
  if (!brands) return "Firefox";
  return brands.find(({ brand }) => !/^Not.A.Brand$|^Chromium$/i.test(brand))?.brand ?? "Chromium";
}
