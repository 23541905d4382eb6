// What is said to an answer's author alone: a request to say more or to pick, and "I think I was right".

import { line, page, say } from "./seat.js";

const talk = document.getElementById("talk");
const box = document.getElementById("answer");
const usual = box.placeholder;

/** A whole room is sent the same HTML for an answer, so its parts are shown here to those they are meant for. */
export function showOwnParts(run, busy, within = talk) {
  for (const part of within.querySelectorAll(".own")) {
    const mine = part.closest(".answer").dataset.author === page.me;
    part.hidden = !mine && (part.matches("button") || "plays" in page);
  }
  let open = null;
  for (const doubt of within.querySelectorAll(".doubt")) {
    const { author, asking } = doubt.closest(".answer").dataset;
    const [id, seen] = asking.split(":").map(Number);
    const current = run && !run.ended && run.id === id && seen >= run.asked_at;
    doubt.hidden = !current || author !== page.me;
    doubt.parentElement.querySelector(".undecided").hidden = !doubt.hidden;
    for (const button of doubt.querySelectorAll("button")) button.ariaDisabled = String(busy);
    if (!doubt.hidden) open = doubt;
  }
  box.placeholder = open?.dataset.placeholder ?? usual;
}

talk.addEventListener("click", ({ target }) => {
  if (!target.matches(".appeal")) return;
  say("");
  line.send({ type: "appeal", seq: Number(target.closest(".answer").dataset.seq) });
});
