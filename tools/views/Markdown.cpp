//===- Markdown.cpp - A report or comparison for a pull request -----------===//
//
// GitHub's dialect. The summary comes first, and each loop is folded away:
//
//   ### `./app 512`
//   | # | Loop | Function | Self | ...
//   <details><summary>dot.c:12 in dot: 61.0% of the CPU time</summary>
//
//===----------------------------------------------------------------------===//

#include "tools/support/Strings.h"
#include "tools/views/Views.h"
#include "tools/views/markdown/Writing.h"
#include "tools/views/text/Differences.h"
#include "tools/views/text/Sections.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace loopreport::report;
using namespace loopreport::views::markdown;
using namespace loopreport::views::text;

namespace loopreport::views {

void printMarkdown(raw_ostream &Out, const Report &Report,
                   const Selection &Chosen) {
  const Run &Ran = Report.Ran;
  if (Ran.Measured) {
    Out << "### "
        << escaped(elideEnd(printable(commandLine(Ran.Command)), LongestCell))
        << escaped(runPhrase(Ran)) << "\n\n";
    for (const std::string &Line : totalsPhrases(Report))
      Out << escaped(Line) << "\n\n";
  } else {
    Out << "### " << escaped(binaryPhrase(Report)) << "\n\n";
  }
  for (const Check &Check : Report.Checks)
    if (!Check.Passed)
      printNote(Out, "Note", prose(Check.Message));

  if (!Chosen.Leads.empty())
    Out << "#### What would save most time\n\n";
  for (auto [Place, Lead] : enumerate(Chosen.Leads)) {
    const Loop &Loop = Report.subjectOf(Lead);
    const Finding &Found = Loop.Findings[Lead.Finding];
    Out << "- **" << static_cast<char>('A' + Place) << ". "
        << escaped(placeOf(Loop) + ", " + headingOf(Found, Loop)) << "**<br>"
        << prose(Found.Message) << "<br>Fix: " << prose(Found.advice())
        << "\n\n";
  }
  if (!Chosen.BodiesInFull || !Chosen.Loops.empty())
    printTable(Out, mainTable(Report, Chosen));
  if (Table Libraries = libraryTable(Report);
      Chosen.ShowsWholeRun && !Libraries.body().empty())
    printTable(Out, Libraries);
  if (Ran.Stability && Chosen.Shown == View::Loops)
    printTable(Out, stabilityTable(Report, Chosen));
  std::vector<const Loop *> Subjects = subjectsOf(Report, Chosen);
  printDetails(
      Out, Subjects.size(),
      [&](size_t Place) { return headingOf(*Subjects[Place]); },
      [&](raw_ostream &Body, size_t Place) {
        std::string Text;
        raw_string_ostream Plain(Text);
        printLoop(Plain, Report, Chosen, *Subjects[Place], Place);
        Body << "<pre>\n" << inHtml(Text) << "</pre>\n\n";
      });
}

void printScalingMarkdown(raw_ostream &Out,
                          const compare::Comparison &Comparison,
                          const compare::Selection &Chosen) {
  for (const std::string &Warning : Comparison.Warnings)
    printNote(Out, "Warning", escaped(Warning));
  printTable(Out, runTable(Comparison));
  for (const Table &OverviewTable : overviewTables(Comparison, Chosen))
    printTable(Out, OverviewTable);
}

void printComparisonMarkdown(raw_ostream &Out,
                             const compare::Comparison &Comparison,
                             const compare::Selection &Chosen) {
  for (size_t Run = 0; Run < Comparison.Runs.size(); ++Run) {
    if (Run == Comparison.Reference)
      continue;
    Out << "#### " << escaped(answerPhrase(Comparison, Run)) << "\n\n";
    for (const auto &[Amount, Text] : causeItems(Comparison, Run))
      Out << "- **" << escaped(Amount) << "** " << escaped(Text) << '\n';
    Out << '\n' << escaped(cpuTimePhrase(Comparison, Run)) << "\n\n";
  }
  printScalingMarkdown(Out, Comparison, Chosen);
  std::vector<Detail> Details = detailsOf(Comparison, Chosen);
  printDetails(
      Out, Details.size(), [&](size_t Place) { return Details[Place].Title; },
      [&](raw_ostream &Body, size_t Place) {
        printTable(Body, Details[Place].Figures);
        StringRef Label;
        for (const Item &Item : Details[Place].Items) {
          Label = Item.first.empty() ? Label : Item.first;
          Body << "- **" << Label << "** " << escaped(Item.second) << '\n';
        }
        Body << '\n';
      });
  Out << "<sub>" << prose(methodPhrase(Comparison)) << "</sub>\n";
}

} // namespace loopreport::views
