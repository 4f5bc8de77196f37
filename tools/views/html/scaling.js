// Speed-up and efficiency against the number of threads.

/** @typedef {{name: string, gain: (run: Run) => Gain}} Curve */

/**
 * @param {Comparison} comparison
 * @param {Curve[]} curves
 * @param {"speedup" | "efficiency_pct"} name
 */
function scalingChart(comparison, curves, name) {
  /** @param {Run} run */
  const threads = (run) => comparison.runs[run.number].threads;
  const ordered = [...runs].sort((a, b) => threads(a) - threads(b));
  const base = threads(runs[comparison.reference]);
  const title = name === "speedup" ? "speed-up" : "efficiency (%)";
  // Runs with as many threads each need a place of their own.
  const byName = new Set(runs.map(threads)).size < runs.length;
  /** @param {(run: Run) => Figure} valueOf */
  const points = (valueOf) =>
    ordered.map((run, place) => ({ x: byName ? place : threads(run), y: valueOf(run) ?? NaN }));
  /** @param {string | number} place */
  const nameAt = (place) => `${visible(ordered[+place].name)} (${threads(ordered[+place])})`;
  const ticks = byName ? { stepSize: 1, callback: nameAt } : { precision: 0 };
  return chart(`The ${title} against threads; the tables below have the figures`, 340, () => ({
    type: "scatter",
    data: {
      datasets: [
        ...curves.map((curve, index) => ({
          label: visible(curve.name),
          data: points((run) => curve.gain(run)[name]),
          showLine: true,
          borderWidth: index ? 1.5 : 3,
          borderColor: index ? seriesColour(index - 1) : colour("text"),
          backgroundColor: index ? seriesColour(index - 1) : colour("text"),
        })),
        {
          label: "ideal",
          data: points((run) => (name === "speedup" ? threads(run) / base : 100)),
          showLine: true,
          pointRadius: 0,
          borderWidth: 1,
          borderDash: [5, 4],
          borderColor: colour("muted"),
        },
      ],
    },
    options: {
      scales: {
        x: { title: axisTitle("threads, over all ranks"), bounds: "data", ticks },
        y: { title: axisTitle(title), beginAtZero: true },
      },
    },
  }));
}

/** @param {Comparison} comparison */
function scalingView(comparison) {
  const hot = comparison.loops.filter((row) =>
    runs.some((run) => (loopOf(row, run)?.samples ?? 0) >= 16),
  );
  /** @type {Curve[]} */
  const curves = [
    { name: "whole run", gain: (run) => comparison.runs[run.number] },
    ...hot.slice(0, 6).map((row) => ({
      name: loopOf(row)?.label ?? "",
      gain: (/** @type {Run} */ run) => gainOf(row, run),
    })),
  ];
  /** @type {Column<ComparedRow>[]} */
  const columns = runs.map((run) => ({
    title: run.name,
    tip:
      `On ${counted(comparison.runs[run.number].threads, "thread")}: the loop's total time, ` +
      "its speed-up (~ if inconclusive), and that over the ratio of the numbers of threads.",
    value: (row) => row.efficiency_pct[run.number],
    show(row) {
      const { time_s: time, speedup, inconclusive, efficiency_pct: efficiency } = gainOf(row, run);
      if (row.runs[run.number] === null) return el("span", { class: "muted" }, "absent");
      if (run.number === comparison.reference || speedup === null || efficiency === null)
        return [
          known(time, sampledTime),
          " ",
          time !== null && verdictBadge(gainOf(row, run), run),
        ];
      return [
        `${known(time, sampledTime)}, ${inconclusive ? "~" : ""}${factor(speedup)} `,
        meter(`${Math.round(efficiency)}%`, Math.min(1, efficiency / 100)),
      ];
    },
  }));
  return [
    comparison.warnings.map(warning),
    card(
      "Speed-up and efficiency",
      el(
        "div",
        { class: "columns" },
        scalingChart(comparison, curves, "speedup"),
        scalingChart(comparison, curves, "efficiency_pct"),
      ),
      runsTable(comparison),
    ),
    card(
      "Each loop's time, speed-up and efficiency",
      table(
        comparison.loops.filter((row) => row.time_s.some(Boolean)),
        [...comparedLoopNames(), ...columns],
        { noun: "loop" },
      ),
      aside(prose(comparison.method)),
    ),
  ];
}
