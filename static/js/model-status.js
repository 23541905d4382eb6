// Shows how far the built-in model is from being ready, and goes away when it is.

const note = document.getElementById("model-status");

async function look() {
  const status = await fetch(note.dataset.url).then((response) => response.json()).catch(() => null);
  if (status) {
    note.hidden = !status.text;
    note.querySelector("span").textContent = status.text;
    note.querySelector("progress").hidden = status.percent === null;
    note.querySelector("progress").value = status.percent ?? 0;
  }
  if (!note.hidden) setTimeout(look, 2000);
}

look();
