// Runs side by side: what explains the difference, and one loop in each.

const SPEEDUP_TIP =
  "The reference's time over this run's. It is faster or slower only if the interval excludes 1, " +
  "and inconclusive if it does not but is wide.";

const CAUSE_NAMES = {
  loop: "a loop that is filtered out",
  waiting: "waiting",
  "off-cpu": "off the CPU",
};

/** @param {Gain} gain */
function intervalText({ speedup_low: low, speedup_high: high }) {
  // An end that is farther out says nothing.
  const from = low !== null && low > 0.001 && factor(low);
  const to = high !== null && high < 1000 && factor(high);
  if (from && to) return `${from} to ${to}`;
  if (from) return `over ${from}`;
  return to ? `under ${to}` : "";
}

/**
 * @param {Gain} gain
 * @param {Run} run
 */
function verdictBadge(gain, run) {
  const { verdict, speedup } = gain;
  if (!verdict || run.number === page.comparison?.reference) return null;
  const interval = intervalText(gain);
  const tip = interval
    ? `The speed-up is ${interval}.`
    : "Its times are too small, or not of the same code.";
  if (gain.inconclusive) return el("span", { class: "quiet" }, term("inconclusive", tip));
  if (verdict === "same") return badge("plain", term("same", tip));
  const by = speedup === null ? "" : `${factor(verdict === "faster" ? speedup : 1 / speedup)} `;
  return badge(verdict === "faster" ? "good" : "bad", term(by + verdict, tip));
}

/**
 * The columns of a table that has a row for each run.
 * @param {(run: Run) => Gain} gainIn
 * @param {(run: Run) => Child} nameOf
 * @param {Metric} time
 * @returns {Column<Run>[]}
 */
function gainColumns(gainIn, nameOf, time) {
  /** @param {Run} run */
  const isReference = (run) => run.number === page.comparison?.reference;
  return [
    textColumn("Run", "Choose one to see its own report.", (run) => run.name, nameOf),
    {
      ...time,
      value: (run) => gainIn(run).time_s,
      show: (run) => known(gainIn(run).time_s, sampledTime),
    },
    {
      title: "Verdict",
      tip: SPEEDUP_TIP,
      value: (run) => gainIn(run).speedup ?? 0,
      show: (run) =>
        isReference(run)
          ? el("span", { class: "muted" }, "reference")
          : verdictBadge(gainIn(run), run),
      text: true,
    },
    textColumn("Speed-up", SPEEDUP_TIP, (run) =>
      isReference(run) ? "" : intervalText(gainIn(run)),
    ),
    metricColumn("efficiency_pct", gainIn),
  ];
}

/** @param {Comparison} comparison */
function runsTable(comparison) {
  /** @type {(name: "threads" | "repeats") => Column<Run>} */
  const runColumn = (name) =>
    metricColumn(`run_${name}`, (run) => ({ [`run_${name}`]: run.report.run[name] }));
  return table(runs, [
    ...gainColumns(
      (run) => comparison.runs[run.number],
      (run) => el("a", { href: run.href("summary") }, run.name),
      metric("Wall time", duration, "The median, if the run was repeated."),
    ),
    runs.some((run) => run.parallel) && runColumn("threads"),
    runs.some((run) => run.report.run.stability) && runColumn("repeats"),
    textColumn(
      "Build",
      "The compiler of its most sampled code, and the flags that set it apart.",
      (run) => comparison.runs[run.number].build,
    ),
  ]);
}

/**
 * @param {Comparison} comparison
 * @param {Run} run
 */
