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
                           : formatv("{0}", llvm::format("%.4g", *Value)).str();
  return Unit.empty() ? Digits : Digits + " " + Unit.str();
}

std::string ratio(double Value) { return formatv("{0:f3}x", Value); }

std::string verdictWord(const Row &Own, const Judgement &Judgement) {
  return Judgement.IsNew && Own.IsGone ? "" : Judgement.word().str();
}

std::string changePhrase(const Row &Own, const Judgement &Judgement,
                         StringRef Baseline) {
  if (Judgement.Verdict == Verdict::Missing)
    return formatv(Own.IsGone
                       ? "{0} is missing: {1} has it, and this run does not"
                   : Own.Own.SkipMessage
                       ? "{0} is missing: {1} has it, and this run skipped it"
                       : "{0} cannot be compared with {1}",
                   Own.Own.Name, Baseline);
  return formatv(
      "{0} {1} against {2}: {3}, was {4} ({5})", Own.Own.Name,
      Judgement.isInconclusive() ? "is inconclusive" : Judgement.word(),
      Baseline, amount(Own.Median, Own.Own.Unit),
      amount(Judgement.Median, Own.Own.Unit), ratio(*Judgement.Ratio));
}

} // namespace

std::string originPhrase(const Run &Run) {
  StringRef Commit = Run.Commit;
  std::string Date = Run.Date.substr(0, 16) + " UTC";
  std::ranges::replace(Date.begin(), Date.end() - 3, 'T', ' ');
  return (Commit.empty()
              ? ""
              : "commit " + Commit.take_front(8).str() +
                    (Commit.ends_with("-dirty") ? " with changes, " : ", ")) +
         Date + ", on " + Run.On.Host;
}

std::vector<std::string> outcomePhrases(const Assessment &Assessment) {
  std::vector<std::string> All;
  for (auto [Number, Baseline] : enumerate(Assessment.Baselines)) {
    std::map<std::tuple<bool, size_t, StringRef>, size_t> Counts;
    for (const Row &Own : Assessment.Rows)
      if (!verdictWord(Own, Own.By[Number]).empty())
        ++Counts[{Own.By[Number].IsNew, attentionRank(Own.By[Number].Verdict),
                  Own.By[Number].word()}];
    Words Parts;
    for (auto [Kind, Count] : Counts)
      Parts.push_back(grouped(Count) + " " + std::get<StringRef>(Kind).str());
    report::Figure Mean = Assessment.Overall[Number].Relative;
    All.push_back("Against " + Baseline.Name + ": " + join(Parts, ", ") +
                  (Mean ? "; geometric mean " + ratio(*Mean) : ""));
  }
  if (size_t Failed = count_if(Assessment.Rows, std::mem_fn(&Row::failed));
      All.empty())
    All.push_back(counted(Assessment.Rows.size(), "benchmark", "benchmarks") +
                  (Failed ? ", of which " + grouped(Failed) + " failed" : ""));
  return All;
}

std::vector<Notice> noticesOf(const Assessment &Assessment) {
  std::multimap<std::pair<size_t, double>, Notice> Sorted;
  for (const Row &Own : Assessment.Rows) {
    if (Own.failed())
      Sorted.insert({{attentionRank(Verdict::Failed), 0},
                     {Verdict::Failed,
                      gateWord(Verdict::Failed),
                      Own.Own.Name + " failed: " + Own.Own.Problem,
                      {}}});
    for (auto [Judgement, Against] : zip(Own.By, Assessment.Baselines))
      if (!Own.failed() && !Judgement.IsNew &&
          attentionRank(Judgement.Verdict) < attentionRank(Verdict::Same))
        Sorted.insert(
            {{attentionRank(Judgement.Verdict),
              -std::abs(std::log(Judgement.Ratio.value_or(1)))},
             {Judgement.Verdict, Judgement.word(),
              changePhrase(Own, Judgement, Against.Name), Judgement.Causes}});
  }
  auto All = make_second_range(Sorted);
  return {All.begin(), All.end()};
}

std::string groupPhrase(const Assessment &Assessment, const Group &Group) {
  Words Means;
  for (auto [Mean, Against] : zip(Group.By, Assessment.Baselines))
    if (Mean.Relative)
      Means.push_back(ratio(*Mean.Relative) + " against " + Against.Name);
  std::string Title = !Group.Name.empty()            ? Group.Name
                      : Assessment.Groups.size() > 1 ? "no group"
                                                     : "all";
  return Title + " (" + grouped(Group.Rows.size()) + ")" +
         (Means.empty() ? "" : ": " + join(Means, ", "));
}

Table benchmarkTable(const Assessment &Assessment, ArrayRef<size_t> Rows) {
  using enum Table::Kind;
  Table Result;
  for (size_t Index : Rows) {
    const Row &Own = Assessment.Rows[Index];
    std::vector<Table::Cell> Cells = {
        {"Benchmark", Own.Own.Name, Path},
        {"This run",
         Own.failed()          ? "failed"
         : Own.Own.SkipMessage ? "skipped"
                               : amount(Own.Median, Own.Own.Unit),
         Number, Own.failed() ? Style::Warning : Style::Plain},
        {"+/-", Own.ErrorPct ? percentage(Own.ErrorPct) : ""},
        {"Samples", Own.Median ? grouped(Own.Own.Samples.size()) : ""}};
    for (auto [Judgement, Against] : zip(Own.By, Assessment.Baselines))
      Cells.insert(
          Cells.end(),
          {{elideEnd(printable(Against.Name), 20),
            amount(Judgement.Median, Own.Own.Unit)},
           {"Relative", Judgement.Ratio ? ratio(*Judgement.Ratio) : ""},
           {"Limit", onlyIf(Judgement.LeastChangePct > Own.Own.ThresholdPct,
                            percentage(Judgement.LeastChangePct))},
           {"Verdict", verdictWord(Own, Judgement), Word,
            Judgement.failsGate()                  ? Style::Warning
            : Judgement.Verdict == Verdict::Faster ? Style::Good
                                                   : Style::Plain}});
    Result.add(std::move(Cells));
  }
  return Result;
}

std::string benchMethodPhrase(const Assessment &Assessment) {
  std::string Text = "Figures are medians, with their 95% intervals.";
  if (Assessment.Baselines.empty())
    return Text;
  Text += " Relative is above 1 where this run is better.";
  if (Assessment.IsExact)
    return Text + " Verdicts rest on exact counts and vectorization alone.";
  Text += " A verdict needs significance and a change beyond the threshold";
  bool Drifts = any_of(Assessment.Rows, [](const Row &Own) {
    return any_of(Own.By, [&](const Judgement &Judgement) {
      return Judgement.LeastChangePct > Own.Own.ThresholdPct;
    });
  });
  return Text + (Drifts ? ". Within the limit, which allows for drift and "
                          "load, it is inconclusive unless exact counts agree."
                        : ".");
}

} // namespace loopreport::views::text
