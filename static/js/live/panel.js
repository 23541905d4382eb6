// The projector and a step's answers: one part of the page is kept fresh, and its form is sent without leaving.

import { patch, send, watch } from "./watching.js";

const panel = document.getElementById("panel");
const form = document.getElementById("controls");
const refresh = watch(panel.dataset.stamp, ({ html }) => patch(panel, html));
let sending = false;

// The second click of a double click could land on the next question's button.
form.addEventListener("click", (event) => event.detail > 1 && event.target.closest("button") && event.preventDefault());
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { submitter } = event;
  if (sending || (submitter.dataset.confirm && !confirm(submitter.dataset.confirm))) return;
  sending = true;
  const done = await send(form.action, new FormData(form, submitter));
  if (done && !("keepsWords" in submitter.dataset)) form.reset();
  await refresh();
  sending = false;
});

document.getElementById("full-screen")?.addEventListener("click", () => {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen();
});
