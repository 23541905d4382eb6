// Brings the form up to date in place, so that the focus, the caret and the scroll stay where they are.

// The teacher's to decide, not the server's.
const KEPT = ["open", "aria-expanded"];

/** Makes the children of `old` like those of `fresh`. Nothing that stays is moved, since that would drop its focus. */
export function patch(old, fresh) {
  const wanted = [...fresh.children].map((child) => child.id);
  for (const child of [...old.children]) if (child.id && !wanted.includes(child.id)) child.remove();
  let here = old.firstChild;
  for (const next of [...fresh.childNodes]) {
    while (here && !here.id && next.id && old.children.namedItem(next.id)) here = drop(here);
    if (here?.nodeName !== next.nodeName || here.id !== next.id) {
      old.insertBefore(next, here);
      continue;
    }
    if (!here.isEqualNode(next)) update(here, next);
    here = here.nextSibling;
  }
  while (here) here = drop(here);
}

function drop(node) {
  const after = node.nextSibling;
  node.remove();
  return after;
}

function update(old, fresh) {
  if (!(old instanceof Element)) return void (old.nodeValue = fresh.nodeValue);
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (KEPT.includes(name) || old.getAttribute(name) === fresh.getAttribute(name)) continue;
    if (fresh.hasAttribute(name)) old.setAttribute(name, fresh.getAttribute(name));
    else old.removeAttribute(name);
  }
  patch(old, fresh);
}

/** Shows what the server has, in place of anything typed. */
export function reset(field) {
  if (field.type === "checkbox") field.checked = field.defaultChecked;
  else if (field.options) field.selectedIndex = [...field.options].findIndex((option) => option.defaultSelected);
  else if (field.value !== field.defaultValue) field.value = field.defaultValue;
}
