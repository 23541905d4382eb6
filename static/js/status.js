// Keeps the status page up to date while it is in view, and says so when it cannot.

const PAUSE = 10_000;
const PATIENCE = 20_000;

async function refresh() {
  const response = await fetch(location.href, { redirect: "error", signal: AbortSignal.timeout(PATIENCE) });
  if (!response.ok) throw new Error(response.statusText);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const part of document.querySelectorAll("[data-fresh]")) {
    const fresh = page.getElementById(part.id);
    if (part.innerHTML !== fresh.innerHTML) renew(part, fresh);
  }
}

// Somebody may be part of the way through a table.
function renew(part, fresh) {
  const table = part.querySelector(".scroll");
  const place = table && { top: table.scrollTop, left: table.scrollLeft };
  const focused = table === document.activeElement;
  part.replaceChildren(...fresh.childNodes);
  if (place) part.querySelector(".scroll")?.scrollTo(place);
  if (focused) part.querySelector(".scroll")?.focus({ preventScroll: true });
}

async function look() {
  if (!document.hidden) document.getElementById("stale").hidden = await refresh().then(() => true, () => false);
  setTimeout(look, PAUSE);
}

setTimeout(look, PAUSE);
