// @ts-check
// The JavaScript client of tictac, which every node serves as /client.js. It imports nothing, so
// that you can copy it into your own project. docs/frontend.md is its manual, and docs/protocol.md
// describes every command and field.

/**
 * @typedef {object} Player
 * @property {string} name
 * @property {string} id How states refer to this player.
 * @property {string} token The secret with which a later login gets this player's seats back.
 */

/**
 * @typedef {object} Login A guest gives a name, a member a password too, and either may resume.
 * @property {string} name
 * @property {string} [token] From an earlier login.
 * @property {string} [password] It is dropped once it has brought a token.
 * @property {string} [reset] The secret of a reset link. `password` is then the new one.
 * @property {string} [device] What to call this login in the account's list of devices.
 */

/**
 * @typedef {object} Account What ACT shows. Times are seconds since 1970.
 * @property {string} id
 * @property {string} name
 * @property {boolean} bot
 * @property {boolean} moderator
 * @property {boolean} muted
 * @property {string[]} blocked
 * @property {number} created
 * @property {Device[]} devices
 */

/**
 * @typedef {{id: string, label: string, created: number, used: number, current: boolean}} Device
 */

/**
 * @typedef {object} Secret A password that is held until its login has a token.
 * @property {string} password
 * @property {string} [reset]
 * @property {string} [device]
 * @property {boolean} exposed Whether it was given for a node that gets it unencrypted.
 * @property {boolean} [sent]
 */

/**
 * @typedef {object} Blank A part of a move that the player fills in.
 * @property {"text" | "number" | "pick"} kind
 * @property {string} [label]
 * @property {number} [words] The most words of a text.
 * @property {number} [longest] The most characters of a text; by default 100.
 * @property {number} [low] The lowest number.
 * @property {number} [high] The highest number.
 * @property {string[]} [choices] What there is to pick.
 * @property {number} [count] How many to pick; by default 1.
 * @property {number} [most] With this, any number from `count` to `most` may be picked.
 * @property {Record<string, string>} [names] What to call a choice for people.
 * @property {Record<string, number>} [limits] The most of each choice, in a pick of amounts.
 * @property {string} [board] The name of the grid whose cells the choices are.
 * @property {string} [on] The earlier blank that this one depends on. See `blankFor`.
 * @property {Record<string, Blank>} [cases]
 */

/** @typedef {string | number | string[] | Record<string, number>} Value What fills a blank. */
/** @typedef {{x: number, y: number, z?: number}} Pos */
/** @typedef {Record<string, any>} Json An object that docs/protocol.md describes. */

/**
 * @typedef {object} Action A legal move.
 * @property {string} move The text to play, with `{name}` for each blank.
 * @property {string[]} keys
 * @property {string} [label]
 * @property {Record<string, Blank>} [blanks]
 * @property {boolean} [main] Whether the player most likely wants this move.
 * @property {Pos} [to] The cell to click.
 * @property {Pos} [origin] The cell that the move starts from.
 * @property {string} [board] The name of the grid that those cells are on.
 * @property {string} [piece] The id of the piece or card that it plays.
 * @property {string} [place] The id of the place or link to click, on a map.
 * @property {string} [picture] The name of one of the game's pictures, for its button.
 */

/**
 * @typedef {object} State A match as this player may see it. Players are given by id.
 * @property {string} instanceID The match's id.
 * @property {string} gameID
 * @property {number} seq How many changes the match has had.
 * @property {"waiting" | "playing" | "finished"} phase
 * @property {string} node The name of the node that runs the match.
 * @property {Record<string, string>} players Their names.
 * @property {string[]} seats The players in seat order.
 * @property {Record<string, number>} seatNumbers
 * @property {Record<string, string>} bots The level of each player who is a bot.
 * @property {number | null} seat This player's seat, or null for an observer.
 * @property {number} minSeats
 * @property {number} capacity
 * @property {boolean} open Whether somebody could join now.
 * @property {string[]} turn Who may move.
 * @property {string[]} [awaited] Whom the match waits for, if that is fewer than `turn`.
 * @property {string[]} winners
 * @property {string | null} reason Why the match ended.
 * @property {{seconds: number, left: number, players?: Record<string, number>} | null} clock
 * @property {Action[]} actions The moves that this player may make now.
 * @property {string} caption
 * @property {string} text A picture in fixed-width text.
 * @property {Json} status The game's own fields.
 * @property {string[]} fixed The keys of `status` that never change.
 * @property {Json | null} board
 * @property {Record<string, Json>} currentBoard The pieces on `board`, by id.
 * @property {Json[]} zones Hands, piles, rows and grids of cards.
 * @property {Json[]} [boards] Maps, and further grids.
 * @property {{label: string, value: number | string, seat?: number, color?: string}[]} [scores]
 * @property {{name: string, columns: string[], rows: (number | string)[][]}[]} [tables]
 * @property {{name: string, seats: number[], color?: string}[]} [teams]
 * @property {string[]} [log]
 * @property {Record<string, number>} [roles] The most players that each role takes.
 * @property {Record<string, string>} [playerRoles]
 * @property {string} [code] What others need to join or watch a private match.
 * @property {Json[]} [marks]
 * @property {{seat: number, move: string}} [played] The move that led to this state.
 * @property {Terms} [terms]
 * @property {number} [creator] The seat that may start a waiting match; by default 0.
 * @property {Record<string, Bank>} [banks]
 * @property {{offer: string, from: string, agreed?: string[]}[]} [offers]
 * @property {string[]} [offerKinds] What a player may offer.
 * @property {Record<string, number | null>} [away] For how long each dropped player's seat is kept.
 * @property {number} [expires] The seconds until a waiting match gives up.
 * @property {string} [ending] What `reason` leaves out: `agreed`, `expired`, `declined`,
 *   `aborted`, `requeued` or `deserted`.
 * @property {{id: string, round: number, number: number, name: string}} [tournament]
 * @property {Record<string, string>} [botLevels]
 * @property {number} [received] The `performance.now()` from which all its countdowns run.
 */

