// The answer box: choices, typed text, attempts left, and the ending.

const byId = (id) => document.getElementById(id);

export class Reply {
  #run;
  #busy = false;

  constructor(onAnswer) {
    this.form = byId("reply");
    this.box = byId("answer");
    this.choices = byId("choices");
    const send = (text) => text.trim() && !this.#busy && onAnswer(text);
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      const typed = this.box.value.trim();
      const picked = [...this.choices.querySelectorAll("[aria-pressed=true]")].map((button) => button.textContent);
      if (send(typed || picked.join("\n"))) this.text = "";
    });
    this.box.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      this.form.requestSubmit();
    });
    this.choices.addEventListener("click", ({ target, detail }) => {
      // The second click of a double click could land on the next question's button.
      if (!target.matches("button") || detail > 1) return;
      if (this.#run.select_all) target.ariaPressed = String(target.ariaPressed !== "true");
      else send(target.textContent);
    });
  }

  get text() {
    return this.box.value;
  }

  set text(value) {
    this.box.value = value;
    this.box.dispatchEvent(new Event("input"));
  }

  set busy(value) {
    this.#busy = value;
    // Not `disabled`, which would take the keyboard's focus away.
    for (const button of this.form.querySelectorAll("button")) button.ariaDisabled = String(value);
  }

  show(run) {
    const before = this.#run;
    this.#run = run;
    this.form.hidden = run.ended;
    // The form is hidden as the page loads, so `autofocus` would pass it by.
    if (!before) this.box.focus();
    for (const ending of document.querySelectorAll(".ending")) ending.hidden = ending.dataset.status !== run.status;
    if (run.ended && before && !before.ended) document.querySelector(".ending:not([hidden]) h2").focus();
    byId("attempts").textContent = run.attempts ?? "";
    byId("pick-all").hidden = !run.select_all;
    if (run.step === before?.step && String(run.choices) === String(before?.choices)) return;
    const hadFocus = this.choices.contains(document.activeElement);
    this.choices.replaceChildren(
      ...(run.choices ?? []).map((label) => {
        const button = Object.assign(document.createElement("button"), { type: "button", dir: "auto", textContent: label });
        if (run.select_all) button.ariaPressed = "false";
        return button;
      }),
    );
    if (hadFocus) (this.choices.firstElementChild ?? this.box).focus();
  }
}
