// Charts in the page's colours. Each has a table or a description beside it,
// since a canvas is closed to the keyboard and to screen readers.

/** @typedef {import("chart.js").ChartConfiguration} ChartConfiguration */

/** @type {Map<HTMLCanvasElement, () => ChartConfiguration>} */
const chartMakers = new Map();

/** @param {string} name of a CSS variable */
function colour(name) {
  const probe = document.body.appendChild(el("span"));
  probe.style.color = `var(--${name})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

/** @param {number} index */
function seriesColour(index) {
  return colour(`series-${index % 8}`);
}

/**
 * It is drawn by the next drawCharts().
 * @param {string} description
 * @param {number} height in pixels
 * @param {() => ChartConfiguration} make
 */
function chart(description, height, make) {
  const canvas = el("canvas", { role: "img", "aria-label": visible(description) });
  chartMakers.set(canvas, make);
  const frame = el("div", { class: "chart" }, canvas);
  frame.style.height = `${height}px`;
  return frame;
}

/** Draws the charts that are in the document, and frees the others. */
function drawCharts() {
  Object.assign(Chart.defaults, {
    animation: false,
    maintainAspectRatio: false,
    color: colour("muted"),
    borderColor: colour("line"),
  });
  Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
  Object.assign(Chart.defaults.plugins.legend, { position: "bottom" });
  Object.assign(Chart.defaults.plugins.legend.labels, { boxWidth: 12 });
  for (const [canvas, make] of chartMakers) {
    Chart.getChart(canvas)?.destroy();
    if (canvas.isConnected) new Chart(canvas, make());
    else chartMakers.delete(canvas);
  }
}

/**
 * @param {string} text
 */
function axisTitle(text) {
  return { display: !!text, text };
}

/**
 * A bar of seconds for each label, made of the parts. Many labels stand upright.
 * @param {string} description
 * @param {string[]} labels
 * @param {{name: string, colour: string, seconds: Figure[]}[]} parts
 */
function stackedBars(description, labels, parts) {
  const upright = labels.length > 16;
  const time = { stacked: true, title: axisTitle("seconds") };
  const names = { stacked: true, grid: { display: false } };
  const shown = parts.filter((part) => part.seconds.some(Boolean));
  const height = upright ? 300 : 70 + 34 * labels.length + (shown.length > 1 ? 36 : 0);
  return chart(description, height, () => ({
    type: "bar",
    data: {
      labels: labels.map(visible),
      datasets: shown.map((part) => ({
        label: visible(part.name),
        data: part.seconds.map((seconds) => seconds ?? 0),
        backgroundColor: colour(part.colour),
      })),
    },
    options: {
      indexAxis: upright ? "x" : "y",
      scales: upright ? { x: names, y: time } : { x: time, y: names },
      plugins: {
        legend: { display: shown.length > 1 },
        tooltip: {
          callbacks: { label: (item) => `${item.dataset.label}: ${duration(Number(item.raw))}` },
        },
      },
    },
  }));
}
