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

function sweepSummaryCard() {
  const { verdict, parameters, noise_pct: noise } = sweep.summary;
  const ranked = [
    ...parameters.filter((parameter) => parameter.significant),
    ...(noise === null ? [] : [{ name: "noise between launches", explains_pct: noise }]),
  ];
  return card(
    verdict || sweep.name,
    el(
      "div",
      { class: "columns" },
      el(
        "div",
        {},
        !!sweep.description && aside(sweep.description),
        facts(Object.entries(sweep.facts)),
      ),
      ranked.length > 1 &&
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
        ]),
    ),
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
  const how = { y: results[0], by: tints[0], log: false, describe: describePoint };
  const plots = el("div", { class: "columns" });
  /** @param {Partial<typeof how>} change */
  const draw = (change) => {
    Object.assign(how, change);
    fill(
      plots,
      axes.map((x) => plotAgainst(sweep.points, { ...how, x })),
    );
    if (plots.isConnected) drawCharts();
  };
  const log = el("input", { type: "checkbox" });
  log.addEventListener("input", () => draw({ log: log.checked }));
  draw({});
  return card(
    "The result against each parameter",
    el(
      "div",
      { class: "controls" },
      choice("Result", results, (at) => draw({ y: results[at] })),
      choice(
        "Colour by",
        tints.map((name) => name || "nothing"),
        (at) => draw({ by: tints[at] }),
      ),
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
      sweep.columns.map(({ name, role }) => ({
        title: name,
        tip: tips[role],
        text: sweep.points.some(
          (point) => typeof point[name] === "string" || Array.isArray(point[name]),
        ),
        value: ({ [name]: cell }) => (Array.isArray(cell) ? cellText(cell) : cell),
        show: ({ [name]: cell }) => (role === "parameter" ? String(cell ?? "") : cellText(cell)),
      })),
      { noun: "point" },
    ),
  );
}

startPlainPage(`sweep of ${sweep.name}`, sweep.version, [
  sweepSummaryCard(),
  plotsCard(),
  pointsCard(),
]);
