// What the reader has chosen, kept in the address so that Back, a reload and a
// link that is passed on all restore it:
//
//   #loops&loop.filter=dot&loop.only=Innermost&loop.sort=Iterations&y=840

/** How long scrolling must pause before its place is kept, in milliseconds. */
const SCROLL_PAUSE = 150;

/** The address of the view in the document. While the next one loads, they differ. */
let shownAddress = location.hash;

function settings() {
  return new URLSearchParams(location.hash.slice(1));
}

/** @param {string} name */
function setting(name) {
  return settings().get(name);
}

/**
 * Changes the address without adding to the history. Null removes a setting.
 * @param {Record<string, string | null>} changes
 */
function remember(changes) {
  if (location.hash !== shownAddress) return;
  const all = settings();
  for (const [name, value] of Object.entries(changes))
    if (value === null) all.delete(name);
    else all.set(name, value);
  if (String(all) === String(settings())) return;
  history.replaceState(null, "", `#${String(all).replace(/=(?=&|$)/g, "")}`);
  shownAddress = location.hash;
}

/**
 * The index of the option that the address names, or else 0.
 * @param {string} key
 * @param {string[]} options
 */
function chosen(key, options) {
  return Math.max(
    0,
    options.findIndex((option) => option === setting(key)),
  );
}

/**
 * A menu.
 * @param {string} key
 * @param {string} label
 * @param {string[]} options
 * @param {() => void} onChoice
 */
function choice(key, label, options, onChoice) {
  const select = el(
    "select",
    {},
    options.map((option) => el("option", {}, option)),
  );
  select.selectedIndex = chosen(key, options);
  select.addEventListener("change", () => {
    remember({ [key]: select.selectedIndex ? options[select.selectedIndex] : null });
    onChoice();
  });
  return el("label", {}, `${label} `, select);
}

/**
 * A part that unfolds, and is made when it first does.
 * @param {string} key
 * @param {Child} title
 * @param {() => Child} make
 */
function foldable(key, title, make, startsOpen = false) {
  const fold = el("details", {}, el("summary", {}, title));
  fold.open = setting(key) === null ? startsOpen : setting(key) === "open";
  const unfold = () => fold.open && fold.children.length === 1 && append(fold, make());
  fold.addEventListener("toggle", () => {
    unfold();
    if (!fold.isConnected) return;
    remember({ [key]: fold.open === startsOpen ? null : fold.open ? "open" : "closed" });
  });
  unfold();
  return fold;
}

/**
 * Shows the view of the address, now and whenever that changes.
 * @param {() => Promise<boolean> | boolean} show false if the address changed meanwhile
 */
function followAddress(show) {
  const keepPlace = () => remember({ y: scrollY >= 1 ? scrollY.toFixed(0) : null });
  const follow = async () => {
    if (!(await show())) return;
    drawCharts();
    shownAddress = location.hash;
    scrollTo(0, Number(setting("y")) || 0);
    keepTitlesInSight();
  };
  let timer = 0;
  history.scrollRestoration = "manual";
  addEventListener("scroll", () => {
    clearTimeout(timer);
    timer = setTimeout(keepPlace, SCROLL_PAUSE);
  });
  // A link may be followed before the pause is over.
  addEventListener("click", keepPlace, { capture: true });
  addEventListener("hashchange", follow);
  follow();
}
