// The grid of students by steps. Only the rows and cells that changed are touched.

import { send, watch } from "./watching.js";

const byId = (id) => document.getElementById(id);
const page = byId("dashboard").dataset;
const body = byId("rows");
const dialog = byId("write");
const first = JSON.parse(page.first);
const width = document.querySelectorAll("th.step").length;
const legend = new Map([...document.querySelectorAll("[data-mark]")].map(({ dataset }) => [dataset.mark, dataset]));
const rows = new Map();
let latest;

function newRow(id) {
  const row = byId("row").content.firstElementChild.cloneNode(true);
  row.dataset.student = id;
  for (let column = 0; column < width; column++) row.insertCell();
  rows.set(id, row);
  return row;
}

function fillCell(cell, mark, here) {
  const { sign = "", words } = legend.get(mark) ?? {};
  cell.className = `mark-${mark}${here ? " here" : ""}`;
  cell.textContent = sign;
  cell.title = [words, here && page.here].filter(Boolean).join(". ");
  cell.ariaLabel = cell.title || null;
}

function fill(row, student) {
  const old = row.student;
  if (JSON.stringify(old) === JSON.stringify(student)) return;
  row.student = student;
  row.dataset.state = student.state;
  row.querySelector("bdi").textContent = student.name;
  const link = row.querySelector("a");
  if (student.room) link.href = `/rooms/${student.room}/`;
  const badge = row.querySelector(".badge");
  badge.className = `badge state-${student.state}`;
  badge.textContent = byId(`state-${student.state}`).dataset.label;
  row.querySelector(".since").textContent = student.minutes ? ago(student.minutes) : "";
  const offered = { helped: student.state === "help", message: student.room, move: student.step && !("led" in page) };
  for (const button of row.querySelectorAll("button")) {
    if (button === document.activeElement && !offered[button.dataset.do]) link.focus({ preventScroll: true });
    button.hidden = !offered[button.dataset.do];
    button.ariaLabel = `${button.textContent}: ${student.name}`;
  }
  [...student.marks].forEach((mark, column) => {
    const here = column === student.at;
    if (mark !== (old?.marks[column] ?? "-") || here !== (column === old?.at)) fillCell(row.cells[column + 2], mark, here);
  });
}

function ago(minutes) {
  const [unit, size] = minutes < 120 ? ["minute", 1] : minutes < 2880 ? ["hour", 60] : ["day", 1440];
  return Math.floor(minutes / size).toLocaleString(document.documentElement.lang, { style: "unit", unit });
}

/** Rows move around the one with the focus, which would lose it if it were moved itself. */
function arrange() {
  const wanted = latest.rows.map(({ id }) => rows.get(id));
  const focused = document.activeElement.closest("#rows tr");
  let next = body.firstElementChild;
  for (const row of wanted) {
    if (row === next || row === focused) next = row.nextElementSibling;
    else body.insertBefore(row, next);
  }
}

function show(news) {
  if (news.version !== first.version) return location.reload();
  latest = news;
  const listed = new Set(news.rows.map(({ id }) => id));
  for (const [id, row] of rows) if (!listed.has(id) && rows.delete(id)) row.remove();
  for (const student of news.rows) {
    const row = rows.get(student.id) ?? body.appendChild(newRow(student.id));
    fill(row, student);
  }
  // A row that moved from under the pointer would have its neighbour's button pressed.
  if (!body.querySelector(".tools:hover")) arrange();
  for (const tile of byId("states").children) {
    const count = news.states[tile.dataset.state] ?? 0;
    if (tile.firstElementChild.textContent !== String(count)) tile.firstElementChild.textContent = count;
    tile.hidden = !count && !("always" in tile.dataset);
    tile.classList.toggle("none", !count);
  }
  byId("pause").textContent = byId("pause").dataset[news.paused ? "resume" : "pause"];
  byId("paused").hidden = !news.paused;
  byId("flags").hidden = !news.flags;
  byId("flags").querySelector("strong").textContent = news.flags;
  byId("nobody").hidden = news.rows.length > 0;
  byId("class").hidden = !news.rows.length;
  for (const [id, number] of [["earlier", news.page - 1], ["later", news.page + 1]]) {
    byId(id).hidden = number < 1 || number > news.pages;
    byId(id).search = `?page=${number}`;
  }
}

show(first);
const refresh = watch(first.stamp, show);
const control = (address, fields) => send(address, fields).then(refresh);

function write(student) {
  const form = dialog.querySelector("form");
  if (form.elements.student.value !== String(student?.id ?? "")) form.reset();
  form.elements.student.value = student?.id ?? "";
  byId("write-to").textContent = student?.name ?? page.everyone;
  byId("write-notice").textContent = "";
  dialog.showModal();
}

body.addEventListener("pointerout", () => body.querySelector(".tools:hover") || arrange());
body.addEventListener("click", ({ target, detail }) => {
  if (!target.dataset.do || detail > 1) return;
  const { student } = target.closest("tr");
  if (target.dataset.do === "message") write(student);
  else if (target.dataset.do === "helped") control(page.helped, { student: student.id });
  else if (confirm(`${student.name}\n${page.confirmMove}`)) control(page.moveOn, { student: student.id, step: student.step });
});
byId("pause").addEventListener("click", () => control(page.pause, { paused: !latest.paused }));
byId("write-all").addEventListener("click", () => write());
byId("write-cancel").addEventListener("click", () => dialog.close());
dialog.addEventListener("submit", async (event) => {
  event.preventDefault();
  event.submitter.disabled = true;
  const done = await send(event.target.action, new FormData(event.target), byId("write-notice"));
  event.submitter.disabled = false;
  if (!done) return;
  byId("notice").textContent = byId("write-notice").textContent;
  byId("notice").classList.remove("warn");
  event.target.reset();
  dialog.close();
});
