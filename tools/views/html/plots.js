// A sweep's result against one parameter: a dot for each point, and a line
// through the medians.

const MOST_DOTS = 3000;
const MOST_COLOURS = 8;

/**
 * The unit of a column of measured times; empty for any other.
 * @param {string} name
 */
function unitOf(name) {
  const measure = /^(?:overhead_)?(time|tsc)(?:_median|_samples)?$/.exec(name)?.[1];
  return measure === "time" ? "seconds" : measure ? "ticks" : "";
}

/**
 * "12.5 ns"
 * @param {number} seconds
 */
function stepTime(seconds) {
  const power = seconds > 0 ? Math.min(3, Math.max(0, Math.ceil(-Math.log10(seconds) / 3))) : 0;
  const amount = Number((seconds * 1000 ** power).toPrecision(12));
  return `${figureText(amount)} ${["s", "ms", "µs", "ns"][power]}`;
}

/**
 * @param {SweepCell} cell
 * @param {string} name of its column, if it is to have its unit
 * @returns {string}
 */
function cellText(cell, name = "") {
  if (Array.isArray(cell))
    return cell.map((value) => cellText(value, name)).join(unitOf(name) === "seconds" ? ", " : " ");
  if (typeof cell !== "number") return cell ?? "";
  return unitOf(name) === "seconds" ? stepTime(cell) : figureText(cell);
}

/**
 * A column's values, in order.
 * @param {SweepPoint[]} points
 * @param {string} name
 */
function levelsOf(points, name) {
  const { compare } = new Intl.Collator("en", { numeric: true });
  return [...new Set(points.map((point) => point[name]))].sort((a, b) =>
    typeof a === "number" && typeof b === "number" ? a - b : compare(cellText(a), cellText(b)),
  );
}

/** @param {SweepCell} level */
function levelName(level) {
  return visible(String(level ?? "") || "(none)");
}

/** @param {number[]} values */
function medianOf(values) {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * @param {SweepPoint[]} all
 * @param {{x: string, y: string, by: string, log: boolean, describe: (point: SweepPoint) => string}} how
 */
function plotAgainst(all, { x, y, by, log, describe }) {
  const points = all.filter((point) => typeof point[y] === "number");
  const levels = levelsOf(points, x);
  const places = new Map(levels.map((level, place) => [level, place]));
  const groups = by && by !== x ? levelsOf(points, by) : [undefined];
  const step = Math.ceil(points.length / MOST_DOTS);
  const ordered = levels.every((level) => typeof level === "number");

  /**
   * @param {SweepCell | undefined} group
   * @param {number} index
   */
  function datasets(group, index) {
    const own = points.filter((point) => group === undefined || point[by] === group);
    /** @type {number[][]} */
    const values = levels.map(() => []);
    for (const point of own) values[places.get(point[x]) ?? 0].push(Number(point[y]));
    const tint = seriesColour(index);
    const medians = values.flatMap((results, place) =>
      results.length
        ? [{ x: place, y: medianOf(results), text: `median at ${levelName(levels[place])}` }]
        : [],
    );
    // The golden ratio spreads the dots evenly, whatever order they are in.
    const dots = own
      .filter(
        (point, at) =>
          (at * 0.618034) % 1 < 1 / step && values[places.get(point[x]) ?? 0].length > 1,
      )
      .map((point, at) => ({
        x: (places.get(point[x]) ?? 0) + 0.4 * (((at * 0.754878) % 1) - 0.5),
        y: Number(point[y]),
        text: describe(point),
      }));
    return [
      {
        label: group === undefined ? "median" : `${visible(by)} = ${levelName(group)}`,
        data: medians,
        showLine: ordered,
        pointRadius: 5,
        borderWidth: 2,
        borderColor: tint,
        backgroundColor: tint,
      },
      {
        label: "",
        data: dots,
        pointRadius: 2.5,
        borderWidth: 0,
        backgroundColor: tint.replace("rgb(", "rgba(").replace(")", ", 0.4)"),
      },
    ];
  }

  /** @param {string | number} place */
  function tickAt(place) {
    const name = (+place) in levels ? levelName(levels[+place]) : "";
    return name.length > 28 ? `…${name.slice(-27)}` : name;
  }

  return chart(`${y} against ${x}; the table below has the figures`, 300, () => ({
    type: "scatter",
    data: { datasets: groups.flatMap(datasets) },
    options: {
      scales: {
        x: {
          title: axisTitle(visible(x)),
          min: -0.5,
          max: levels.length - 0.5,
          afterBuildTicks: (axis) => (axis.ticks = levels.map((_, value) => ({ value }))),
          ticks: { callback: tickAt },
        },
        y: {
          type: log ? "logarithmic" : "linear",
          title: axisTitle(visible(y) + (unitOf(y) === "ticks" ? " (ticks)" : "")),
          beginAtZero: !log,
          ticks: {
            maxTicksLimit: 8,
            callback: (value) => cellText(Number(Number(value).toPrecision(12)), y),
          },
        },
      },
      plugins: {
        legend: { display: groups.length > 1, labels: { filter: (item) => !!item.text } },
        tooltip: {
          callbacks: {
            label: ({ raw, parsed }) =>
              `${cellText(parsed.y, y)}: ${/** @type {{text: string}} */ (raw).text}`,
          },
        },
      },
    },
  }));
}
