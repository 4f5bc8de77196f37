// The title, tooltip and format of each figure, by its name in the data.
// They come from the table in Metrics.cpp, which also explains the traits.

/**
 * @param {string} title
 * @param {(value: number) => string} format
 * @param {string} tip
 * @returns {Metric}
 */
function metric(title, format, tip) {
  return { title, format, tip };
}

const FORMATS = {
  digits,
  scaled,
  grouped,
  percentage,
  wholePercentage,
  factor,
  duration,
  sampledTime,
  text: String,
};

const METRICS = Object.fromEntries(
  page.metrics.flatMap(({ name, title, format, tip }) =>
    title ? [[name, metric(title, FORMATS[format], tip)]] : [],
  ),
);

/** @typedef {string} MetricName */
/** @typedef {object} Figures Anything with figures under the names of metrics. */

/** @param {string} trait */
function metricsWith(trait) {
  const rows = page.metrics.filter(({ traits }) => traits.includes(trait));
  if (!rows.length) throw new Error(`no metric has the trait ${trait}`);
  return rows.map(({ name }) => name);
}

/**
 * The metrics of one place, without those whose condition does not hold.
 * @param {string} place
 * @param {Run[]} shown
 */
function metricsAt(place, shown, inFull = true) {
  /** @param {MetricName} name */
  const noLoopHas = (name) => !shown.some((run) => run.loops.some((loop) => figure(loop, name)));
  const hidden = [
    ...(shown.some((run) => run.parallel) ? [] : metricsWith("if-parallel")),
    ...(inFull ? [] : metricsWith("if-in-full")),
    ...metricsWith("if-any").filter(noLoopHas),
  ];
  return metricsWith(place).filter((name) => !hidden.includes(name));
}

const RATES = metricsWith("rate");

/**
 * A rate over fewer than 16 samples could be out by half.
 * @param {Figures | undefined} figures
 * @param {MetricName} name
 */
function figure(figures, name) {
  const values = /** @type {Record<string, Figure | undefined>} */ (figures ?? {});
  if (RATES.includes(name) && (values.samples ?? 0) < 16) return null;
  return values[name] ?? null;
}

/**
 * @param {Figures | undefined} figures
 * @param {MetricName} name
 */
function showFigure(figures, name) {
  const value = figure(figures, name);
  const samples = figure(figures, "samples") ?? 0;
  const rough = (value ?? 0) >= 0.001 && RATES.includes(name) && samples < 100;
  return (rough ? "~" : "") + known(value, METRICS[name].format);
}

/**
 * @template Row
 * @param {MetricName} name
 * @param {(row: Row) => Figures | undefined} figuresOf
 * @returns {Column<Row>}
 */
function metricColumn(name, figuresOf) {
  const { title, tip, format } = METRICS[name];
  if (format === String)
    return textColumn(title, tip, (row) => figure(figuresOf(row), name)?.toString());
  return {
    title,
    tip,
    value: (row) => figure(figuresOf(row), name),
    show(row) {
      const text = showFigure(figuresOf(row), name);
      const value = figure(figuresOf(row), name);
      if (name === "coverage_pct" && value) return meter(text, value / 100);
      return value === null ? el("span", { class: "muted" }, text) : text;
    },
  };
}

/**
 * @param {MetricName[]} names
 * @returns {Column<Figures>[]}
 */
function metricColumns(names) {
  return names.map((name) => metricColumn(name, (row) => row));
}

/**
 * A row of large numbers, without those that are unknown.
 * @param {[Metric, Figure | undefined][]} items
 */
function tiles(items) {
  return el(
    "dl",
    { class: "tiles" },
    items.map(
      ([{ title, tip, format }, value]) =>
        typeof value === "number" &&
        el("div", {}, el("dt", {}, term(title, tip)), el("dd", {}, format(value))),
    ),
  );
}
