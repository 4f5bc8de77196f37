// One loop's source and assembly in two runs, side by side.

/**
 * @typedef {object} CodeLine
 * @property {string} key equal for lines that count as the same
 * @property {string} gutter
 * @property {Child} parts
 * @property {number | undefined} share of the loop's samples
 */

/** @typedef {{title: string, lines: CodeLine[], whyAbsent: string}} CodeSide */

/**
 * @param {Run} run
 * @param {LoopDetails} loop
 * @returns {CodeSide}
 */
function sourceSide(run, loop) {
  const shares = lineShares(loop);
  const lines = colouredSource(loop).map((parts, index) => ({
    key: loop.source[index].trim(),
    gutter: String(loop.first_line + index),
    parts,
    share: shares.get(loop.first_line + index)?.share,
  }));
  return { title: run.name, lines, whyAbsent: loop.no_source };
}

/**
 * Any edit moves code and data, so their addresses are no difference.
 * @param {string} instruction
 */
function withoutAddresses(instruction) {
  return instruction
    .replace(/-?\w+\(%rip\)/, "(%rip)")
    .replace(/^((?:j\w+|call\w*|bl?|b\.\w+|[ct]bn?z)\s(?:.*,)?\s*)#?(?:0x)?[\da-f]+\b/, "$1");
}

/**
 * @param {Run} run
 * @param {LoopDetails} loop
 * @returns {CodeSide}
 */
function assemblySide(run, { versions: [main] }) {
  const instructions = main?.assembly ?? [];
  const total = instructions.reduce((sum, { samples }) => sum + samples, 0);
  const lines = colouredAssembly(instructions).map((parts, index) => ({
    key: withoutAddresses(instructions[index].text),
    gutter: instructions[index].offset.toString(16),
    parts,
    share: instructions[index].samples / total,
  }));
  const title = main ? `${run.name}, ${versionName(main)} version` : run.name;
  return { title, lines, whyAbsent: "the page has no instructions of it" };
}

/**
 * @param {string} noun
 * @param {CodeSide} left
 * @param {CodeSide} right
 */
function codeAbreast(noun, left, right) {
  const absent = [left, right].find(({ lines }) => !lines.length);
  if (absent) return aside(`The ${noun} is not compared. In ${absent.title}, ${absent.whyAbsent}.`);
  const rows = alignLines(
    left.lines.map(({ key }) => key),
    right.lines.map(({ key }) => key),
  );
  /**
   * @param {CodeSide} side
   * @param {number | null} index
   * @param {"" | "removed" | "added"} change
   */
  const cell = ({ lines }, index, change) =>
    index === null
      ? el("div")
      : el(
          "div",
          { class: `line ${change}` },
          shareBar(lines[index].share),
          el("span", { class: "gutter" }, lines[index].gutter),
          el("code", {}, lines[index].parts),
        );
  const differing = rows.filter(({ same }) => !same).length;
  const verdict = differing ? `differs in ${counted(differing, "line")}` : "is the same";
  const grid = () =>
    el(
      "div",
      { class: `abreast ${noun}-changes` },
      [left, right].map(({ title }) => el("b", {}, title)),
      rows.map((row) => [
        cell(left, row.left, row.same ? "" : "removed"),
        cell(right, row.right, row.same ? "" : "added"),
      ]),
    );
  return foldable(`changes.${noun}`, `The ${noun} ${verdict}`, grid, differing > 0);
}

/**
 * The reference is on the left, or else the run to compare with.
 * @param {ComparedLoop} row
 * @param {Run} shown
 */
async function codeChangesCard(row, shown) {
  /** @param {Run} run */
  const isReference = (run) => run.number === page.comparison?.reference;
  const having = runs.flatMap((run) => {
    const loop = loopOf(row, run);
    return loop ? [run.details(loop).then((details) => ({ run, details }))] : [];
  });
  const all = await Promise.all(having);
  const own = all.find(({ run }) => run === shown);
  const others = all
    .filter((side) => side !== own)
    .sort((a, b) => Number(isReference(b.run)) - Number(isReference(a.run)));
  if (!own || !others.length) return null;
  const names = others.map(({ run }) => run.name);
  const holder = el("div");
  const draw = () => {
    const other = others[chosen("against", names)];
    const [a, b] = isReference(shown) ? [own, other] : [other, own];
    fill(holder, [
      codeAbreast("source", sourceSide(a.run, a.details), sourceSide(b.run, b.details)),
      codeAbreast("assembly", assemblySide(a.run, a.details), assemblySide(b.run, b.details)),
    ]);
  };
  draw();
  return card(
    "Its code, side by side",
    others.length > 1 && choice("against", "Compare with", names, draw),
    holder,
  );
}
