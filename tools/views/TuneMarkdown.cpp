//===- TuneMarkdown.cpp - What tune found, for a pull request -------------===//

#include "tools/views/Views.h"
#include "tools/views/markdown/Writing.h"
#include "tools/views/text/Trials.h"

using namespace llvm;
using namespace loopreport::views::markdown;
using namespace loopreport::views::text;

namespace loopreport::views {

void printTuneMarkdown(raw_ostream &Out, const tune::TuneResult &Of) {
  Out << "### " << escaped(tuneAnswer(Of)) << "\n\n";
  for (const std::string &Each : Of.Warnings)
    printNote(Out, "Warning", prose(Each));
  for (const Step &Each : stepsOf(Of)) {
    Out << escaped(Each.Where) << ":\n\n<pre>" << inHtml(Each.Paste)
        << "</pre>\n\n";
    for (const std::string &Note : Each.Notes)
      Out << "- " << prose(Note) << '\n';
    Out << '\n';
  }
  if (std::string Loops = loopGainsPhrase(Of); !Loops.empty())
    Out << "With all that: " << escaped(Loops) << "\n\n";
  printTable(Out, trialTable(Of));
  Out << "<sub>" << prose(tuneMethodPhrase(Of)) << "</sub>\n";
}

} // namespace loopreport::views
