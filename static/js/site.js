// Small habits that every page shares.

export async function copy(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // The clipboard API is missing on plain HTTP, which is how a classroom network is served.
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill, { once: true });
  document.execCommand("copy");
}

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  const field = document.getElementById(button.dataset.copy);
  field.select();
  await copy(field.value);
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
