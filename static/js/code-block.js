// One block of code, with its line numbers, buttons and editor.

import { copy } from "./site.js";

const FOLDS_PAST = 20;
const template = document.getElementById("code-block");
const words = template.dataset;
let asked = null;

/** The languages that can run here. After a failure the next call asks again. */
function runnable() {
  asked ??= fetch(words.languages).then((response) => (response.ok ? response.json() : Promise.reject())).catch(() => {
    asked = null;
    return { languages: [], take_input: [] };
  });
  return asked;
}

/** `run` is given the program, and promises the reason why it was refused, if it was. */
export function dress(code, stdin, run) {
  const pre = code.parentElement;
  const block = template.content.firstElementChild.cloneNode(true);
  const part = (name) => block.querySelector(`.code-${name}`);
  const [choice, editor, source, input] = [block.querySelector("select"), part("editor"), part("source"), part("input").lastElementChild];
  const count = code.textContent.replace(/\n$/, "").split("\n").length;
  const [, how, named] = code.className.match(/^(\w+)-(\S+)/) ?? [null, "guessed", "python"];
  const text = () => (editor.hidden ? code.textContent : source.value);

  pre.replaceWith(block);
  part("bar").after(pre);
  Object.assign(pre, { tabIndex: 0, role: "group", ariaLabel: words.code });
  pre.dataset.lines = Array.from({ length: count }, (_, at) => at + 1).join("\n");
  source.value = code.textContent;
  input.value = stdin;

  choice.add(new Option(how === "guessed" ? words.guess.replace("{language}", named) : named, named));
  async function offer() {
    const { languages, take_input } = await runnable();
    if (choice.length === 1) for (const name of languages) if (name !== named) choice.add(new Option(name));
    part("input").hidden = !take_input.includes(choice.value);
    return languages;
  }
  offer();
  choice.addEventListener("change", offer);

  function fold(folded) {
    pre.classList.toggle("folded", folded);
    part("fold").ariaExpanded = String(!folded);
    part("fold").textContent = folded ? words.unfold.replace("{count}", count) : words.fold;
  }
  part("fold").hidden = count <= FOLDS_PAST;
  if (count > FOLDS_PAST) fold(true);
  part("fold").addEventListener("click", () => fold(!pre.classList.contains("folded")));

  function edit(open) {
    editor.hidden = !open;
    pre.hidden = open;
    part("fold").hidden = open || count <= FOLDS_PAST;
    part("edit").ariaExpanded = String(open);
    source.rows = Math.min(count + 1, FOLDS_PAST);
    (open ? source : part("edit")).focus();
  }
  part("edit").addEventListener("click", () => edit(editor.hidden));
  editor.addEventListener("keydown", (event) => {
    if (event.key === "Escape") edit(false);
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) start();
  });

  let starting = false;
  async function start() {
    if (starting) return;
    starting = true;
    part("start").ariaDisabled = "true";
    const languages = await offer();
    let refusal = languages.length ? words.cannot.replace("{language}", () => choice.value) : words.none;
    if (languages.includes(choice.value)) {
      const typed = part("input").hidden ? "" : editor.hidden ? stdin : input.value;
      refusal = await run({ language: choice.value, code: text().toWellFormed(), stdin: typed.toWellFormed() });
    }
    Object.assign(part("note"), { textContent: refusal, hidden: !refusal });
    part("start").ariaDisabled = null;
    starting = false;
  }
  part("start").addEventListener("click", start);

  part("copy").addEventListener("click", async () => {
    await copy(text());
    const toast = document.getElementById("done");
    toast.textContent = words.copied;
    setTimeout(() => (toast.textContent = ""), 2000);
  });
  part("download").addEventListener("click", async () => {
    const ending = (await runnable()).extensions?.[choice.value] ?? "txt";
    const href = URL.createObjectURL(new Blob([text()], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: `code.${ending}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
}
