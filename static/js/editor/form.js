// The Form view. The server draws it; this sends each field as it changes and keeps what is being typed.

import { draft, emit, flush, on, post, select, send } from "./draft.js";
import { patch, reset } from "./form-patch.js";
import { canUndo, forget, remember, reversal } from "./form-undo.js";
import { pickMedia } from "./media.js";

const TYPING_MS = 600;
const RETRY_MS = 3000;
const AS_TYPED = ["line", "text", "markdown"];
const byId = (id) => document.getElementById(id);
const sheet = byId("form-sheet");
const notice = byId("form-notice");

// Fields whose value the server does not have: { sending, message, failed }.
const unsaved = new Map();
let shown = { place: [0, 0], key: undefined, source: null };
let sources = { before: null, now: draft.source };
let visible = false;
let asked = 0;
let waiting = 0;
let timer, lastText, browsing;

const valueOf = (field) => (field.type === "checkbox" ? (field.checked ? "on" : "") : field.value);

function draw(reply, { keep, another }) {
  const fresh = document.createElement("template");
  fresh.innerHTML = reply.html;
  if (another) byId("form-part")?.remove();
  patch(sheet, fresh.content);
  for (const field of sheet.querySelectorAll("[data-kind]")) if (!unsaved.has(field) && field !== keep) reset(field);
  for (const field of unsaved.keys()) field.isConnected ? explain(field) : unsaved.delete(field);
  byId("form-undo")?.setAttribute("aria-disabled", !canUndo());
  shown = { ...shown, place: reply.place, key: reply.key };
  if (reply.key !== draft.selected) select(reply.key);
  if (!another) return;
  byId("form-toggle")?.setAttribute("aria-expanded", false);
  sheet.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  byId("form").scrollTop = 0;
}

function explain(field) {
  const { message } = unsaved.get(field);
  if (!message) return;
  const textContent = `${byId("form").dataset.unsaved} ${message}`;
  byId(`p-${field.name}`).replaceChildren(Object.assign(document.createElement("p"), { className: "note error", textContent }));
  field.setAttribute("aria-invalid", true);
}

/** Joins the draft's queue at once, so that a click on Publish comes after it. */
async function change(name, value, typing) {
  const { place } = shown;
  const reply = await send("form/change/", { place, name, value });
  if (reply.refused) return reply;
  shown.source = reply.draft.source;
  const before = sources.before;
  remember({ before, after: shown.source, renames: reply.renames, place, typing: typing && `${place} ${name}` });
  return reply;
}

async function save(field) {
  const state = unsaved.get(field);
  if (!state || state.sending) return;
  if (field.selectedOptions?.[0]?.hasAttribute("data-leaves")) {
    const { name, value } = field;
    unsaved.delete(field);
    reset(field);
    return act(() => change(name, value));
  }
  state.sending = true;
  const reply = await change(field.name, valueOf(field), AS_TYPED.includes(field.dataset.kind)).catch((error) => {
    // The teacher chose somebody else's text, and was offered this as a download.
    if (error.theirs) unsaved.delete(field);
    if (error.passing) {
      Object.assign(state, { sending: false, failed: true });
      timer = setTimeout(saveAll, RETRY_MS);
    }
    return { refused: error.message };
  });
  if (reply.refused) {
    state.message = reply.refused;
    if (unsaved.get(field) !== state || !field.isConnected) return;
    explain(field);
    return emit("status", "unsaved");
  }
  if (unsaved.get(field) === state) unsaved.delete(field);
  if (!waiting) draw(reply, { keep: document.activeElement });
}

function saveAll() {
  clearTimeout(timer);
  for (const [field, { failed }] of [...unsaved]) if (failed || AS_TYPED.includes(field.dataset.kind)) save(field);
}

/** Does something that may shift the fields about. Nothing can be typed until they are drawn again. */
async function act(request) {
  const active = sheet.contains(document.activeElement) ? document.activeElement : null;
  for (const field of [...unsaved.keys()]) save(field);
  const turn = ++asked;
  const fromList = active?.matches(".form-entry");
  sheet.disabled = ++waiting > 0;
  notice.textContent = "";
  const reply = await request().catch((error) => ({ refused: error.message, theirs: error.theirs }));
  sheet.disabled = --waiting > 0;
  if (turn !== asked) return;
  if (reply.theirs) return catchUp();
  if (reply.refused) {
    notice.textContent = reply.refused;
    return active?.focus();
  }
  // Rows may have shifted, so a refused value could now stand in another's field.
  for (const [field, { sending, message }] of unsaved) if (reply.draft && sending && message) unsaved.delete(field);
  const same = reply.key ? reply.key === shown.key : `${reply.place}` === `${shown.place}`;
  draw(reply, { another: !same });
  if (!active || (document.activeElement !== document.body && !sheet.contains(document.activeElement))) return;
  const wanted = fromList ? sheet.querySelector("[aria-current]") : byId(`f-${reply.focus}`);
  const target = [wanted, active, byId("f-heading")].find((element) => element?.checkVisibility());
  target?.focus();
  if (target === wanted && reply.focus) target.select?.();
}

