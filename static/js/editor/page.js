// The editor's frame: its views, the state of the draft, and publishing.

import "./conflict.js";
import { draft, emit, flush, isSaved, on, select, send } from "./draft.js";

const byId = (id) => document.getElementById(id);
const tabs = [...document.querySelectorAll("#views [data-view]")];
const besideTheViews = matchMedia("(min-width: 60rem)");
let view;

// Views, and the address that remembers them

for (const [index, tab] of tabs.entries()) {
  tab.addEventListener("click", () => emit("view", tab.dataset.view));
  tab.addEventListener("keydown", (event) => {
    const to = { ArrowLeft: index - 1, ArrowRight: (index + 1) % tabs.length, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    tabs.at(to).click();
    tabs.at(to).focus();
  });
}

function remember() {
  const step = draft.selected ? `&step=${encodeURIComponent(draft.selected).replace("%3A", ":")}` : "";
  if (view) history.replaceState(null, "", `#view=${view}${step}`);
}

function followAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const named = tabs.find((tab) => tab.dataset.view === asked.get("view"))?.dataset.view;
  if (draft.steps?.some((step) => step.key === asked.get("step"))) select(asked.get("step"));
  emit("view", named ?? view ?? (draft.steps ? "form" : "yaml"));
}

on("view", (name) => {
  view = name;
  for (const tab of tabs) {
    const chosen = tab.dataset.view === name;
    tab.setAttribute("aria-selected", chosen);
    tab.tabIndex = chosen ? 0 : -1;
    byId(`view-${tab.dataset.view}`).hidden = !chosen;
  }
  if (!besideTheViews.matches) emit("try", false);
  remember();
});
on("select", remember);

on("try", (open) => {
  byId("try").hidden = !open;
  byId("toggle-try").setAttribute("aria-expanded", open);
});
byId("toggle-try").addEventListener("click", () => emit("try", byId("try").hidden));
besideTheViews.addEventListener("change", () => emit("try", besideTheViews.matches));

// The state of the draft

const count = (severity) => draft.problems.filter((problem) => problem.severity === severity).length;

function showDraft() {
  byId("activity-title").textContent = draft.title;
  const { dataset: words } = byId("standing");
  const standing = !draft.version ? words.never : draft.changed ? words.changed : words.published;
  byId("standing").textContent = standing.replace("{number}", draft.version);
  byId("standing").classList.toggle("good", !draft.changed);

  const severity = count("error") ? "error" : "warning";
  const button = byId("problem-count");
  button.hidden = !draft.problems.length;
  button.className = `badge ${severity}`;
  button.textContent = button.dataset[severity + (count(severity) === 1 ? "" : "s")].replace("{count}", count(severity));
  if (draft.changed) byId("published").hidden = true;
  if (!count("error")) byId("refusal").hidden = true;
}
on("change", showDraft);

function showProblems() {
  emit("view", "yaml");
  emit("line", draft.problems.find((problem) => problem.severity === "error") ?? draft.problems[0]);
}
byId("problem-count").addEventListener("click", showProblems);
byId("see-errors").addEventListener("click", showProblems);

on("status", (status) => {
  const shown = byId("save-status");
  if (shown.dataset.status === status) return;
  shown.dataset.status = status;
  shown.textContent = shown.dataset[status];
});
on("failure", (message) => {
  if (byId("failure").textContent !== message) byId("failure").textContent = message;
});

addEventListener("beforeunload", (event) => {
  if (isSaved()) return;
  flush().catch(() => {});
  event.preventDefault();
});
for (const link of document.querySelectorAll(".top a, .editor-head a, #published a")) {
  link.addEventListener("click", async (event) => {
    if (isSaved() || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    await flush().catch(() => {});
    location.assign(link.href);
  });
}
addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  flush().catch(() => {});
});
for (const button of document.querySelectorAll(".editor-notes [data-dismiss]")) {
  button.addEventListener("click", () => {
    button.closest(".note").hidden = true;
    tabs.find((tab) => tab.dataset.view === view).focus();
  });
}

// Publishing

byId("publish").addEventListener("click", async () => {
  byId("refusal").hidden = byId("published").hidden = true;
  try {
    let reply = await send("publish/");
    if (reply.confirm && confirm(reply.confirm)) reply = await send("publish/", { over_newer: true });
    if (!reply.draft) return;
    const words = byId("published").querySelector("span");
    words.textContent = words.dataset.text.replace("{number}", draft.version);
    byId("published").hidden = false;
  } catch (error) {
    byId("refusal").querySelector("span").textContent = error.message;
    byId("see-errors").hidden = !count("error");
    byId("refusal").hidden = false;
  }
});

showDraft();
addEventListener("hashchange", followAddress);
// By then every panel's module is listening.
addEventListener("DOMContentLoaded", () => {
  followAddress();
  emit("try", besideTheViews.matches);
});
