// Light, dark or automatic. This is no module, so that it runs before the page is first painted.
{
  const THEMES = ["automatic", "light", "dark"];
  const root = document.documentElement;
  const show = () => {
    const theme = (root.dataset.theme = localStorage.getItem("colours") ?? "automatic");
    const button = document.getElementById("theme");
    if (button) button.title = button.ariaLabel = button.dataset[theme];
  };
  show();
  addEventListener("DOMContentLoaded", show);
  addEventListener("storage", show);
  addEventListener("click", ({ target }) => {
    if (target.id !== "theme") return;
    localStorage.setItem("colours", THEMES[(THEMES.indexOf(root.dataset.theme) + 1) % THEMES.length]);
    show();
  });
}
