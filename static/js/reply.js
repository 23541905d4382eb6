// The answer box: choices, typed text or a program, attempts left, and the ending.

import { CodeAnswer } from "./code-answer.js";
import { page } from "./seat.js";

const byId = (id) => document.getElementById(id);

export class Reply {
  #run;
  #busy = false;

  constructor(onAnswer) {
    this.form = byId("reply");
    this.box = byId("answer");
    this.choices = byId("choices");
    this.editor = new CodeAnswer(this.box);
    const send = (text) => text.trim() && !this.#busy && onAnswer(text);
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      // A program stays in the box, to be mended.
      if (this.editor.code) return send(this.text);
      const typed = this.box.value.trim();
      const picked = [...this.choices.querySelectorAll("[aria-pressed=true]")].map((button) => button.textContent);
      if (send(typed || picked.join("\n"))) this.text = "";
    });
    this.box.addEventListener("keydown", (event) => {
      if (this.editor.code || event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      this.form.requestSubmit();
    });
    this.choices.addEventListener("click", ({ target, detail }) => {
      const button = target.closest("button");
      // The second click of a double click could land on the next question's button.
      if (!button || detail > 1) return;
      if (this.#run.select_all) button.ariaPressed = String(button.ariaPressed !== "true");
      else send(button.textContent);
    });
  }

  get text() {
    return this.box.value;
  }

  set text(value) {
    this.box.value = value;
    this.box.dispatchEvent(new Event("input"));
  }

  /** Puts back an answer that was refused. */
  giveBack(text) {
    if (!this.editor.code) this.text = [text, this.text].filter(Boolean).join("\n");
  }

  set busy(value) {
    this.#busy = value;
    // Not `disabled`, which would take the keyboard's focus away.
    for (const button of this.form.querySelectorAll("button:not(.quiet)")) button.ariaDisabled = String(value);
  }

  /** The draft is kept for as long as the run stays on the step that it was written for. */
  #showCode({ id, code }) {
    this.editor.show(code);
    const store = `${page.store}:program`;
    const visit = code ? `${id}:${code.visit}` : "";
    if (visit === (sessionStorage.getItem(store) ?? "")) return;
    sessionStorage.setItem(store, visit);
    // In a new tab, the last attempt is only in the room's messages.
    const sent = [...document.querySelectorAll(`.program[data-author="${page.me}"][data-asking^="${id}:"]`)].at(-1);
    const last = code && sent?.dataset.asking.split(":")[1] >= code.asked_at ? sent.querySelector(".said").textContent : null;
    this.text = last ?? code?.starter ?? "";
  }

  show(run) {
    const before = this.#run;
    this.#run = run;
    this.form.hidden = run.ended;
    this.#showCode(run);
    // The form is hidden as the page loads, so `autofocus` would pass it by.
    if (!before) this.box.focus();
    for (const ending of document.querySelectorAll(".ending")) ending.hidden = !run.ended || ending.dataset.status !== (run.ending ?? run.status);
    if (run.ended && before && !before.ended) document.querySelector(".ending:not([hidden]) h2")?.focus();
    byId("attempts").textContent = run.attempts ?? "";
    byId("pick-all").hidden = !run.select_all;
    if (run.id === before?.id && run.step === before.step && String(run.choices) === String(before?.choices)) return;
    const hadFocus = this.choices.contains(document.activeElement);
    this.choices.replaceChildren(
      ...(run.choices_html ?? []).map((html) => {
        const button = Object.assign(document.createElement("button"), { type: "button", dir: "auto", innerHTML: html });
        if (run.select_all) button.ariaPressed = "false";
        return button;
      }),
    );
    if (hadFocus) (this.choices.firstElementChild ?? this.box).focus();
  }
}
