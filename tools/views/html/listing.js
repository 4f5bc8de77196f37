// A loop's source with its findings in the margin, and its assembly.

// Debian's version would say in the console that its makers have a newer one.
hljs.configure({ hideUpgradeWarningAcceptNoSupportOrSecurityUpdates: true });

/** The highlighter's patterns can take very long over a longer line. */
const LONGEST_COLOURED_LINE = 400;

/**
 * @param {string[]} lines
 * @param {string} language
 * @returns {Child[][]} the coloured parts of each line
 */
function highlight(lines, language) {
  if (!lines.length || lines.some((line) => line.length > LONGEST_COLOURED_LINE))
    return lines.map((line) => [line]);
  // A template is inert, and only text and class names are taken from it.
  const parsed = el("template");
  parsed.innerHTML = hljs.highlight(language, lines.map(visible).join("\n"), true).value;
  /** @type {Child[][]} */
  const coloured = [[]];
  const texts = document.createTreeWalker(parsed.content, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { textContent, parentElement } = texts.currentNode;
    (textContent ?? "").split("\n").forEach((part, index) => {
      if (index) coloured.push([]);
      coloured.at(-1)?.push(el("span", { class: parentElement?.className }, part));
    });
  }
  return coloured;
}

/**
 * @param {Finding} finding
 * @param {string} noun
 */
function gainBadges(
  { speedup, speedup_from_dram: fed, program_speedup: overall, upper_bound: atMost, basis },
  noun,
) {
  if (speedup === null || speedup < 1.05) return null;
  const tip = atMost
    ? "The most that could be gained, going by the measured time."
    : basis === "measured"
      ? "Estimated from times that were measured."
      : "Estimated with LLVM's model of the CPU, and not measured.";
  /** @param {number} gain */
  const rounded = (gain) => `${gain.toFixed(gain < 1.1 ? 2 : 1)}×`;
  const dram = fed === null ? "" : ` (${rounded(fed)} with its data in DRAM)`;
  const whole = overall !== null && overall >= 1.005 ? `, ${rounded(overall)} overall` : "";
  return badge(
    "good",
    term(`${atMost ? "at most" : "about"} ${rounded(speedup)} on this ${noun}${dram}${whole}`, tip),
  );
}

/**
 * @param {Finding} finding
 * @param {string} noun "loop" or "function"
 * @param {Child} place
 */
function findingBox(finding, noun, place = null) {
  return el(
    "div",
    { class: finding.minor ? "finding minor" : "finding" },
    el("div", { class: "head" }, place, el("strong", {}, finding.id), gainBadges(finding, noun)),
    el("p", {}, prose(finding.message)),
    el("p", {}, el("b", {}, "Fix: "), prose(finding.advice)),
  );
}

/** @param {{message: string}} remark */
function remarkBox({ message }) {
  return el("p", { class: "remark" }, el("b", {}, "Compiler: "), message);
}

/**
 * Without the indentation that all its lines have.
 * @param {LoopDetails} loop
 */
function colouredSource({ source, file }) {
  const margin = source.reduce(
    (least, line) => (line.trim() ? Math.min(least, line.search(/[^ \t]/)) : least),
    Infinity,
  );
  return highlight(
    source.map((line) => line.slice(margin)),
    /\.f(or|\d\d)?$/i.test(file ?? "") ? "fortran" : "cpp",
  );
}

/** @param {Instruction[]} instructions */
function colouredAssembly(instructions) {
  return highlight(
    instructions.map(({ text }) => text),
    "x86asm",
  );
}

/** @param {LoopDetails} loop */
function sourceListing(loop) {
  const last = loop.first_line + loop.source.length - 1;
  /** @param {Place} place */
  const lineOf = (place) => (isListed(loop, place) ? place.line : loop.line) ?? 0;
  const notes = [
    ...loop.findings.map((finding) => ({
      line: lineOf(finding),
      box: findingBox(finding, loop.noun),
      loud: !finding.minor,
    })),
    ...(loop.remarks ?? []).map((remark) => ({
      line: lineOf(remark),
      box: remarkBox(remark),
      loud: false,
    })),
  ];
  if (!loop.source.length)
    return [aside(`The source is not shown: ${loop.no_source}.`), notes.map(({ box }) => box)];

  const lines = colouredSource(loop);
  const shares = lineShares(loop);

  /** @param {number} line */
  const isOwn = (line) =>
    line === loop.line || (line >= loop.regions[0]?.first && line <= loop.regions[0].last);

  // Each block of lines starts at one that has notes, which stand beside it.
  const starts = [...new Set([loop.first_line, ...notes.map(({ line }) => line)])].sort(
    (a, b) => a - b,
  );
  const code = lines.map((parts, index) => {
    const number = loop.first_line + index;
    const marked = notes.some(({ line, loud }) => loud && line === number);
    const { share, inlined = [] } = shares.get(number) ?? {};
    return [
      el(
        "div",
        { class: marked ? "line marked" : isOwn(number) ? "line" : "line context" },
        shareBar(share),
        el("span", { class: "gutter" }, String(number)),
        el("code", {}, parts),
      ),
      inlined.length > 0 && inlinedFold(number, inlined),
    ];
  });
  // A short loop stays in one piece.
  if (lines.length <= 24) starts.length = 1;
  return [
    el(
      "div",
      { class: notes.length ? "source" : "source bare" },
      starts.map((start, index) => {
        const end = starts[index + 1] ?? last + 1;
        const beside = notes.filter(({ line }) => line >= start && line < end);
        return [
          el("div", { class: "lines" }, code.slice(start - loop.first_line, end - loop.first_line)),
          el(
            "div",
            { class: "margin" },
            beside.map(({ box }) => box),
          ),
        ];
      }),
    ),
    shares.size > 0 &&
      aside(
        `The bars share out this ${loop.noun}'s samples by line, with all that each line calls.`,
      ),
  ];
}

/**
 * @param {Instruction[]} instructions
 * @param {string} key its name in the address
 */
function assemblyListing(instructions, key) {
  const total = instructions.reduce((sum, { samples }) => sum + samples, 0);
  const coloured = colouredAssembly(instructions);
  const rows = instructions.map((instruction, index) => ({
    ...instruction,
    parts: coloured[index],
  }));
  return el(
    "div",
    { class: "assembly" },
    table(
      rows,
      [
        {
          title: "Offset",
          tip: "In its module.",
          value: ({ offset }) => -offset,
          show: ({ offset }) => el("span", { class: "muted" }, offset.toString(16)),
        },
        numberColumn(
          "Time",
          "Its share of this version's samples, which land on or just after a slow instruction.",
          ({ samples }) => samples || null,
          (samples) => meter(percentage((100 * samples) / total), samples / total),
        ),
        numberColumn(
          "Latency",
          "Modelled cycles until its result is ready, along the main path.",
          ({ latency }) => latency,
          digits,
        ),
        numberColumn(
          "Busy",
          "Its modelled cycles on the loop's busiest ports.",
          ({ pressure }) => pressure || null,
          (pressure) => pressure.toFixed(2),
        ),
        textColumn(
          "Instruction",
          "In AT&T syntax.",
          ({ text }) => text,
          ({ parts }) => el("code", {}, parts),
        ),
        textColumn(
          "Notes",
          "Such as a spill, or a link of the chain that sets the pace.",
          ({ notes }) => notes.join(" "),
          ({ notes }) => notes.map((note) => badge("warn", note)),
        ),
        textColumn("Source", "The line that it comes from.", placeText),
      ],
      { key, step: Infinity },
    ),
  );
}
