// The last changes made with the form. They can be undone only while nothing else has changed the text.

import { draft } from "./draft.js";

const REMEMBERED = 50;
const changes = [];

/** A run of typing in one field, named by `typing`, is one change. */
export function remember(change) {
  if (change.before === change.after) return;
  if (changes.at(-1)?.after !== change.before) changes.length = 0;
  if (change.typing && changes.at(-1)?.typing === change.typing) changes.at(-1).after = change.after;
  else changes.push(change);
  if (changes.length > REMEMBERED) changes.shift();
}

export const canUndo = () => changes.at(-1)?.after === draft.source;

/** What to send to take the last change back. */
export function reversal() {
  const { before, renames, place } = changes.at(-1);
  return { source: before, place, renames: Object.fromEntries(Object.entries(renames).map(([was, is]) => [is, was])) };
}

export const forget = () => changes.pop();
