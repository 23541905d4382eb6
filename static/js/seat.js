// What the parts of a room's page share.

import { Line } from "./line.js";

export const page = document.getElementById("room").dataset;
/** Each frame from the server is an event here, named by its type. `message` is one too, with a new element. */
export const line = new Line(page.socket);
export const on = (type, listener) => line.addEventListener(type, ({ detail }) => listener(detail));
export const emit = (type, detail) => line.dispatchEvent(new CustomEvent(type, { detail }));
/** Functions that may take over what was typed, such as a command, by returning true. */
export const interceptors = [];

export function say(text) {
  const note = document.getElementById("trouble");
  note.textContent = text;
  note.hidden = !text;
}

export function newKey() {
  // crypto.randomUUID needs HTTPS.
  return [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("")
    .replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}
