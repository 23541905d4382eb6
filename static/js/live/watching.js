// What a teacher's live pages share: asking for news, sending controls, and changing a page without disturbing it.

const SECONDS_BETWEEN = 1;
const byId = (id) => document.getElementById(id);

/** Calls `show` with each piece of news, and gives a function that asks at once. */
export function watch(stamp, show) {
  let timer;
  let asked = 0;
  async function ask() {
    clearTimeout(timer);
    if (document.hidden) return;
    const mine = ++asked;
    const address = new URL(location);
    address.searchParams.set("stamp", stamp);
    const response = await fetch(address, { signal: AbortSignal.timeout(10_000) }).catch(() => null);
    // Signed out, or no longer this class's teacher.
    if (response?.redirected || response?.status === 404) return location.reload();
    const news = response?.status === 200 && (await response.json().catch(() => null));
    if (mine !== asked) return;
    timer = setTimeout(ask, SECONDS_BETWEEN * 1000);
    byId("offline").hidden = Boolean(response?.ok);
    if (!news) return;
    stamp = news.stamp;
    show(news);
  }
  document.addEventListener("visibilitychange", ask);
  timer = setTimeout(ask, SECONDS_BETWEEN * 1000);
  return ask;
}

/** Posts a control and shows the reply. True if it was done. */
export async function send(address, fields, note = byId("notice")) {
  const headers = { "X-CSRFToken": document.querySelector("[name=csrfmiddlewaretoken]").value };
  const response = await fetch(address, { method: "POST", headers, body: new URLSearchParams(fields) }).catch(() => null);
  const reply = await response?.json().catch(() => null);
  const done = Boolean(reply && response.ok);
  note.textContent = reply?.notice ?? byId("notice").dataset.failed;
  note.classList.toggle("warn", !done);
  return done;
}

/** Changes only what differs, so that focus, scroll and a playing video are kept. */
export function patch(element, html) {
  const template = Object.assign(document.createElement("template"), { innerHTML: html });
  patchChildren(element, template.content);
}

function patchChildren(old, fresh) {
  const nodes = [...fresh.childNodes];
  while (old.childNodes.length > nodes.length) old.lastChild.remove();
  nodes.forEach((node, place) => {
    const here = old.childNodes[place];
    if (!here) old.append(node);
    else if (here.nodeName !== node.nodeName || here.dataset?.whole !== node.dataset?.whole) here.replaceWith(node);
    else if (node.nodeType !== Node.ELEMENT_NODE) here.isEqualNode(node) || (here.nodeValue = node.nodeValue);
    else if (!node.dataset.whole) {
      for (const name of here.getAttributeNames()) if (!node.hasAttribute(name)) here.removeAttribute(name);
      for (const { name, value } of node.attributes) if (here.getAttribute(name) !== value) here.setAttribute(name, value);
      patchChildren(here, node);
    }
  });
}
