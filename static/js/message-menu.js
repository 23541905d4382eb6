// One small menu on each finished message. Other modules add its tools.

import { on } from "./seat.js";

const list = document.getElementById("messages");
const menu = document.getElementById("message-menu");
const opener = document.getElementById("message-menu-opener").content.firstElementChild;
const tools = [];
let openedBy = null;

/** `label` is text, or a function of the message's element that gives it. `applies` is asked as the menu opens. */
export function addTool({ label, applies = () => true, run }) {
  tools.push({ label, applies, run });
}

function open(button) {
  const message = button.parentElement;
  menu.replaceChildren(
    ...tools.filter((tool) => tool.applies(message)).map(({ label, run }) => {
      const textContent = typeof label === "function" ? label(message) : label;
      const item = Object.assign(document.createElement("button"), { type: "button", className: "quiet", textContent });
      item.addEventListener("click", () => {
        menu.hidePopover();
        run(message);
      });
      return item;
    }),
  );
  openedBy = button;
  button.ariaExpanded = "true";
  menu.showPopover();
  const { left, bottom } = button.getBoundingClientRect();
  const within = (wanted, most) => `${Math.max(8, Math.min(wanted, most - 8))}px`;
  menu.style.left = within(left, innerWidth - menu.offsetWidth);
  menu.style.top = within(bottom, innerHeight - menu.offsetHeight);
  menu.firstElementChild?.focus();
}

function step(items, from, key) {
  const at = items.indexOf(from);
  return { ArrowUp: items[at - 1], ArrowDown: items[at + 1], Home: items[0], End: items.at(-1) }[key];
}

// The whole transcript is one stop for Tab, and the arrow keys go from message to message.
function makeTabStop(button) {
  for (const other of list.querySelectorAll('.tools[tabindex="0"]')) other.tabIndex = -1;
  button.tabIndex = 0;
}

on("message", (message) => {
  if (message.matches(".notice") || message.querySelector(".streaming")) return;
  const button = message.appendChild(opener.cloneNode(true));
  if (!list.contains(document.activeElement)) makeTabStop(button);
});
list.addEventListener("click", ({ target }) => target.matches(".tools") && open(target));
list.addEventListener("focusin", ({ target }) => target.matches(".tools") && makeTabStop(target));
for (const [parent, selector] of [[list, ".tools"], [menu, "button"]]) {
  parent.addEventListener("keydown", (event) => {
    const next = event.target.matches(selector) && step([...parent.querySelectorAll(selector)], event.target, event.key);
    if (!next) return;
    event.preventDefault();
    next.focus();
  });
}
menu.addEventListener("keydown", (event) => event.key === "Tab" && menu.hidePopover());
menu.addEventListener("beforetoggle", ({ newState }) => {
  if (newState !== "closed") return;
  openedBy.ariaExpanded = "false";
  if (menu.contains(document.activeElement)) openedBy.focus();
});
