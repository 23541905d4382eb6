// When somebody else has saved first: shows both sets of changes, and asks what to keep.

import { draft, on, post } from "./draft.js";

const dialog = document.getElementById("conflict");
const setAside = document.getElementById("set-aside");
const part = (name) => dialog.querySelector(`[data-part="${name}"]`);

function stepText({ source, steps }) {
  const index = steps.findIndex((step) => step.key === draft.selected);
  return source.split(/\r\n?|\n/).slice(steps[index].line - 1, steps[index + 1] && steps[index + 1].line - 1).join("\n");
}

/** The form names a field by its position, so a change to one can follow theirs only if nothing there has moved. */
function canFollow(sent, theirs) {
  if (!sent.place) return true;
  const keys = ({ steps }) => JSON.stringify(steps?.map((step) => step.key));
  if (!sent.name || keys(draft) !== keys(theirs)) return false;
  return !draft.steps.some((step) => step.key === draft.selected) || stepText(draft) === stepText(theirs);
}

function offerDownload(text) {
  const link = setAside.querySelector("a");
  URL.revokeObjectURL(link.href);
  link.href = URL.createObjectURL(new Blob([text], { type: "application/yaml" }));
  setAside.hidden = false;
}

on("conflict", async ({ theirs, base, mine, sent, choose }) => {
  // It opens at once, so that nothing more is typed into text that the choice will replace.
  part("who").textContent = theirs.editor || part("who").dataset.unknown;
  part("choices").hidden = true;
  part("loading").hidden = false;
  dialog.returnValue = "";
  dialog.onclose = () => dialog.showModal();
  dialog.showModal();

  const shown = await post("conflict/", { base, mine, theirs: theirs.source }).catch((error) => ({ error }));
  // A change made in the form is not in the text yet.
  const pending = sent.value ?? "";
  const combined = !canFollow(sent, theirs) ? null : mine === base ? theirs.source : shown.combined;
  // The server has escaped these.
  part("theirs").innerHTML = shown.theirs ?? "";
  part("mine").innerHTML = mine === base ? "" : (shown.mine ?? "");
  part("pending").textContent = pending;
  part("waiting").hidden = mine !== base;
  part("error").textContent = shown.error?.message ?? "";
  part("both").hidden = combined == null;
  part("overlap").hidden = combined !== null;
  part("choices").hidden = false;
  part("loading").hidden = true;

  dialog.onclose = () => {
    const choice = dialog.returnValue;
    if (!choice) return dialog.showModal();
    if (choice === "mine") offerDownload(theirs.source);
    if (choice === "theirs" && (mine !== base || pending)) offerDownload(mine === base ? pending : mine);
    choose({ source: { both: combined, mine, theirs: theirs.source }[choice], carryOn: choice !== "theirs" });
  };
});
