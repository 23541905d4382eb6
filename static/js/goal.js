// Keeps the drafting's progress up to date, and stops once there is nothing more to wait for.

const EVERY = 3000;

async function look() {
  const shown = document.querySelector("#drafting");
  if (!shown.hasAttribute("data-running")) return;
  const response = await fetch(location.href).catch(() => null);
  if (response?.redirected || response?.status === 404) return location.reload();
  const text = response?.ok ? await response.text().catch(() => "") : "";
  const fresh = new DOMParser().parseFromString(text, "text/html").querySelector("#drafting");
  if (fresh && fresh.textContent !== shown.textContent) {
    shown.replaceChildren(...fresh.childNodes);
    shown.toggleAttribute("data-running", fresh.hasAttribute("data-running"));
    document.querySelector("#drafting-news").textContent = shown.querySelector("h2").textContent;
  }
  setTimeout(look, EVERY);
}

setTimeout(look, EVERY);
