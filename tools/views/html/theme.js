// Light or dark, as the system has it until the button is pressed.

function startTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const { dataset } = document.documentElement;
  /** @param {boolean} dark */
  const use = (dark) => {
    dataset.theme = dark ? "dark" : "light";
    fill(byId("theme"), dark ? "Light" : "Dark");
    drawCharts();
  };
  use(system.matches);
  system.addEventListener("change", () => use(system.matches));
  byId("theme").addEventListener("click", () => use(dataset.theme === "light"));
}
