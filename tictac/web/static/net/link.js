// One WebSocket: commands go out as lines, and each reply settles its command's promise.

const SILENCE_MS = 10_000;
const PING_MS = 10_000;
const MAX_LINE_BYTES = 4096;

/** An ERROR from the server, or with the code `lost`, a connection that ended first. */
export class Refused extends Error {
  constructor(code, sentence) {
    super(sentence);
    this.code = code;
  }
}

/** For a `catch` that has nothing to do about a refusal, and must not hide a bug. */
export function ignoreRefusal(error) {
  if (!(error instanceof Refused)) throw error;
}

const lost = () => new Refused("lost", "The connection was lost before the server answered.");

export class Link {
  /** Why the server said that it was closing, if it did. */
  reason = "";
  #socket;
  #waiting = new Map();
  #count = 0;
  #timer;
  #ended = false;
  #settle;

  constructor(onUpdate) {
    this.closed = new Promise((resolve) => (this.#settle = resolve));
    const url = new URL("ws", location.href);
    url.protocol = url.protocol.replace("http", "ws");
    this.#socket = new WebSocket(url);
    this.#socket.onmessage = ({ data }) => this.#hear(data, onUpdate);
    this.#socket.onclose = () => this.close();
    this.opened = new Promise((resolve, reject) => {
      this.#socket.onopen = resolve;
      this.closed.then(() => reject(lost()));
    });
    this.#timer = setTimeout(() => this.close(), SILENCE_MS);
  }

  /** Gives the reply's object. No word can end the line and so begin another command. */
  async send(verb, ...words) {
    if (this.#ended) throw lost();
    const id = String(++this.#count);
    const line = [verb, id, ...words]
      .filter(Boolean)
      .join(" ")
      .replace(/\p{Cc}/gu, " ");
    if (new TextEncoder().encode(line).length > MAX_LINE_BYTES) {
      throw new Refused("too_long", "That is too long to send.");
    }
    this.#socket.send(line);
    const reply = new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
    if (this.#waiting.size === 1) this.#watch();
    return reply;
  }

  close() {
    this.#ended = true;
    clearTimeout(this.#timer);
    this.#socket.onmessage = null;
    this.#socket.close();
    this.#settle();
    for (const { reject } of this.#waiting.values()) reject(lost());
    this.#waiting.clear();
  }

  #hear(line, onUpdate) {
    const [kind, id, third] = line.split(" ", 3);
    const waiter = this.#waiting.get(id);
    this.#waiting.delete(id);
    this.#watch();
    if (kind === "ERROR") {
      return waiter?.reject(new Refused(third, line.split(" ").slice(3).join(" ")));
    }
    const data = line.includes("{") ? JSON.parse(line.slice(line.indexOf("{"))) : {};
    if (kind === "OK") waiter?.resolve(data);
    else if (data.event === "closing") this.reason = data.reason;
    else if (kind === "UPD") onUpdate(data);
  }

  /** A browser may never notice a dead connection, so ask when it is quiet, and give up in time. */
  #watch() {
    clearTimeout(this.#timer);
    this.#timer = this.#waiting.size
      ? setTimeout(() => this.close(), SILENCE_MS)
      : setTimeout(() => this.send("PNG").catch(ignoreRefusal), PING_MS);
  }
}
