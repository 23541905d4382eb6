// The dialog in which a teacher uploads or reuses a file, and describes it for students who cannot see or hear it.

import { flush, post } from "./draft.js";

const MB = 1024 * 1024;
const editor = document.getElementById("editor");
const dialog = document.getElementById("media");
const part = (name) => document.getElementById(`media-${name}`);
const words = (key, name, limit) => dialog.dataset[key].replace("{limit}", limit).replace("{name}", () => name);
const address = (name) => `media/${encodeURIComponent(name)}`;
const form = part("describe");

let listing = { files: [], missing: [], limits: {} };
let chosen = null;
let sending = null;

/** Resolves to the Markdown or HTML to insert, or null if the teacher cancels. */
export function pickMedia() {
  dialog.returnValue = "";
  part("status").textContent = "";
  dialog.showModal();
  choose(null);
  attempt(async () => {
    await flush().catch(() => {}); // What is in use depends on the saved draft, but a file can be added without it.
    list(await post("media/", {}));
  });
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue || null), { once: true }));
}

async function attempt(action) {
  part("error").hidden = true;
  try {
    await action();
  } catch (error) {
    part("status").textContent = "";
    Object.assign(part("error"), { textContent: error.message, hidden: !error.message });
    part("error").scrollIntoView({ block: "nearest" });
  }
}

function showOnly(kind, within) {
  for (const element of within.querySelectorAll("[data-kind]")) element.hidden = element.dataset.kind !== kind;
}

function list(reply) {
  listing = reply;
  part("file").accept = Object.keys(reply.limits).map((suffix) => `.${suffix}`).join();
  part("files").replaceChildren(...reply.files.map(tile));
  part("none").hidden = reply.files.length > 0;
  Object.assign(part("missing"), { textContent: words("missing", reply.missing.join(", ")), hidden: !reply.missing.length });
  const captions = reply.files.filter(({ kind }) => kind === "captions").map(({ name }) => new Option(name, name));
  part("captions").replaceChildren(part("captions").options[0], ...captions);
}

function tile(file) {
  const item = part("tile").content.cloneNode(true);
  const [pick, remove] = item.querySelectorAll("button");
  showOnly(file.kind, item);
  if (file.kind === "picture") item.querySelector("img").src = address(file.name);
  item.querySelector("bdi").textContent = pick.title = file.name;
  item.querySelector(".media-size").textContent = file.size;
  item.querySelector(".badge").hidden = !file.used;
  pick.disabled = file.kind === "captions";
  pick.addEventListener("click", () => choose(file));
  remove.hidden = file.used;
  remove.ariaLabel = words("remove", file.name);
  remove.addEventListener("click", () => confirm(words("confirm", file.name)) && attempt(async () => {
    list(await post("media/remove/", { name: file.name }));
    part("status").textContent = words("removed", file.name);
    part("file").focus();
  }));
  return item;
}

function choose(file) {
  chosen = file;
  form.reset();
  form.hidden = !file;
  part("error").hidden = true;
  part("choose").hidden = Boolean(file);
  part("preview").replaceChildren(...(file ? [preview(file)] : []));
  if (!file) return part("file").focus();
  showOnly(file.kind, form);
  form.querySelector(`[data-kind=${file.kind}] :is(input, textarea)`).focus();
}

function preview({ name, kind }) {
  const src = address(name);
  if (kind === "picture") return Object.assign(new Image(), { src, alt: name });
  if (kind === "document") return Object.assign(document.createElement("a"), { href: src, target: "_blank", textContent: name });
  return Object.assign(document.createElement(kind), { src, controls: true, preload: "metadata" });
}

/** By XMLHttpRequest, since fetch does not report an upload's progress. */
async function upload(file) {
  const limit = listing.limits[file.name.split(".").pop().toLowerCase()];
  if (file.size > limit) throw new Error(words("tooLarge", file.name, limit / MB));
  sending?.abort();
  const request = (sending = new XMLHttpRequest());
  const data = new FormData();
  data.append("file", file);
  request.open("POST", "media/upload/");
  request.responseType = "json";
  request.setRequestHeader("X-CSRFToken", editor.dataset.csrf);
  request.upload.addEventListener("progress", ({ loaded, total }) => (part("progress").value = loaded / total));
  Object.assign(part("progress"), { value: 0, hidden: false });
  part("status").textContent = words("uploading", file.name);
  const ending = await new Promise((resolve) => {
    request.onload = request.onerror = request.onabort = ({ type }) => resolve(type);
    request.send(data);
  });
  if (sending === request) part("progress").hidden = true;
  if (ending === "abort") throw new Error("");
  const reply = request.response ?? { error: editor.dataset.unreachable };
  if (reply.error) throw new Error(reply.error);
  list(reply);
  part("status").textContent = words("uploaded", reply.name);
  return reply.files.find(({ name }) => name === reply.name);
}

function take(file) {
  if (file) attempt(async () => {
    const added = await upload(file);
    if (added.kind === "captions") part("captions").value = added.name;
    else choose(added);
  });
}

for (const input of [part("file"), part("captions-file")]) {
  input.addEventListener("change", () => {
    take(input.files[0]);
    input.value = "";
  });
}
for (const type of ["dragover", "dragleave", "drop"]) {
  dialog.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    dialog.classList.toggle("dropping", type === "dragover");
    if (type === "drop") take(event.dataTransfer.files[0]);
  });
}
dialog.addEventListener("paste", (event) => chosen || take(event.clipboardData.files[0]));

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const description = { ...Object.fromEntries(new FormData(form)), name: chosen.name };
  attempt(async () => dialog.close((await post("media/describe/", description)).markup));
});
part("back").addEventListener("click", () => choose(null));
part("close").addEventListener("click", () => dialog.close());
dialog.addEventListener("close", () => {
  sending?.abort();
  part("preview").replaceChildren();
});
