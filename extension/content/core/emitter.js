// Events between the content modules. In Firefox, their own subclasses of EventTarget lose their methods.

export class Emitter {
  /** @type {Map<string, (() => unknown)[]>} */
  #listeners = new Map();

  /**
   * @param {string} type
   * @param {() => unknown} listener
   */
  on(type, listener) {
    this.#listeners.set(type, [...(this.#listeners.get(type) ?? []), listener]);
  }

  /** @param {string} type */
  emit(type) {
    for (const listener of this.#listeners.get(type) ?? []) listener();
  }
}
