// The header, and the view that the address names: `#loops`, `#loop=ID&run=1`.

/** @typedef {{name: string, title: string, show: (value: string) => Child | Promise<Child>}} View */

/**
 * Those that have something to show. A loop's or a function's page has no tab.
 * @param {Run} run
 * @returns {View[]}
 */
function viewsOf(run) {
  const { comparison } = page;
  const { flame, threads, summary, run: about } = run.report;
  const scales = comparison?.runs.some((contender) => contender.efficiency_pct !== null);
  /** @type {[string, string, unknown, View["show"]][]} */
  const all = [
    ["compare", "Comparison", comparison, () => comparison && comparisonView(comparison)],
    ["scaling", "Scaling", scales, () => comparison && scalingView(comparison)],
    ["summary", "Summary", true, () => summaryView(run)],
    ["loops", "Loops", true, (filter) => loopsView(run, filter)],
    ["functions", "Functions", true, () => functionsView(run)],
    ["tree", "Flame graph", flame.length, () => flameView(run)],
    ["roofline", "Roofline", summary.samples, () => rooflineView(run)],
    ["threads", "Threads", threads.length > 1, () => threadsView(run)],
    ["stability", "Stability", about.stability, () => stabilityView(run)],
    ["loop", "", true, (id) => loopView(run, id)],
    ["code", "", true, (index) => functionView(run, index)],
  ];
  return all.flatMap(([name, title, applies, show]) => (applies ? [{ name, title, show }] : []));
}

function route() {
  const address = settings();
  const run = runs[Number(address.get("run") ?? page.comparison?.reference ?? 0)] ?? runs[0];
  const views = viewsOf(run);
  const view = views.find(({ name }) => address.has(name)) ?? views[0];
  return { run, views, view, value: address.get(view.name) ?? "" };
}

const runMenu = /** @type {HTMLSelectElement} */ (byId("run"));

async function showView() {
  const { hash } = location;
  const { run, views, view, value } = route();
  const content = await view.show(value);
  if (hash !== location.hash) return false;
  fill(
    byId("tabs"),
    views.map(
      ({ name, title }) =>
        !!title &&
        el("a", { href: run.href(name), "aria-current": name === view.name && "page" }, title),
    ),
  );
  runMenu.selectedIndex = run.number;
  byId("run-choice").hidden = runs.length === 1 || ["compare", "scaling"].includes(view.name);
  fill(byId("view"), content);
  byId("view").dataset.view = view.name;
  return true;
}

/** Stays on the same view, and on the same loop if that run has it. */
function switchRun() {
  const { run, view, value } = route();
  const next = runs[runMenu.selectedIndex];
  const loop = view.name === "loop" && run.loopNamed.get(value);
  const row = loop && comparedRow(run, loop);
  const twin = row && loopOf(row, next);
  const list = loop ? "loops" : view.name === "code" ? "functions" : view.name;
  location.hash = twin ? next.href("loop", twin.id) : next.href(list);
}

const subject =
  runs.length > 1
    ? runs.map((run) => run.name).join(" · ")
    : (runs[0].report.run.command ?? `${runs[0].name}, not run`);
document.title = visible(`${subject} – loopreport`);
fill(byId("subject"), subject);
fill(byId("made-by"), `loopreport ${page.version}, with Chart.js and highlight.js`);
fill(
  runMenu,
  runs.map((run) => el("option", {}, run.name)),
);
runMenu.addEventListener("change", switchRun);
addEventListener("hashchange", () => {
  if (document.activeElement !== runMenu) byId("view").focus({ preventScroll: true });
});
startTables();
startTheme();
startTooltips();
followAddress(showView);
