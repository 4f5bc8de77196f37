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
        causes.length > 0 &&
          el(
            "ul",
            {},
            causes.map((cause) => el("li", {}, prose(cause))),
          ),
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
      textColumn("Group", "Its name in the suite.", (each) => each.name ?? "no group"),
      ...baselineNames.map((name) => ({
        title: `Against ${name}`,
        left: true,
        tip: "Over the benchmarks that both runs have. Above 1, this run is better.",
        value: (/** @type {BenchRun["groups"][number]} */ each) => each.baselines[name].relative,
        show: (/** @type {BenchRun["groups"][number]} */ { baselines: { [name]: mean } }) =>
          mean.matched > 0 && `${relativeText(mean.relative)} of ${grouped(mean.matched)}`,
      })),
    ]),
  );
}

/** @param {Benchmark} each */
function historyOf(each) {
  const variables = Object.entries(each.env).map(([name, value]) => `${name}=${value}`);
  /** @param {string} text */
  const block = (text) => !!text && el("pre", {}, text);
  return el(
    "div",
    {},
    el("h3", {}, each.name),
    historyChart(bench, each),
    el(
      "details",
      {},
      el("summary", {}, "Command and output"),
      facts([
        ["Skipped", each.skip_message],
        ["Command", block(each.command)],
        ["Environment", block(variables.join("\n"))],
        ["Output", block(each.output)],
      ]),
    ),
  );
}

/** @param {Benchmark} each */
function nameButton(each) {
  const button = el("button", { type: "button", class: "link" }, each.name);
  button.addEventListener("click", () => {
    fill(histories, historyOf(each));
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
  /** @param {Benchmark} each */
  const word = ({ status, baselines: { [name]: it } }) => {
    if (it.new) return status === "missing" ? "" : "new";
    return it.inconclusive ? "inconclusive" : it.verdict;
  };
  return [
    {
      title: name,
      tip: "The baseline's median.",
      value: (each) => each.baselines[name].median,
      show: (each) => amount(each.baselines[name].median, each.unit),
    },
    {
      title: "Relative",
      tip: "Above 1, this run is better.",
      value: (each) => each.baselines[name].relative,
      show: (each) => relativeText(each.baselines[name].relative),
    },
    {
      title: "Limit",
      tip: "The least change that gets a verdict: the threshold, or what drift and load allow.",
      value: (each) => each.baselines[name].limit_pct,
      show: ({ baselines: { [name]: it } }) => it.limit_pct !== null && percentage(it.limit_pct),
    },
    textColumn(
      "Verdict",
      `Against ${name}.`,
      word,
      (each) => !!word(each) && badge(VERDICT_BADGES[word(each)] ?? "plain", word(each)),
    ),
  ];
}

/** @param {Benchmark} each */
function hasChanged(each) {
  return (
    each.status === "failed" ||
    Object.values(each.baselines).some(
      (it) => it.inconclusive || (!it.new && it.verdict in VERDICT_BADGES),
    )
  );
}

function benchmarksCard() {
  return card(
    "Benchmarks",
    table(
      bench.benchmarks,
      [
        textColumn("Benchmark", "Choose one for its history.", (each) => each.name, nameButton),
        textColumn("Group", "Its group in the suite.", (each) => each.group),
        {
          title: "This run",
          tip: "The median of its samples.",
          value: (each) => each.median ?? each.status,
          show: (each) => (each.status === "ok" ? amount(each.median, each.unit) : each.status),
        },
        {
          title: "±",
          tip: "Half of the median's 95% interval.",
          value: (each) => each.error_pct,
          show: (each) => each.error_pct !== null && percentage(each.error_pct),
        },
        {
          title: "Samples",
          tip: "One for each launch.",
          value: (each) => each.samples.length || null,
          show: (each) => each.samples.length > 0 && grouped(each.samples.length),
        },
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
startPlainPage("benchmarks", bench.version, [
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
