// How times vary between the repeats of a run.

/** @param {Spread} spread */
function histogramChart({ histogram, min_s: least, max_s: most }) {
  const width = (most - least) / histogram.length;
  // Enough decimals to tell one range from the next.
  const places = width ? Math.min(6, Math.max(0, Math.ceil(-Math.log10(width)))) : 3;
  /** @param {number} index */
  const edge = (index) => (least + index * width).toFixed(places);
  return chart(
    `Histogram from ${duration(least)} to ${duration(most)}: ${histogram.join(", ")}`,
    220,
    () => ({
      type: "bar",
      data: {
        labels: histogram.map((_, index) => edge(index + 0.5)),
        datasets: [
          {
            label: "runs",
            data: histogram,
            backgroundColor: seriesColour(0),
            categoryPercentage: 1,
          },
        ],
      },
      options: {
        scales: {
          x: { title: axisTitle("seconds"), grid: { display: false } },
          y: { title: axisTitle("runs"), ticks: { precision: 0 } },
        },
        plugins: {
          legend: { display: false },
          tooltip: {
            callbacks: { title: ([{ dataIndex: at }]) => `${edge(at)} to ${edge(at + 1)} s` },
          },
        },
      },
    }),
  );
}

/** @param {Spread} spread */
function repeatsChart({ times_s: times, outliers }) {
  return chart(`Each repeat's time: ${times.map(duration).join(", ")}`, 220, () => ({
    type: "line",
    data: {
      labels: times.map((_, index) => String(index + 1)),
      datasets: [
        {
          label: "seconds",
          data: times,
          borderColor: seriesColour(0),
          borderWidth: 1,
          pointRadius: 4,
          pointBackgroundColor: times.map((_, index) =>
            seriesColour(outliers.includes(index) ? 1 : 0),
          ),
        },
      ],
    },
    options: {
      scales: {
        x: { title: axisTitle(outliers.length ? "repeat; outliers are orange" : "repeat") },
        y: { title: axisTitle("seconds"), beginAtZero: true, grace: "10%" },
      },
      plugins: { legend: { display: false } },
    },
  }));
}

/**
 * @param {string} title
 * @param {Spread} spread
 */
function spreadCard(title, spread) {
  return card(
    title,
    tiles(metricsWith("spreads").map((name) => [METRICS[name], figure(spread, name)])),
    el("div", { class: "columns" }, histogramChart(spread), repeatsChart(spread)),
  );
}

/** @param {number[]} histogram */
function sparkline(histogram) {
  const most = Math.max(...histogram);
  return el(
    "span",
    { class: "spark", role: "img", "aria-label": histogram.join(", ") },
    histogram.map((count) => {
      const column = el("span");
      column.style.height = `${(100 * count) / most}%`;
      return column;
    }),
  );
}

/** @param {Run} run */
function stabilityView(run) {
  const { spreads, run: about } = run.report;
  /** @param {LoopSpread} spread */
  const rowOf = (spread) => run.loopAt.get(spread.loop);
  const captions = loopCaptions(rowOf, run);
  /** @type {Column<LoopSpread>[]} */
  const columns = [
    captions.place("Its page has larger charts."),
    captions.function,
    ...metricsWith("spreads").map((name) =>
      metricColumn(name, (/** @type {LoopSpread} */ spread) => spread.stability),
    ),
    metricColumn("samples", rowOf),
    textColumn(
      "Histogram",
      "The repeats, from Min to Max.",
      () => " ",
      (spread) => sparkline(spread.stability.histogram),
    ),
    textColumn("Counts", "Whether its exact counts differ between the repeats.", (spread) =>
      spread.counts_vary ? "vary" : "",
    ),
  ];
  return [
    !!about.stability && spreadCard(`Wall time over ${about.repeats} repeats`, about.stability),
    card(
      "Each loop's own time",
      table(spreads, columns, { noun: "loop" }),
      aside(
        "A loop with few samples varies by chance alone: by about 20% with 100, and 60% with 10.",
      ),
    ),
  ];
}
