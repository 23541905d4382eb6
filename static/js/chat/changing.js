// Editing and deleting one's own chat messages.

import { addTool } from "../message-menu.js";
import { line, newKey, on, page } from "../seat.js";

const editor = document.getElementById("chat-editor");
const box = editor.querySelector("textarea");
const note = editor.querySelector(".note");
const applies = (element) => "source" in element.dataset && element.dataset.author === page.me;
let editing = null;
let slow;

function tell(text) {
  clearTimeout(slow);
  note.textContent = text;
  note.hidden = !text;
}

addTool({
  label: editor.dataset.edit,
  applies,
  run(element) {
    editing = { type: "edit", key: newKey(), seq: Number(element.dataset.seq) };
    box.value = element.dataset.source;
    tell("");
    editor.showModal();
  },
});
addTool({
  label: editor.dataset.delete,
  applies,
  run: (element) => confirm(editor.dataset.confirmDelete) && line.send({ type: "delete", seq: Number(element.dataset.seq) }),
});

// The editor stays open until the server has the new wording.
editor.addEventListener("submit", (event) => {
  if (event.submitter?.formMethod === "dialog") return;
  event.preventDefault();
  tell("");
  line.send({ ...editing, text: box.value });
  slow = setTimeout(() => tell(editor.dataset.offline), 3000);
});
on("chatted", ({ key }) => key === editing?.key && editor.close());
on("refused", ({ key, reason }) => key === editing?.key && tell(reason));
editor.addEventListener("close", () => tell(""));
