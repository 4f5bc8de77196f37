//===- Summary.cpp - What explains the results ----------------------------===//

#include "tools/sweep/Summary.h"

#include "tools/stats/Effects.h"
#include "tools/stats/Ranks.h"
#include "tools/stats/Spread.h"
#include "tools/sweep/Points.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringMap.h"

#include <cmath>
#include <map>
#include <set>

using namespace llvm;

namespace loopreport::sweep {
namespace {

constexpr double FamilyAlpha = 0.01;

/// The points that were measured.
struct Launches {
  std::vector<size_t> Points;
  std::vector<std::vector<double>> Values;
};

/// Numbers the values of a column in order of appearance, so that two columns
/// that tell the same points apart give the same numbers.
std::vector<uint32_t> groupsOf(const Column &Column, const Launches &All) {
  StringMap<uint32_t> Numbers;
  std::vector<uint32_t> Groups;
  Groups.reserve(All.Points.size());
  for (size_t Point : All.Points)
    Groups.push_back(
        Numbers.try_emplace(Column.Values[Point].Text, Numbers.size())
            .first->second);
  return Groups;
}

std::pair<Influence::Level, Influence::Level> extremesOf(const Column &Column,
                                                         const Launches &All) {
  std::map<std::string, std::vector<double>> ByValue;
  for (auto [Point, Values] : zip(All.Points, All.Values))
    append_range(ByValue[Column.Values[Point].Text], Values);
  std::vector<Influence::Level> Levels;
  Levels.reserve(ByValue.size());
  for (const auto &[Value, Results] : ByValue)
    Levels.push_back({Value, stats::median(Results)});
  auto [Low, High] = std::ranges::minmax(Levels, {}, &Influence::Level::Result);
  return {Low, High};
}

void addInfluences(const Table &Table, const Launches &All, Summary &Summary) {
  std::vector<std::vector<double>> Logs = All.Values;
  for (std::vector<double> &Values : Logs)
    for (double &Value : Values)
      Value = std::log(Value);
  stats::Variation Whole(Logs);
  // A few disturbed launches hide an effect from the logarithms, and too few
  // launches hide it from the ranks.
  stats::Variation Ranked(stats::ranksOf(All.Values));
  auto PValueOf = [&](ArrayRef<uint32_t> Groups) {
    return 2 * std::min(Whole.of(Groups).PValue, Ranked.of(Groups).PValue);
  };
  std::set<std::vector<uint32_t>> Seen = {std::vector<uint32_t>(Logs.size())};
  std::vector<double> PValues;
  for (const Column &Column : Table.Columns) {
    if (Column.Purpose != Role::Parameter && Column.Purpose != Role::Implied)
      continue;
    auto [Groups, New] = Seen.insert(groupsOf(Column, All));
    if (!New)
      continue;
    auto [Low, High] = extremesOf(Column, All);
    Summary.Influences.push_back(
        {Column.Name, Whole.of(*Groups).Share, false, Low, High});
    PValues.push_back(PValueOf(*Groups));
  }
  // Bonferroni's correction, over these and the test of the points themselves.
  double Limit = FamilyAlpha / (PValues.size() + 1);
  Summary.NoiseShare = Whole.noiseShare();
  Summary.PointsDiffer =
      PValueOf(to_vector(seq<uint32_t>(Logs.size()))) < Limit;
  for (auto [Influence, PValue] : zip(Summary.Influences, PValues))
    Summary.PointsDiffer |= Influence.Significant = PValue < Limit;
  sort(Summary.Influences, [](const Influence &A, const Influence &B) {
    return std::tie(B.Share, A.Parameter) < std::tie(A.Share, B.Parameter);
  });
}

} // namespace

Summary summarize(const Table &Table) {
  Summary Summary;
  if (const Column *Status = Table.find("status"))
    for (const Cell &Cell : Status->Values)
      ++Summary.Statuses[Cell.Text];
  Summary.Measure = Table.find("tsc_samples") ? "tsc" : "time";
  const Column *Samples = Table.find(Summary.Measure + "_samples");
  const Column *Overhead = Table.find("overhead_" + Summary.Measure);
  Launches All;
  std::vector<double> Medians;
  std::vector<double> Overheads;
  for (size_t Point = 0; Samples && Point < Table.Points; ++Point) {
    std::vector<double> Values = Samples->Values[Point].asNumbers();
    if (Values.empty() || *min_element(Values) <= 0)
      continue;
    Summary.MostLaunches = std::max(Summary.MostLaunches, Values.size());
    Medians.push_back(stats::median(Values));
    if (std::optional<double> Cost =
            Overhead ? Overhead->Values[Point].asNumber() : std::nullopt)
      Overheads.push_back(*Cost);
    All.Points.push_back(Point);
    All.Values.push_back(std::move(Values));
  }
  Summary.Measured = Medians.size();
  if (Medians.empty())
    return Summary;
  auto [Low, High] = std::ranges::minmax_element(Medians);
  Summary.Fastest = {describePoint(Table, All.Points[Low - Medians.begin()]),
                     *Low};
  Summary.Slowest = {describePoint(Table, All.Points[High - Medians.begin()]),
                     *High};
  if (!Overheads.empty())
    Summary.Overhead = stats::median(Overheads);
  addInfluences(Table, All, Summary);
  return Summary;
}

} // namespace loopreport::sweep
