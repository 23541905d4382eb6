// Code in a room's messages: running it, cancelling, and asking a model about a failure.

import { dress } from "./code-block.js";
import { request } from "./code-requests.js";
import { emit, on, page, say } from "./seat.js";

const list = document.getElementById("messages");
const talk = document.getElementById("talk");
const seqOf = (element) => Number(element.closest("[data-seq]").dataset.seq);
let awaited = null; // The key of this page's latest run, until its result has been shown.
let keyboardWaits = false;

function run(message, program) {
  const { key, refusal } = request({ type: "run_code", seq: seqOf(message), ...program });
  awaited = key;
  keyboardWaits = message.contains(document.activeElement);
  say("");
  return refusal;
}

/** The result is at the foot of the room, so the view and the keyboard go there. */
function goTo(message) {
  const ending = message.querySelector(".code-ending");
  const cancel = ending.querySelector('[data-code="cancel"]');
  if (keyboardWaits || document.activeElement === talk) (cancel ?? ending).focus({ preventScroll: true });
  if (keyboardWaits || message.contains(document.activeElement)) emit("follow");
  keyboardWaits = false;
  if (!cancel) awaited = null;
}

on("message", (message) => {
  for (const code of message.querySelectorAll("pre > code:only-child")) {
    dress(code, message.dataset.stdin ?? "", (program) => run(message, program));
  }
  for (const button of message.querySelectorAll('[data-code="cancel"]')) button.classList.toggle("theirs", message.dataset.author !== page.me);
  if (awaited && message.dataset.key === awaited) goTo(message);
});

on("update", ({ seat, run: playing }) => {
  if (playing) list.classList.toggle("code-aids", !playing.ended && "plays" in page);
  if (!seat) return;
  list.classList.toggle("code-teacher", seat.teaches);
  list.classList.toggle("code-helped", seat.models.length > 0 && !seat.no_chatting);
});

list.addEventListener("click", ({ target }) => {
  const wish = target.closest("button")?.dataset.code;
  if (!wish) return;
  say("");
  request(wish === "cancel" ? { type: "cancel_code", seq: seqOf(target) } : { type: "explain_code", seq: seqOf(target), fix: wish === "fix" });
  if (wish !== "cancel") emit("follow");
});
