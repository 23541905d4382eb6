// Choosing another class brings its students to choose from.

const chosen = document.querySelector('[name="school_class"]');

chosen.addEventListener("change", async () => {
  const wanted = chosen.value;
  document.getElementById("students").replaceChildren();
  const response = await fetch(`?class=${wanted}`);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (chosen.value === wanted) document.getElementById("students").replaceWith(page.getElementById("students"));
});
