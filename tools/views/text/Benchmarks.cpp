//===- Benchmarks.cpp - A benchmark run in words and tables ---------------===//

#include "tools/views/text/Benchmarks.h"

#include "tools/support/Strings.h"
#include "tools/views/text/Numbers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>
#include <map>

using namespace llvm;
using namespace loopreport::bench;

namespace loopreport::views::text {
namespace {

std::string amount(report::Figure Value, StringRef Unit) {
  if (!Value)
    return "-";
  constexpr StringLiteral Times[] = {"s", "ms", "us", "ns"};
  if (const auto *At = find(Times, Unit); At != std::end(Times)) {
    for (; *Value < 1 && At + 1 != std::end(Times); ++At)
      *Value *= 1000;
    for (; *Value >= 1000 && At != Times; --At)
      *Value /= 1000;
    Unit = *At;
  }
  std::string Digits = *Value >= 1e4 && *Value < 1e12
                           ? grouped(std::llround(*Value))
                           : formatv("{0}", format("%.4g", *Value)).str();
  return Unit.empty() ? Digits : Digits + " " + Unit.str();
}

std::string ratio(double Value) { return formatv("{0:f3}x", Value); }

std::string verdictWord(const Row &Own, const Judgement &Of) {
  return Of.IsNew && Own.IsGone ? "" : Of.word().str();
}

std::string changePhrase(const Row &Own, const Judgement &Of,
                         StringRef Baseline) {
  if (Of.Verdict == Verdict::Missing)
    return formatv(Own.IsGone
                       ? "{0} is missing: {1} has it, and this run does not"
                   : Own.Own.SkipMessage
                       ? "{0} is missing: {1} has it, and this run skipped it"
                       : "{0} cannot be compared with {1}",
                   Own.Own.Name, Baseline);
  return formatv("{0} {1} against {2}: {3}, was {4} ({5})", Own.Own.Name,
                 Of.isInconclusive() ? "is inconclusive" : Of.word(), Baseline,
                 amount(Own.Median, Own.Own.Unit),
                 amount(Of.Median, Own.Own.Unit), ratio(*Of.Ratio));
}

} // namespace

std::string originPhrase(const Run &Of) {
  StringRef Commit = Of.Commit;
  std::string Date = Of.Date.substr(0, 16) + " UTC";
  std::ranges::replace(Date.begin(), Date.end() - 3, 'T', ' ');
  return (Commit.empty()
              ? ""
              : "commit " + Commit.take_front(8).str() +
                    (Commit.ends_with("-dirty") ? " with changes, " : ", ")) +
         Date + ", on " + Of.On.Host;
}

std::vector<std::string> outcomePhrases(const Assessment &Of) {
  std::vector<std::string> All;
  for (auto [Number, Each] : enumerate(Of.Baselines)) {
    std::map<std::tuple<bool, size_t, StringRef>, size_t> Counts;
    for (const Row &Own : Of.Rows)
      if (!verdictWord(Own, Own.By[Number]).empty())
        ++Counts[{Own.By[Number].IsNew, attentionRank(Own.By[Number].Verdict),
                  Own.By[Number].word()}];
    Words Parts;
    for (auto [Kind, Count] : Counts)
      Parts.push_back(grouped(Count) + " " + std::get<StringRef>(Kind).str());
    report::Figure Mean = Of.Overall[Number].Relative;
    All.push_back("Against " + Each.Name + ": " + join(Parts, ", ") +
                  (Mean ? "; geometric mean " + ratio(*Mean) : ""));
  }
  if (size_t Failed = count_if(Of.Rows, std::mem_fn(&Row::failed)); All.empty())
    All.push_back(counted(Of.Rows.size(), "benchmark", "benchmarks") +
                  (Failed ? ", of which " + grouped(Failed) + " failed" : ""));
  return All;
}

std::vector<Notice> noticesOf(const Assessment &Of) {
  std::multimap<std::pair<size_t, double>, Notice> Sorted;
  for (const Row &Own : Of.Rows) {
    if (Own.failed())
      Sorted.insert({{attentionRank(Verdict::Failed), 0},
                     {Verdict::Failed,
                      gateWord(Verdict::Failed),
                      Own.Own.Name + " failed: " + Own.Own.Problem,
                      {}}});
    for (auto [Each, Against] : zip(Own.By, Of.Baselines))
      if (!Own.failed() && !Each.IsNew &&
          attentionRank(Each.Verdict) < attentionRank(Verdict::Same))
        Sorted.insert({{attentionRank(Each.Verdict),
                        -std::abs(std::log(Each.Ratio.value_or(1)))},
                       {Each.Verdict, Each.word(),
                        changePhrase(Own, Each, Against.Name), Each.Causes}});
  }
  auto All = make_second_range(Sorted);
  return {All.begin(), All.end()};
}

std::string groupPhrase(const Assessment &Of, const Group &One) {
  Words Means;
  for (auto [Each, Against] : zip(One.By, Of.Baselines))
    if (Each.Relative)
      Means.push_back(ratio(*Each.Relative) + " against " + Against.Name);
  std::string Title = !One.Name.empty()      ? One.Name
                      : Of.Groups.size() > 1 ? "no group"
                                             : "all";
  return Title + " (" + grouped(One.Rows.size()) + ")" +
         (Means.empty() ? "" : ": " + join(Means, ", "));
}

Table benchmarkTable(const Assessment &Of, ArrayRef<size_t> Rows) {
  using Kind = Table::Kind;
  std::vector<Table::Column> Columns = {
      {"Benchmark", Kind::Path}, {"This run"}, {"+/-"}, {"Samples"}};
  for (const Baseline &Each : Of.Baselines)
    Columns.insert(Columns.end(), {{elideEnd(printable(Each.Name), 20)},
                                   {"Relative"},
                                   {"Limit"},
                                   {"Verdict", Kind::Word}});
  Table Made(Columns);
  for (size_t Index : Rows) {
    const Row &Own = Of.Rows[Index];
    std::vector<Table::Cell> Cells = {
        Own.Own.Name,
        Own.failed()          ? Table::Cell("failed", Style::Warning)
        : Own.Own.SkipMessage ? Table::Cell(StringRef("skipped"))
                              : amount(Own.Median, Own.Own.Unit),
        onlyIf(Own.ErrorPct.has_value(), percentage(Own.ErrorPct)),
        onlyIf(Own.Median.has_value(), grouped(Own.Own.Samples.size()))};
    for (const Judgement &Each : Own.By)
      Cells.insert(Cells.end(),
                   {amount(Each.Median, Own.Own.Unit),
                    Each.Ratio ? ratio(*Each.Ratio) : "",
                    Each.LeastChangePct > Own.Own.ThresholdPct
                        ? percentage(Each.LeastChangePct)
                        : "",
                    {verdictWord(Own, Each), Each.failsGate() ? Style::Warning
                                             : Each.Verdict == Verdict::Faster
                                                 ? Style::Good
                                                 : Style::Plain}});
    Made.add(std::move(Cells));
  }
  return Made;
}

std::string benchMethodPhrase(const Assessment &Of) {
  std::string Text = "Figures are medians, with their 95% intervals.";
  if (Of.Baselines.empty())
    return Text;
  Text += " Relative is above 1 where this run is better.";
  if (Of.IsExact)
    return Text + " Verdicts rest on exact counts and vectorization alone.";
  Text += " A verdict needs significance and a change beyond the threshold";
  bool Drifts = any_of(Of.Rows, [](const Row &Own) {
    return any_of(Own.By, [&](const Judgement &Each) {
      return Each.LeastChangePct > Own.Own.ThresholdPct;
    });
  });
  return Text + (Drifts ? ". Within the limit, which allows for drift and "
                          "load, it is inconclusive unless exact counts agree."
                        : ".");
}

} // namespace loopreport::views::text
