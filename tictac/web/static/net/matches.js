// What this tab knows of its matches. It emits `change` and `entry`, whose detail has the record.

const KEPT_ENTRIES = 200;
const KEPT_RECORDS = 50;

export const isMine = ({ state, lost }) =>
  Boolean(state) && !lost && state.seat !== null && state.phase !== "finished";

/** To a game in Python, "abc" is as good a sequence of strings as any. */
const list = (strings = []) => [...strings];

/** A state, with what only the first one of its match was sent with. */
export function completed(state, earlier) {
  const fixed = state.fixed ?? earlier?.fixed ?? [];
  const kept = Object.fromEntries(fixed.map((key) => [key, earlier?.status[key]]));
  const terrain = state.board?.terrain?.length ? state.board.terrain : earlier?.board?.terrain;
  const { colNames, rowNames } = state.board ?? {};
  const board = state.board && {
    ...state.board,
    terrain,
    colNames: list(colNames),
    rowNames: list(rowNames),
  };
  const actions = state.actions.map((action) => ({ ...action, keys: list(action.keys) }));
  return { ...state, fixed, board, actions, status: { ...kept, ...state.status } };
}

export class Matches extends EventTarget {
  #records = new Map();

  /** A match's latest `state` and when it was `heard`, its `code`, its `log`, and its fate. */
  record(id) {
    if (!this.#records.has(id)) {
      const spare = [...this.#records.values()].filter((record) => !isMine(record));
      if (spare.length >= KEPT_RECORDS) this.#records.delete(spare[0].id);
      this.#records.set(id, { id, state: null, heard: 0, code: "", log: [], lost: "", rival: "" });
    }
    return this.#records.get(id);
  }

  mine() {
    return [...this.#records.values()].filter(isMine);
  }

  clear() {
    this.#records.clear();
  }

  /** Take in a state, from a reply or as `news` from an update. Gives its record. */
  learn(state, news = false) {
    const record = this.record(state.instanceID);
    const before = record.state;
    if (before && state.seq < before.seq) return record;
    record.state = completed(state, before);
    record.code = state.code ?? record.code;
    record.heard = performance.now();
    record.lost = "";
    this.#emit("change", { record, before, news });
    return record;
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

  update(news) {
    const id = news.instanceID;
    switch (news.event) {
      case "stateChanged":
        return this.learn(news, true);
      case "matchFinished":
        return this.learn(news.gameBoard, true);
      case "matchLost":
        return this.lose(id, news.reason);
      case "message":
        return this.note(id, { from: news.from, to: news.to, text: news.text });
      case "achievementAwarded":
        return this.note(id, { title: news.title, text: news.caption });
      case "rematchOffered":
        this.record(id).rival = news.from;
        return this.note(id, { text: `${news.from} wants a rematch.` });
    }
  }

  #emit(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}
