// The heat map is one stop for the Tab key, and the arrow keys move within it.

const body = document.querySelector(".heat tbody");
const rows = [...(body?.rows ?? [])].map((row) => [...row.querySelectorAll("a")]);
let stop = rows[0]?.[0];

for (const link of rows.flat()) link.tabIndex = link === stop ? 0 : -1;

body?.addEventListener("focusin", ({ target }) => {
  stop.tabIndex = -1;
  stop = target;
  stop.tabIndex = 0;
});

body?.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const row = event.target.closest("tr").sectionRowIndex;
  const column = rows[row].indexOf(event.target);
  const forward = document.dir === "rtl" ? -1 : 1;
  const to = {
    ArrowUp: [row - 1, column],
    ArrowDown: [row + 1, column],
    ArrowLeft: [row, column - forward],
    ArrowRight: [row, column + forward],
    Home: [row, 0],
    End: [row, rows[row].length - 1],
  }[event.key];
  if (!to) return;
  event.preventDefault();
  const link = rows[to[0]]?.[to[1]];
  link?.focus({ preventScroll: true });
  link?.scrollIntoView({ block: "nearest", inline: "nearest" });
});
