//===- TuneMarkdown.cpp - What tune found, for a pull request -------------===//

#include "tools/views/Views.h"
#include "tools/views/markdown/Writing.h"
#include "tools/views/text/Trials.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace loopreport::views::markdown;
using namespace loopreport::views::text;

namespace loopreport::views {

void printTuneMarkdown(raw_ostream &Out, const tune::TuneResult &TuneResult) {
  Out << "### " << escaped(tuneAnswer(TuneResult)) << "\n\n";
  for (const std::string &Warning : TuneResult.Warnings)
    printNote(Out, "Warning", prose(Warning));
  for (const Step &Step : stepsOf(TuneResult)) {
    Out << prose(Step.Where) << ":\n\n<pre>";
    ListSeparator LineEnd("\n");
    for (const std::string &Line : linesOf(Step))
      Out << LineEnd << inHtml(Line);
    Out << "</pre>\n\n";
    for (const std::string &Note : Step.Notes)
      Out << "- " << prose(Note) << '\n';
    Out << '\n';
  }
  if (std::string Loops = loopGainsPhrase(TuneResult); !Loops.empty())
    Out << "With all that: " << escaped(Loops) << "\n\n";
  printTable(Out, trialTable(TuneResult));
  for (const TuneList &List : listsOf(TuneResult)) {
    Out << escaped(List.Title) << ":\n\n";
    for (const std::string &Item : List.Items)
      Out << "- " << prose(Item) << '\n';
    Out << '\n';
  }
  Out << "<sub>" << prose(tuneMethodPhrase(TuneResult)) << "</sub>\n";
}

} // namespace loopreport::views
