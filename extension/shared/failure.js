/** Something that went wrong, with a stable code and words for the cause and the next step. */
export class Failure extends Error {
  /** @param {string} code @param {string} message @param {Record<string, any>} [details] */
  constructor(code, message, details = {}) {
    super(message);
    this.code = code;
    this.details = details;
  }

  /** @param {ErrorFields} fields */
  static fromFields({ code, message, ...details }) {
    return new Failure(code, message, details);
  }

  /** @param {unknown} error */
  static from(error) {
    if (error instanceof Failure) return error;
    const cause = error instanceof Error ? error.message : String(error);
    return new Failure("internal", `The clipdown extension failed (${cause}). Try again.`);
  }

  /** @returns {ErrorFields} */
  toFields() {
    return { ...this.details, code: this.code, message: this.message };
  }
}

/**
 * The outcome of `work` in a form that can cross to another process.
 * @param {() => unknown} work
 * @returns {Promise<Outcome>}
 */
export async function outcomeOf(work) {
  try {
    return { result: (await work()) ?? null };
  } catch (error) {
    return { error: Failure.from(error).toFields() };
  }
}

/** @param {Outcome} outcome @returns {any} */
export function unwrap(outcome) {
  if (outcome.error) throw Failure.fromFields(outcome.error);
  return outcome.result;
}
