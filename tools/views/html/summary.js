// A run at a glance: its totals, what to do first, and its checks.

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
    [METRICS.run_wall_s, run.wall_s],
    [METRICS.cpu_s, run.cpu_s],
    [METRICS.run_threads, run.threads],
    [METRICS.run_balance_pct, parallel ? summary.balance_pct : null],
    [{ ...METRICS.loops_s, format: percentage }, share(summary.loops_s)],
    [{ ...METRICS.run_innermost_s, format: percentage }, share(summary.innermost_s)],
    [{ ...METRICS.wait_s, format: percentage }, share(summary.wait_s || null)],
    [METRICS.run_samples, summary.samples],
    [METRICS.run_sample_rate_hz, summary.sample_rate_hz && Math.round(summary.sample_rate_hz)],
    [metric("Loops", grouped, "Source loops, whether they ran or not."), report.all_loops],
    [metric("Vectorized", grouped, "Loops that do their work in packed instructions."),
      run.command === null ? loops.filter((loop) => loop.vectorized).length : null],
  ]);
}

/** @param {Run} run */
function leadsCard(run) {
  const { leads, summary } = run.report;
  const projected = Object.values(summary.speedups).flatMap((gain, index) =>
    gain && gain.speedup >= 1.05 ? [`${gain.speedup.toFixed(1)}× ${page.suppositions[index]}`] : [],
  );
  return (
    (leads.length > 0 || !!summary.samples) &&
    card(
      "What would save most time",
      leads.length
        ? leads.map((lead) =>
            lead.loop === undefined
              ? findingBox(
                  lead,
                  "function",
                  functionLink(run, run.functionAt.get(lead.function ?? null)),
                )
              : findingBox(lead, "loop", run.link(run.loopAt.get(lead.loop))),
          )
        : aside("No finding promises a gain worth having."),
      projected.length > 0 && aside(`At best, with all data in L1: ${projected.join(", ")}.`),
    )
  );
}

/** @param {RunReport} report */
function aboutCard({ run, summary, checks }) {
  const passed = checks.filter((check) => check.passed).map((check) => check.message);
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
        bullets(passed, "passed"),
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
    librariesCard(run.report),
    aboutCard(run.report),
  ];
}
