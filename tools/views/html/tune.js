// What tune found: the changes to make, and every trial.

/** @type {Record<string, string>} */
const TRIAL_BADGES = { faster: "good", slower: "warn", rejected: "bad", failed: "bad" };

/** An interval that is wider than this says nothing. */
const WIDEST_INTERVAL = 10;

/** @type {Tuning} */
const tuning = JSON.parse(byId("data").textContent ?? "");

/**
 * A unified diff, with its lines marked.
 * @param {string} diff
 */
function diffListing(diff) {
  /** @param {string} line */
  const kindOf = (line) => {
    if (/^(--- |\+\+\+ |@@)/.test(line)) return "muted";
    return line.startsWith("+") ? "added" : line.startsWith("-") && "removed";
  };
  return el(
    "pre",
    { class: "diff" },
    diff
      .trimEnd()
      .split(/\r?\n/)
      .map((line) => el("span", { class: kindOf(line) }, `${line}\n`)),
  );
}

function answerCard() {
  return card(
    tuning.answer,
    tuning.steps.map(({ where, paste, notes }) =>
      el(
        "div",
        { class: "notice" },
        el("b", {}, prose(`${where}: `)),
        paste.includes("\n") ? diffListing(paste) : el("code", {}, paste),
        bullets(notes),
      ),
    ),
    facts([
      ["With all that", tuning.loop_gains],
      ["Build", el("code", {}, tuning.build)],
      ["Command", el("code", {}, tuning.command)],
    ]),
  );
}

/** @param {TuneTrial} trial */
function trialVerdict({ verdict, inconclusive }) {
  return inconclusive ? "inconclusive" : verdict;
}

/** @param {TuneTrial} trial */
function trialInterval({ runs, speedup_low: low, speedup_high: high }) {
  if (!runs || low === null || high === null) return "";
  return high > WIDEST_INTERVAL * low ? "wide" : `${factor(low)} to ${factor(high)}`;
}

/** @param {TuneTrial} trial */
function trialBadges(trial) {
  return [
    badge(TRIAL_BADGES[trial.verdict] ?? "plain", trialVerdict(trial)),
    trial.recommended && [" ", badge("good", "recommended")],
  ];
}

function trialsCard() {
  return card(
    "Trials",
    table(
      tuning.trials,
      [
        textColumn("Loop", "Empty for the whole program.", placeText),
        textColumn(
          "Change",
          "The text to paste, or what an edit does.",
          ({ file, change, flags }) => (file && flags ? `${change} ${flags}` : change),
          ({ file, kind, change, flags, note }) => [
            kind === "edit" ? prose(change) : el("code", {}, change),
            !!file && flags && [" with ", el("code", {}, flags)],
            note && el("div", { class: "muted" }, prose(note)),
          ],
        ),
        numberColumn(
          "Estimated",
          "What the finding behind it promised for the loop.",
          (trial) => trial.estimated_loop_speedup,
          factor,
        ),
        numberColumn(
          "On loop",
          "The loop's time in the untouched build, over that with this change.",
          (trial) => trial.loop_speedup,
          factor,
        ),
        numberColumn(
          "Overall",
          "The same for the command's wall time.",
          (trial) => trial.speedup,
          factor,
        ),
        textColumn("95%", "The interval of that gain.", trialInterval),
        textColumn(
          "Verdict",
          "A trial is rejected if it changes the result.",
          trialVerdict,
          trialBadges,
        ),
      ],
      { noun: "trial" },
    ),
    aside(prose(tuning.method)),
  );
}

/**
 * @param {TuneTrial} trial
 * @param {number} index
 */
function patchFold(trial, index) {
  const { diff, speedup, loop_speedup: onLoop } = trial;
  if (!diff) return null;
  const interval = trialInterval(trial);
  const gains = [
    speedup !== null && `${factor(speedup)} overall${interval && ` (${interval})`}`,
    onLoop !== null && `${factor(onLoop)} on the loop`,
  ];
  const title = [
    trialBadges(trial),
    el("b", {}, ` ${gains.filter(Boolean).join(", ")} `),
    prose([placeText(trial), trial.change].filter(Boolean).join(": ")),
  ];
  const body = () => [
    facts([
      ["Flags", trial.flags && el("code", {}, trial.flags)],
      ["Note", trial.note && prose(trial.note)],
      ["Safety", trial.safety],
      ["Assumes", trial.assumes && prose(trial.assumes)],
    ]),
    diffListing(diff),
  ];
  // The answer already shows the diffs that are recommended.
  return foldable(`patch.${index}`, title, body, trial.verdict === "faster" && !trial.recommended);
}

function patchesCard() {
  const folds = tuning.trials.map(patchFold);
  return folds.some(Boolean) && card("Patches", folds);
}

/** @param {TuneTrial} trial */
function loopChangesCard({ change, loop_changes: loops }) {
  const items = loops.map(
    (loop) =>
      `${placeText(loop) || loop.function}: from ${duration(loop.before_s)} to ${duration(loop.after_s)}` +
      (loop.why ? `; ${loop.why}` : ""),
  );
  return items.length > 0 && card(`Loops that changed (${change})`, bullets(items));
}

function notRewrittenCard() {
  const items = tuning.not_rewritten.map(
    (nest) => `${placeText(nest)}, in ${nest.function}: ${nest.reason}`,
  );
  return items.length > 0 && card("Nests that were not rewritten", bullets(items));
}

startPlainPage(`tuning ${tuning.command}`, tuning.version, () => [
  tuning.warnings.map((text) => warning(prose(text))),
  answerCard(),
  trialsCard(),
  patchesCard(),
  tuning.trials.map(loopChangesCard),
  notRewrittenCard(),
]);
