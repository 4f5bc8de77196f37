// A loop's samples by source line. Inlined code is charged to the line that
// calls it, so the shares add up to the whole loop.

/** @typedef {{callee: string, place: string, source: string, share: number}} InlinedShare */
/** @typedef {{share: number, inlined: InlinedShare[]}} LineShare */

/**
 * Whether the loop's listing has that line.
 * @param {LoopDetails} loop
 * @param {Place} place
 */
function isListed(loop, { file, line }) {
  const offset = (line ?? 0) - loop.first_line;
  return file === loop.file && offset >= 0 && offset < loop.source.length;
}

/**
 * Code that has no line in the listing is charged to the loop's first line.
 * @param {LoopDetails} loop
 */
function lineShares(loop) {
  const total = loop.sampled.reduce((sum, { samples }) => sum + samples, 0);
  /** @type {Map<Figure, LineShare>} */
  const lines = new Map();
  for (const instruction of loop.sampled) {
    const { frames, loop_depth: depth, source } = instruction;
    const share = instruction.samples / total;
    const at = frames.findIndex((frame, index) => index >= depth && isListed(loop, frame));
    const number = at < 0 ? loop.line : frames[at].line;
    const line = lines.get(number) ?? { share: 0, inlined: [] };
    lines.set(number, line);
    line.share += share;

    const callee = frames[(at < 0 ? depth : at) + 1]?.function;
    if (callee === undefined) continue;
    // A system header's code has the position of the line that calls it.
    const elsewhere = instruction.file !== loop.file || instruction.line !== number;
    const place = elsewhere ? placeText(instruction) : "";
    const known = line.inlined.find((part) => part.callee === callee && part.place === place);
    if (known) known.share += share;
    else line.inlined.push({ callee, place, source: elsewhere ? source : "", share });
  }
  for (const { inlined } of lines.values()) inlined.sort((a, b) => b.share - a.share);
  return lines;
}

/** @param {number | undefined} share */
function shareBar(share) {
  const bar = !!share && meter(share < 0.005 ? "<1%" : wholePercentage(100 * share), share);
  return el("span", { class: "share" }, bar);
}

/**
 * What was inlined at one line.
 * @param {number} line
 * @param {InlinedShare[]} inlined
 */
function inlinedFold(line, inlined) {
  const share = inlined.reduce((sum, part) => sum + part.share, 0);
  const callees = [...new Set(inlined.map(({ callee }) => callee || "a function"))].join(", ");
  const fold = foldable(`line.${line}`, `${percentage(100 * share)} inlined from ${callees}`, () =>
    inlined.map((part) =>
      el(
        "div",
        { class: "part" },
        shareBar(part.share),
        el("span", { class: "muted" }, part.place || part.callee),
        el("code", {}, part.source),
      ),
    ),
  );
  fold.className = "inlined-code";
  return fold;
}
