//===- Trials.cpp - What tune found, in words and a table -----------------===//

#include "tools/views/text/Trials.h"

#include "tools/support/Strings.h"
#include "tools/views/text/Numbers.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace loopreport::tune;

namespace loopreport::views::text {
namespace {

/// An interval that is wider than this says nothing.
constexpr double WidestInterval = 10;

std::string ratio(double Value) { return formatv("{0:F2}x", Value); }

std::string boundsPhrase(const Speedup &Gain) {
  return "(" + ratio(Gain.bounds().Low) + " to " + ratio(Gain.bounds().High) +
         ")";
}

std::string gainPhrase(const Speedup &Gain) {
  return ratio(*Gain.Ratio) + " " + boundsPhrase(Gain);
}

std::string intervalCell(const Trial &Trial) {
  if (!Trial.Program.Ratio || !Trial.Runs)
    return "";
  auto [Low, High] = Trial.Program.bounds();
  return High > WidestInterval * Low
             ? "wide"
             : formatv("{0:F2}-{1:F2}", Low, High).str();
}

std::string alonePhrase(const Trial &Trial) {
  bool LoopGained = Trial.Program.Ratio && Trial.OfLoop.Ratio &&
                    Trial.OfLoop.bounds().Low > 1;
  if (Trial.Verdict != Verdict::Faster && !LoopGained)
    return "`" + Trial.What.text() +
           "` showed no gain alone, and helps the other changes";
  const Change &Change = Trial.What;
  return "alone" + (Change.Edits.empty() ? ", `" + Change.text() + "`" : "") +
         ": " +
         (Trial.OfLoop.Ratio ? gainPhrase(Trial.OfLoop) + " on this " +
                                   (Change.isEdit() ? "nest, " : "loop, ")
                             : "") +
         gainPhrase(Trial.Program) + " overall";
}

std::string safetyPhrase(std::optional<report::Safety> Safety) {
  if (!Safety)
    return "not proved: its result was checked on this input only";
  constexpr StringLiteral Phrases[] = {
      "proved to give the same result for every input",
      "gives the same result for every input: where a run-time test fails, the "
      "original nest runs",
      "reorders floating-point operations, which can change their last bits",
      "gives the same result only if its assumptions hold"};
  return Phrases[static_cast<size_t>(*Safety)].str();
}

std::string placePhrase(const report::Location &Where, StringRef Function) {
  return (Where.Line ? Where.label() + ", in " : "in ") +
         shortFunctionName(Function);
}

/// For a pragma or an edit.
Step sourceStep(const Change &Change, const TuneResult &TuneResult) {
  if (!Change.Loop)
    return {"In the sources, " + Change.Description, Change.Diff, {}};
  const HotLoop &Loop = TuneResult.Loops[*Change.Loop];
  std::string Place = placePhrase(Loop.Where, Loop.Function);
  if (Change.isPragma())
    return {"Before the loop at " + Place, Change.pragma(), {}};
  return {
      "In the nest at " + Place + ", " + Change.Description, Change.Diff, {}};
}

void addNotes(const Trial &Trial, Step &To) {
  To.Notes.push_back(alonePhrase(Trial));
  if (Trial.What.isEdit() && Trial.What.Assumes.empty())
    To.Notes.push_back(safetyPhrase(Trial.What.Safety));
  for (const std::string &Claim : Trial.What.Assumes)
    if (!is_contained(To.Notes, "assumes that " + Claim))
      To.Notes.push_back("assumes that " + Claim);
}

} // namespace

std::string tuneAnswer(const TuneResult &TuneResult) {
  if (!TuneResult.Best) {
    bool Tempting = any_of(TuneResult.Trials, [](const Trial &Trial) {
      return Trial.Verdict == Verdict::Rejected && Trial.Program.Ratio > 1.1;
    });
    return Tempting ? "No trial is faster with the same result; if rounding "
                      "may differ, give --tolerance"
                    : "No trial was shown to be faster";
  }
  const Recommendation &Best = *TuneResult.Best;
  if (Best.Program.Verdict != Verdict::Faster)
    return "Faster loops, though the program's " + gainPhrase(Best.Program) +
           " is within the noise";
  return formatv("{0} faster {1}: {2}, down from {3}",
                 ratio(*Best.Program.Ratio), boundsPhrase(Best.Program),
                 duration(Best.SecondsAfter), duration(Best.SecondsBefore));
}

std::vector<Step> stepsOf(const TuneResult &TuneResult) {
  if (!TuneResult.Best)
    return {};
  std::vector<Step> Steps;
  const Recommendation &Best = *TuneResult.Best;
  if (!Best.Flags.empty() || !Best.Compiler.empty())
    Steps.push_back(
        {Best.Compiler.empty() ? "Add to the compiler's flags" : "Build with",
         StringRef(Best.Compiler + " " + join(Best.Flags, " ")).trim().str(),
         {}});
  for (const Trial &Trial : TuneResult.Trials) {
    if (!Trial.Recommended)
      continue;
    if (Trial.What.Edits.empty()) {
      addNotes(Trial, Steps.front());
      continue;
    }
    addNotes(Trial, Steps.emplace_back(sourceStep(Trial.What, TuneResult)));
    if (!Trial.What.Flags.empty())
      Steps.back().Notes.push_back("needs `" + join(Trial.What.Flags, " ") +
                                   "`");
  }
  return Steps;
}

std::vector<std::string> linesOf(const Step &Step) {
  std::vector<std::string> Lines;
  for (StringRef Line : split(StringRef(Step.Paste).rtrim('\n'), '\n'))
    Lines.push_back(join(split(Line.rtrim('\r'), '\t'), "    "));
  return Lines;
}

std::vector<TuneList> listsOf(const TuneResult &TuneResult) {
  std::vector<TuneList> Lists;
  for (auto [Place, Trial] : enumerate(TuneResult.Trials)) {
    if (Trial.LoopChanges.empty())
      continue;
    Lists.push_back({"Loops that changed in trial " + utostr(Place + 1) + " (" +
                         Trial.What.text() + ")",
                     {}});
    for (const LoopChange &Loop : Trial.LoopChanges)
      Lists.back().Items.push_back(placePhrase(Loop.Where, Loop.Function) +
                                   ": from " + duration(Loop.SecondsBefore) +
                                   " to " + duration(Loop.SecondsAfter) +
                                   (Loop.Why.empty() ? "" : "; " + Loop.Why));
  }
  if (!TuneResult.Unrewritten.empty())
    Lists.push_back({"Nests that were not rewritten", {}});
  for (const NotRewritten &Nest : TuneResult.Unrewritten)
    Lists.back().Items.push_back(placePhrase(Nest.Where, Nest.Function) + ": " +
                                 Nest.Reason);
  return Lists;
}

std::string loopGainsPhrase(const TuneResult &TuneResult) {
  if (!TuneResult.Best)
    return "";
  Words Parts;
  for (auto [Loop, Gained] : zip(TuneResult.Loops, TuneResult.Best->Loops))
    if (Gained.Ratio)
      Parts.push_back(Loop.Where.label() + " " + gainPhrase(Gained));
  return join(Parts, ", ");
}

Table trialTable(const TuneResult &TuneResult) {
  using enum Table::Kind;
  Table Trials;
  MapVector<StringRef, Words> Reasons;
  for (auto [Place, Trial] : enumerate(TuneResult.Trials)) {
    const Change &Change = Trial.What;
    std::string Clauses =
        clausesOf(Change.Hint) + " " + join(Change.Flags, " ");
    Trials.add(
        {{"#", utostr(Place + 1)},
         {"Loop",
          Change.Loop ? TuneResult.Loops[*Change.Loop].Where.label() : "",
          Path},
         {"Change",
          Change.isPragma() ? StringRef(Clauses).rtrim().str() : Change.text(),
          Name},
         {"On loop", Trial.OfLoop.Ratio ? ratio(*Trial.OfLoop.Ratio) : ""},
         {"Overall", Trial.Program.Ratio ? ratio(*Trial.Program.Ratio) : ""},
         {"95%", intervalCell(Trial)},
         {"Verdict", name(Trial.Verdict), Word,
          Trial.Recommended ? Style::Good
          : is_contained({Verdict::Rejected, Verdict::Failed}, Trial.Verdict)
              ? Style::Warning
              : Style::Plain}});
    if (!Trial.Note.empty())
      Reasons[Trial.Note].push_back(utostr(Place + 1));
  }
  for (const auto &[Note, Rows] : Reasons)
    Trials.note(join(Rows, ", ") + ": " + Note.str());
  return Trials;
}

std::string tuneMethodPhrase(const TuneResult &TuneResult) {
  return "Gains are against the untouched build, from interleaved runs" +
         (TuneResult.Best
              ? ": " + utostr(TuneResult.Best->Runs) + " of each for the answer"
              : "") +
         ". Every run was " + TuneResult.Checked + ".";
}

} // namespace loopreport::views::text
