// Every loop or function of a comparison, with a column for each run.

/**
 * A table with a column for each run, of the figure that the reader chooses.
 * @template {ComparedRow} Row
 * @param {object} parts
 * @param {string} parts.noun
 * @param {Row[]} parts.rows
 * @param {Column<Row>[]} parts.before
 * @param {Column<Row>} parts.after
 * @param {(row: Row, run: Run) => string} parts.whyAbsent
 * @param {((run: Run) => Column<Row>)[]} parts.figures
 */
function sideBySide({ noun, rows, before, after, whyAbsent, figures }) {
  /** @type {(run: Run) => Column<Row>} */
  const time = (run) => ({
    title: "Total time and speed-up",
    tip: `${METRICS.max_thread_total_s.tip} ${SPEEDUP_TIP}`,
    value: (row) => row.time_s[run.number],
    left: true,
    show: (row) => [
      el("span", { class: "time" }, known(row.time_s[run.number], sampledTime)),
      row.time_s.some(Boolean) && verdictBadge(gainOf(row, run), run),
    ],
  });
  const choices = [time, ...figures];
  const holder = el("div");
  const titles = choices.map((make) => make(runs[0]).title);
  const chooser = choice(`${noun}.show`, "Show", titles, show);

  function show() {
    const index = chosen(`${noun}.show`, titles);
    const columns = runs.map((run) => {
      const column = choices[index](run);
      return {
        ...column,
        title: run.name,
        /** @param {Row} row */
        value: (row) => column.value(row) ?? (column.text ? " " : -1),
        /** @param {Row} row */
        show: (row) =>
          row.runs[run.number] === null
            ? el("span", { class: "muted" }, whyAbsent(row, run))
            : column.show(row),
      };
    });
    const focused = chooser.contains(document.activeElement);
    fill(
      holder,
      table(rows, [...before, ...columns, after], {
        noun,
        controls: chooser,
        switches: [
          [
            "Faster or slower",
            (row) => row.verdict.some((verdict) => verdict && verdict !== "same"),
          ],
        ],
      }),
    );
    if (focused) chooser.querySelector("select")?.focus();
  }

  show();
  return holder;
}

/**
 * What several runs have to say, each text once, after the runs that say it.
 * @param {(run: Run) => string} textOf
 */
function byText(textOf) {
  /** @type {Map<string, string[]>} */
  const names = new Map();
  for (const run of runs) names.set(textOf(run), [...(names.get(textOf(run)) ?? []), run.name]);
  names.delete("");
  return [...names].map(([text, who]) => ({ text, who: who.join(", ") }));
}

/**
 * @template Row
 * @param {string} title
 * @param {string} tip
 * @param {(row: Row, run: Run) => string} textOf
 * @returns {Column<Row>}
 */
function remarksColumn(title, tip, textOf) {
  return textColumn(
    title,
    tip,
    (row) => runs.map((run) => textOf(row, run)).join(""),
    (row) =>
      byText((run) => textOf(row, run)).map(({ text, who }) =>
        el("div", { class: "remarks" }, el("span", { class: "muted" }, `${who}: `), text),
      ),
  );
}

/**
 * @param {MetricName[]} names
 * @param {(row: ComparedRow, run: Run) => Figures | undefined} figuresOf
 * @returns {((run: Run) => Column<ComparedRow>)[]}
 */
function figuresByRun(names, figuresOf) {
  return names.map((name) => (run) => metricColumn(name, (row) => figuresOf(row, run)));
}

function comparedLoopNames() {
  const captions = loopCaptions(loopOf, namerOf);
  return [
    captions.place("Its place in the reference, or else in the first run that has it."),
    captions.function,
  ];
}

/** @param {Comparison} comparison */
function comparedLoops({ loops }) {
  /** @param {Run} run */
  const captions = (run) =>
    loopCaptions((/** @type {ComparedRow} */ row) => comparableLoopOf(row, run), run);
  return sideBySide({
    noun: "loop",
    rows: loops,
    before: comparedLoopNames(),
    after: remarksColumn(
      "What changed",
      "Against the reference, in its code or its exact counts.",
      changesText,
    ),
    whyAbsent: () => "absent",
    figures: [
      ...figuresByRun(["max_thread_s", "wall_s", "coverage_pct", "threads", "iterations"], loopOf),
      ...figuresByRun(metricsAt("by-run", runs), loopOf),
      (run) => captions(run).vector,
      (run) => captions(run).findings(),
    ],
  });
}

/** @param {Comparison} comparison */
function comparedFunctions({ functions }) {
  return sideBySide({
    noun: "function",
    rows: functions,
    before: [
      textColumn(
        "Function",
        "Clones go by their original's name.",
        (row) => functionOf(row)?.name,
        (row) => functionName(functionOf(row)),
      ),
      textColumn(
        "Source",
        "Where its body starts, or its module.",
        (row) => functionOf(row)?.file ?? functionOf(row)?.module,
        (row) => functionSource(functionOf(row)) ?? functionOf(row)?.module,
      ),
    ],
    after: remarksColumn("Inlined into", "Its time there counts as that function's.", (row, run) =>
      row.inlined_into[run.number].join(", "),
    ),
    whyAbsent: (row, run) => (row.inlined_into[run.number].length ? "inlined" : "no samples"),
    figures: figuresByRun(
      [
        "max_thread_s",
        "total_wall_s",
        "coverage_pct",
        "threads",
        "deviation_s",
        "deviation_coverage_pct",
      ],
      functionOf,
    ),
  });
}
