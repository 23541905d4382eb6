// The review queue. A decision clears its answers at once and is saved behind, in order; one that fails comes back.

const queue = document.getElementById("queue");
const [said, trouble, undoButton, finished] = ["said", "trouble", "undo", "finished"].map((id) => document.getElementById(id));
const groups = [...queue.querySelectorAll(".group")];
const decisions = [];
let saving = Promise.resolve();
let unsaved = 0;

const waitingIn = (group) => [...group.querySelectorAll("li:not([hidden]) input")];
const separated = (group) => group.querySelector('[aria-pressed="true"]');

function goTo(element) {
  element?.focus({ preventScroll: true });
  element?.scrollIntoView({ block: "start" });
}

function tick(group) {
  waitingIn(group).forEach((box, place) => (box.checked = place === 0 || !separated(group)));
}

function show({ group, boxes }, decided) {
  for (const box of boxes) box.closest("li").hidden = decided;
  tick(group);
  group.hidden = !waitingIn(group).length;
  const count = queue.querySelectorAll("li[hidden]").length;
  document.getElementById("decided").textContent = queue.querySelector("progress").value = count;
  const left = groups.filter((each) => !each.hidden);
  finished.hidden = left.length > 0;
  undoButton.disabled = !decisions.length;
  goTo(left.find((each) => groups.indexOf(each) >= groups.indexOf(group)) ?? left[0] ?? finished);
}

function save({ group, boxes }, fields, done, failed) {
  const body = new URLSearchParams({ csrfmiddlewaretoken: group.elements.csrfmiddlewaretoken.value, ...fields });
  for (const box of boxes) body.append("answer", box.value);
  unsaved += 1;
  said.textContent = "";
  trouble.hidden = true;
  saving = saving.then(async () => {
    const reply = await fetch(group.action, { method: "POST", body, headers: { Accept: "text/plain" } }).catch(() => null);
    unsaved -= 1;
    if (reply?.status === 204) return (said.textContent = done);
    trouble.textContent = queue.dataset.failed;
    trouble.hidden = false;
    failed();
  });
}

function decide(group, button) {
  const decision = { group, boxes: waitingIn(group).filter((box) => box.checked) };
  if (!decision.boxes.length) return waitingIn(group)[0].focus();
  decisions.push(decision);
  show(decision, true);
  save(decision, { bucket: button.value }, `${queue.dataset.saved}: ${button.lastChild.textContent}`, () => {
    if (decisions.includes(decision)) decisions.splice(decisions.indexOf(decision), 1);
    show(decision, false);
  });
}

undoButton.addEventListener("click", () => {
  const decision = decisions.pop();
  show(decision, false);
  save(decision, { undo: "" }, queue.dataset.undone, () => {
    decisions.push(decision);
    show(decision, true);
  });
});

for (const group of groups) {
  group.addEventListener("submit", (event) => {
    event.preventDefault();
    decide(group, event.submitter);
  });
  group.querySelector("[aria-pressed]")?.addEventListener("click", ({ currentTarget }) => {
    currentTarget.ariaPressed = String(!separated(group));
    tick(group);
  });
}

// Single keys act only while the focus is in the queue, and holding one down decides only once.
queue.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  const group = event.target.closest(".group");
  const left = groups.filter((each) => !each.hidden);
  if (key === "j" || key === "k") goTo(left[left.indexOf(group) + (key === "j" ? 1 : -1)]);
  else if (event.repeat) return;
  else if (key === "u") undoButton.click();
  else if (/^[as1-9]$/.test(key)) group?.querySelector(`[data-key="${key}"]`)?.click();
});

addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
groups[0].focus({ preventScroll: true });
