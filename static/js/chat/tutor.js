// In a course's room the chat box talks to the tutor, and has buttons for its tools.

import { emit, say } from "../seat.js";
import { keep, post } from "./outbox.js";

keep({ to: "tutor" });

document.getElementById("tutor-tools").addEventListener("click", ({ target }) => {
  if (!target.matches("button")) return;
  say("");
  post(target.textContent, "tutor");
  emit("follow");
});

// By then the room has been drawn.
addEventListener("load", () => {
  if (location.hash !== "#tutor") return;
  history.replaceState(null, "", location.pathname + location.search);
  document.getElementById("chat-open").click();
  emit("follow");
});
