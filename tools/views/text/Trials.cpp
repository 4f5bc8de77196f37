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

std::string intervalCell(const Trial &Of) {
  if (!Of.Program.Ratio || !Of.Runs)
    return "";
  auto [Low, High] = Of.Program.bounds();
  return High > WidestInterval * Low
             ? "wide"
             : formatv("{0:F2}-{1:F2}", Low, High).str();
}

std::string alonePhrase(const Trial &Of) {
  if (Of.Verdict != Verdict::Faster)
    return "`" + Of.What.text() +
           "` showed no gain alone, and helps the other changes";
  return "alone" + (Of.What.Loop ? "" : ", `" + Of.What.text() + "`") + ": " +
         (Of.OfLoop.Ratio ? gainPhrase(Of.OfLoop) + " on this loop, " : "") +
         gainPhrase(Of.Program) + " overall";
}

void addNotes(const Trial &Of, Step &To) {
  To.Notes.push_back(alonePhrase(Of));
  for (const std::string &Claim : Of.What.Assumes)
    if (!is_contained(To.Notes, "assumes that " + Claim))
      To.Notes.push_back("assumes that " + Claim);
}

} // namespace

std::string tuneAnswer(const TuneResult &Of) {
  if (!Of.Best) {
    bool Tempting = any_of(Of.Trials, [](const Trial &Each) {
      return Each.Verdict == Verdict::Rejected && Each.Program.Ratio > 1.1;
    });
    return Tempting ? "No trial is faster with the same result; if rounding "
                      "may differ, give --tolerance"
                    : "No trial was shown to be faster";
  }
  const Recommendation &Best = *Of.Best;
  if (Best.Program.Verdict != Verdict::Faster)
    return "Faster loops, though the program's " + gainPhrase(Best.Program) +
           " is within the noise";
  return formatv("{0} faster {1}: {2}, down from {3}",
                 ratio(*Best.Program.Ratio), boundsPhrase(Best.Program),
                 duration(Best.SecondsAfter), duration(Best.SecondsBefore));
}

std::vector<Step> stepsOf(const TuneResult &Of) {
  if (!Of.Best)
    return {};
  std::vector<Step> Steps;
  const Recommendation &Best = *Of.Best;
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
    if (Gained.Ratio)
      Parts.push_back(Loop.Where.label() + " " + gainPhrase(Gained));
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
    Trials.add(
        {utostr(Place + 1),
         What.Loop ? Of.Loops[*What.Loop].Where.label() : "",
         What.Loop
             ? StringRef(clausesOf(What.Hint) + " " + join(What.Flags, " "))
                   .rtrim()
                   .str()
             : What.text(),
         Each.OfLoop.Ratio ? ratio(*Each.OfLoop.Ratio) : "",
         Each.Program.Ratio ? ratio(*Each.Program.Ratio) : "",
         intervalCell(Each),
         {name(Each.Verdict),
          Each.Recommended ? Style::Good
          : is_contained({Verdict::Rejected, Verdict::Failed}, Each.Verdict)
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
