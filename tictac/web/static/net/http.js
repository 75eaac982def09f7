// Asking the node for what needs no login.

const PATIENCE_MS = 8000;

/** The answer, or null if none came. */
export async function fetchJson(path) {
  try {
    const response = await fetch(path, { signal: AbortSignal.timeout(PATIENCE_MS) });
    return response.ok ? await response.json() : null;
  } catch {
    return null;
  }
}
