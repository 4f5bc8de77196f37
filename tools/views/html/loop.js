// One loop in full.

/** @type {Record<string, string>} */
const VECTOR_WORDS = {
  no: "not vectorized",
  outer: "outer loop",
  calls: "calls other loops",
  bypassed: "bypasses its vector code",
  libcall: "library call",
};

/** @type {Record<string, string>} */
const STRIDES = {
  unit: "contiguous",
  constant: "with a constant step",
  unknown: "with a step set at run time",
  indirect: "indirect",
  invariant: "invariant",
};

/**
 * @param {Record<string, number> | null} counts
 * @param {(name: string, count: number) => string} phrase
 */
function nonZero(counts, phrase) {
  return Object.entries(counts ?? {})
    .flatMap(([name, count]) => (count ? [phrase(name, count)] : []))
    .join(", ");
}

/**
 * @param {Run} run
 * @param {LoopRow} row
 * @param {LoopDetails} loop
 */
function figuresCard(run, row, loop) {
  /**
   * @param {MetricName} name
   * @returns {[Child, Child]}
   */
  const fact = (name, format = METRICS[name].format) => {
    const value = figure({ ...row, ...loop }, name);
    return [term(METRICS[name].title, METRICS[name].tip), value !== null && format(value)];
  };
  const inside = run.loops.find((other) => other.id === loop.parent);
  const calls = loop.callees
    .slice(0, 6)
    .map(({ name, time_s: time }) => `${name} ${duration(time)}`);
  return card(
    "Figures",
    el(
      "div",
      { class: "columns" },
      facts([
        fact("entries"),
        fact("iterations", grouped),
        fact("per_entry"),
        fact("flops", grouped),
        fact("bytes", grouped),
        ["Not counted", loop.uncounted_reason],
        ["Repeats", !!loop.counts_vary && "these counts differ between them"],
        fact("samples"),
        fact("self_error_s"),
        ["Time in calls", calls.join(", ")],
        ...(run.parallel ? [fact("wall_s"), fact("imbalance"), fact("wait_s")] : []),
        ...["system_s", "page_faults", "subnormal_s"]
          .filter((name) => figure(loop, name))
          .map((name) => fact(name)),
        ...eventFacts(loop),
      ]),
      facts([
        ...metricsWith("fact").map((name) => fact(name)),
        [
          term("Streams", "Its memory accesses, by how they step from one iteration to the next."),
          nonZero(loop.strides, (name, count) => `${count} ${STRIDES[name]}`),
        ],
        [
          term("Mix", "The instructions of one pass through its main version."),
          nonZero(loop.mix, (name, count) => `${name.replaceAll("_", " ")} ${count}`),
        ],
        [term("Lines", "Its own, then those inlined into it."), regionsText(loop.regions)],
        ["Inside", !!inside && run.link(inside)],
        ["Function", loop.function],
        ["File", loop.file],
        ["Built", [loop.module, loop.compiler].filter(Boolean).join(", ")],
      ]),
    ),
  );
}

/**
 * Its main cause, and what was measured of its data and its limits.
 * @param {LoopDetails} loop
 */
function evidenceCard({ evidence, findings }) {
  const cause = findings.find(({ minor }) => !minor);
  return (
    evidence.length > 0 &&
    card(
      "What limits it",
      facts([
        [
          "Cause",
          cause && [el("strong", {}, cause.id), ` (${cause.basis}): `, prose(cause.message)],
        ],
        ...evidence.map(
          ({ label, lines }) =>
            /** @type {[Child, Child]} */ ([
              label,
              lines.map((line) => el("div", {}, prose(line))),
            ]),
        ),
      ]),
    )
  );
}

