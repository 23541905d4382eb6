// Small habits that every page shares.

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  const field = document.getElementById(button.dataset.copy);
  field.select();
  // The clipboard API is missing on plain HTTP, which is how a classroom network is served.
  if (navigator.clipboard) await navigator.clipboard.writeText(field.value);
  else document.execCommand("copy");
  button.textContent = button.dataset.done;
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.method !== "post") return;
  const question = event.submitter?.dataset.confirm;
  const doubleClick = event.timeStamp - Number(form.dataset.sent ?? -Infinity) < 1500;
  if (doubleClick || (question && !confirm(question))) event.preventDefault();
  else form.dataset.sent = event.timeStamp;
});
