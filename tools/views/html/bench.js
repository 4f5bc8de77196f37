// A benchmark run's page: the outcome, every benchmark, and their histories.

const HISTORIES_AT_FIRST = 8;
/** @type {Record<string, string>} */
const VERDICT_BADGES = {
  regressed: "bad",
  failed: "bad",
  missing: "bad",
  improved: "good",
  inconclusive: "warn",
};

/** @type {BenchRun} */
const bench = JSON.parse(byId("data").textContent ?? "");
const baselineNames = bench.history.map(({ name }) => name);
const histories = el("div", { class: "columns" });

/** @param {Figure} value */
function relativeText(value) {
  return value === null ? "" : `${value.toFixed(3)}×`;
}

function outcomeCard() {
  return card(
    bench.outcomes.map((line) => el("div", {}, line)),
    bench.notices.map(({ verdict, text, causes }) =>
      el(
        "div",
        { class: "notice" },
        badge(VERDICT_BADGES[verdict], verdict),
        ` ${text}`,
        bullets(causes),
      ),
    ),
    facts([
      ["this run", bench.origin],
      ...bench.history.map(
        ({ name, runs }) => /** @type {[Child, Child]} */ ([name, runs[runs.length - 1].origin]),
      ),
    ]),
  );
}

function groupsCard() {
  if (bench.groups.length < 2 || !baselineNames.length) return null;
  return card(
    "Geometric means",
    table(bench.groups, [
      textColumn("Group", "Its name in the suite.", (group) => group.name ?? "no group"),
      ...baselineNames.map((name) => ({
        title: `Against ${name}`,
        left: true,
        tip: "Over the benchmarks that both runs have. Above 1, this run is better.",
        value: (/** @type {BenchRun["groups"][number]} */ group) => group.baselines[name].relative,
        show: (/** @type {BenchRun["groups"][number]} */ { baselines: { [name]: mean } }) =>
          mean.matched > 0 && `${relativeText(mean.relative)} of ${grouped(mean.matched)}`,
      })),
    ]),
  );
}

/** @param {Benchmark} row */
function historyOf(row) {
  const variables = Object.entries(row.env).map(([name, value]) => `${name}=${value}`);
  /** @param {string} text */
  const block = (text) => !!text && el("pre", {}, text);
  return el(
    "div",
    {},
    el("h3", {}, row.name),
    historyChart(bench, row),
    el(
      "details",
      {},
      el("summary", {}, "Command and output"),
      facts([
        ["Skipped", row.skip_message],
        ["Command", block(row.command)],
        ["Environment", block(variables.join("\n"))],
        ["Output", block(row.output)],
      ]),
    ),
  );
}

/** @param {Benchmark} row */
function nameButton(row) {
  const button = el("button", { type: "button", class: "link" }, row.name);
  button.addEventListener("click", () => {
    fill(histories, historyOf(row));
    drawCharts();
    histories.scrollIntoView({ block: "center" });
  });
  return button;
}

/**
 * @param {string} name
 * @returns {Column<Benchmark>[]}
 */
function baselineColumns(name) {
  /** @param {Benchmark} row */
  const word = ({ status, baselines: { [name]: judged } }) => {
    if (judged.new) return status === "missing" ? "" : "new";
    return judged.inconclusive ? "inconclusive" : judged.verdict;
  };
  /** @type {(figure: "median" | "relative" | "limit_pct") => (row: Benchmark) => Figure} */
  const judged = (figure) => (row) => row.baselines[name][figure];
  return [
    numberColumn(name, "The baseline's median.", judged("median"), (median, { unit }) =>
      amount(median, unit),
    ),
    numberColumn("Relative", "Above 1, this run is better.", judged("relative"), relativeText),
    numberColumn(
      "Limit",
      "The least change that gets a verdict: the threshold, or what drift and load allow.",
      judged("limit_pct"),
      percentage,
    ),
    textColumn(
      "Verdict",
      `Against ${name}.`,
      word,
      (row) => !!word(row) && badge(VERDICT_BADGES[word(row)] ?? "plain", word(row)),
    ),
  ];
}

/** @param {Benchmark} row */
function hasChanged(row) {
  return (
    row.status === "failed" ||
    Object.values(row.baselines).some(
      (judged) => judged.inconclusive || (!judged.new && judged.verdict in VERDICT_BADGES),
    )
  );
}

function benchmarksCard() {
  return card(
    "Benchmarks",
    table(
      bench.benchmarks,
      [
        textColumn("Benchmark", "Choose one for its history.", (row) => row.name, nameButton),
        textColumn("Group", "Its group in the suite.", (row) => row.group),
        {
          title: "This run",
          tip: "The median of its samples.",
          value: (row) => row.median ?? row.status,
          show: (row) => (row.status === "ok" ? amount(row.median, row.unit) : row.status),
        },
        numberColumn("±", "Half of the median's 95% interval.", (row) => row.error_pct, percentage),
        numberColumn(
          "Samples",
          "One for each launch.",
          (row) => row.samples.length || null,
          grouped,
        ),
        ...baselineNames.flatMap(baselineColumns),
      ],
      { noun: "benchmark", switches: [["Changed", hasChanged]] },
    ),
    aside(bench.method),
  );
}

fill(
  histories,
  [...bench.benchmarks]
    .sort((a, b) => Number(hasChanged(b)) - Number(hasChanged(a)))
    .slice(0, HISTORIES_AT_FIRST)
    .map(historyOf),
);
startPlainPage("benchmarks", bench.version, () => [
  bench.warnings.map(warning),
  outcomeCard(),
  groupsCard(),
  benchmarksCard(),
  card(
    "History",
    histories,
    aside(
      "Dots are medians, and lines the range of the samples. Choose any benchmark in the table.",
    ),
  ),
]);
