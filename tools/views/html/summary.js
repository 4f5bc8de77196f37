// A run at a glance: its totals, what to do first, and its checks.

/** @type {Record<string, string>} */
const SUPPOSITIONS = {
  no_scalar_integer: "without scalar integer work",
  arithmetic_vectorized: "with arithmetic vectorized",
  fully_vectorized: "fully vectorized",
  arithmetic_only: "with arithmetic only",
};

/**
 * @param {{counters: Record<string, Figure>, counter_ratios: Record<string, Figure>}} of
 * @returns {[Child, Child][]}
 */
function eventFacts(of) {
  return Object.entries({ ...of.counters, ...of.counter_ratios }).map(([name, value]) => [
    term(name, "From PAPI's counters."),
    known(value, scaled),
  ]);
}

/** @param {Run} run */
function totalTiles({ report, loops, parallel }) {
  const { run, summary } = report;
  /** @param {Figure} seconds */
  const share = (seconds) =>
    seconds !== null && run.cpu_s && summary.samples ? (100 * seconds) / run.cpu_s : null;
  // prettier-ignore
  return tiles([
    [metric("Wall time", duration, "The time in which any of its processes was alive."), run.wall_s],
    [METRICS.cpu_s, run.cpu_s],
    [metric("Threads", grouped, "Those with at least 1% of the busiest one's CPU time."), run.threads],
    [METRICS.balance_pct, parallel ? summary.balance_pct : null],
    [{ ...METRICS.loops_s, format: percentage }, share(summary.loops_s)],
    [metric("Innermost", percentage, "CPU time in loops that hold no others."), share(summary.innermost_s)],
    [{ ...METRICS.wait_s, format: percentage }, share(summary.wait_s || null)],
    [metric("Samples", grouped, "Times rest on these; counts do not."), summary.samples],
    [metric("Sample rate, Hz", grouped, "Samples for each second of CPU time."), summary.sample_rate_hz && Math.round(summary.sample_rate_hz)],
    [metric("Loops", grouped, "Source loops, whether they ran or not."), report.all_loops],
    [metric("Vectorized", grouped, "Loops that do their work in packed instructions."),
      run.command === null ? loops.filter((loop) => loop.vectorized).length : null],
  ]);
}

/** @param {Run} run */
function leadsCard(run) {
  const { leads, summary } = run.report;
  const projected = Object.entries(summary.speedups).flatMap(([name, each]) =>
    each && each.speedup >= 1.05 ? [`${each.speedup.toFixed(1)}× ${SUPPOSITIONS[name]}`] : [],
  );
  return (
    (leads.length > 0 || !!summary.samples) &&
    card(
      "What would save most time",
      leads.length
        ? leads.map((lead) => findingBox(lead, run.link(run.loopAt.get(lead.loop))))
        : aside("No finding promises a gain worth having."),
      projected.length > 0 && aside(`At best, with all data in L1: ${projected.join(", ")}.`),
    )
  );
}

/** @param {RunReport} report */
function aboutCard({ run, summary, checks }) {
  const passed = checks.filter((check) => check.passed);
  const libraries = Object.entries(summary.categories_s).flatMap(([name, seconds]) =>
    seconds && run.cpu_s ? [`${name} ${percentage((100 * seconds) / run.cpu_s)}`] : [],
  );
  return card(
    "About this run",
    facts([
      ["Command", run.command && el("code", {}, run.command)],
      [
        "Covers",
        [run.part, run.region_of_interest && "the region of interest"].filter(Boolean).join(", "),
      ],
      ["Repeats", !!run.stability && `${run.repeats}; this is the one with the median wall time`],
      ["Processes", (run.processes ?? 0) > 1 && known(run.processes, grouped)],
      ["Machine", [run.host, run.cpu].filter(Boolean).join(", ")],
      [
        "Built with",
        run.builds
          .slice(0, 4)
          .map((build) =>
            el(
              "div",
              {},
              `${build.module}: ${build.compiler ?? ""} `,
              build.flags && el("code", {}, build.flags),
            ),
          ),
      ],
      [term("Time by code", "Where the program counter was, by module."), libraries.join(", ")],
      ...eventFacts(summary),
      ["Profile", run.profile],
    ]),
    passed.length > 0 &&
      el(
        "details",
        {},
        el("summary", {}, `${passed.length} of ${counted(checks.length, "check")} passed`),
        el(
          "ul",
          { class: "passed" },
          passed.map((check) => el("li", {}, prose(check.message))),
        ),
      ),
  );
}

/** @param {Run} run */
function summaryView(run) {
  const { checks, summary } = run.report;
  const sampled = run.loops.filter((loop) => loop.samples);
  const hottest = (sampled.length ? sampled : run.loops).slice(0, 8);
  return [
    totalTiles(run),
    checks.map((check) => !check.passed && warning(prose(check.message))),
    leadsCard(run),
    hottest.length > 0 &&
      card(
        summary.samples ? "Hottest loops" : "First loops",
        table(hottest, loopColumns(run, false)),
        el(
          "p",
          {},
          el("a", { href: run.href("loops") }, `All ${counted(run.loops.length, "loop")}`),
        ),
      ),
    aboutCard(run.report),
  ];
}
