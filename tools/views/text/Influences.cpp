//===- Influences.cpp - A sweep's summary in words ------------------------===//

#include "tools/views/text/Influences.h"

#include "tools/support/Strings.h"
#include "tools/views/text/Numbers.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace llvm;
using loopreport::sweep::Influence;
using loopreport::sweep::Summary;

namespace loopreport::views::text {
namespace {

constexpr size_t MostInfluences = 8;
/// If the harness takes more than this share of the fastest point's time, the
/// summary warns of it.
constexpr double MostOverheadShare = 0.2;

std::string amount(double Value, const Summary &About) {
  if (About.Measure == "tsc")
    return scaled(Value) + " ticks";
  constexpr const char *Units[] = {" s", " ms", " us", " ns"};
  size_t Unit = 0;
  for (; Value < 0.9995 && Unit + 1 < std::size(Units); ++Unit)
    Value *= 1000;
  return number(Value) + Units[Unit];
}

std::string distinct(const sweep::Table &Table, StringRef Title) {
  std::set<std::string> All;
  if (const sweep::Column *Found = Table.find(Title))
    for (const sweep::Cell &Cell : Found->Values)
      All.insert(Cell.Text);
  All.erase("");
  return join(All, ", ");
}

} // namespace

std::vector<std::pair<std::string, std::string>>
sweepFacts(const sweep::Table &Table, const Summary &About) {
  std::string Points = grouped(Table.Points);
  if (About.Measured)
    Points += ", with " + counted(About.MostLaunches, "launch", "launches") +
              " each, on CPU " + distinct(Table, "cpu") + " of " +
              distinct(Table, "host");
  for (const auto &[Status, Count] : About.Statuses)
    if (Status != "ok")
      Points += "; " + grouped(Count) + " " + Status;
  std::vector<std::pair<std::string, std::string>> All = {{"Points", Points}};
  if (About.Measured == 1)
    All.emplace_back("A step", amount(About.Fastest.Result, About));
  else if (About.Measured)
    for (const auto &[Label, Level] : {std::pair("Fastest", About.Fastest),
                                       std::pair("Slowest", About.Slowest)})
      All.emplace_back(Label, amount(Level.Result, About) + " a step, at " +
                                  Level.Value);
  if (About.Overhead)
    All.emplace_back(
        "Harness",
        amount(*About.Overhead, About) + " for an empty step, not subtracted" +
            (*About.Overhead > MostOverheadShare * About.Fastest.Result
                 ? "; the fastest steps do too little to stand clear of it"
                 : ""));
  return All;
}

std::string sweepVerdict(const Summary &About) {
  if (About.Measured < 2)
    return "";
  auto Best = find_if(About.Influences, [](const Influence &Influence) {
    return Influence.Significant;
  });
  if (Best != About.Influences.end())
    return Best->Parameter + " explains " + percentage(100 * Best->Share) +
           " of the variation in " + About.Measure +
           (About.NoiseShare ? ", and noise between launches " +
                                   percentage(100 * *About.NoiseShare)
                             : "") +
           ".";
  if (!About.NoiseShare)
    return "No parameter stands out, and one launch a point cannot tell a "
           "difference from noise; raise nexec.";
  if (About.PointsDiffer)
    return "The points differ, but by no single parameter: only their "
           "combinations matter.";
  if (About.NoiseShare < 0.5)
    return "The points seem to differ, but there are too few launches to be "
           "sure; raise nexec.";
  return "It is all noise: the points differ no more than the launches of one "
         "point do.";
}

Table influenceTable(const Summary &About) {
  using enum Table::Kind;
  Table Table;
  std::vector<std::string> Silent;
  size_t Significant = 0;
  auto Named = [](const std::string &Value) {
    return Value.empty() ? std::string("(none)") : Value;
  };
  for (const Influence &Influence : About.Influences)
    if (!Influence.Significant)
      Silent.push_back(Influence.Parameter);
    else if (++Significant <= MostInfluences)
      Table.add({{"Parameter", Influence.Parameter, Name},
                 {"Explains", percentage(100 * Influence.Share)},
                 {"Lowest at", Named(Influence.Lowest.Value), Name},
                 {"Median", amount(Influence.Lowest.Result, About)},
                 {"Highest at", Named(Influence.Highest.Value), Name},
                 {"Median", amount(Influence.Highest.Result, About)}});
  if (Significant > MostInfluences)
    Table.note("And " + grouped(Significant - MostInfluences) +
               " more that explain less.");
  if (Significant && !Silent.empty())
    Table.note("No effect that stands out from the noise, taken alone: " +
               join(Silent, ", ") + ".");
  return Table;
}

} // namespace loopreport::views::text
