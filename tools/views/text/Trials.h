//===- Trials.h - What tune found, in words and a table ---------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_VIEWS_TEXT_TRIALS_H
#define LOOPREPORT_TOOLS_VIEWS_TEXT_TRIALS_H

#include "tools/tune/Trial.h"
#include "tools/views/text/Layout.h"

namespace loopreport::views::text {

/// "1.85x faster (1.79x to 1.91x): 1.32 s, down from 2.44 s"
std::string tuneAnswer(const tune::TuneResult &TuneResult);

/// One thing to paste, and what to know of it.
struct Step {
  std::string Where;
  /// One line, or the lines of a diff, each with its end.
  std::string Paste;
  std::vector<std::string> Notes;
};
std::vector<Step> stepsOf(const tune::TuneResult &TuneResult);

/// The lines of Step::Paste, without their ends and with tabs as spaces.
std::vector<std::string> linesOf(const Step &Step);

/// A titled list that follows the table of trials.
struct TuneList {
  std::string Title;
  std::vector<std::string> Items;
};
/// The loops that each of the user's diffs changed, and the nests that were not
/// rewritten.
std::vector<TuneList> listsOf(const tune::TuneResult &TuneResult);

/// "dot.c:12 4.1x (3.9x to 4.3x), ..."; empty if no loop was timed.
std::string loopGainsPhrase(const tune::TuneResult &TuneResult);

/// Its notes give the reasons of numbered rows.
Table trialTable(const tune::TuneResult &TuneResult);

/// How to read all that.
std::string tuneMethodPhrase(const tune::TuneResult &TuneResult);

} // namespace loopreport::views::text

#endif // LOOPREPORT_TOOLS_VIEWS_TEXT_TRIALS_H
