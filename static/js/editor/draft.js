// The one draft that every panel shows. Requests go out in turn, each with the revision that the last one left.

const AUTOSAVE_MS = 500;
const RETRY_MS = 3000;
const PATIENCE_MS = 60_000;
const root = document.getElementById("editor");
const events = new EventTarget();

/** As the server last described it, plus `selected`: a step's key, or null. */
export const draft = { ...JSON.parse(document.getElementById("first-draft").textContent), selected: null };

/** Events: change (draft), select (key), view (name), try (open or not), line (a place in the text to show),
 *  status (saving, saved or unsaved), failure (message), conflict (see conflict.js). */
export const on = (name, listener) => events.addEventListener(name, (event) => listener(event.detail));
export const emit = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));

let typed = null;
let timer;
let waiting = 0;
// Counts the times that our text gave way to theirs, which cancels whatever was queued behind.
let givenWay = 0;
let queue = Promise.resolve();

export const unsavedText = () => typed;
export const isSaved = () => typed === null && !waiting;

export function select(key) {
  draft.selected = key;
  emit("select", key);
}

export function adopt(described) {
  Object.assign(draft, described);
  emit("change", draft);
}

/** Posts JSON or FormData. A refusal is thrown as an Error whose message is for the teacher. */
export async function post(path, data) {
  const response = await fetch(path, {
    method: "POST",
    // Signing in again, in another tab, changes the token.
    headers: { "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? root.dataset.csrf },
    body: data instanceof FormData ? data : JSON.stringify(data),
    signal: data && "revision" in data ? AbortSignal.timeout(PATIENCE_MS) : null,
  }).catch(() => null);
  const reply = await response?.json().catch(() => null);
  if (!reply) {
    const signedOut = response?.redirected || response?.status === 403;
    const gone = response?.status === 404 ? root.dataset.gone : root.dataset.unreachable;
    throw Object.assign(new Error(signedOut ? root.dataset.signedOut : gone), { passing: true });
  }
  if (reply.conflict) throw Object.assign(new Error(root.dataset.conflict), { theirs: reply.conflict });
  if (reply.error) throw new Error(reply.error);
  return reply;
}

async function change(path, data) {
  const saving = path === "save/";
  const sent = saving ? { source: typed } : data;
  try {
    const reply = await post(path, { ...sent, revision: draft.revision });
    if (saving && typed === sent.source) typed = null;
    if (reply.draft) adopt(reply.draft);
    return reply;
  } catch (error) {
    if (!error.theirs) throw error;
    const carryOn = await settle(error.theirs, sent);
    if (saving) return typed === null ? {} : change(path);
    if (!carryOn) return { refused: error.message };
    if (typed !== null) await change("save/");
    return change(path, data);
  }
}

/** Moves on to somebody else's revision, asking first if any text is at stake. Gives whether our change still stands. */
async function settle(theirs, sent) {
  if (theirs.source === draft.source || theirs.source === sent.source) {
    adopt(theirs);
    return true;
  }
  const clash = { theirs, base: draft.source, mine: typed ?? draft.source, sent };
  const { source, carryOn } = await new Promise((choose) => emit("conflict", { ...clash, choose }));
  typed = source === theirs.source ? null : source;
  if (!carryOn) givenWay += 1;
  adopt(theirs);
  return carryOn;
}

async function saveTyped() {
  try {
    while (typed !== null) await change("save/");
    emit("failure", "");
  } catch (error) {
    emit("failure", error.message);
    if (error.passing) saveIn(RETRY_MS);
    throw error;
  }
}

/** Saves any typed text, then makes a change on the server. A reply's `draft` is adopted.
 *  If the teacher drops the change for somebody else's, the reply is `{ refused: message }`. */
export function send(path, data = {}) {
  waiting += 1;
  if (path) emit("status", "saving");
  const asOf = givenWay;
  let lost = false;
  const result = queue
    .then(saveTyped)
    .then(() => path && (asOf === givenWay ? change(path, data) : { refused: root.dataset.conflict }))
    .catch((error) => {
      lost = error.passing;
      throw error;
    })
    .finally(() => {
      waiting -= 1;
      if (!waiting) emit("status", typed === null && !lost ? "saved" : "unsaved");
    });
  queue = result.catch(() => {});
  return result;
}

/** Resolves once the server has everything. */
export const flush = () => send(null);

function saveIn(milliseconds) {
  clearTimeout(timer);
  timer = setTimeout(() => flush().catch(() => {}), milliseconds);
}

export function type(source) {
  typed = source;
  emit("status", "saving");
  saveIn(AUTOSAVE_MS);
}
