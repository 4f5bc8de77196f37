//===- Text.cpp - The report for a terminal -------------------------------===//
//
// The run in two lines, its failed checks, then the view that was asked for.
//
//===----------------------------------------------------------------------===//

#include "tools/support/Strings.h"
#include "tools/views/Views.h"
#include "tools/views/text/Layout.h"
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
  std::string Rest = runPhrase(Ran);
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

void printFailedChecks(raw_ostream &Out, ArrayRef<Check> Checks) {
  StringRef Before = "\n";
  for (const Check &Check : Checks)
    if (!Check.Passed) {
      Out << std::exchange(Before, "");
      paragraph(Out, "note: ", Check.Message, Style::Warning);
    }
}

void printLoops(raw_ostream &Out, const Report &Report,
                const Selection &Chosen) {
  std::vector<const Loop *> Subjects = subjectsOf(Report, Chosen);
  bool HasTable = Chosen.BodiesInFull ? !Chosen.Loops.empty()
                                      : !Chosen.InFull || !Chosen.Described;
  if (HasTable)
    mainTable(Report, Chosen).print(Out);
  if (Report.Ran.Stability) {
    Out << (HasTable ? "\n" : "");
    stabilityTable(Report, Chosen).print(Out);
    Out << (HasTable ? "" : "\n");
  }
  if (Table Libraries = libraryTable(Report);
      HasTable && Chosen.ShowsWholeRun && !Libraries.body().empty())
    Libraries.print(Out << '\n');
  printLeads(Out, Report, Chosen);
  if (std::string Text = projectedPhrase(Report.Totals);
      HasTable && Chosen.Described && !Text.empty()) {
    Out << '\n';
    paragraph(Out, "At best, with all data in L1: ", Text);
  }
  for (auto [Place, Subject] : enumerate(Subjects)) {
    if (HasTable || Place > 0)
      Out << '\n';
    printLoop(Out, Report, Chosen, *Subject, Place);
  }
  if (HasTable && Chosen.Described)
    Out << "\nMore: --loop FILE:LINE, "
        << (Chosen.Bodies.empty() ? "" : "--function NAME, ")
        << "--tree, --callers, --functions, "
        << (Report.Rooflines.empty() ? "" : "--roofline, ")
        << (Report.Ran.Threads > 1 ? "--threads, " : "") << "--help.\n";
}

} // namespace

void printText(raw_ostream &Out, const Report &Report,
               const Selection &Chosen) {
  if (Report.Ran.Measured) {
    printRun(Out, Report.Ran);
    for (const std::string &Line : totalsPhrases(Report))
      paragraph(Out, "", Line);
  } else {
    paragraph(Out, "", binaryPhrase(Report), Style::Plain, Style::Strong);
  }
  printFailedChecks(Out, Report.Checks);
  Out << '\n';
  if (Chosen.Shown == View::Loops)
    printLoops(Out, Report, Chosen);
  else
    mainTable(Report, Chosen).print(Out);
  // A program built without the flags leaves an older profile as the newest.
  paragraph(Out, "Profile: ", Report.Ran.Profile);
}

} // namespace loopreport::views
