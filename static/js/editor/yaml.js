// The YAML view: the text, its outline, its problems, and help on the field under the cursor.

import { draft, on, post, select, type, unsavedText } from "./draft.js";
import { openText } from "./yaml-text.js";

const HELP_MS = 200;
const byId = (id) => document.getElementById(id);
const roomy = matchMedia("(min-width: 45rem)");
let opening;
let text;
let visible = false;
let markers = [];
let helpTimer;

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const lineOf = (key) => draft.steps?.find((step) => step.key === key)?.line;
const stepAtCursor = () => draft.steps?.findLast((step) => step.line <= text.editor.getCursorPosition().row + 1)?.key;

function goTo({ line, column = 1 }) {
  text.editor.resize(true);
  text.editor.gotoLine(line, column - 1, false);
  text.editor.renderer.scrollCursorIntoView(null, 0.25);
}

function jump(place) {
  if (!roomy.matches) byId("yaml-outline-holder").open = false;
  goTo(place);
  text.editor.focus();
}

function showOutline() {
  // While the text is too broken to read, the last outline is more use than none.
  if (draft.steps) {
    const items = draft.steps.flatMap((step, index) => {
      const button = make("button", { dir: "auto", value: step.key, onclick: () => jump(step) }, step.title || step.key);
      const opens = step.section !== draft.steps[index - 1]?.section;
      const heading = opens ? [make("li", { className: "eyebrow", dir: "auto" }, step.section_title || step.section)] : [];
      return [...heading, make("li", {}, button)];
    });
    byId("yaml-outline").replaceChildren(...items);
  }
  byId("yaml-no-outline").hidden = byId("yaml-outline").children.length > 0;
  markSelected();
}

function markSelected() {
  for (const button of byId("yaml-outline").querySelectorAll("button")) {
    button.ariaCurrent = button.value === draft.selected ? "true" : null;
  }
}

function showProblems() {
  const { session } = text.editor;
  const list = byId("yaml-problems");
  const problems = draft.problems.toSorted((one, other) => one.severity.localeCompare(other.severity));
  session.setAnnotations(problems.map((p) => ({ row: p.line - 1, type: p.severity, text: `${p.message}. ${p.fix}` })));
  for (const marker of markers) session.removeMarker(marker);
  markers = problems.map((p) => session.addMarker(new ace.Range(p.line - 1, 0, p.line - 1, Infinity), `yaml-${p.severity}`, "fullLine"));
  const items = problems.map((problem) => {
    const place = make("span", { className: `badge ${problem.severity}` }, list.dataset[problem.severity].replace("{line}", problem.line));
    const fix = make("span", { className: "muted" }, problem.fix);
    return make("li", {}, make("button", { onclick: () => jump(problem) }, place, ` ${problem.message}. `, fix));
  });
  list.replaceChildren(...items);
  byId("yaml-no-problems").hidden = items.length > 0;
}

function explain(field) {
  const kind = [field.expects, field.required && byId("yaml-help").dataset.required].filter(Boolean).join(", ");
  return [make("code", {}, field.key), ` ${field.description} `, make("span", { className: "muted" }, kind && `(${kind})`)];
}

async function showHelp() {
  // The server knows only the saved text; saving asks again.
  if (unsavedText() !== null) return;
  const { row, column } = text.editor.getCursorPosition();
  const reply = await post("help/", { line: row + 1, column: column + 1 }).catch(() => null);
  if (!reply) return;
  byId("yaml-help").replaceChildren(...(reply.here ? explain(reply.here) : [byId("yaml-help").dataset.none]));
  byId("yaml-others").querySelector("ul").replaceChildren(...reply.others.map((field) => make("li", {}, ...explain(field))));
  byId("yaml-others").hidden = !reply.others.length;
}

function followCursor() {
  clearTimeout(helpTimer);
  helpTimer = setTimeout(() => {
    if (!visible) return;
    const key = stepAtCursor();
    if (key && key !== draft.selected && unsavedText() === null && text.editor.isFocused()) select(key);
    showHelp();
  }, HELP_MS);
}

function refresh() {
  if (!visible || !text) return;
  text.show(unsavedText() ?? draft.source);
  showOutline();
  showProblems();
  followCursor();
}

function showSelected() {
  if (!visible || !text) return;
  markSelected();
  if (lineOf(draft.selected) && stepAtCursor() !== draft.selected) goTo({ line: lineOf(draft.selected) });
}

async function open() {
  text = await openText(byId("yaml-text"), type);
  text.editor.selection.on("changeCursor", followCursor);
}

on("view", async (name) => {
  visible = name === "yaml";
  if (!visible) return;
  await (opening ??= open());
  refresh();
  showSelected();
});
on("line", async (place) => {
  await opening;
  jump(place);
});
on("change", refresh);
on("select", showSelected);

const foldOutline = () => (byId("yaml-outline-holder").open = roomy.matches);
roomy.addEventListener("change", foldOutline);
foldOutline();
