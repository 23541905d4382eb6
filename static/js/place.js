// Shows how many answers are ahead, on the message that is waiting for the model.

import { page } from "./seat.js";

const QUIET_MS = 15000; // The number may change every second, which is too often to hear.
const spoken = document.getElementById("place-spoken");
let spokenAt = -Infinity;

/** With no text, its turn has come. */
export function showPlace(message, text) {
  if (!message || (message.matches(".answer") && message.dataset.author !== page.me)) return;
  const shown = message.querySelector(".queued");
  if (!text) {
    shown?.remove();
    spoken.textContent = "";
    return;
  }
  const note = shown ?? message.appendChild(Object.assign(document.createElement("p"), { className: "outcome queued" }));
  note.textContent = text;
  if (performance.now() - spokenAt > QUIET_MS && spoken.textContent !== text) {
    spoken.textContent = text;
    spokenAt = performance.now();
  }
}
