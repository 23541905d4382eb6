// "Sure" or "guessing", in rooms whose class takes a course. It goes with the next answer only.

const group = document.getElementById("certainty");
const buttons = group?.querySelectorAll("button") ?? [];

export function set(value) {
  for (const button of buttons) button.ariaPressed = String(button.value === value);
}

export function take() {
  const value = group?.querySelector("[aria-pressed=true]")?.value ?? "";
  set("");
  return value;
}

group?.addEventListener("click", ({ target }) => {
  if (target.matches("button")) set(target.ariaPressed === "true" ? "" : target.value);
});
