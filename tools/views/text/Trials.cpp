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
/// One that is wider than this does not show that two builds are alike.
constexpr double WidestSame = 1.2;

std::string ratio(double Value) { return formatv("{0:F2}x", Value); }

std::string gainPhrase(const Gain &Of) {
  return ratio(Of.Ratio) + " (" + ratio(Of.Low) + " to " + ratio(Of.High) + ")";
}

std::string intervalCell(const Trial &Of) {
  if (!Of.Program || !Of.Runs)
    return "";
  return Of.Program->High > WidestInterval * Of.Program->Low
             ? "wide"
             : formatv("{0:F2}-{1:F2}", Of.Program->Low, Of.Program->High)
                   .str();
}

StringRef verdictWord(const Trial &Of) {
  return isInconclusive(Of) ? "inconclusive" : name(Of.Is);
}

std::string alonePhrase(const Trial &Of) {
  if (Of.Is != Verdict::Faster)
    return "`" + Of.What.text() +
           "` showed no gain alone, and helps the other changes";
  return "alone" + (Of.What.Loop ? "" : ", `" + Of.What.text() + "`") + ": " +
         (Of.OfLoop ? gainPhrase(*Of.OfLoop) + " on this loop, " : "") +
         gainPhrase(*Of.Program) + " overall";
}

void addNotes(const Trial &Of, Step &To) {
  To.Notes.push_back(alonePhrase(Of));
  for (const std::string &Claim : Of.What.Assumes)
    if (!is_contained(To.Notes, "assumes that " + Claim))
      To.Notes.push_back("assumes that " + Claim);
}

} // namespace

bool isInconclusive(const Trial &Of) {
  return Of.Is == Verdict::Same &&
         (!Of.Program || Of.Program->High > WidestSame * Of.Program->Low);
}

std::string tuneAnswer(const TuneResult &Of) {
  if (!Of.Best) {
    bool Tempting = any_of(Of.Trials, [](const Trial &Each) {
      return Each.Is == Verdict::Rejected && Each.Program &&
             Each.Program->Ratio > 1.1;
    });
    return Tempting ? "No trial is faster with the same result; if rounding "
                      "may differ, give --tolerance"
                    : "No trial was shown to be faster";
  }
  const Advice &Best = *Of.Best;
  if (Best.Program.Low <= 1)
    return "Faster loops, though the program's " + gainPhrase(Best.Program) +
           " is within the noise";
  return formatv("{0} faster ({1} to {2}): {3}, down from {4}",
                 ratio(Best.Program.Ratio), ratio(Best.Program.Low),
                 ratio(Best.Program.High), duration(Best.SecondsAfter),
                 duration(Best.SecondsBefore));
}

std::vector<Step> stepsOf(const TuneResult &Of) {
  if (!Of.Best)
    return {};
  std::vector<Step> Steps;
  const Advice &Best = *Of.Best;
  if (!Best.Flags.empty() || !Best.Compiler.empty())
    Steps.push_back(
        {Best.Compiler.empty() ? "Add to the compiler's flags" : "Build with",
         StringRef(Best.Compiler + " " + join(Best.Flags, " ")).trim().str(),
         {}});
  for (const Trial &Each : Of.Trials) {
    if (!Each.Recommended)
      continue;
    if (!Each.What.Loop) {
      addNotes(Each, Steps.front());
      continue;
    }
    const HotLoop &Loop = Of.Loops[*Each.What.Loop];
    addNotes(Each, Steps.emplace_back(Step{"Before the loop at " +
                                               Loop.Where.label() + ", in " +
                                               Loop.Function,
                                           Each.What.pragma(),
                                           {}}));
    if (!Each.What.Flags.empty())
      Steps.back().Notes.push_back("needs `" + join(Each.What.Flags, " ") +
                                   "`");
  }
  return Steps;
}

std::string loopGainsPhrase(const TuneResult &Of) {
  if (!Of.Best)
    return "";
  Words Parts;
  for (auto [Loop, Gained] : zip(Of.Loops, Of.Best->Loops))
    if (Gained)
      Parts.push_back(Loop.Where.label() + " " + gainPhrase(*Gained));
  return join(Parts, ", ");
}

Table trialTable(const TuneResult &Of) {
  using enum Table::Kind;
  Table Trials({{"#"},
                {"Loop", Path},
                {"Change", Name},
                {"On loop"},
                {"Overall"},
                {"95%"},
                {"Verdict", Word}});
  MapVector<StringRef, Words> Reasons;
  for (auto [Place, Each] : enumerate(Of.Trials)) {
    const Change &What = Each.What;
    Trials.add({utostr(Place + 1),
                What.Loop ? Of.Loops[*What.Loop].Where.label() : "",
                What.Loop ? StringRef(clausesOf(What.Hint) + " " +
                                      join(What.Flags, " "))
                                .rtrim()
                                .str()
                          : What.text(),
                Each.OfLoop ? ratio(Each.OfLoop->Ratio) : "",
                Each.Program ? ratio(Each.Program->Ratio) : "",
                intervalCell(Each),
                {verdictWord(Each),
                 Each.Recommended ? Style::Good
                 : is_contained({Verdict::Rejected, Verdict::Failed}, Each.Is)
                     ? Style::Warning
                     : Style::Plain}});
    if (!Each.Note.empty())
      Reasons[Each.Note].push_back(utostr(Place + 1));
  }
  for (const auto &[Note, Rows] : Reasons)
    Trials.note(join(Rows, ", ") + ": " + Note.str());
  return Trials;
}

std::string tuneMethodPhrase(const TuneResult &Of) {
  return "Gains are against the untouched build, from interleaved runs" +
         (Of.Best ? ": " + utostr(Of.Best->Runs) + " of each for the answer"
                  : "") +
         ". Every run was " + Of.Checked + ".";
}

} // namespace loopreport::views::text
