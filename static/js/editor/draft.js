// The one draft that every panel shows. Requests go out in turn, each with the revision that the last one left.

const AUTOSAVE_MS = 500;
const root = document.getElementById("editor");
const events = new EventTarget();

/** As the server last described it, plus `selected`: a step's key, or null. */
export const draft = { ...JSON.parse(document.getElementById("first-draft").textContent), selected: null };

/** Events: change (draft), select (key), view (name), status (saving, saved or unsaved), conflict (their draft). */
export const on = (name, listener) => events.addEventListener(name, (event) => listener(event.detail));
export const emit = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));

let typed = null;
let timer;
let queue = Promise.resolve();

export const unsavedText = () => typed;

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
    headers: { "X-CSRFToken": root.dataset.csrf },
    body: data instanceof FormData ? data : JSON.stringify(data),
  }).catch(() => null);
  const reply = (await response?.json().catch(() => null)) ?? { error: root.dataset.unreachable };
  if (reply.conflict) emit("conflict", reply.conflict);
  if (reply.conflict || reply.error) throw new Error(reply.error ?? root.dataset.conflict);
  return reply;
}

async function change(path, data) {
  emit("status", "saving");
  try {
    const reply = await post(path, { ...data, revision: draft.revision });
    if (typed === data.source) typed = null;
    if (reply.draft) adopt(reply.draft);
    return reply;
  } finally {
    emit("status", typed === null ? "saved" : "unsaved");
  }
}

/** Saves any typed text, then makes a change on the server. A reply's `draft` is adopted. */
export function send(path, data = {}) {
  const result = queue.then(async () => {
    if (typed !== null) await change("save/", { source: typed });
    return path && change(path, data);
  });
  queue = result.catch(() => {});
  return result;
}

/** Resolves once the server has everything. */
export const flush = () => send(null);

export function type(source) {
  typed = source;
  emit("status", "saving");
  clearTimeout(timer);
  timer = setTimeout(() => flush().catch(() => {}), AUTOSAVE_MS);
}
