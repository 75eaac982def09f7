// The public client, with the short forms that the pages use.

import { Client } from "../../client.js";
import { ignoreRefusal } from "./link.js";

export class Session extends Client {
  /** If the server refuses the name, the status goes back to `out`, and `problem` says why. */
  logIn(player) {
    return super.logIn(player).catch(ignoreRefusal);
  }

  /** Send a command on the present connection, with no waiting and no second try. */
  once(...words) {
    return this.send(words, { retry: "never" });
  }

  /** Send a command that must not run twice. It is repeated only if it surely did nothing. */
  ask(...words) {
    return this.send(words, { retry: "safe" });
  }

  /** Send a command that is safe to repeat, until it is answered. */
  insist(...words) {
    return this.send(words, { retry: "always" });
  }
}