/** @typedef {{left: number, running?: boolean, periods?: number, overtime?: boolean}} Bank */

/**
 * @typedef {object} Terms How a match is timed, in seconds, and who may join it.
 * @property {number} [move]
 * @property {number} [bank]
 * @property {number} [increment]
 * @property {number} [periods]
 * @property {number} [period]
 * @property {boolean} [slow]
 * @property {boolean} [rated]
 * @property {string} [chat]
 * @property {string} [seat]
 * @property {string[]} [for]
 * @property {number} [expires]
 */

/**
 * @typedef {object} Lobby
 * @property {Json[]} matches Public matches, as LSG lists them.
 * @property {number} total How many there are, listed or not.
 * @property {Json[]} players Who is online, as WHO lists them.
 * @property {number} online How many are, listed or not.
 * @property {{from: string, text: string}[]} chat
 */

/** @typedef {"out" | "connecting" | "online" | "reconnecting" | "replaced"} Status */
/** @typedef {string | number | false | null | undefined} Word One that is not text is left out. */

/**
 * When a command is sent again: `never`; while it is `safe`, as the command surely did nothing; or
 * `always` until it is answered, for a command that does no harm twice.
 * @typedef {"never" | "safe" | "always"} Retry
 */

/**
 * @typedef {object} Events
 * @property {Status} status The client's status has changed.
 * @property {Player} player The player has registered, and has a new token.
 * @property {State} state A match's latest state, whole. It is never older than the one before.
 * @property {Lobby} lobby The whole lobby, at each change while it is watched.
 * @property {Json} update A line that the server sent unasked. Its `event` says which kind.
 */

const SILENCE_MS = 10_000;
const PASSWORD_MS = 35_000;
const PING_MS = 10_000;
const PATIENCE_MS = 60_000;
const FIRST_LOGIN_MS = 15_000;
const LEARN_MS = 60_000;
const MAX_LINE_BYTES = 4096;
const MAX_LEARNT_NODES = 64;
const KEPT_STATES = 50;
const KEPT_IN_LOBBY = 200;
const PASSING = ["lost", "unavailable", "unknown_outcome", "limit", "internal"];
const ACCOUNT_TOKEN = "account-";
const LOOPBACK = /^(127(\.\d+){3}|\[::1\]|(.+\.)?localhost)$/;
/** @type {Record<Retry, string[]>} */
const RETRIED = {
  never: [],
  safe: ["unavailable"],
  always: ["unavailable", "unknown_outcome", "lost"],
};

/** An ERROR from the server or, with the code `lost`, a connection that ended first. */
export class Refused extends Error {
  /** @param {string} code @param {string} sentence What to tell the player. */
  constructor(code, sentence) {
    super(sentence);
    this.name = "Refused";
    this.code = code;
  }
}

/**
 * The text of a move with a value in each blank. The server checks the values when it is played.
 * @param {Action} action
 * @param {Record<string, Value>} values Text, a number, a list of choices, or amounts by choice.
 */
export function fill({ move, blanks = {} }, values) {
  return move.replace(/\S+/g, (word) => {
    const name = word.slice(1, -1);
    if (word !== `{${name}}` || !Object.hasOwn(blanks, name)) return word;
    if (!Object.hasOwn(values, name)) throw new TypeError(`${move} needs a value for ${name}.`);
    return written(values[name]);
  });
}

/**
 * What a blank takes, given the values of earlier ones; null while they leave it nothing.
 * @param {Action} action
 * @param {string} name
 * @param {Record<string, Value>} [values]
 * @returns {Blank | null}
 */
export function blankFor(action, name, values = {}) {
  let blank = action.blanks?.[name];
  while (blank?.on) {
    const [cases, value] = [blank.cases ?? {}, written(values[blank.on] ?? "")];
    blank = Object.hasOwn(cases, value) ? cases[value] : undefined;
  }
  return blank ?? null;
}

/**
 * A state, with the terrain and the fixed fields that only an earlier one was sent with. A Client
 * does this for live states. It is left to you for the steps that HIS lists.
 * @param {State} state
 * @param {State | null} [earlier]
 * @returns {State}
 */
