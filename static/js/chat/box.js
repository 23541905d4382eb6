// The chat box. While there is a question to answer, only one of the two boxes is on the screen.

import { line, on, page, say } from "../seat.js";
import { command } from "./commands.js";
import { keep, kept, post } from "./outbox.js";

const MOST_BYTES = 10 * 2 ** 20;
const byId = (id) => document.getElementById(id);
const [form, box, to, file] = ["chat", "chat-text", "chat-to", "chat-file"].map(byId);

let seat = null;
let run = null;

function draw() {
  if (!seat) return;
  const answering = "plays" in page && Boolean(run) && !run.ended;
  const optional = answering || ("plays" in page && !("talking" in form.dataset));
  const visitor = !("plays" in page || seat.teaches);
  form.hidden = visitor || (optional && !kept.open);
  byId("chat-open").hidden = visitor || !form.hidden;
  byId("chat-instead").hidden = !optional;
  byId("chat-stopped").textContent = seat.no_chatting;
  byId("chat-stopped").hidden = !seat.no_chatting || seat.no_chatting === seat.no_answering;
  byId("chat-fields").hidden = Boolean(seat.no_chatting);
  byId("chat-partners").hidden = !seat.models.length;
  const sees = seat.models.some((model) => model.sees && model.value === to.value);
  if (!sees) file.value = "";
  byId("chat-attach").hidden = !sees || file.files.length > 0;
  byId("chat-detach").hidden = !file.files.length;
  byId("chat-detach").lastElementChild.textContent = file.files[0]?.name ?? "";
  byId("chat-waiting").hidden = !kept.unsent.length;
  byId("chat-waiting").lastElementChild.textContent = kept.unsent.map((each) => each.text).join(" · ");
}

function offer(models) {
  if (JSON.stringify(models) === JSON.stringify(seat?.models)) return;
  to.replaceChildren(to.options[0], ...models.map(({ label, value }) => new Option(label, value)));
  to.value = models.some((model) => model.value === kept.to) ? kept.to : "";
}

function write(text) {
  box.value = text;
  keep({ draft: text });
}

function toggle(open) {
  keep({ open });
  draw();
  const next = open ? [box, byId("chat-close")] : [byId("answer"), byId("chat-open")];
  next.find((element) => element.offsetParent)?.focus();
}

on("update", (update) => {
  if (update.seat) {
    offer(update.seat.models);
    seat = update.seat;
  }
  const latest = update.run;
  if (latest && (!run || latest.id > run.id || (latest.id === run.id && latest.revision > run.revision))) {
    // A new activity brings its answer box forward.
    if (latest.id !== kept.run) keep({ open: false, run: latest.id });
    run = latest;
  }
  draw();
});
on("outbox", (refused) => {
  if (refused) write([refused, box.value].filter(Boolean).join("\n"));
  draw();
});
on("message", (element) => {
  element.classList.toggle("mine", element.matches(`.chat[data-author="${page.me}"]`));
  const stop = element.querySelector(".stop-reply");
  if (!stop) return;
  stop.hidden = !("teaches" in form.dataset) && stop.dataset.asker !== page.me;
  stop.addEventListener("click", () => {
    line.send({ type: "stop_reply", seq: Number(element.dataset.seq) });
    box.focus();
  });
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const text = box.value.trim();
  if (!text) return box.focus();
  write("");
  if (command(text)) return;
  say("");
  const [picture] = file.files;
  file.value = "";
  post(text, to.value, picture);
  byId("talk").scrollTop = byId("talk").scrollHeight;
  byId("talk").dispatchEvent(new Event("pointerdown")); // So that the transcript follows from here.
});
box.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  form.requestSubmit();
});
box.addEventListener("input", () => keep({ draft: box.value }));
to.addEventListener("change", () => {
  keep({ to: to.value });
  draw();
});
file.addEventListener("change", () => {
  if (file.files[0]?.size > MOST_BYTES) {
    say(form.dataset.tooLarge);
    file.value = "";
  }
  draw();
  box.focus();
});
byId("chat-attach").addEventListener("click", () => file.click());
byId("chat-detach").addEventListener("click", () => {
  file.value = "";
  draw();
  box.focus();
});
byId("chat-open").addEventListener("click", () => toggle(true));
byId("chat-close").addEventListener("click", () => toggle(false));
box.value = kept.draft;
