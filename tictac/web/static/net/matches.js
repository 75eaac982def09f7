// What this tab knows of its matches. It emits `change`, `entry`, `news` and `declined`, whose
// detail has the record.

const KEPT_ENTRIES = 200;
const KEPT_RECORDS = 50;
const OF_CHALLENGES = ["challenged", "declined", "expired"];

export const isMine = ({ state, lost }) =>
  Boolean(state) && !lost && state.seat !== null && state.phase !== "finished";

export class Matches extends EventTarget {
  #records = new Map();

  /** A match's latest `state` and when it was `heard`, its `code`, its `log`, and its fate. */
  record(id) {
    if (!this.#records.has(id)) {
      const spare = [...this.#records.values()].filter((record) => !isMine(record));
      if (spare.length >= KEPT_RECORDS) this.#records.delete(spare[0].id);
      const fresh = { id, state: null, heard: 0, code: "", log: [], lost: "", rival: "" };
      this.#records.set(id, { ...fresh, madeHere: false, unseen: false });
    }
    return this.#records.get(id);
  }

  mine() {
    return [...this.#records.values()].filter(isMine);
  }

  /** The player's matches that ended while they were away or on another page. */
  unseenResults() {
    return [...this.#records.values()].filter((record) => record.unseen);
  }

  clear() {
    this.#records.clear();
  }

  /** Take in the client's latest state of a match. One that came in an update is `news`. */
  learn(state) {
    const record = this.record(state.instanceID);
    const [before, news] = [record.state, Boolean(state.event)];
    record.state = state;
    record.code = state.code ?? record.code;
    record.heard = state.received;
    record.lost = "";
    this.#emit("change", { record, before, news });
  }

  lose(id, reason) {
    const record = this.record(id);
    record.lost = reason;
    this.#emit("change", { record, before: record.state });
  }

  /** Add to a match's log: chat has `from`, an achievement a `title`, and a notice neither. */
  note(id, entry) {
    const record = this.record(id);
    record.log = [...record.log.slice(1 - KEPT_ENTRIES), entry];
    this.#emit("entry", { record, entry });
  }

  /** Say who wants a rematch, or with no name that nobody does any longer. */
  setRival(id, rival) {
    const record = this.record(id);
    record.rival = rival;
    if (record.state) this.#emit("change", { record, before: record.state });
    return record;
  }

  /** This player has declined or withdrawn whatever was on offer in a match. */
  declined(id) {
    this.#emit("declined", { record: this.record(id) });
    return this.setRival(id, "");
  }

  update(news) {
    const id = news.instanceID;
    // Challenges must not crowd out the record of a match that is being watched.
    if (!id || (OF_CHALLENGES.includes(news.event) && !this.#records.has(id))) return;
    this.#apply(id, news);
    this.#emit("news", { record: this.record(id), news });
  }

  #apply(id, news) {
    switch (news.event) {
      case "matchLost":
        return this.lose(id, news.reason);
      case "message": {
        // A node of the first release marks no observer, so the name is checked too.
        const players = this.record(id).state?.players;
        const seated = !players || Object.values(players).includes(news.from);
        const observer = news["from.role"] === "observer" || !seated;
        return this.note(id, { from: news.from, to: news.to, text: news.text, observer });
      }
      case "achievementAwarded":
        return this.note(id, { title: news.title, text: news.caption });
      case "rematchOffered":
        this.record(id).rival = news.from;
        this.record(id).wanted = [true, "yes"].includes(news.rated) ? "rated rematch" : "rematch";
        return this.note(id, { text: `${news.from} wants a ${this.record(id).wanted}.` });
      case "declined":
        return news.offer === "rematch" && this.setRival(id, "");
    }
  }

  #emit(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}
