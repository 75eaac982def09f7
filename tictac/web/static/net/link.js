// Refusals, as the pages handle them.

import { Refused } from "../../client.js";

/** For a `catch` that has nothing to do about a refusal, and must not hide a bug. */
export function ignoreRefusal(error) {
  if (!(error instanceof Refused)) throw error;
}
