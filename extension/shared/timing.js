// Waiting, and doing something at most so often.

/**
 * @param {number} milliseconds
 * @returns {Promise<void>}
 */
export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/**
 * @param {number} milliseconds
 * @param {() => unknown} action
 * @returns {() => void} Runs `action` after that time, once for all calls meanwhile.
 */
export function throttled(milliseconds, action) {
  let isScheduled = false;
  return () => {
    if (isScheduled) return;
    isScheduled = true;
    setTimeout(() => {
      isScheduled = false;
      action();
    }, milliseconds);
  };
}
