// Waiting and repeating.

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Growing waits, jittered so that a node's clients don't all come back at once. */
export function* pauses() {
  for (let ms = 100; ; ms = Math.min(2 * ms, 2000)) yield ms * (0.5 + Math.random() / 2);
}

/** Run a task now, and `ms` after each run while the tab is visible, until `signal` aborts. */
export async function poll(signal, ms, task) {
  while (!signal.aborted) {
    await task();
    do await sleep(ms);
    while (document.hidden && !signal.aborted);
  }
}
