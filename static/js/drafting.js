// Follows a drafting's progress, and loads the page again when there is something new to read.

const box = document.querySelector("[data-watch]");

async function look() {
  const response = await fetch(box.dataset.watch).catch(() => null);
  const now = response?.ok && (await response.json().catch(() => null));
  if (response?.status === 404 || (now && now.stage !== box.dataset.stage)) return location.replace(location.pathname);
  if (now) {
    const whole = document.querySelector("#whole[value]");
    if (whole) whole.value = now.percent;
    for (const bar of document.querySelectorAll("[data-skill]")) bar.value = now.skills[bar.dataset.skill] ?? 0;
  }
  setTimeout(look, 1000);
}

if (box) look();

document.querySelector("[data-slow]")?.addEventListener("submit", () => {
  const status = document.querySelector("[data-saying]");
  status.textContent = status.dataset.saying;
});
