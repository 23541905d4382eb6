// Chat messages are kept here, in order, until the server says that each is saved.

import { emit, line, newKey, on, page } from "../seat.js";

const form = document.getElementById("chat");
const store = `${page.store}:chat`;

export const kept = JSON.parse(sessionStorage.getItem(store)) ?? { draft: "", to: "", open: false, unsent: [] };
export const keep = (changes) => sessionStorage.setItem(store, JSON.stringify(Object.assign(kept, changes)));

const files = new Map();
let uploading = false;

export function post(text, to, file) {
  const key = newKey();
  if (file) files.set(key, file);
  keep({ unsent: [...kept.unsent, { type: "chat", key, text, to, picture: Boolean(file) }] });
  if (kept.unsent.length === 1) sendFirst();
  emit("outbox");
}

function sendFirst() {
  const [first] = kept.unsent;
  if (first?.picture) upload(first);
  else if (first) line.send(first);
}

async function upload({ key, text, to }) {
  const lost = { type: "refused", key, reason: form.dataset.lost };
  // A file does not outlive a reload, so its words go back to the box.
  if (!files.has(key)) return emit(lost.type, lost);
  if (uploading) return;
  const body = new FormData(form);
  for (const [name, value] of Object.entries({ key, text, to, picture: files.get(key) })) body.set(name, value);
  uploading = true;
  const response = await fetch(form.dataset.pictures, { method: "POST", body }).catch(() => null);
  const frame = response && response.status < 500 && (await response.json().catch(() => lost));
  uploading = false;
  if (frame) emit(frame.type, frame);
}

function settle({ key, type }) {
  const sent = kept.unsent.find((each) => each.key === key);
  if (!sent) return;
  files.delete(key);
  keep({ unsent: kept.unsent.filter((each) => each !== sent) });
  emit("outbox", type === "refused" ? sent.text : null);
  sendFirst();
}

on("chatted", settle);
on("refused", settle);
on("up", sendFirst);
setInterval(sendFirst, 3000);
