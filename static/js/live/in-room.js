// A student's raised hand, and in a led room the wait for the teacher.

import { line, on, page } from "../seat.js";

const hand = document.getElementById("hand");
const wait = document.getElementById("led-wait");
const raised = () => "raised" in hand.dataset;

hand.addEventListener("click", () => line.send({ type: "help", asking: !raised() }));
on("up", () => raised() && line.send({ type: "help" }));
on("help", ({ student, asking }) => {
  if (String(student) !== page.me) return;
  hand.toggleAttribute("data-raised", asking);
  hand.textContent = asking ? hand.dataset.lower : hand.dataset.raise;
  document.getElementById("hand-note").textContent = asking ? hand.dataset.told : "";
});

if (wait) {
  let latest;
  on("update", ({ run }) => {
    if (run && !(run.id === latest?.id && run.revision < latest.revision)) latest = run;
    const mine = `.answer[data-author="${page.me}"][data-asking="${latest?.id}:${latest?.revision}"]:not(.failed)`;
    // Once the transcript has taken this update too.
    setTimeout(() => (wait.hidden = !document.querySelector(mine)));
  });
}
