// Waiting and repeating.

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Run a task now, and `ms` after each run while the tab is visible, until `signal` aborts. */
export async function poll(signal, ms, task) {
  while (!signal.aborted) {
    await task();
    do await sleep(ms);
    while (document.hidden && !signal.aborted);
  }
}

const two = (number) => String(number).padStart(2, "0");

/** What a clock shows, rounded down: 2 d 23 h, 1:04:09, 4:09, 0:09.3. */
export function clockText(seconds) {
  const whole = Math.floor(seconds);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  if (hours >= 24) return `${Math.floor(hours / 24)} d ${hours % 24} h`;
  if (hours) return `${hours}:${two(minutes)}:${two(whole % 60)}`;
  const fraction = whole < 10 ? `.${Math.floor(seconds * 10) % 10}` : "";
  return `${minutes}:${two(whole % 60)}${fraction}`;
}

/** The time that a move took. */
export const spentText = (seconds) =>
  seconds < 59.95 ? `${Math.max(0, seconds).toFixed(1)} s` : clockText(Math.round(seconds));
