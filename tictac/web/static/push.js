// @ts-check
// Turns this browser's notices on and off. They come by Web Push, and push-worker.js shows them.

/** @typedef {(words: string[]) => Promise<any>} Send Sends a command, as a client's `send` does. */

const WORKER = new URL("../push-worker.js", import.meta.url);
const SCOPE = new URL("../", import.meta.url).href;

/** Whether this browser can get notices here. Beyond localhost, the page must come by https. */
export const isSupported = () =>
  "serviceWorker" in navigator && "PushManager" in window && "Notification" in window;

/** Whether the player has forbidden notices, which only the browser's settings can undo. */
export const isForbidden = () => isSupported() && Notification.permission === "denied";

/** Whether both the browser and the server have a subscription. @param {Send} send */
export async function isSubscribed(send) {
  return Boolean(await subscription()) && (await send(["NTF"])).subscribed === true;
}

/**
 * Ask for permission, and subscribe this device. Call it straight from a click.
 * It throws the server's refusal, or a DOMException if the browser's push service fails.
 * @param {Send} send
 * @returns {Promise<boolean>} False if the player does not give permission.
 */
export async function subscribe(send) {
  if (await Notification.requestPermission() !== "granted") return false;
  const { key } = await send(["NTF"]);
  await navigator.serviceWorker.register(WORKER, { scope: SCOPE });
  const { pushManager } = await navigator.serviceWorker.ready;
  // An earlier one may be dead, another member's, or made for another key.
  await (await pushManager.getSubscription())?.unsubscribe();
  const made = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key });
  const { endpoint, keys = {} } = made.toJSON();
  const options = [`endpoint=${endpoint}`, `p256dh=${keys.p256dh}`, `auth=${keys.auth}`];
  try {
    await send(["NTF", "subscribe", ...options]);
  } catch (error) {
    await made.unsubscribe();
    throw error;
  }
  return true;
}

/** The browser goes first, so that notices stop even if the server is away. @param {Send} send */
export async function unsubscribe(send) {
  await (await subscription())?.unsubscribe();
  await send(["NTF", "unsubscribe"]);
}

async function subscription() {
  const registration = isSupported() && await navigator.serviceWorker.getRegistration(SCOPE);
  return registration ? registration.pushManager.getSubscription() : null;
}
