// Each loop under the machine's roofs.

const NAMED_DOTS = 8;

/** @param {number} value */
function powerOfTen(value) {
  const power = Math.log10(value);
  return Math.abs(power - Math.round(power)) < 1e-9 ? figureText(value) : null;
}

/**
 * Writes each roof's name along it, and the hottest loops' beside their dots.
 * @type {import("chart.js").Plugin}
 */
const roofLabels = {
  id: "roofLabels",
  afterDatasetsDraw(drawn) {
    const { ctx, data, chartArea } = drawn;
    ctx.save();
    ctx.font = `12px ${Chart.defaults.font.family}`;
    /** @type {{x: number, y: number}[]} */
    const taken = [];
    data.datasets.forEach((set, index) => {
      const [first, last] = drawn.getDatasetMeta(index).data;
      const toLeft = last ? first.y === last.y : first.x > chartArea.right - 120;
      ctx.save();
      ctx.fillStyle = last ? String(set.borderColor) : colour("text");
      ctx.textAlign = toLeft ? "right" : "left";
      if (last) {
        const from = toLeft ? last : first;
        ctx.translate(from.x, from.y);
        ctx.rotate(Math.atan2(last.y - first.y, last.x - first.x));
        ctx.fillText(set.label ?? "", toLeft ? -6 : 10, -4);
      } else if (
        taken.length < NAMED_DOTS &&
        taken.every(({ x, y }) => Math.abs(x - first.x) > 100 || Math.abs(y - first.y) > 13)
      ) {
        taken.push(first);
        ctx.fillText(set.label ?? "", first.x + (toLeft ? -14 : 14), first.y + 4);
      }
      ctx.restore();
    });
    ctx.restore();
  },
};

/**
 * @param {Run} run
 * @param {Roofs} roofs
 * @param {Placed[]} loops
 */
function rooflineChart(run, roofs, loops) {
  const intensities = loops.flatMap(({ intensity }) => intensity || []);
  // Where both precisions have one scalar peak, one line stands for both.
  const peaks = Object.entries(roofs.peaks).filter(
    ([name, rate]) =>
      (name !== "vector int8" || loops.some((loop) => loop.integer)) &&
      (name !== "scalar single" || rate > 1.2 * roofs.peaks["scalar double"]),
  );
  const levels = Object.entries(roofs.bandwidths);
  const top = Math.max(...peaks.map(([, rate]) => rate));
  const [fastest, slowest] = [levels[0][1], levels[levels.length - 1][1]];
  const left = Math.min(0.02, ...intensities.map((x) => x / 3));
  const right = Math.max((4 * top) / slowest, ...intensities.map((x) => x * 3));
  const dots = loops.flatMap(({ loop, intensity, rate: y }) => {
    const row = run.loopAt.get(loop);
    return row ? [{ x: intensity || right / 1.1, y, row, movesData: !!intensity }] : [];
  });
  const bottom = Math.min(left * slowest, ...dots.map(({ y }) => y / 2));
  const line = { showLine: true, pointRadius: 0, pointHitRadius: 0, borderWidth: 2 };
  const ticks = {
    autoSkip: false,
    callback: (/** @type {unknown} */ at) => powerOfTen(Number(at)),
  };
  const unit = loops.some((loop) => loop.integer) ? "operations" : "FLOP";

  return chart("The roofline; the table below has the figures", 480, () => ({
    type: "scatter",
    plugins: [roofLabels],
    data: {
      datasets: [
        ...dots.map(({ x, y, row, movesData }) => ({
          pointStyle: movesData ? "circle" : "triangle",
          rotation: 90,
          label: visible(row.label),
          data: [{ x, y }],
          pointRadius: 3 + Math.sqrt(row.coverage_pct ?? 0) * 0.8,
          pointHoverRadius: 4 + Math.sqrt(row.coverage_pct ?? 0) * 0.8,
          backgroundColor: seriesColour(row.vectorized ? 2 : 1),
        })),
        ...levels.map(([name, rate]) => ({
          ...line,
          label: `${visible(name)}, ${digits(rate)} GB/s`,
          borderColor: seriesColour(0),
          data: [left, top / rate].map((x) => ({ x, y: x * rate })),
        })),
        ...peaks.map(([name, rate]) => ({
          ...line,
          label: `${visible(name)}, ${digits(rate)}`,
          borderColor: colour("muted"),
          data: [Math.max(left, rate / fastest), right].map((x) => ({ x, y: rate })),
        })),
      ],
    },
    options: {
      onClick: (_, [hit]) => {
        const dot = hit && dots[hit.datasetIndex];
        if (dot) location.hash = run.href("loop", dot.row.id);
      },
      scales: {
        x: {
          type: "logarithmic",
          min: left,
          max: right,
          ticks,
          title: axisTitle(`${unit} a byte`),
        },
        y: {
          type: "logarithmic",
          min: bottom,
          max: 2 * top,
          ticks,
          title: axisTitle(`10⁹ ${unit} a second`),
        },
      },
      plugins: {
        legend: { display: false },
        tooltip: {
          callbacks: {
            label: ({ dataset, datasetIndex, parsed }) =>
              `${dataset.label}: ${digits(parsed.y)}` +
              (dots[datasetIndex]?.movesData ? ` at ${digits(parsed.x)} a byte` : ""),
          },
        },
      },
    },
  }));
}

/**
 * @param {Run} run
 * @param {Placed[]} loops
 */
function placedTable(run, loops) {
  /** @param {Placed} placed */
  const rowOf = (placed) => run.loopAt.get(placed.loop);
  const captions = loopCaptions(rowOf, run);
  return table(loops, [
    captions.place(),
    captions.function,
    metricColumn("coverage_pct", rowOf),
    ...metricColumns(metricsWith("placed")),
  ]);
}

/** @param {Run} run */
function rooflineView(run) {
  const { roofs, placed, calibrated } = run.report;
  if (!placed.length)
    return card(
      "No loop is on the roofline",
      aside(
        prose(
          calibrated
            ? "That takes the counts of a build with `loopreport flags`, 16 samples, most of the " +
                "loop's time outside calls, and roofs for as many threads."
            : "Run `loopreport calibrate` once on the machine that ran the program, to measure " +
                "its roofs. Then write this page again.",
        ),
      ),
    );
  const cards = roofs.map((ceilings) => {
    const loops = placed.filter(({ threads }) => threads === ceilings.threads);
    return (
      loops.length > 0 &&
      card(
        `Loops on ${counted(ceilings.threads, "thread")}`,
        rooflineChart(run, ceilings, loops),
        loops.some(({ intensity }) => !intensity) &&
          aside("A triangle at the right edge is a loop that loads and stores nothing."),
        placedTable(run, loops),
      )
    );
  });
  return [
    cards,
    aside(
      `A dot's size is its loop's time, and a green one is vectorized. The roofs were measured on ${calibrated}.`,
    ),
  ];
}
