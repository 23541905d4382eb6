// Requests about code are sent again until the server takes or refuses them.

import { line, newKey, on } from "./seat.js";

const waiting = new Map();

/** Gives the request's key, and a promise of the reason for refusing it, which is empty if it was taken. */
export function request(fields) {
  const frame = { ...fields, key: newKey() };
  line.send(frame);
  return { key: frame.key, refusal: new Promise((settle) => waiting.set(frame.key, { frame, settle })) };
}

function settled({ key, reason = "" }) {
  // The server can name no key for a frame that it cannot read, and would never take that one.
  for (const each of key === undefined ? [...waiting.keys()] : [key]) {
    waiting.get(each)?.settle(reason);
    waiting.delete(each);
  }
}

function resend() {
  for (const { frame } of waiting.values()) line.send(frame);
}

on("code_taken", settled);
on("refused", settled);
on("up", resend);
setInterval(resend, 3000);
