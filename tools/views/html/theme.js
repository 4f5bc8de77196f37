// Light or dark, as the system has it until the button is pressed. The browser
// keeps that choice, so it is not passed on with the address.

const THEME_KEY = "loopreport-theme";

/**
 * Null where the browser forbids storage.
 * @template Result
 * @param {(storage: Storage) => Result} use
 */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function startTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const systemTheme = () => (system.matches ? "dark" : "light");
  let preferred = withStorage((storage) => storage.getItem(THEME_KEY));
  const { dataset } = document.documentElement;
  const apply = () => {
    dataset.theme = preferred ?? systemTheme();
    fill(byId("theme"), dataset.theme === "dark" ? "Light" : "Dark");
    drawCharts();
  };
  apply();
  system.addEventListener("change", apply);
  byId("theme").addEventListener("click", () => {
    const other = dataset.theme === "dark" ? "light" : "dark";
    preferred = other === systemTheme() ? null : other;
    withStorage((storage) =>
      preferred ? storage.setItem(THEME_KEY, preferred) : storage.removeItem(THEME_KEY),
    );
    apply();
  });
}
