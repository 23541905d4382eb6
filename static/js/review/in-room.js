// Takes a teacher from an answer in a room to its grade.

import { addTool } from "../message-menu.js";

const { label, address } = document.getElementById("review-tool").dataset;

addTool({
  label,
  applies: (message) => message.matches(".answer.done"),
  run: (message) => location.assign(address.replace(/0\/$/, `${message.dataset.seq}/`)),
});