/** @param {{callers: Caller[]}} subject */
function callersCard({ callers }) {
  const total = callers.reduce((sum, caller) => sum + (caller.self_s ?? 0), 0);
  /** @type {Column<Caller>[]} */
  const columns = [
    textColumn("Caller", "The function that makes the call.", (caller) => caller.function),
    textColumn("Call", "The line of the call, whether it was inlined or not.", placeText),
    numberColumn(
      "Share",
      "Of its own time.",
      (caller) => (caller.self_s ? caller.self_s / total : null),
      (share) => meter(percentage(100 * share), share),
    ),
    ...metricColumns(["self_s", "entries", "iterations"]),
  ];
  return callers.length > 0 && card("Called from", table(callers, columns));
}

/** @param {Version} version */
function versionName({ kind, also_fallback: alsoFallback }) {
  return alsoFallback ? `${kind}/fallback` : kind;
}

/** @param {Version} version */
function inlinedAt(version) {
  return version.inlined_at.map(({ file, line }) => `${fileName(file ?? "")}:${line}`).join(" < ");
}

/** @param {LoopDetails} loop */
function versionsCard(loop) {
  // Cycles are given in one unit: per iteration, where that is known.
  const perIteration = loop.versions.some((version) => figure(version, "modelled_cycles"));
  const otherCycles = perIteration ? "modelled_cycles_per_trip" : "modelled_cycles";
  /** @type {Column<Version>[]} */
  const columns = [
    textColumn(
      "Version",
      "One piece of code that the compiler made of the loop; the main one is first.",
      versionName,
    ),
    ...metricColumns(metricsWith("versions").filter((name) => name !== otherCycles)),
    textColumn("Inlined at", "The calls that put this copy in another function.", inlinedAt),
  ];
  const listings = loop.versions.flatMap((version, index) => {
    const { assembly } = version;
    if (!assembly) return [];
    const title = `Assembly of the ${versionName(version)} version in ${version.function}`;
    const key = `assembly${index}`;
    return [foldable(key, title, () => assemblyListing(assembly, key), index === 0)];
  });
  const unlisted = !listings.length && loop.versions.some((version) => version.instructions);
  return card(
    "Versions",
    table(loop.versions, columns),
    listings,
    unlisted &&
      aside(
        prose(
          `A page has the assembly of its first 2,000 loops. \`loopreport --loop ${loop.id}\` shows this one's.`,
        ),
      ),
  );
}

/**
 * @param {Run} run
 * @param {LoopDetails} loop
 */
function loopThreadsCard(run, loop) {
  const times = new Map(loop.by_thread?.map((portion) => [portion.thread, portion.self_s]));
  const { threads } = run.report;
  return card(
    "Its time on each thread",
    stackedBars("The loop's own time on each thread", threads.map(workerName), [
      {
        name: "time",
        colour: "series-0",
        seconds: threads.map(({ thread }) => times.get(thread ?? 0) ?? 0),
      },
    ]),
  );
}

/**
 * @param {Run} run
 * @param {string} id
 */
async function loopView(run, id) {
  const row = run.loopNamed.get(id);
  if (!row) return warning(`this report has no loop with the id ${id}.`);
  const loop = await run.details(row);
  const compared = comparedRow(run, row);
  return [
    el(
      "h1",
      {},
      row.label,
      " ",
      el("span", { class: "muted" }, `in ${row.function} `),
      badge(vectorKind(row.vector), VECTOR_WORDS[row.vector] ?? row.vector),
    ),
    !!compared && acrossRunsCard(compared, run),
    runs.length > 1 && el("h2", {}, `The run “${run.name}”`),
    !!run.report.run.stability &&
      aside("These figures are of the repeat with the median wall time."),
    tiles(
      metricsWith("tile").map((name) => [
        { ...METRICS[name], format: () => showFigure(loop, name) },
        figure(loop, name) || null,
      ]),
    ),
    evidenceCard(loop),
    card("Source and findings", sourceListing(loop)),
    !!compared && (await codeChangesCard(compared, run)),
    callersCard(loop),
    figuresCard(run, row, loop),
    run.parallel && !!loop.samples && loopThreadsCard(run, loop),
    !!loop.stability && spreadCard("Its own time over the repeats", loop.stability),
    loop.versions.length > 0 && versionsCard(loop),
  ];
}
