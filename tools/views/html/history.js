// One benchmark's medians over the saved runs of each baseline, and this run.

/**
 * @param {Figure} value
 * @param {string} unit
 */
function amount(value, unit) {
  const times = ["s", "ms", "us", "ns"];
  if (value === null) return "";
  if (!times.includes(unit)) return `${figureText(value)} ${unit}`.trim();
  const seconds = value / 1000 ** times.indexOf(unit);
  const step = Math.max(0, Math.min(3, -Math.floor(Math.log10(seconds) / 3)));
  return `${figureText(seconds * 1000 ** step)} ${times[step]}`;
}

/**
 * @param {BenchRun} run
 * @param {Benchmark} benchmark
 */
function historyChart(run, benchmark) {
  const { name, unit, samples, median, better } = benchmark;
  const row = run.benchmarks.indexOf(benchmark);
  const own = median === null ? [] : [Math.min(...samples), median, Math.max(...samples)];
  const series = [
    ...run.history.map((baseline) => ({
      label: baseline.name,
      runs: baseline.runs.map(({ date, origin, figures }) => ({
        date,
        origin,
        figure: figures[row],
      })),
    })),
    { label: "this run", runs: [{ date: run.date, origin: run.origin, figure: own }] },
  ].map(({ label, runs }) => ({ label, runs: runs.filter(({ figure }) => figure.length) }));
  // In order of time, evenly spaced.
  const order = series.flatMap(({ runs }) => runs).sort((a, b) => a.date.localeCompare(b.date));

  if (!order.length) return aside("It has no figures.");

  /**
   * @param {(typeof series)[number]} each
   * @param {number} index
   */
  function datasets({ label, runs }, index) {
    const tint = index === series.length - 1 ? colour("text") : seriesColour(index);
    const paint = { borderColor: tint, backgroundColor: tint, showLine: true };
    return [
      {
        ...paint,
        label: visible(label),
        pointRadius: 4,
        borderWidth: 2,
        data: runs.map((at) => ({ x: order.indexOf(at), y: at.figure[1] })),
      },
      {
        ...paint,
        label: "",
        pointRadius: 0,
        pointHitRadius: 0,
        borderWidth: 1,
        data: runs.flatMap((at) =>
          [at.figure[0], at.figure[2], NaN].map((y) => ({ x: order.indexOf(at), y })),
        ),
      },
    ];
  }

  return chart(`The history of ${name}`, 260, () => ({
    type: "scatter",
    data: { datasets: series.flatMap(datasets) },
    options: {
      scales: {
        x: {
          min: -0.5,
          max: order.length - 0.5,
          grid: { display: false },
          afterBuildTicks: (axis) => (axis.ticks = order.map((_, value) => ({ value }))),
          ticks: {
            maxRotation: 0,
            callback: (at) => order[+at]?.date.slice(5, 16).replace("T", " "),
          },
        },
        y: {
          title: axisTitle(better ? `${better} is better` : ""),
          beginAtZero: true,
          ticks: {
            maxTicksLimit: 7,
            callback: (value) => (value ? visible(amount(+value, unit)) : 0),
          },
        },
      },
      plugins: {
        legend: { labels: { filter: (item) => !!item.text } },
        tooltip: {
          callbacks: {
            label: ({ parsed }) => visible(`${amount(parsed.y, unit)}: ${order[parsed.x].origin}`),
          },
        },
      },
    },
  }));
}