function show(where) {
  return act(async () => {
    await flush();
    // Text that could not be sent would go with its form.
    const stuck = [...unsaved.values()].find((state) => state.failed);
    if (stuck && where.key !== shown.key) return { refused: stuck.message };
    const { source } = draft;
    const reply = await post("form/show/", where);
    shown.source = source;
    return reply;
  });
}

function catchUp() {
  if (!visible) return;
  if (shown.source !== draft.source || (draft.selected && draft.selected !== shown.key)) {
    show({ place: shown.place, key: draft.selected });
  }
}

function undo() {
  act(async () => {
    await flush();
    if (!canUndo()) return post("form/show/", { place: shown.place });
    const reply = await send("form/undo/", reversal());
    forget();
    unsaved.clear();
    shown.source = reply.draft.source;
    return reply;
  });
}

async function addMedia(blocks) {
  const field = blocks.contains(lastText) ? lastText : [...blocks.querySelectorAll("textarea")].at(-1);
  const at = field === lastText ? field.selectionEnd : field.value.length;
  const markup = await pickMedia();
  if (!markup) return;
  field.setRangeText(`${at ? "\n\n" : ""}${markup}${at < field.value.length ? "\n\n" : ""}`, at, at, "end");
  field.focus();
  blocks.querySelector("details").open = true;
  unsaved.set(field, {});
  save(field);
}

const press = (button) => button?.getAttribute("aria-disabled") !== "true" && act(() => change(button.name, ""));

sheet.addEventListener("input", ({ target: field }) => {
  unsaved.set(field, {});
  clearTimeout(timer);
  // Arrow keys pass through every option of a closed list, so wait until one is settled on.
  if (field.type === "checkbox" || (field.options && !browsing)) return save(field);
  emit("status", "saving");
  if (AS_TYPED.includes(field.dataset.kind)) timer = setTimeout(saveAll, TYPING_MS);
});

sheet.addEventListener("focusout", ({ target }) => {
  if (target.matches("textarea")) lastText = target;
  save(target);
});

sheet.addEventListener("pointerdown", () => (browsing = false));
sheet.addEventListener("keydown", (event) => {
  const { key, target } = event;
  browsing = Boolean(target.options) && !event.altKey && !["Enter", " "].includes(key);
  if (key === "Enter" && !target.matches("textarea")) save(target);
  const mover = event.altKey && !target.dataset.kind && byId({ ArrowUp: "f-up", ArrowDown: "f-down" }[key]);
  if (!mover) return;
  event.preventDefault();
  press(mover);
});

sheet.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button || button.getAttribute("aria-disabled") === "true") return;
  if (button.name) press(button);
  else if (button.dataset.place) show({ place: JSON.parse(button.dataset.place) });
  else if (button.id === "form-undo") undo();
  else if (button.id === "form-toggle") button.setAttribute("aria-expanded", button.ariaExpanded !== "true");
  else if ("yaml" in button.dataset) emit("view", "yaml");
  else if ("media" in button.dataset) addMedia(button.closest(".form-blocks"));
  button.closest("[popover]")?.hidePopover();
});

on("view", (name) => {
  visible = name === "form";
  // Text typed in another view may not have been sent yet.
  if (visible) show({ place: shown.place, key: draft.selected });
});
on("select", (key) => key !== shown.key && catchUp());
on("change", () => {
  sources = { before: sources.now, now: draft.source };
  // By then a change made here has been noted, and only others remain.
  setTimeout(() => waiting || catchUp());
});
addEventListener("keydown", ({ key, ctrlKey, metaKey }) => key === "s" && (ctrlKey || metaKey) && save(document.activeElement));
addEventListener("beforeunload", (event) => {
  if (!unsaved.size) return;
  for (const field of [...unsaved.keys()]) save(field);
  event.preventDefault();
});
