// The Flow view: asks for a new picture when it is on show and the draft or the room for it has changed.

import { draft, emit, flush, on, post, select } from "./draft.js";
import { flowPicture } from "./flow-picture.js";

const COLUMN_PX = 270;
const root = document.getElementById("flow");
const trouble = document.getElementById("flow-trouble");
const picture = flowPicture(root);
let drawn = "";

async function refresh() {
  if (!root.clientWidth) return;
  // Text that cannot be saved is reported by the frame. The saved draft is still worth drawing.
  await flush().catch(() => {});
  const columns = Math.max(1, Math.min(8, Math.floor(root.clientWidth / COLUMN_PX)));
  const wanted = `${draft.revision} ${columns}`;
  if (wanted === drawn) return picture.mark(draft.selected);
  drawn = wanted;
  const reply = await post("flow/", { columns }).catch((error) => ({ error: error.message }));
  if (wanted !== drawn) return;
  if (reply.error) drawn = "";
  trouble.textContent = reply.error ?? "";
  trouble.hidden = !reply.error;
  picture.show(reply.svg ?? "", reply.marks ?? {});
  picture.mark(draft.selected);
}

root.addEventListener("click", (event) => {
  const step = event.target.closest("a.flow-node");
  if (!step || event.defaultPrevented) return;
  event.preventDefault();
  emit("view", "form");
  select(step.dataset.key);
});

on("change", refresh);
on("select", picture.mark);
// Being shown is a change of size too.
new ResizeObserver(refresh).observe(root);
