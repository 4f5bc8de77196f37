// What tune found: the changes to make, and every trial.

/** @type {Record<string, string>} */
const TRIAL_BADGES = { faster: "good", slower: "warn", rejected: "bad", failed: "bad" };

/** @type {Tuning} */
const tuning = JSON.parse(byId("data").textContent ?? "");

function answerCard() {
  return card(
    tuning.answer,
    tuning.steps.map(({ where, paste, notes }) =>
      el(
        "div",
        { class: "notice" },
        el("b", {}, `${where}: `),
        el("code", {}, paste),
        el(
          "ul",
          {},
          notes.map((note) => el("li", {}, prose(note))),
        ),
      ),
    ),
    facts([
      ["With all that", tuning.loop_gains],
      ["Build", el("code", {}, tuning.build)],
      ["Command", el("code", {}, tuning.command)],
    ]),
  );
}

function trialsCard() {
  /**
   * @param {string} title
   * @param {string} tip
   * @param {(trial: TuneTrial) => Figure} value
   * @returns {Column<TuneTrial>}
   */
  const gain = (title, tip, value) => ({
    title,
    tip,
    value,
    show: (trial) => value(trial) !== null && known(value(trial), factor),
  });
  return card(
    "Trials",
    table(
      tuning.trials,
      [
        textColumn(
          "Loop",
          "Empty for the whole program.",
          ({ file, line }) => file && `${fileName(file)}:${line}`,
        ),
        textColumn(
          "Change",
          "The text to paste.",
          ({ file, change, flags }) => (file && flags ? `${change} ${flags}` : change),
          ({ file, change, flags, note }) => [
            el("code", {}, change),
            !!file && flags && [" with ", el("code", {}, flags)],
            note && el("div", { class: "muted" }, prose(note)),
          ],
        ),
        gain(
          "Estimated",
          "What the finding behind it promised for the loop.",
          (trial) => trial.estimated_loop_speedup,
        ),
        gain(
          "On loop",
          "The loop's time in the untouched build, over that with this change.",
          (trial) => trial.loop_speedup,
        ),
        gain("Overall", "The same for the command's wall time.", (trial) => trial.speedup),
        gain("From", "The low end of that gain's 95% interval.", (trial) => trial.speedup_low),
        gain("To", "Its high end.", (trial) => trial.speedup_high),
        textColumn(
          "Verdict",
          "A trial is rejected if it changes the result.",
          (trial) => trial.verdict,
          ({ verdict, recommended }) =>
            badge(TRIAL_BADGES[verdict] ?? "plain", recommended ? "recommended" : verdict),
        ),
      ],
      { noun: "trial" },
    ),
    aside(prose(tuning.method)),
  );
}

startPlainPage(`tuning ${tuning.command}`, tuning.version, [
  tuning.warnings.map((text) => warning(prose(text))),
  answerCard(),
  trialsCard(),
]);
