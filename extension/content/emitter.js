// Events between the content scripts. In Firefox, their own subclasses of EventTarget lose their methods.
/* exported Emitter */
"use strict";

class Emitter {
  #target = new EventTarget();

  /**
   * @param {string} type
   * @param {() => unknown} listener
   */
  addEventListener(type, listener) {
    this.#target.addEventListener(type, listener);
  }

  /** @param {Event} event */
  dispatchEvent(event) {
    this.#target.dispatchEvent(event);
  }
}