export function completed(state, earlier) {
  const fixed = state.fixed ?? earlier?.fixed ?? [];
  const kept = Object.fromEntries(fixed.map((key) => [key, earlier?.status[key]]));
  // To a game in Python, "abc" is as good a sequence of strings as any.
  const board = state.board && {
    ...state.board,
    terrain: state.board.terrain ?? earlier?.board?.terrain,
    colNames: [...(state.board.colNames ?? [])],
    rowNames: [...(state.board.rowNames ?? [])],
  };
  const actions = state.actions.map((action) => ({ ...action, keys: [...(action.keys ?? [])] }));
  return { ...state, fixed, board, actions, status: { ...kept, ...state.status } };
}

/** One player's login, which outlives its connections and its node. */
export class Client extends EventTarget {
  /** `replaced` means that the player has logged in elsewhere. @type {Status} */
  status = "out";
  /** @type {Player | null} */
  player = null;
  /** Why the client is `out`, if that was not the player's wish. */
  problem = "";
  /** The address of the node that is in use, or is being tried. It ends with a slash. */
  node;

  #given;
  /** @type {string[]} */
  #learnt = [];
  /** @type {Link | null} */
  #link = null;
  /** Rises to end the loop that keeps a login alive. */
  #login = 0;
  /** Resumptions that were given up on. Each may yet complete, and replace a later one. */
  #strayLogins = 0;
  /** Logins that ended with no word from their node, which may still hold them. */
  #lostLogins = 0;
  /** @type {Map<string, State>} */
  #states = new Map();
  /** The code of each match that is watched. @type {Map<string, string>} */
  #watched = new Map();
  #watchesLobby = false;
  /** @type {Lobby | null} */
  #lobby = null;
  /** Lets several clients use one member's token side by side. */
  #tab = randomWord();
  /** @type {Secret | null} */
  #secret = null;

  /** @param {{nodes?: (string | URL)[]}} [settings] By default, the node that served this file. */
  constructor({ nodes = [new URL(".", import.meta.url)] } = {}) {
    super();
    if (!nodes.length) throw new TypeError("A client needs at least one node.");
    this.#given = nodes.map(nodeAddress);
    this.node = this.#given[0];
  }

  /** Whether the player has an account. */
  get isMember() {
    return this.player?.token.startsWith(ACCOUNT_TOKEN) ?? false;
  }

  /** Whether a password would cross the network unencrypted. Warn before you ask for one. */
  get isExposed() {
    const { protocol, hostname } = new URL(this.node);
    return protocol === "http:" && !LOOPBACK.test(hostname);
  }

  /**
   * Call a listener at each event of one type, until `signal` aborts.
   * @template {keyof Events} Type
   * @param {Type} type
   * @param {(detail: Events[Type]) => void} listener
   * @param {{signal?: AbortSignal}} [settings]
   */
  on(type, listener, { signal } = {}) {
    const hear = (/** @type {Event} */ event) =>
      listener(/** @type {CustomEvent} */ (event).detail);
    this.addEventListener(type, hear, { signal });
  }

