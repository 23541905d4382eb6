// Follows a regrade, and shows its preview when it is ready.

const EVERY = 1000;

async function look() {
  const reply = await fetch(location.href).catch(() => null);
  if (reply?.ok) {
    const fresh = new DOMParser().parseFromString(await reply.text(), "text/html").getElementById("progress");
    if (!fresh) return location.reload();
    document.getElementById("progress").replaceWith(fresh);
  }
  setTimeout(look, EVERY);
}

setTimeout(look, EVERY);
