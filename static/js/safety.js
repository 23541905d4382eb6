// Reporting a message, and a teacher's tools for one.

import { addTool } from "./message-menu.js";
import { line, on, page } from "./seat.js";

const NOTE_SECONDS = 10;
const box = document.getElementById("safety");
const note = box.firstElementChild;
const words = box.dataset;
const isHidden = (element) => Boolean(element.querySelector(".hidden-mark"));
const byAnother = ({ dataset }) => Boolean(dataset.author) && dataset.author !== page.me;
let fading;

function tool(label, applies, request) {
  addTool({ label, applies, run: (element) => line.send({ ...request, seq: Number(element.dataset.seq) }) });
}

if ("teaches" in words) {
  tool(words.hide, (element) => !isHidden(element), { type: "hide", hidden: true });
  tool(words.show, isHidden, { type: "hide", hidden: false });
  tool(words.mute, byAnother, { type: "moderate", measure: "mute" });
  tool(words.remove, byAnother, { type: "moderate", measure: "remove" });
} else {
  tool(words.report, (element) => element.dataset.author !== page.me && !element.matches(".notice"), { type: "report" });
}

on("safety", ({ text }) => {
  note.textContent = text;
  note.hidden = false;
  clearTimeout(fading);
  fading = setTimeout(() => (note.hidden = true), NOTE_SECONDS * 1000);
});