function answerCard(comparison, run) {
  const { causes, unexplained_s: rest, verdict } = comparison.runs[run.number];
  const largest = Math.max(
    Math.abs(rest),
    ...causes.map((cause) => Math.abs(cause.to_s - cause.from_s)),
  );
  /**
   * @param {number} change
   * @param {Child[]} words
   */
  const line = (change, ...words) =>
    el(
      "li",
      { class: change < 0 ? "gain" : "loss" },
      meter(`${change < 0 ? "−" : "+"}${duration(Math.abs(change))}`, Math.abs(change) / largest),
      el("span", {}, words),
    );
  const lines = causes.map(({ kind, loop: place, from_s: from, to_s: to, why }) => {
    const row = place === null ? undefined : comparison.loops[place];
    const owner = row && row.runs[comparison.reference] === null ? run : runs[comparison.reference];
    const loop = row && loopOf(row, owner);
    return line(
      to - from,
      loop ? [owner.link(loop), ` in ${loop.function}`] : CAUSE_NAMES[kind],
      el("span", { class: "muted" }, `, ${duration(from)} to ${duration(to)}: `),
      why,
    );
  });
  if (lines.length || verdict !== "same")
    lines.push(
      line(
        rest,
        el("span", { class: "muted" }, lines.length ? "everything else" : "in no one loop"),
      ),
    );
  return el(
    "section",
    { class: `card answer ${verdict}` },
    el("h2", {}, comparison.answers[run.number]),
    lines.length > 0 && el("ul", { class: "causes" }, lines),
    aside(comparison.cpu_answers[run.number]),
  );
}

/** @param {Comparison} comparison */
function breakdownChart(comparison) {
  const parts = comparison.loops.slice(0, 7).map((row, index) => ({
    name: `${loopOf(row)?.label} ${loopOf(row)?.function}`,
    colour: `series-${index}`,
    seconds: runs.map((run) => loopOf(row, run)?.wall_s ?? 0),
  }));
  const rest = runs.map(({ number, report }) =>
    Math.max(
      0,
      parts.reduce((left, part) => left - part.seconds[number], report.run.wall_s ?? 0),
    ),
  );
  /** @param {"wait_s" | "off_cpu_s"} name */
  const takeFromRest = (name) =>
    comparison.runs.map(({ busiest_thread: thread }, number) => {
      const seconds = Math.min(thread[name] ?? 0, rest[number]);
      rest[number] -= seconds;
      return seconds;
    });
  return stackedBars(
    "Each run's wall time, by loop; the tables below have the figures",
    runs.map((run) => run.name),
    [
      ...parts,
      { name: CAUSE_NAMES.waiting, colour: "series-7", seconds: takeFromRest("wait_s") },
      { name: CAUSE_NAMES["off-cpu"], colour: "muted", seconds: takeFromRest("off_cpu_s") },
      { name: "everything else", colour: "rest", seconds: rest },
    ],
  );
}

/**
 * @param {ComparedLoop} row
 * @param {Run} run
 */
function changesText(row, run) {
  return row.changes[run.number].map(({ message }) => message).join("; ");
}

/**
 * One loop, with a row for each run.
 * @param {ComparedLoop} row
 * @param {Run} shown
 */
function acrossRunsCard(row, shown) {
  /** @param {Run} run */
  const own = (run) => comparableLoopOf(row, run);
  const captions = loopCaptions(own, shown);
  const moved = runs.some((run) => own(run)?.label !== own(shown)?.label);
  const changed = runs.filter((run) => changesText(row, run));
  return card(
    "In each run",
    table(runs, [
      ...gainColumns(
        (run) => gainOf(row, run),
        (run) => (run === shown ? el("b", {}, run.name) : run.link(own(run), run.name)),
        METRICS.max_thread_total_s,
      ),
      moved && textColumn("Place", "Where that run has it.", (run) => own(run)?.label ?? "absent"),
      ...metricsAt("across-runs", runs).map((name) => metricColumn(name, own)),
      captions.vector,
      captions.findings(1),
    ]),
    facts(changed.map((run) => [`Changed in ${run.name}`, changesText(row, run)])),
  );
}

/** @param {Comparison} comparison */
function comparisonView(comparison) {
  return [
    runs.map((run) => run.number !== comparison.reference && answerCard(comparison, run)),
    comparison.warnings.map(warning),
    card(
      "Runs",
      breakdownChart(comparison),
      runsTable(comparison),
      aside(prose(comparison.method)),
    ),
    card(
      "Loops",
      comparedLoops(comparison),
      comparison.more_loops > 0 && leftOutNote(comparison.more_loops),
    ),
    card("Functions", comparedFunctions(comparison)),
  ];
}
