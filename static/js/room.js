// Keeps a room's page in step with the server. An answer is kept here until the server says that it is saved.

import * as certainty from "./certainty.js";
import { showPlace } from "./place.js";
import { Reply } from "./reply.js";
import { emit, interceptors, line, newKey, page, say } from "./seat.js";
import { spokenForm, Transcript } from "./transcript.js";
import { showOwnParts } from "./unsure.js";

const byId = (id) => document.getElementById(id);
const talk = byId("talk");
const first = JSON.parse(byId("first-update").textContent);
const kept = JSON.parse(sessionStorage.getItem(page.store)) ?? { draft: "", unsent: null };
const keep = (changes) => sessionStorage.setItem(page.store, JSON.stringify(Object.assign(kept, changes)));

let run = null; // What is on the screen, which is what an answer answers.
let newest = null;
let live = false; // The room's history has all arrived, so anything more is news.
let sought = location.hash.match(/^#message-(\d+)$/)?.[1]; // A search leads here.
let following = true;
let anchor = null; // The top of the latest turn, which should not scroll out of sight.
let placed = 0; // Where following last scrolled to.
let ticks = 0;
let amendment = 0;
let trouble = false; // The server has said that it cannot save.

const reply = new Reply(answer);
const transcript = new Transcript(byId("messages"), first.after, (element, finished) => {
  emit("message", element);
  if (element.matches(".answer")) showOwnParts(run, isBusy(), element);
  if (live && finished) byId("spoken").append(Object.assign(document.createElement("p"), { textContent: spokenForm(element) }));
});
const sync = () => line.send({ type: "sync", after: transcript.settled, amendment });
const mine = `.answer[data-author="${page.me}"]`;
const isBusy = () => Boolean(kept.unsent || talk.querySelector(`${mine}.waiting`));
const atBottom = () => talk.scrollHeight - talk.scrollTop - talk.clientHeight < 40;

function answer(text) {
  if (interceptors.some((takes) => takes(text))) return true;
  if (kept.unsent) return false;
  keep({ unsent: { type: "answer", key: newKey(), text, run: run.id, seen: run.revision, certainty: certainty.take() } });
  line.send(kept.unsent);
  say("");
  following = true;
  anchor = null;
  draw();
  return true;
}

function draw() {
  byId("unsent").hidden = !kept.unsent;
  byId("unsent").querySelector(".said").textContent = kept.unsent?.text ?? "";
  reply.busy = isBusy();
  showOwnParts(run, isBusy());
  const latest = [...talk.querySelectorAll(mine)].at(-1);
  for (const button of talk.querySelectorAll(".retry")) button.hidden = !run || run.ended || !latest?.contains(button);
  follow();
}

function follow() {
  if (following) talk.scrollTop = Math.min(talk.scrollHeight, (talk.querySelector(anchor)?.offsetTop ?? Infinity) - 8);
  placed = talk.scrollTop;
  byId("below").hidden = atBottom();
}

function stopFollowing() {
  anchor = null;
  following = atBottom();
}

function showRun() {
  reply.show(run);
  byId("section").textContent = run.section === byId("room-title").textContent ? "" : (run.section ?? "");
  byId("progress").hidden = run.progress === null || (run.ended && run.status !== "completed");
  byId("progress").value = run.status === "completed" ? 1 : (run.progress ?? 0);
  byId("board").hidden = !run.board;
  if (run.board) byId("board").firstElementChild.src = run.board;
  for (const element of document.querySelectorAll("[data-while-playing]")) element.hidden = run.ended;
}

function showSought(lastPage) {
  const selector = `[data-seq="${sought}"]`;
  const message = talk.querySelector(selector);
  if (lastPage) sought = null;
  if (!message) return;
  anchor = selector;
  message.classList.add("found");
  message.querySelector(".tools")?.focus({ preventScroll: true });
}

function update({ messages = [], answers = {}, run: latest, more, seat, amendment: amended }) {
  amendment = amended ?? amendment;
  if (seat && "plays" in page) {
    byId("stopped").textContent = seat.no_answering;
    byId("stopped").hidden = !seat.no_answering;
  }
  const heldBefore = transcript.settled;
  for (const message of messages) transcript.put(message);
  // A bare acknowledgement is not enough, since the event with the answer's message may have been lost.
  const status = answers[kept.unsent?.key];
  if (status && (messages.length || status !== "waiting")) keep({ unsent: null });
  if (trouble && !kept.unsent) {
    say("");
    trouble = false;
  }
  if (latest && (!newest || latest.id > newest.id || (latest.id === newest.id && latest.revision > newest.revision))) {
    const goesOn = latest.ending && newest && !newest.ended && latest.id > newest.id;
    newest = latest;
    const top = messages.find((message) => message.seq > heldBefore && talk.querySelector(`[data-seq="${message.seq}"]`));
    const untouched = latest.revision === 1 && !talk.querySelector(".doubt");
    // Within a sitting, the reply to the last answer should stay in sight as the next question comes.
    if (goesOn) anchor = `[data-seq="${[...talk.querySelectorAll(mine)].at(-1)?.dataset.seq}"]`;
    else if (top && (live || untouched)) anchor = `[data-seq="${top.seq}"]`;
  }
  // A new question counts as seen only when everything before it is here.
  if (newest !== run && !transcript.hasGap) {
    run = newest;
    showRun();
  }
  if (sought) showSought(amended !== undefined);
  live ||= amended !== undefined;
  if (more) line.send({ type: "sync", after: messages.at(-1).seq, amendment });
  else if (transcript.hasGap) setTimeout(() => transcript.hasGap && sync(), 200);
  draw();
}

function catchUp() {
  sync();
  if (kept.unsent) line.send(kept.unsent);
}

line.addEventListener("update", ({ detail }) => update(detail));
line.addEventListener("tokens", ({ detail }) => {
  transcript.stream(detail);
  follow();
});
line.addEventListener("follow", () => {
  following = true;
  anchor = null;
  follow();
});
line.addEventListener("place", ({ detail }) => {
  showPlace(transcript.awaited(detail.seq), detail.text);
  follow();
});
line.addEventListener("missed", catchUp);
line.addEventListener("trouble", ({ detail }) => {
  say(detail.reason);
  trouble = true;
});
line.addEventListener("refused", ({ detail }) => {
  say(detail.reason);
  if (!kept.unsent || detail.key !== kept.unsent.key) return;
  reply.giveBack(kept.unsent.text);
  certainty.set(kept.unsent.certainty);
  keep({ unsent: null });
  draw();
});
line.addEventListener("up", () => {
  byId("offline").hidden = true;
  catchUp();
});
line.addEventListener("down", async () => {
  byId("offline").hidden = false;
  // A refused socket looks like a lost one, so ask the page whether we may still be here.
  const response = await fetch(location.href, { method: "HEAD" }).catch(() => null);
  if (response?.status === 404) location.reload();
});

// Events can be lost, so ask now and then: often while something is awaited.
setInterval(() => {
  if (++ticks % 10 === 0 || trouble || kept.unsent || transcript.isWaiting || transcript.hasGap) catchUp();
}, 3000);

for (const gesture of ["wheel", "touchmove", "keydown", "pointerdown"]) {
  talk.addEventListener(gesture, stopFollowing, { passive: true });
}
talk.addEventListener("scroll", () => {
  // Our own scrolling is reported a frame late, when the bottom may have moved.
  if (!anchor) following = atBottom() || (following && talk.scrollTop === placed);
  byId("below").hidden = atBottom();
});
byId("below").addEventListener("click", () => {
  stopFollowing();
  talk.scrollBy({ top: talk.clientHeight * 0.85, behavior: "smooth" });
});
talk.addEventListener("load", follow, true);
new ResizeObserver(follow).observe(talk);
talk.addEventListener("click", ({ target }) => {
  if (target.matches(".retry")) answer(target.closest(".answer").querySelector(".said").textContent);
  const meant = target.closest(".meant");
  if (meant && !isBusy()) answer(meant.textContent);
});
byId("assess")?.addEventListener("click", () => {
  following = true;
  anchor = null;
  line.send({ type: "assess" });
});
for (const menu of document.querySelectorAll(".menu")) {
  const close = () => {
    if (menu.open && menu.contains(document.activeElement)) menu.firstElementChild.focus();
    menu.open = false;
  };
  document.addEventListener("click", ({ target }) => (!menu.contains(target) || target.closest("button, a")) && close());
  menu.addEventListener("keydown", ({ key }) => key === "Escape" && close());
  menu.addEventListener("focusout", ({ relatedTarget }) => {
    if (relatedTarget && !menu.contains(relatedTarget)) menu.open = false;
  });
}
reply.text = kept.draft;
reply.box.addEventListener("input", () => keep({ draft: reply.text }));

// By then the page's other modules are listening.
addEventListener("DOMContentLoaded", () => emit("update", first));
