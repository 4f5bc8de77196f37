//===- Text.cpp - The report for a terminal -------------------------------===//
//
// The run in two lines, its failed checks, then the view that was asked for:
//
//   ./app 512: 3.02 s wall, 3.01 s CPU, 1 thread, on AMD EPYC 9B45
//   97.1% in loops (85.0% innermost), 2.5% outside, 0.4% unsampled; 752 samples
//
//===----------------------------------------------------------------------===//

#include "tools/support/Strings.h"
#include "tools/views/Views.h"
#include "tools/views/text/Layout.h"
#include "tools/views/text/Numbers.h"
#include "tools/views/text/Sections.h"

#include "llvm/Support/Path.h"

using namespace llvm;
using namespace loopreport::report;
using namespace loopreport::views::text;

namespace loopreport::views {
namespace {

/// The command keeps this much of the first line, whatever the CPU's name.
constexpr size_t LeastCommandWidth = 24;

void printRun(raw_ostream &Out, const Run &Ran) {
  std::string Rest = (Ran.Part.empty() ? "" : ", " + Ran.Part + " only") +
                     ": " + duration(Ran.Wall) + " wall, " + duration(Ran.Cpu) +
                     " CPU, ";
  if (Ran.Processes > 1)
    Rest += counted(Ran.Processes, "process", "processes") + ", ";
  Rest += counted(Ran.Threads, "thread", "threads");
  if (Ran.Threads < Ran.Processes)
    Rest += " at a time";
  if (!Ran.CpuName.empty())
    Rest += ", on " + printable(Ran.CpuName);

  std::vector<std::string> Words = ArrayRef(Ran.Command).take_front(PageWidth);
  if (!Words.empty() &&
      columns(printable(commandLine(Words))) + columns(Rest) > PageWidth)
    Words.front() = sys::path::filename(Words.front()).str();
  size_t Room = std::max(LeastCommandWidth,
                         PageWidth - std::min(PageWidth, columns(Rest)));
  std::string Command = printable(commandLine(Words));
  // Half an argument could be taken for another value.
  while (Words.size() > 1 && columns(Command) > Room) {
    Words.pop_back();
    Command = printable(commandLine(Words)) + " ...";
  }
  Command = elideEnd(Command, Room);
  paint(Out, Command, Style::Strong);
  Out << elideEnd(Rest, PageWidth - columns(Command)) << '\n';
}

void printBinary(raw_ostream &Out, const Report &Of) {
  auto Vectorized = [](const Loop &Each) {
    return Each.Code && Each.Code->vectorized();
  };
  paragraph(Out, "",
            Of.Ran.Name +
                ", not run: " + counted(Of.Loops.size(), "loop", "loops") +
                ", " + grouped(count_if(Of.Loops, Vectorized)) +
                " vectorized; the most deeply nested come first",
            Style::Plain, Style::Strong);
}

std::string projectedPhrase(const Summary &Totals) {
  std::string Text = projectionsPhrase(
      [&](size_t Index) {
        const std::optional<Projection> &Each = Totals.Projections[Index];
        return Each ? Figure(Each->Speedup) : std::nullopt;
      },
      [&](size_t Index) {
        return " (" +
               counted(Totals.Projections[Index]->LoopsFor80Pct, "loop",
                       "loops") +
               ")";
      });
  if (Totals.BalanceSpeedup >= 1.05)
    Text += (Text.empty() ? "" : ", ") + factor(*Totals.BalanceSpeedup) +
            " with perfect balance";
  return Text;
}

std::string totalsPhrase(const Report &Of) {
  const Summary &Totals = Of.Totals;
  std::string Samples = counted(Totals.Samples, "sample", "samples");
  if (Of.Loops.empty())
    return "no loops are known; " + Samples;
  if (!Of.timesLoops())
    return counted(Of.Loops.size(), "loop", "loops") + ", not timed; " +
           Samples;
  std::string Text = percentage(Totals.Loops->Pct) + " in loops (" +
                     percentage(Totals.Innermost->Pct) + " innermost), " +
                     percentage(Totals.Outside->Pct) + " outside";
  if (Totals.Wait->Seconds > 0)
    Text += " (" + percentage(Totals.Wait->Pct) + " waiting)";
  return Text + ", " + percentage(Totals.Unsampled.Pct) + " unsampled; " +
         Samples;
}

void printFailedChecks(raw_ostream &Out, ArrayRef<Check> Checks) {
  StringRef Before = "\n";
  for (const Check &Each : Checks)
    if (!Each.Passed) {
      Out << std::exchange(Before, "");
      paragraph(Out, "note: ", Each.Message, Style::Warning);
    }
}

void printLoops(raw_ostream &Out, const Report &Report,
                const Selection &Chosen) {
  if (Report.Loops.empty() && Report.Ran.Measured)
    return printFunctions(Out, Report, Chosen);
  bool HasTable = !Chosen.InFull || !Chosen.Described;
  if (HasTable)
    printLoopTable(Out, Report, Chosen);
  printLeads(Out, Report, Chosen);
  if (std::string Text = projectedPhrase(Report.Totals);
      HasTable && Chosen.Described && !Text.empty()) {
    Out << '\n';
    paragraph(Out, "At best, with all data in L1: ", Text);
  }
  for (size_t Place = 0; Place < Chosen.Described; ++Place) {
    if (HasTable || Place > 0)
      Out << '\n';
    printLoop(Out, Report, Chosen, Place);
  }
  if (HasTable && Chosen.Described)
    Out << "\nMore: --loop FILE:LINE for one loop in full, --tree, "
           "--functions, "
        << (Report.Ran.Threads > 1 ? "--threads, " : "") << "--help.\n";
}

} // namespace

void printText(raw_ostream &Out, const Report &Report,
               const Selection &Chosen) {
  if (Report.Ran.Measured) {
    printRun(Out, Report.Ran);
    paragraph(Out, "", totalsPhrase(Report));
    if (Report.Ran.Windowed)
      paragraph(Out, "",
                Report.Ran.Wall > 0
                    ? "All figures are of the region of interest."
                    : "The region of interest never began; is LOOPREPORT_START "
                      "longer than the run?");
    paragraph(Out, "Events: ", eventsPhrase(Report.Totals.Events, Report.Ran));
  } else {
    printBinary(Out, Report);
  }
  printFailedChecks(Out, Report.Checks);
  Out << '\n';
  switch (Chosen.Shown) {
  case View::Loops:
    printLoops(Out, Report, Chosen);
    break;
  case View::Tree:
    printTree(Out, Report, Chosen);
    break;
  case View::Functions:
    printFunctions(Out, Report, Chosen);
    break;
  case View::Threads:
  case View::Ranks:
    printWorkers(Out, Report, Chosen);
    break;
  }
  // A program built without the flags leaves an older profile as the newest.
  paragraph(Out, "Profile: ", Report.Ran.Profile);
}

} // namespace loopreport::views
