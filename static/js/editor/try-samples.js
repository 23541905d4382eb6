// "Test this step": sorts sample answers one at a time, so that a class's answers are never stuck behind them.

import { draft, flush, on, post } from "./draft.js";
import { current, element, part, say } from "./try.js";

const form = part("samples");
// What was typed for each step, so that looking at another loses nothing.
const typed = new Map();
let tested = null;
let round = 0;

function stop() {
  round++;
  part("stop").hidden = part("sorting").hidden = true;
  for (const outcome of part("results").querySelectorAll(".working")) {
    outcome.classList.remove("working");
    outcome.textContent = form.dataset.stopped;
  }
}

function follow() {
  const step = draft.steps?.find((step) => (draft.selected ? step.key === draft.selected : step.asks));
  part("tested").textContent = step?.title ?? "";
  form.hidden = !step?.asks;
  part("no-question").hidden = !form.hidden;
  if (!step || step.key === tested) return;
  stop();
  typed.set(tested, part("lines").value);
  // After a rename, the samples stay with the step.
  const renamed = !draft.steps.some((other) => other.key === tested);
  tested = step.key;
  part("lines").value = typed.get(tested) ?? (renamed ? part("lines").value : "");
  part("results").replaceChildren();
}

function row(text) {
  const outcome = element("div", { className: "outcome working", textContent: form.dataset.waiting });
  const item = element("li");
  item.append(element("bdi", { textContent: text }), outcome);
  part("results").append(item);
  return outcome;
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const lines = part("lines").value.split("\n").filter((line) => line.trim());
  if (lines.length > form.dataset.most) return say("trouble", form.dataset.tooMany);
  const mine = ++round;
  say("trouble", "");
  part("results").replaceChildren();
  const outcomes = lines.map(row);
  Object.assign(part("sorting"), { hidden: false, max: lines.length, value: 0 });
  part("stop").hidden = false;
  part("results").scrollIntoView({ block: "nearest" });
  const run = current()?.prompt?.step === tested ? current().run : null;
  let outage = "";
  try {
    await flush();
    for (const [index, text] of lines.entries()) {
      const reply = await post("try/sample/", { step: tested, text, run, model: part("model").checked && !outage });
      if (mine !== round) return;
      say("outage", (outage ||= reply.outage));
      outcomes[index].classList.remove("working");
      outcomes[index].innerHTML = reply.html;
      part("sorting").value = index + 1;
    }
  } catch (error) {
    say("trouble", error.message);
  }
  if (mine === round) stop();
});

part("stop").addEventListener("click", stop);
on("select", follow);
on("change", follow);
follow();
