// A sweep's page: its summary, a plot for each parameter, and every point.

const MOST_PLOTS = 12;

/** @type {Sweep} */
const sweep = JSON.parse(byId("data").textContent ?? "");

/** @param {Sweep["columns"][number]["role"]} role */
function columnsOf(role) {
  return sweep.columns.filter((column) => column.role === role).map(({ name }) => name);
}

const varied = columnsOf("parameter").filter((name) => levelsOf(sweep.points, name).length > 1);

/** @param {SweepPoint} point */
function describePoint(point) {
  return varied.map((name) => `${visible(name)} = ${levelName(point[name])}`).join(", ");
}

/**
 * The columns of a parameter's value with the lowest or highest median.
 * @param {"lowest" | "highest"} end
 * @param {string} title
 * @returns {Column<{name: string, explains_pct: number}>[]}
 */
function extremeColumns(end, title) {
  const { measure } = sweep.summary;
  /** @param {{name: string}} parameter */
  const level = ({ name }) => sweep.extremes.find((row) => row.name === name)?.[end];
  return [
    textColumn(`${title} at`, `Its value with the ${end} median.`, (parameter) => {
      const value = level(parameter)?.value;
      return value === "" ? "(none)" : value;
    }),
    numberColumn(
      title,
      "That median, for one step.",
      (parameter) => level(parameter)?.median ?? null,
      (median) => cellText(median, measure) + (unitOf(measure) === "ticks" ? " ticks" : ""),
    ),
  ];
}

function sweepSummaryCard() {
  const { verdict, parameters, noise_pct: noise } = sweep.summary;
  const significant = parameters.filter((parameter) => parameter.significant);
  const ranked = [
    ...significant,
    ...(noise === null ? [] : [{ name: "noise between launches", explains_pct: noise }]),
  ];
  return card(
    verdict || sweep.name,
    !!sweep.description && aside(sweep.description),
    facts(Object.entries(sweep.facts)),
    significant.length > 0 &&
      table(ranked, [
        textColumn(
          "Parameter",
          "A column that is known before anything runs.",
          (parameter) => parameter.name,
        ),
        {
          title: "Explains",
          tip: "Its share of the variation of all launches, taken alone. Derived columns overlap with their sources.",
          left: true,
          value: (parameter) => parameter.explains_pct,
          show: (parameter) =>
            meter(percentage(parameter.explains_pct), parameter.explains_pct / 100),
        },
        ...extremeColumns("lowest", "Lowest"),
        ...extremeColumns("highest", "Highest"),
      ]),
  );
}

function plotsCard() {
  const { measure, parameters } = sweep.summary;
  const results = columnsOf("result")
    .filter((name) => sweep.points.some((point) => typeof point[name] === "number"))
    .sort((a, b) => Number(b === `${measure}_median`) - Number(a === `${measure}_median`));
  const ranked = parameters.map(({ name }) => name);
  const axes = [
    ...new Set([
      ...ranked.filter((name, at) => at < MOST_PLOTS || varied.includes(name)),
      ...varied,
    ]),
  ];
  if (!results.length || !axes.length) return null;
  const colours = axes.filter((name) => levelsOf(sweep.points, name).length <= MOST_COLOURS);
  const stands = parameters.some(({ name, significant }) => significant && name === colours[0]);
  const tints = stands && axes.length > 1 ? [...colours, ""] : ["", ...colours];
  const tintNames = tints.map((name) => name || "nothing");
  const plots = el("div", { class: "columns" });
  const log = el("input", { type: "checkbox", checked: setting("log") !== null && "" });
  const draw = () => {
    const y = results[chosen("result", results)];
    const by = tints[chosen("colour", tintNames)];
    fill(
      plots,
      axes.map((x) =>
        plotAgainst(sweep.points, { x, y, by, log: log.checked, describe: describePoint }),
      ),
    );
    if (plots.isConnected) drawCharts();
  };
  log.addEventListener("input", () => {
    remember({ log: log.checked ? "" : null });
    draw();
  });
  draw();
  return card(
    "The result against each parameter",
    el(
      "div",
      { class: "controls" },
      choice("result", "Result", results, draw),
      choice("colour", "Colour by", tintNames, draw),
      el("label", {}, log, " Logarithmic"),
    ),
    plots,
    aside(
      "Large dots are medians, and small ones are points. Figures are for one step.",
      sweep.points.length > MOST_DOTS && ` About ${grouped(MOST_DOTS)} of the points are drawn.`,
    ),
  );
}

function pointsCard() {
  const tips = {
    parameter: "A parameter of the sweep.",
    implied: "It follows from the parameters.",
    result: "A result, for one step.",
    detail: "More about the measurement.",
  };
  return card(
    "Points",
    table(
      sweep.points,
      sweep.columns.map(({ name, role }) => {
        /** @param {SweepPoint} point */
        const show = ({ [name]: cell }) =>
          role === "parameter" ? String(cell ?? "") : cellText(cell, name);
        return {
          title: name,
          tip:
            tips[role] + (unitOf(name) === "ticks" ? " In ticks of the time-stamp counter." : ""),
          text: sweep.points.some((point) => typeof point[name] === "string"),
          left: sweep.points.some((point) => Array.isArray(point[name])),
          exact: role === "detail" ? undefined : show,
          value: ({ [name]: cell }) => (Array.isArray(cell) ? cell[0] : cell),
          show,
        };
      }),
      { noun: "point" },
    ),
  );
}

startPlainPage(`sweep of ${sweep.name}`, sweep.version, () => [
  sweepSummaryCard(),
  plotsCard(),
  pointsCard(),
]);
