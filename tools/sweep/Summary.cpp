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
std::vector<uint32_t> groupsOf(const Column &By, const Launches &All) {
  StringMap<uint32_t> Numbers;
  std::vector<uint32_t> Groups;
  Groups.reserve(All.Points.size());
  for (size_t Point : All.Points)
    Groups.push_back(Numbers.try_emplace(By.Values[Point].Text, Numbers.size())
                         .first->second);
  return Groups;
}

std::pair<Influence::Level, Influence::Level> extremesOf(const Column &By,
                                                         const Launches &All) {
  std::map<std::string, std::vector<double>> ByValue;
  for (auto [Point, Values] : zip(All.Points, All.Values))
    append_range(ByValue[By.Values[Point].Text], Values);
  std::vector<Influence::Level> Levels;
  Levels.reserve(ByValue.size());
  for (const auto &[Value, Results] : ByValue)
    Levels.push_back({Value, stats::median(Results)});
  auto [Low, High] = std::ranges::minmax(Levels, {}, &Influence::Level::Result);
  return {Low, High};
}

void addInfluences(const Table &Of, const Launches &All, Summary &Into) {
  std::vector<std::vector<double>> Logs = All.Values;
  for (std::vector<double> &Values : Logs)
    for (double &Each : Values)
      Each = std::log(Each);
  stats::Variation Whole(Logs);
  // A few disturbed launches hide an effect from the logarithms, and too few
  // launches hide it from the ranks.
  stats::Variation Ranked(stats::ranksOf(All.Values));
  auto PValueOf = [&](ArrayRef<uint32_t> Groups) {
    return 2 * std::min(Whole.of(Groups).PValue, Ranked.of(Groups).PValue);
  };
  std::set<std::vector<uint32_t>> Seen = {std::vector<uint32_t>(Logs.size())};
  std::vector<double> PValues;
  for (const Column &Each : Of.Columns) {
    if (Each.Is != Role::Parameter && Each.Is != Role::Implied)
      continue;
    auto [Groups, New] = Seen.insert(groupsOf(Each, All));
    if (!New)
      continue;
    auto [Low, High] = extremesOf(Each, All);
    Into.Influences.push_back(
        {Each.Name, Whole.of(*Groups).Share, false, Low, High});
    PValues.push_back(PValueOf(*Groups));
  }
  // Bonferroni's correction, over these and the test of the points themselves.
  double Limit = FamilyAlpha / (PValues.size() + 1);
  Into.NoiseShare = Whole.noiseShare();
  Into.PointsDiffer = PValueOf(to_vector(seq<uint32_t>(Logs.size()))) < Limit;
  for (auto [Each, PValue] : zip(Into.Influences, PValues))
    Into.PointsDiffer |= Each.Significant = PValue < Limit;
  sort(Into.Influences, [](const Influence &A, const Influence &B) {
    return std::tie(B.Share, A.Parameter) < std::tie(A.Share, B.Parameter);
  });
}

} // namespace

Summary summarize(const Table &Of) {
  Summary Made;
  if (const Column *Status = Of.find("status"))
    for (const Cell &Each : Status->Values)
      ++Made.Statuses[Each.Text];
  Made.Measure = Of.find("tsc_samples") ? "tsc" : "time";
  const Column *Samples = Of.find(Made.Measure + "_samples");
  const Column *Overhead = Of.find("overhead_" + Made.Measure);
  Launches All;
  std::vector<double> Medians;
  std::vector<double> Overheads;
  for (size_t Point = 0; Samples && Point < Of.Points; ++Point) {
    std::vector<double> Values = Samples->Values[Point].asNumbers();
    if (Values.empty() || *min_element(Values) <= 0)
      continue;
    Made.MostLaunches = std::max(Made.MostLaunches, Values.size());
    Medians.push_back(stats::median(Values));
    if (std::optional<double> Cost =
            Overhead ? Overhead->Values[Point].asNumber() : std::nullopt)
      Overheads.push_back(*Cost);
    All.Points.push_back(Point);
    All.Values.push_back(std::move(Values));
  }
  Made.Measured = Medians.size();
  if (Medians.empty())
    return Made;
  auto [Low, High] = std::ranges::minmax_element(Medians);
  Made.Fastest = {describePoint(Of, All.Points[Low - Medians.begin()]), *Low};
  Made.Slowest = {describePoint(Of, All.Points[High - Medians.begin()]), *High};
  if (!Overheads.empty())
    Made.Overhead = stats::median(Overheads);
  addInfluences(Of, All, Made);
  return Made;
}

} // namespace loopreport::sweep
