// Moves on as soon as the teacher has decided.

const { waiting: url } = document.querySelector("[data-waiting]").dataset;

async function look() {
  const response = await fetch(url).catch(() => null);
  const answer = response?.ok && (await response.json().catch(() => null));
  if (response?.status === 404 || answer?.waiting === false) location.replace(location.pathname + location.search);
  else setTimeout(look, 2000);
}

look();
