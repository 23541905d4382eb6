// Follows a proposal's progress, and shows it when it is ready.

const box = document.querySelector("[data-progress]");

async function look() {
  const response = await fetch(box.dataset.progress).catch(() => null);
  const now = response?.ok && (await response.json().catch(() => null));
  if (now && !now.working) return location.replace(location.pathname);
  if (now) {
    box.querySelector("progress").value = now.done;
    const doing = box.querySelector("[role=status]");
    if (doing.textContent !== now.doing) doing.textContent = now.doing;
  }
  setTimeout(look, 1000);
}

look();
