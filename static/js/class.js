// Shows students as they join, and prints the sheet of cards.

document.querySelector("[data-print]")?.addEventListener("click", () => print());

const form = document.querySelector("[data-students]");
let shown;

async function look() {
  const response = document.hidden ? null : await fetch(form.dataset.students, { redirect: "error" }).catch(() => null);
  const html = response?.ok && (await response.text().catch(() => null));
  // A row must not move while it is being pressed.
  if (html && html !== shown && !form.matches(":active")) {
    const focused = form.contains(document.activeElement) && document.activeElement.id;
    form.querySelector("[data-list]").innerHTML = shown = html;
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  }
  setTimeout(look, 2000);
}

if (form) look();
