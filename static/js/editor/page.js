// The editor's frame: its views and the Publish button.

import { draft, emit, on, send } from "./draft.js";

const tabs = [...document.querySelectorAll("#views [data-view]")];
for (const tab of tabs) tab.addEventListener("click", () => emit("view", tab.dataset.view));

on("view", (name) => {
  for (const tab of tabs) {
    tab.setAttribute("aria-selected", tab.dataset.view === name);
    document.getElementById(`view-${tab.dataset.view}`).hidden = tab.dataset.view !== name;
  }
});

document.getElementById("publish").addEventListener("click", () => send("publish/"));
addEventListener("DOMContentLoaded", () => emit("view", draft.steps ? "form" : "yaml"));