  /**
   * Log in, and stay so. With a token, the states of the player's matches arrive first, and the
   * client waits for as long as the nodes are away.
   * @param {Login} login
   * @returns {Promise<Player>}
   */
  logIn({ name, token, password, reset, device }) {
    if (!token || token !== this.player?.token) this.#forget();
    this.#hangUp();
    this.problem = "";
    this.#secret = password && !token ? { password, reset, device, exposed: this.isExposed } : null;
    return new Promise((resolve, reject) => {
      this.#stayLoggedIn(name, token, resolve).then(reject, (error) => {
        this.close();
        reject(error);
        reportError(error);
      });
    });
  }

  /**
   * Make the guest's name an account. The seats stay, and the token changes.
   * @param {{password: string, invite?: string, device?: string}} details
   * @returns {Promise<Player>}
   */
  async register({ password, invite = "", device = "" }) {
    const words = ["REG", ...optionWords({ password, invite, device })];
    const [deadline, wasMember] = [performance.now() + PATIENCE_MS, this.isMember];
    const secret = { password, device, exposed: this.isExposed };
    let doubtful = false;
    try {
      for (const waits = pauses();; await sleep(waits.next().value)) {
        const link = await this.#online(deadline);
        if (this.isMember && !wasMember) break;
        this.#secret = secret;
        try {
          this.player = asPlayer(await this.#sendPassword(link, secret, words));
          break;
        } catch (error) {
          const { code } = refusal(error);
          const unknown = ["lost", "unknown_outcome"].includes(code) ||
            (doubtful && code === "name_taken");
          if (!(unknown || code === "unavailable") || performance.now() > deadline) throw error;
          if (!unknown) continue;
          doubtful = true;
          link.close(); // Logging in again shows how it went.
        }
      }
    } finally {
      if (this.#secret === secret) this.#secret = null;
    }
    const player = /** @type {Player} */ (this.player);
    this.#emit("player", player);
    return player;
  }

  /** The member's account and its devices. */
  async account() {
    const reply = await this.send(["ACT"], { retry: "always" });
    reply.blocked ??= [];
    return /** @type {Account} */ (reply);
  }

  /**
   * Change the password, and log every other device out.
   * @param {string} old
   * @param {string} password
   */
  async changePassword(old, password) {
    this.#warnOfPassword();
    await this.send(["PWD", ...optionWords({ old, new: password })]);
  }

  /**
   * Revoke a device's token. With no id it is this one's, and the client closes. Seats are kept.
   * @param {string} [id]
   */
  async logOutDevice(id) {
    if (id) await this.send(["ACT", "logout", id]);
    else await this.#part(["ACT", "logout"], "always");
  }

  /**
   * Delete the account for good, and close.
   * @param {string} password
   */
  async deleteAccount(password) {
    this.#warnOfPassword();
    await this.#part(["ACT", "delete", ...optionWords({ password })], "safe");
  }

  /** All that the server holds about the member, as lists of rows by section. */
  async exportData() {
    /** @type {Record<string, Json[]>} */
    const data = {};
    let after = "";
    do {
      const words = ["ACT", "export", ...optionWords({ after })];
      const page = await this.send(words, { retry: "always" });
      for (const [name, rows] of Object.entries(page.data)) (data[name] ??= []).push(...rows);
      after = page.next;
    } while (after);
    return data;
  }

  /** Resign every match, and free the name. */
  async logOut() {
    const link = await this.#online(performance.now() + PATIENCE_MS);
    link.reason = "bye";
    await link.send(["BYE"]).catch(ignoreRefusal);
    this.close();
  }

  /** Disconnect. Seats are kept for the grace period, or for good in a slow match. */
  close() {
    this.#end(new Refused("lost", ""));
  }

  /**
   * Make a match, and take a seat in it.
   * @param {string} game
   * @param {Record<string, string | number | boolean>} [options] As for NEW.
   */
  create(game, options = {}) {
    return this.#change(["NEW", game, ...optionWords(options)], "safe");
  }

  /**
   * Be seated with whoever else asks for this game and clock.
   * @param {string} game
   * @param {Record<string, string | number | boolean>} [options] As for QUE.
   */
  queue(game, options = {}) {
    return this.#change(["QUE", game, ...optionWords(options)], "safe");
  }

  /**
   * Take a seat.
   * @param {string} match
   * @param {Record<string, string | number | boolean>} [options] As for ACC.
   */
  join(match, options = {}) {
    return this.#change(["ACC", match, ...optionWords(options)], "safe");
  }

  /**
   * Get a match's states as an observer, also after a reconnect.
   * @param {string} match
   * @param {{code?: string}} [options]
   */
  async watch(match, { code = "" } = {}) {
    const state = await this.#change(["OBS", match, ...optionWords({ code })], "always");
    if (state.phase !== "finished") this.#watched.set(match, code);
    return state;
  }

  /** @param {string} match */
  async unwatch(match) {
    this.#watched.delete(match);
    await this.send(["LEA", match], { retry: "never" }).catch(ignoreRefusal);
  }

  /**
   * Make a move exactly once, however often the connection breaks. With `retry: "never"`, it is
   * made now or not at all, for games in which a late move is worse than none.
   * @param {string} match
   * @param {string} move An action's `move`, or what `fill` made of it, or `resign`.
   * @param {{retry?: Retry}} [settings]
   */
  play(match, move, { retry = "always" } = {}) {
    // The server takes a last word `key=…` for the key, even if the player typed it.
    const keyed = retry !== "never" || move.includes("key=");
    const key = keyed && `key=${randomWord()}`;
    return this.#change(["PLA", match, move, key], retry);
  }

  /**
   * Offer a draw or a takeback, or agree to one.
   * @param {string} match
   * @param {"draw" | "takeback"} kind
   */
  offer(match, kind) {
    return this.#change(["OFR", match, kind], "safe");
  }

  /**
   * Decline or withdraw what is on offer: a draw, a takeback, a challenge or a rematch.
   * @param {string} match
   */
  decline(match) {
    return this.#change(["DEC", match], "safe");
  }

  /**
   * Ask for a rematch, or agree to one. The sides are swapped, if the cluster can do that.
   * @param {string} match
   */
  async rematch(match) {
    const game = this.state(match)?.gameID;
    const { matchOptions = [] } = await this.send(["GMS", game], { retry: "always" });
    const swap = matchOptions.includes("match.seat") && "match.seat=swap";
    return this.#change(["REM", match, swap], "always");
  }

  /**
   * A finished match as a file: PGN for chess, SGF for go, and otherwise text.
   * @param {string} match
   * @param {{code?: string}} [options]
   */
  record(match, { code = "" } = {}) {
    const reply = this.send(["REC", match, ...optionWords({ code })], { retry: "always" });
    return /** @type {Promise<{name: string, mediaType: string, text: string}>} */ (reply);
  }

  /** Get a `lobby` event now and at each change, also after a reconnect. */
  async watchLobby() {
    this.#watchesLobby = true;
    const lobby = /** @type {Lobby} */ (await this.send(["LOB"], { retry: "always" }));
    // If the watching ended while LOB was being tried again, the node has not heard the last of it.
    if (this.#watchesLobby) this.#emit("lobby", this.#lobby = lobby);
    else await this.unwatchLobby();
  }

  async unwatchLobby() {
    [this.#watchesLobby, this.#lobby] = [false, null];
    await this.send(["LOB", "off"], { retry: "never" }).catch(ignoreRefusal);
  }

  /**
   * Say something to all who watch the lobby.
   * @param {string} text
   */
  async sayInLobby(text) {
    // The server would take a leading `to=` for an addressee; a no-break space keeps it as text.
    await this.send(["MSG", "lobby", text.replace(/^(?=to=)/, "\u00a0")], { retry: "never" });
    this.#amendLobby({ event: "lobbyMessage", from: this.player?.name, text });
  }

  /**
   * The latest state of a match, if the client has one.
   * @param {string} match
   */
  state(match) {
    return this.#states.get(match) ?? null;
  }

  /**
   * The address of one of a game's pictures.
   * @param {string} game
   * @param {string} name
   */
  picture(game, name) {
    return `${this.node}pictures/${encodeURIComponent(game)}/${encodeURIComponent(name)}`;
  }

  /**
   * Send any command, without its id, and give the reply's object: `send(["QUE", "tictactoe"])`.
   * Unless `retry` is `never`, it waits up to a minute for a connection.
   * @param {Word[]} words
   * @param {{retry?: Retry}} [settings]
   * @returns {Promise<Json>}
   */
  async send(words, { retry = "safe" } = {}) {
    const deadline = performance.now() + (retry === "never" ? -1 : PATIENCE_MS);
    for (const waits = pauses();; await sleep(waits.next().value)) {
      const link = await this.#online(deadline);
      try {
        return await link.send(words);
      } catch (error) {
        if (!RETRIED[retry].includes(refusal(error).code) || performance.now() > deadline) {
          throw error;
        }
      }
    }
  }

  /** Send a command that ends the login, which may happen before it is answered.
   * @param {Word[]} words @param {Retry} retry */
  async #part(words, retry) {
    await this.send(words, { retry }).catch((error) => {
      if (refusal(error).code !== "lost" || this.#link?.loggedOut !== "revoked") throw error;
    });
    this.close();
    this.problem = "";
  }

  #warnOfPassword() {
    if (this.isExposed) console.warn(`The password goes to ${this.node} unencrypted.`);
  }

  /** Failing over never exposes a password that was given for a safe node.
   * @param {Link} link @param {Secret} secret @param {Word[]} words */
  async #sendPassword(link, secret, words) {
    if (this.isExposed && !secret.exposed) throw lost();
    this.#warnOfPassword();
    return await link.send(words);
  }

  /** @param {Word[]} words @param {Retry} retry @returns {Promise<State>} */
  async #change(words, retry) {
    const reply = /** @type {State} */ (await this.send(words, { retry }));
    return this.state(reply.instanceID) ?? completed(reply);
  }

  /** @param {number} deadline */
  async #online(deadline) {
    const player = this.player?.id;
    for (;;) {
      // A command that has waited must not be sent for somebody who has logged in since.
      const gone = ["out", "replaced"].includes(this.status) ||
        (player && player !== this.player?.id);
      if (!gone && this.status === "online" && this.#link) return this.#link;
      if (gone || performance.now() > deadline) throw new Refused("lost", "You are not connected.");
      await sleep(50);
    }
  }

  /**
   * Connect, and connect again whenever that ends. Gives the reason for which it has stopped.
   * @param {string} name
   * @param {string | undefined} token
   * @param {(player: Player) => void} onLogin
   */
  async #stayLoggedIn(name, token, onLogin) {
    const [login, deadline] = [this.#login, performance.now() + FIRST_LOGIN_MS];
    let [waits, failures] = [pauses(), 0];
    this.#become("connecting");
    while (login === this.#login) {
      const link = (this.#link = new Link(this.node, (data, asked) => this.#hear(data, asked)));
      let failure;
      try {
        const player = await this.#greet(link, name, token = this.player?.token ?? token);
        ({ name, token } = player);
        this.#askAfterMatches();
        if (this.#watchesLobby) this.watchLobby().catch(ignoreRefusal);
        this.#become("online");
        onLogin(player);
        await link.closed;
        if (link.reason !== "limit") [waits, failures] = [pauses(), -1];
      } catch (error) {
        link.close();
        if (login !== this.#login) break;
        failure = refusal(error);
        const guessedTooOften = failure.code === "limit" && this.#secret && !token;
        if (guessedTooOften || !PASSING.includes(failure.code)) return this.#end(failure);
      }
      if (login !== this.#login) break;
      if (link.loggedIn && !link.reason) this.#lostLogins += 1;
      if (link.loggedOut === "banned") {
        return this.#end(new Refused("forbidden", "A moderator has banned you from this server."));
      }
      // A REG whose answer was lost revokes the guest's token, and the password then takes over.
      if (link.loggedOut && !this.#secret) {
        return this.#end(new Refused("bad_login", "This device has been logged out."));
      }
      if (link.reason === "bye") return this.#end(new Refused("lost", ""));
      if (link.reason === "name_taken") {
        return this.#end(new Refused("name_taken", "Somebody else has taken that name."));
      }
      if (link.reason === "replaced" && !this.#mayBeOurOwnDoing(link)) {
        this.#become("replaced");
        break;
      }
      const nodes = [...new Set([...this.#given, ...this.#learnt])];
      const triedAll = ++failures % nodes.length === 0;
      if (triedAll && !token && performance.now() > deadline) {
        const why = `No node let this page in. Is ${this.node} up, and does it allow this origin?`;
        return this.#end(failure?.code === "unavailable" ? failure : new Refused("lost", why));
      }
      this.node = nodes[(nodes.indexOf(this.node) + 1) % nodes.length];
      this.#become("reconnecting");
      if (triedAll) await sleep(waits.next().value);
    }
    return new Refused("lost", "You are not connected.");
  }

  /** Whether a login that we gave up on may have replaced this link. Each counts once.
   * @param {Link} link */
  #mayBeOurOwnDoing(link) {
    if (link.doubtful && this.#lostLogins) this.#lostLogins -= 1;
    else if (this.#strayLogins) this.#strayLogins -= 1;
    else return false;
    return true;
  }

  /** @param {Link} link @param {string} name @param {string | undefined} token */
  async #greet(link, name, token) {
    await link.opened;
    this.#learnNodes(link, this.node);
    const secret = this.#secret;
    const reply = secret && !token
      ? await this.#sendSecret(link, name, secret)
      : await this.#sendName(link, name, token).catch((error) => {
        if (!secret || refusal(error).code !== "name_taken") throw error;
        return this.#sendSecret(link, name, secret);
      });
    const player = (this.player = asPlayer(reply));
    link.loggedIn = true;
    if (this.isMember) this.#secret = null;
    if (token || secret) await link.send(["PNG"]); // It is answered after the states of our seats.
    return player;
  }

  /** @param {Link} link @param {string} name @param {string | undefined} token */
  async #sendName(link, name, token) {
    const tab = token?.startsWith(ACCOUNT_TOKEN) && `tab=${this.#tab}`;
    if (token) this.#strayLogins += 1;
    const reply = await link.send(["CON", name, token && `token=${token}`, tab]);
    if (token) this.#strayLogins -= 1;
    return reply;
  }

  /** @param {Link} link @param {string} name @param {Secret} secret */
  async #sendSecret(link, name, secret) {
    const { password, reset = "", device = "", sent } = secret;
    const words = ["CON", name, ...optionWords({ password, device, tab: this.#tab })];
    secret.sent = true;
    try {
      return await this.#sendPassword(link, secret, [...words, ...optionWords({ reset })]);
    } catch (error) {
      // An attempt whose answer was lost may have used the link up.
      if (!reset || !sent || refusal(error).code !== "bad_login") throw error;
      return await this.#sendPassword(link, secret, words);
    }
  }

  /** While a link lasts, ask its node which others would let this page in.
   * @param {Link} link @param {string} node */
  async #learnNodes(link, node) {
    for (let soon = 1000; !link.ended; soon = Math.min(2 * soon, LEARN_MS)) {
      try {
        const signal = AbortSignal.timeout(SILENCE_MS);
        const { failover, nodes } = await (await fetch(`${node}api/nodes`, { signal })).json();
        if (!failover) return;
        // A token that was sent encrypted is never sent in the clear.
        const scheme = new URL(node).protocol;
        const alike = nodes.filter((/** @type {string} */ other) => other.startsWith(scheme));
        const known = new Set([...alike.map(nodeAddress), ...this.#learnt]);
        this.#learnt = [...known].slice(0, MAX_LEARNT_NODES);
      } catch {
        // The nodes that are known already will have to do.
      }
      // A node that is starting or stalled is not named, and may be the only other one.
      await link.rest(this.#learnt.length ? LEARN_MS : soon);
    }
  }

  /** Resuming renews no watching, and says nothing of a match or a seat that was lost meanwhile. */
  async #askAfterMatches() {
    const followed = [...this.#states.values()].filter((state) => this.#follows(state));
    const ask = async (/** @type {State} */ { instanceID, seat, code = "" }) => {
      const lose = (/** @type {string} */ reason) =>
        this.#hear({ event: "matchLost", instanceID, reason }, false);
      try {
        const words = optionWords({ code: this.#watched.get(instanceID) || code });
        const now = await this.#change(["OBS", instanceID, ...words], "safe");
        if (seat !== null && now.seat === null) lose("not_a_player");
      } catch (error) {
        if (refusal(error).code === "no_such_match") lose("no_such_match");
      }
    };
    await Promise.all(followed.map(ask));
  }

  /** @param {State} state */
  #follows({ instanceID, seat, phase }) {
    return phase !== "finished" && (seat !== null || this.#watched.has(instanceID));
  }

  /** @param {Json} data @param {boolean} asked Whether it is a reply. */
  #hear(data, asked) {
    const state = data.event === "matchFinished" ? data.gameBoard : data;
    if (state.instanceID && state.actions) this.#take(state);
    if (data.event === "matchLost") this.#drop(data.instanceID);
    if (["offered", "declined", "presence"].includes(data.event)) this.#amendState(data);
    if (["lobbyChanged", "lobbyMessage"].includes(data.event)) this.#amendLobby(data);
    if (!asked) this.#emit("update", data);
  }

  /** @param {Json} news */
  #amendState(news) {
    const earlier = this.#states.get(news.instanceID);
    const state = earlier && amendedState(earlier, news);
    if (!state) return;
    this.#states.set(state.instanceID, state);
    this.#emit("state", state);
  }

  /** @param {Json} news */
  #amendLobby(news) {
    if (this.#lobby) this.#emit("lobby", this.#lobby = amendedLobby(this.#lobby, news));
  }

  /** @param {State} sent */
  #take(sent) {
    const earlier = this.#states.get(sent.instanceID);
    if (earlier && sent.seq < earlier.seq) return;
    const state = { ...completed(sent, earlier), received: performance.now() };
    this.#states.delete(state.instanceID);
    this.#states.set(state.instanceID, state);
    if (!earlier) {
      const spare = [...this.#states.values()].filter((it) => !this.#follows(it));
      for (const { instanceID } of spare.slice(0, -KEPT_STATES)) this.#drop(instanceID);
    }
    this.#emit("state", state);
  }

  /** @param {string} match */
  #drop(match) {
    this.#states.delete(match);
    this.#watched.delete(match);
  }

  #forget() {
    [this.player, this.#lobby, this.#watchesLobby] = [null, null, false];
    this.#states.clear();
    this.#watched.clear();
  }

  #hangUp() {
    this.#login += 1;
    this.#link?.close();
  }

  /** @param {Refused} reason */
  #end(reason) {
    this.#hangUp();
    this.#forget();
    this.#secret = null;
    this.problem = reason.message;
    this.#become("out");
    return reason;
  }

  /** @param {Status} status */
  #become(status) {
    if (status === this.status) return;
    this.status = status;
    this.#emit("status", status);
  }

  /** @template {keyof Events} Type @param {Type} type @param {Events[Type]} detail */
  #emit(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}

/** One WebSocket. Commands go out as lines, and each reply settles its command's promise. */
class Link {
  /** Why the server said that it was closing, if it did. */
  reason = "";
  /** Whether the server has accepted a login on this link. */
  loggedIn = false;
  /** Why the server has ended the login, if it has: `revoked` or `banned`. */
  loggedOut = "";
  doubtful = false;
  ended = false;
  #socket;
  /** @type {Map<string, {resolve: (reply: Json) => void, reject: (error: Refused) => void}>} */
  #waiting = new Map();
  /** The waiting commands that have a password, which takes long to check. @type {Set<string>} */
  #slow = new Set();
  #count = 0;
  /** @type {ReturnType<typeof setTimeout>} */
  #timer;
  #ending = new AbortController();

  /** @param {string} node @param {(data: Json, asked: boolean) => void} hear */
  constructor(node, hear) {
    const socket = (this.#socket = new WebSocket(`${node.replace(/^http/, "ws")}ws`));
    socket.onmessage = ({ data }) => this.#read(data, hear);
    // A socket that the page's content security policy forbids gets only the error.
    socket.onclose = socket.onerror = () => this.close();
    this.closed = new Promise((resolve) => this.#ending.signal.addEventListener("abort", resolve));
    this.opened = new Promise((resolve, reject) => {
      socket.onopen = resolve;
      this.closed.then(() => reject(lost()));
    });
    this.#timer = setTimeout(() => this.close(), SILENCE_MS);
  }

  /** No word can end the line and so begin another command.
   * @param {Word[]} words @returns {Promise<Json>} */
  async send([verb, ...words]) {
    if (this.ended) throw lost();
    const id = String(++this.#count);
    const line = [verb, id, ...words.filter((word) => word || word === 0)]
      .join(" ")
      .replace(/\p{Cc}/gu, " ");
    if (new TextEncoder().encode(line).length > MAX_LINE_BYTES) {
      throw new Refused("too_long", "That is too long to send.");
    }
    // A socket that is closing would log an error. Its close event fails the reply.
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(line);
    const reply = new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
    if (/^(CON|REG|PWD|ACT) .* (password|old|new)=/.test(line)) this.#slow.add(id);
    if (this.#waiting.size === 1 || this.#slow.has(id)) this.#watch();
    return await reply;
  }

  /** Wait that long, or until the link ends. @param {number} ms */
  rest(ms) {
    return new Promise((resolve) => {
      const { signal } = this.#ending;
      const wake = () => {
        clearTimeout(timer);
        signal.removeEventListener("abort", wake);
        resolve(null);
      };
      const timer = setTimeout(wake, this.ended ? 0 : ms);
      signal.addEventListener("abort", wake);
    });
  }

  close() {
    this.ended = true;
    clearTimeout(this.#timer);
    this.#socket.onmessage = this.#socket.onerror = null;
    this.#socket.close();
    this.#ending.abort();
    for (const { reject } of this.#waiting.values()) reject(lost());
    this.#waiting.clear();
  }

  /** @param {string} line @param {(data: Json, asked: boolean) => void} hear */
  #read(line, hear) {
    const [kind, id, code] = line.split(" ", 3);
    const waiter = this.#waiting.get(id);
    this.#waiting.delete(id);
    this.#slow.delete(id);
    this.#watch();
    if (kind === "ERROR") {
      return waiter?.reject(new Refused(code, line.split(" ").slice(3).join(" ")));
    }
    const data = line.includes("{") ? JSON.parse(line.slice(line.indexOf("{"))) : {};
    if (data.event === "loggedOut") this.loggedOut = data.cause;
    if (data.event === "closing") [this.reason, this.doubtful] = [data.reason, !!data.doubtful];
    else hear(data, kind === "OK");
    // The id of a new tournament is a word before the JSON, and not in it.
    if (kind === "OK" && /^\w+$/.test(code ?? "") && !data.instanceID) data.word = code;
    if (kind === "OK") waiter?.resolve(data);
  }

  /** A browser may never notice a dead connection, so ask when it is quiet, and give up in time. */
  #watch() {
    clearTimeout(this.#timer);
    this.#timer = this.#waiting.size
      ? setTimeout(() => this.close(), this.#slow.size ? PASSWORD_MS : SILENCE_MS)
      : setTimeout(() => this.send(["PNG"]).catch(ignoreRefusal), PING_MS);
  }
}

/** A state after an offer, a refusal or a change of presence; null if that is nothing to it.
 * @param {State} state @param {Json} news @returns {State | null} */
function amendedState(state, { event, from, offer, here, left }) {
  const player = state.seats.find((id) => state.players[id] === from);
  if (!player || state.phase === "finished") return null;
  // The event that brought the earlier state is not news a second time.
  const { event: _, ...next } = /** @type {State & Json} */ (state);
  if (event === "presence") {
    const { [player]: _, ...away } = state.away ?? {};
    const age = (performance.now() - (state.received ?? 0)) / 1000;
    if (!here) away[player] = typeof left === "number" ? left + age : null;
    return { ...next, away };
  }
  const open = state.offers?.find((it) => it.offer === offer) ??
    { offer, from: player, agreed: [] };
  const offers = (state.offers ?? []).filter((it) => it !== open);
  const agreed = [...new Set([...(open.agreed ?? []), player])];
  return { ...next, offers: event === "offered" ? [...offers, { ...open, agreed }] : offers };
}

/** @param {Lobby} lobby @param {Json} news @returns {Lobby} */
function amendedLobby(lobby, news) {
  if (news.event === "lobbyMessage") {
    const said = { from: news.from, text: news.text };
    return { ...lobby, chat: [...lobby.chat, said].slice(-KEPT_IN_LOBBY) };
  }
  /** @param {string} key @param {Json[]} known @param {Json[]} fresh @param {string[]} gone */
  const merged = (key, known, fresh = [], gone = []) => {
    const all = [...known.filter((it) => !gone.includes(it[key])), ...fresh];
    return [...new Map(all.map((it) => [it[key], it])).values()].slice(-KEPT_IN_LOBBY);
  };
  return {
    matches: merged("instanceID", lobby.matches, news.matches, news.gone),
    total: news.total,
    players: merged("name", lobby.players, news.players, news.left),
    online: news.online,
    chat: lobby.chat,
  };
}

/** @param {Json} reply To CON or REG. @returns {Player} */
const asPlayer = ({ name, id, token }) => ({ name, id, token });

const randomWord = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

const lost = () => new Refused("lost", "The connection was lost before the server answered.");

/** The error, if it is a refusal. Any other is a bug, and is thrown. @param {unknown} error */
function refusal(error) {
  if (error instanceof Refused) return error;
  throw error;
}

const ignoreRefusal = (/** @type {unknown} */ error) => void refusal(error);

const sleep = (/** @type {number} */ ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Growing waits, jittered so that a node's clients don't all come back at once.
 * @returns {Generator<number, never>} */
function* pauses() {
  for (let ms = 100;; ms = Math.min(2 * ms, 2000)) yield ms * (0.5 + Math.random() / 2);
}

/** @param {string | URL} address */
function nodeAddress(address) {
  if (!/^https?:\/\//i.test(String(address))) {
    throw new TypeError(`A node's address looks like http://127.0.0.1:8000, not ${address}.`);
  }
  const { origin, pathname } = new URL(address);
  return origin + pathname.replace(/\/?$/, "/");
}

/** Empty values are left out. Spaces are escaped, as the server joins runs of them.
 * @param {Record<string, string | number | boolean>} options */
export function optionWords(options) {
  const given = Object.entries(options).filter(([, value]) => (value ?? "") !== "");
  const escaped = (/** @type {string} */ it) =>
    `\\u${it.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const quoted = (/** @type {string} */ text) =>
    /^[\w.-]+$/.test(text) ? text : JSON.stringify(text).replace(/[\s\p{Cc}]/gu, escaped);
  return given.map(([key, value]) => {
    // The server's own switches take only yes and no. A game's option is passed on as it is.
    const isSwitch = typeof value === "boolean" && (key === "private" || key.includes("."));
    return `${key}=${isSwitch ? (value ? "yes" : "no") : quoted(String(value))}`;
  });
}

/** @param {Value} value */
function written(value) {
  if (typeof value !== "object") return String(value);
  if (Array.isArray(value)) return value.join(" ") || "nothing";
  const amounts = Object.entries(value).filter(([, amount]) => amount);
  return amounts.map(([thing, amount]) => `${thing}:${amount}`).join(",") || "nothing";
}
