//===- Advice.cpp - Findings, and what to do about them -------------------===//
//
//   Best gains
//   1. dot.c:12, fp-reduction-order: estimated 3.8x on this loop, 1.6x overall
//      `sum += a[i]` at line 13 is a floating-point reduction
//      Add `#pragma omp simd reduction(+:sum)` ...
//
//===----------------------------------------------------------------------===//

#include "tools/diagnose/Dialect.h"
#include "tools/support/Strings.h"
#include "tools/views/text/Layout.h"
#include "tools/views/text/Numbers.h"
#include "tools/views/text/Sections.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::views::text {
namespace {

/// How many of a loop's findings are spelled out, besides those among the
/// leads, unless the loop is shown in full.
constexpr size_t MostInFull = 2;
/// A smaller gain would print as 1.0x.
constexpr double LeastSpeedup = 1.05;

/// Whether one of its fixes is a change that `tune` can make in its language.
bool looksRewritable(const Loop &Loop, const Finding &Found) {
  StringRef Actions = diagnose::isFortranFile(Loop.Where.File)
                          ? "interchange"
                          : "interchange tile unroll-and-jam local-sum "
                            "hoist-call copy-bound copy-locals widen-index";
  return any_of(Found.Fixes, [&](const Fix &Offered) {
    return Offered.Manual && isOneOf(Offered.Manual->Action, Actions);
  });
}

/// For a loop with no finding that matters.
StringRef verdict(const Loop &Loop) {
  if (Loop.IsBody)
    return "none found";
  if (Loop.isOuter() || !Loop.Code->Machine->Calls.empty())
    return "none that matter in its own code";
  if (Loop.MeasuredCycles && Loop.ModelledSeconds)
    return Loop.Timing->Self > 2 * *Loop.ModelledSeconds
               ? "none in its code, but it takes over twice the model's time"
               : "none that matter: this loop is already good";
  return "none that matter: its code is already good; whether it waits for "
         "memory is not known";
}

/// Whether a hot loop's time could not even be set against its model.
bool hasOpenCause(const Loop &Loop, const Run &Ran) {
  constexpr double LeastCoveragePct = 10;
  return !Ran.Explained && !Loop.IsBody && Loop.Timing &&
         Loop.Timing->CoveragePct >= LeastCoveragePct &&
         Loop.Timing->supportsRates() && Loop.Code && !Loop.spins() &&
         !Loop.ModelledSeconds &&
         none_of(Loop.Findings, std::mem_fn(&Finding::AtMost));
}

void printBody(raw_ostream &Out, size_t Indent, const Finding &Finding) {
  std::string Margin(Indent, ' ');
  paragraph(Out, Margin, Finding.Message);
  paragraph(Out, Margin + "Fix: ", Finding.advice(), Style::Good);
}

} // namespace

std::string headingOf(const Finding &Finding, const Loop &Subject) {
  std::string Text = Finding.Id;
  if (Finding.Speedup >= LeastSpeedup)
    Text += (Finding.AtMost ? ": at most " : ": estimated ") +
            factor(Finding.Speedup) + " on this " + Subject.noun().str();
  if (Finding.Speedup >= LeastSpeedup && Finding.SpeedupFromDram)
    Text += " (" + factor(Finding.SpeedupFromDram) + " with its data in DRAM)";
  if (Finding.Speedup >= LeastSpeedup && Finding.ProgramSpeedup >= 1.005)
    Text += ", " + factor(Finding.ProgramSpeedup) + " overall";
  return Text;
}

void printLeads(raw_ostream &Out, const Report &Report,
                const Selection &Chosen) {
  if (Chosen.Leads.empty())
    return;
  Out << '\n';
  paint(Out, "What would save most time", Style::Strong);
  Out << '\n';
  std::vector<std::string> Rewritable;
  for (auto [Place, Lead] : enumerate(Chosen.Leads)) {
    const Loop &Loop = Report.subjectOf(Lead);
    const Finding &Found = Loop.Findings[Lead.Finding];
    std::string Label = {static_cast<char>('A' + Place), '.', ' '};
    paragraph(Out, Label, placeOf(Loop) + ", " + headingOf(Found, Loop),
              Style::Strong, Style::Strong);
    printBody(Out, Label.size(), Found);
    if (looksRewritable(Loop, Found))
      Rewritable.push_back(Label.substr(0, 1));
  }
  if (!Rewritable.empty())
    paragraph(Out, "",
              "To have " + join(Rewritable, ", ") +
                  " rewritten, proved and measured: `loopreport tune --build "
                  "'BUILD {flags}' --patch -- COMMAND`");
}

void printFindings(raw_ostream &Out, const Report &Report,
                   const Selection &Chosen, const Loop &Loop, bool InFull) {
  StringRef Label = "Findings";
  if (all_of(Loop.Findings, std::mem_fn(&Finding::Minor)) && Loop.Code &&
      Loop.Code->Machine && !Loop.neverRan() && !Loop.spins())
    item(Out, std::exchange(Label, ""), verdict(Loop), Style::Good);
  std::vector<std::string> Rest;
  for (auto [Number, Found] : enumerate(Loop.Findings)) {
    auto Lead = find_if(Chosen.Leads, [&](report::Lead Candidate) {
      return &Report.subjectOf(Candidate) == &Loop &&
             Candidate.Finding == Number;
    });
    if (Lead != Chosen.Leads.end()) {
      item(Out, std::exchange(Label, ""),
           Found.Id + ": see " +
               static_cast<char>('A' + (Lead - Chosen.Leads.begin())) +
               " above",
           Style::Warning);
    } else if (InFull || (Number < MostInFull && !Found.Minor &&
                          (Number == 0 || Found.Speedup >= LeastSpeedup))) {
      item(Out, std::exchange(Label, ""), headingOf(Found, Loop),
           Style::Warning);
      printBody(Out, ItemIndent + 2, Found);
    } else {
      Rest.push_back(Found.Id);
    }
  }
  item(Out, "Also", join(Rest, ", "));
  if (hasOpenCause(Loop, Report.Ran))
    item(Out, "Why",
         "this run cannot show whether it waits for memory, branches or other "
         "threads; `loopreport run --explain -- COMMAND` can");
}

} // namespace loopreport::views::text
