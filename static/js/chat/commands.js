// Commands, typed in either box or pressed. Any other text that starts with "/" is ordinary text.

import { interceptors, line, on, say } from "../seat.js";

const COMMAND = /^\/(help|cancel|title +new|activity( .{1,250})?)$/i;
const panel = document.getElementById("chat-panel");

/** True if the text was a command. */
export function command(typed) {
  const text = typed.trim();
  if (!COMMAND.test(text)) return false;
  if (/^\/activity +cancel$/i.test(text) && !confirm(panel.dataset.confirmStop)) return true;
  panel.close();
  say("");
  line.send({ type: "command", text });
  return true;
}

interceptors.push(command);
document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-command]");
  if (button) command(button.dataset.command);
});
on("panel", ({ html }) => {
  if (!html) return;
  panel.firstElementChild.innerHTML = html;
  panel.showModal();
});
