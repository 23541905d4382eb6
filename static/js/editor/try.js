// Plays the draft. The server keeps nothing: each turn here holds the run as it then stood.

import { CodeAnswer } from "../code-answer.js";
import { draft, flush, on, post } from "./draft.js";

export const part = (name) => document.getElementById(`try-${name}`);
export const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

let turns = [];
let from = null;
// Counts restarts and undos, so that a reply to something abandoned is dropped.
let round = 0;
let busy = false;
let revision = draft.revision;
let offered = "";
let metadataSeen = false;
const editor = new CodeAnswer(part("answer"));

export const current = () => turns.at(-1);

export function say(name, text) {
  part(name).textContent = text;
  part(name).hidden = !text;
}

function working(now) {
  busy = now;
  part("working").hidden = !now;
}

/** As in a room, the backticks are hidden and not removed, since a button's text is sent as the answer. */
function showCodeSpans(holder) {
  const tick = () => element("span", { hidden: true, textContent: "`" });
  const pieces = holder.textContent.split(/(?<!`)`([^`\n]+)`(?!`)/).map((piece, at) => {
    if (at % 2 === 0) return piece;
    const code = element("code", { dir: "ltr" });
    code.append(tick(), piece, tick());
    return code;
  });
  holder.replaceChildren(...pieces);
}

function showChoices(prompt) {
  const choice = (label) => {
    const button = element("button", { type: "button", textContent: label, dir: "auto" });
    showCodeSpans(button);
    if (prompt.select_all) button.ariaPressed = "false";
    button.addEventListener("click", () => {
      if (prompt.select_all) button.ariaPressed = String(button.ariaPressed !== "true");
      else answer(label);
    });
    return button;
  };
  part("choices").replaceChildren(...prompt.choices.map(choice));
  part("pick-all").hidden = !prompt.select_all;
  part("bucket").length = 1;
  part("bucket").append(...prompt.buckets.map((name) => new Option(name, name)));
}

/** A program stays in the box, to be mended, until the step or its starter changes. */
function showCode(code) {
  if (JSON.stringify(code ?? null) !== JSON.stringify(editor.code)) part("answer").value = code?.starter ?? "";
  editor.show(code);
}

function showMetadata() {
  const metadata = current()?.metadata ?? [];
  const before = new Map(turns.at(-2)?.metadata);
  const rows = metadata.flatMap(([key, value]) => [
    element("dt", { textContent: key }),
    element("dd", { textContent: value, className: before.get(key) === value ? "" : "changed" }),
  ]);
  part("metadata").replaceChildren(...rows);
  part("count").textContent = metadata.length;
  if (metadata.length && !metadataSeen && !part("test").open) part("memory").open = metadataSeen = true;
}

function show() {
  const prompt = current()?.prompt;
  const hadFocus = part("reply").contains(document.activeElement);
  part("reply").hidden = !prompt;
  part("ended").hidden = Boolean(prompt) || !turns.length;
  part("undo").disabled = turns.length < 2;
  part("progress").value = prompt ? prompt.progress : Number(turns.length > 0);
  const board = turns.findLast((turn) => turn.board)?.board;
  part("board").innerHTML = board ?? "";
  part("board").hidden = !board;
  if (prompt) {
    const offer = JSON.stringify([turns.length, prompt]);
    if (offer !== offered) showChoices(prompt);
    offered = offer;
    const attempts = part("attempts");
    attempts.textContent = prompt.attempts_left === null ? "" : `${attempts.dataset.label} ${prompt.attempts_left}`;
  }
  showCode(prompt?.code);
  showMetadata();
  if (hadFocus) part(prompt ? "answer" : "ended").focus();
  part("talk").scrollTop = turns.length > 1 ? current().shown.offsetTop - 8 : 0;
}

function add(turn) {
  turn.shown = element("div", { className: "messages", innerHTML: turn.html });
  turn.shown.querySelectorAll(".answer:not(.program) .said").forEach(showCodeSpans);
  part("turns").append(turn.shown);
  turns.push(turn);
  say("trouble", "");
  show();
}

async function start(step) {
  from = step;
  const mine = ++round;
  working(false);
  try {
    await flush();
    revision = draft.revision;
    const turn = await post("try/start/", { step });
    if (mine !== round) return;
    turns = [];
    part("turns").replaceChildren();
    add(turn);
  } catch (error) {
    if (mine === round) say("trouble", error.message);
  }
}

async function answer(text) {
  const bucket = part("bucket").value || null;
  if (busy || !(text.trim() || bucket)) return;
  const mine = ++round;
  working(true);
  part("talk").scrollTop = part("talk").scrollHeight;
  try {
    await flush();
    const turn = await post("try/answer/", { run: current().run, text, bucket, model: part("model").checked });
    if (mine !== round) return;
    if (!turn.failed && !editor.code && part("answer").value === text) part("answer").value = "";
    say("outage", turn.outage);
    add(turn);
  } catch (error) {
    if (mine === round) say("trouble", error.message);
  } finally {
    if (mine === round) working(false);
  }
}

part("reply").addEventListener("submit", (event) => {
  event.preventDefault();
  const picked = [...part("choices").querySelectorAll("[aria-pressed=true]")].map((button) => button.textContent);
  answer(picked.join("\n") || part("answer").value);
});

part("answer").addEventListener("keydown", (event) => {
  if (editor.code || event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  part("reply").requestSubmit();
});

part("undo").addEventListener("click", () => {
  round++;
  working(false);
  turns.pop().shown.remove();
  say("trouble", "");
  show();
  if (turns.length < 2) part("answer").focus();
});

part("restart").addEventListener("click", () => start(null));
part("selected").addEventListener("click", () => start(draft.selected));
part("selected").disabled = !draft.selected;
on("select", (key) => (part("selected").disabled = !key));

// Until the first answer, the preview follows the draft as it is edited.
on("change", () => {
  if (draft.revision === revision) return;
  revision = draft.revision;
  if (turns.length < 2 && !busy) start(draft.steps?.some((step) => step.key === from) ? from : null);
  else say("trouble", "");
});

start(null);
