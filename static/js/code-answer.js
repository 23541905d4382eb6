// Turns an answer box into a small code editor while the step asks for a program.

const INDENT = "    ";
const ATTRIBUTES = { dir: "ltr", wrap: "off", spellcheck: "false", autocapitalize: "off", autocorrect: "off", enterkeyhint: "enter", "aria-describedby": "program-keys" };

export class CodeAnswer {
  /** The step's language and starter, or null while it asks for words. */
  code = null;
  #leaving = false;

  constructor(box) {
    this.box = box;
    this.tools = box.form.querySelector(".program-tools");
    this.attributes = { ...ATTRIBUTES, placeholder: this.tools.dataset.placeholder };
    this.usual = Object.keys(this.attributes).map((name) => [name, box.getAttribute(name)]);
    this.numbers = Object.assign(document.createElement("div"), { className: "line-numbers", ariaHidden: "true", hidden: true });
    box.before(this.numbers);
    box.addEventListener("keydown", (event) => this.code && !event.isComposing && this.#press(event));
    box.addEventListener("blur", () => (this.#leaving = false));
    box.addEventListener("input", () => this.code && this.#number());
    box.addEventListener("scroll", () => this.code && this.#number());
    // A phone's keyboard would close if a button took the focus.
    this.tools.addEventListener("mousedown", (event) => event.preventDefault());
    this.tools.addEventListener("click", ({ target: { dataset } }) => {
      if (dataset.shift) this.#shift(Number(dataset.shift));
      else if (dataset.reset && confirm(dataset.reset)) this.#type(this.code.starter, 0, box.value.length);
    });
  }

  show(code) {
    this.code = code ?? null;
    this.box.form.classList.toggle("programming", Boolean(code));
    this.tools.hidden = this.numbers.hidden = !code;
    for (const [name, value] of code ? Object.entries(this.attributes) : this.usual) {
      if (value === null) this.box.removeAttribute(name);
      else this.box.setAttribute(name, value);
    }
    if (!code) return;
    this.tools.querySelector("[data-language]").textContent = code.language;
    this.#number();
  }

  #number() {
    const lines = this.box.value.split("\n").map((_, index) => index + 1);
    this.numbers.textContent = `${lines.join("\n")}\n\n\n`;
    this.numbers.scrollTop = this.box.scrollTop;
  }

  #press(event) {
    const { key, shiftKey } = event;
    const { value, selectionStart: start, selectionEnd: end } = this.box;
    const before = value.slice(0, start).split("\n").at(-1);
    const leaving = this.#leaving;
    if (key !== "Shift") this.#leaving = key === "Escape";
    if (key === "Enter" && (event.ctrlKey || event.metaKey)) this.box.form.requestSubmit();
    else if (event.ctrlKey || event.metaKey || event.altKey) return;
    else if (key === "Enter") this.#type(`\n${before.match(/^[ \t]*/)[0]}${/[:{[(]\s*$/.test(before) ? INDENT : ""}`, start, end);
    else if (key === "Tab" && !leaving) this.#shift(shiftKey ? -1 : 1);
    else if (key === "Backspace" && start === end && /^( {4})+$/.test(before)) this.#type("", start - INDENT.length, end);
    else return;
    event.preventDefault();
  }

  /** Indents or outdents each line that the selection touches. */
  #shift(way) {
    const { value, selectionStart: start, selectionEnd: end } = this.box;
    const from = value.slice(0, start).lastIndexOf("\n") + 1;
    const to = `${value}\n`.indexOf("\n", Math.max(start, end - 1));
    const lines = value.slice(from, to).split("\n");
    const shifted = lines.map((line) => (way > 0 ? INDENT + line : line.replace(/^(\t| {1,4})/, "")));
    const text = shifted.join("\n");
    if (text.length === to - from) return;
    this.#type(text, from, to);
    this.box.setSelectionRange(Math.max(from, start + shifted[0].length - lines[0].length), Math.max(from, end + text.length - (to - from)));
  }

  #type(text, from, to) {
    this.box.focus();
    this.box.setSelectionRange(from, to);
    // The only way to edit a box that the browser's Undo can take back.
    document.execCommand(text ? "insertText" : "delete", false, text);
  }
}
