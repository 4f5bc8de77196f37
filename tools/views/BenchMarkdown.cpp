//===- BenchMarkdown.cpp - A benchmark run for a pull request -------------===//
//
// The outcome and what changed come first. Each group's table, and each
// benchmark's command and output, are folded, and left out once the comment is
// full.
//
//===----------------------------------------------------------------------===//

#include "tools/support/Strings.h"
#include "tools/views/Views.h"
#include "tools/views/markdown/Writing.h"
#include "tools/views/text/Benchmarks.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;
using namespace loopreport::bench;
using namespace loopreport::views::markdown;
using namespace loopreport::views::text;

namespace loopreport::views {
namespace {

constexpr size_t RowsPerPart = 50;
constexpr size_t LongestSentence = 400;

std::string shortened(StringRef Text) {
  return elideEnd(printable(Text), LongestSentence);
}

/// Leaves out those that would take the output past Limit.
void printLines(raw_ostream &Out, ArrayRef<std::string> Lines, size_t Limit) {
  for (; !Lines.empty() && Out.tell() + Lines.front().size() < Limit;
       Lines = Lines.drop_front())
    Out << Lines.front();
  if (!Lines.empty())
    Out << "\nAnd " << Lines.size() << " more, left out to fit a comment.\n";
  Out << '\n';
}

void printSummary(raw_ostream &Out, const Assessment &Assessment) {
  bool MayHaveRegressed = any_of(Assessment.Rows, [](const Row &Result) {
    return any_of(Result.By, [](const Judgement &Judged) {
      return Judged.isInconclusive() && Judged.Ratio < 1.0;
    });
  });
  Out << "### Benchmarks: "
      << (Assessment.failsGate() ? "something regressed, failed or is missing"
          : Assessment.Baselines.empty() ? "no baseline"
          : !Assessment.WhyBlind.empty() ? "a regression could go unseen"
          : MayHaveRegressed             ? "a loss is inconclusive"
                                         : "no regression")
      << "\n\n";
  Words Lines;
  for (const std::string &OutcomePhrase : outcomePhrases(Assessment))
    Lines.push_back("**" + escaped(shortened(OutcomePhrase)) + "**\n\n");
  for (const Notice &Notice : noticesOf(Assessment)) {
    Lines.push_back("- " + escaped(shortened(Notice.Text)) + "\n");
    for (const std::string &Cause : Notice.Causes)
      Lines.back() += "  - " + prose(shortened(Cause)) + "\n";
  }
  printLines(Out, Lines, MostBytes / 3);
  Lines.clear();
  for (const std::string &Warning : Assessment.Warnings)
    Lines.push_back("> **Warning:** " + escaped(shortened(Warning)) + "\n\n");
  Lines.push_back(
      "This run: " + escaped(shortened(originPhrase(Assessment.Now))) + ".\n");
  for (const Baseline &Baseline : Assessment.Baselines)
    Lines.push_back(escaped(shortened(Baseline.Name + ": " +
                                      originPhrase(Baseline.Latest))) +
                    (Baseline.History.empty() ? ", interleaved.\n" : ".\n"));
  Lines.push_back(escaped(benchMethodPhrase(Assessment)) + "\n");
  printLines(Out, Lines, MostBytes / 2);
}

/// A blank line would end the block of HTML.
void printBlock(raw_ostream &Out, StringRef Title, StringRef Text) {
  if (Text.empty())
    return;
  Out << Title << ":\n\n<pre>";
  interleave(
      split(Text, '\n'), Out,
      [&](StringRef Line) {
        Out << inHtml(join(map_range(split(Line, '\t'), printable), "\t"));
      },
      "&#10;");
  Out << "</pre>\n\n";
}

} // namespace

void printBenchMarkdown(raw_ostream &Out, const Assessment &Assessment) {
  printSummary(Out, Assessment);
  std::vector<std::pair<const Group *, ArrayRef<size_t>>> Parts;
  for (const Group &Group : Assessment.Groups)
    for (ArrayRef<size_t> Rest = Group.Rows; !Rest.empty();
         Rest = Rest.drop_front(Parts.back().second.size()))
      Parts.emplace_back(&Group, Rest.take_front(RowsPerPart));
  printDetails(
      Out, Parts.size(),
      [&](size_t Place) {
        auto [Group, Rows] = Parts[Place];
        return shortened(groupPhrase(Assessment, *Group)) +
               (Rows.begin() == Group->Rows.data() ? "" : ", continued");
      },
      [&](raw_ostream &Body, size_t Place) {
        printTable(Body, benchmarkTable(Assessment, Parts[Place].second));
      });

  // One for each command, and those that need a look first.
  std::vector<const Result *> Commands;
  StringSet<> Seen;
  for (bool Urgent : {true, false})
    for (const Row &Row : Assessment.Rows)
      if (!Row.IsGone && Row.failsGate() == Urgent &&
          Seen.insert(Row.Own.Benchmark).second)
        Commands.push_back(&Row.Own);
  Out << "<details><summary>Commands and output</summary>\n\n";
  printDetails(
      Out, Commands.size(),
      [&](size_t Place) { return shortened(Commands[Place]->Benchmark); },
      [&](raw_ostream &Body, size_t Place) {
        Words Variables;
        for (const auto &[Name, Value] : Commands[Place]->Variables)
          Variables.push_back(Name + "=" + Value);
        printBlock(Body, "Command", Commands[Place]->Command);
        printBlock(Body, "Environment", join(Variables, "\n"));
        printBlock(Body, "Output", Commands[Place]->Output);
      });
  Out << "</details>\n";
}

} // namespace loopreport::views
