//===- Query.cpp - The part of a Comparison that was asked for ------------===//

#include "tools/compare/Query.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace loopreport::compare {
namespace {

/// What a concise comparison keeps: so many rows, of those that take this share
/// of the hottest one's time in some run.
constexpr size_t ConciseRows = 12;
constexpr double ConcisePct = 1;
constexpr size_t ConciseDescribed = 5;

using Passing = std::vector<DenseSet<uint32_t>>;

/// Returns the rows that pass and are not kept.
std::vector<uint32_t>
keep(std::vector<uint32_t> &Kept, ArrayRef<Row> Rows, const Passing &ByRun,
     size_t Limit, function_ref<bool(const Row &, size_t Run)> Matters) {
  std::vector<uint32_t> Rest;
  for (auto [Place, Row] : enumerate(Rows)) {
    bool Passes = false;
    bool Wanted = false;
    for (auto [Run, Own] : enumerate(Row.Cells))
      if (Own.Index) {
        Passes |= ByRun[Run].contains(*Own.Index);
        Wanted |= Matters(Row, Run);
      }
    if (Passes)
      (Wanted && Kept.size() < Limit ? Kept : Rest).push_back(Place);
  }
  return Rest;
}

bool isHot(const report::Time &Own, const report::Time &Hottest) {
  return Own.Samples && 100 * Own.MaxThread >= ConcisePct * Hottest.MaxThread;
}

bool hasChanged(const Row &Row) {
  return any_of(Row.Cells,
                [](const Cell &Own) { return !Own.Changes.empty(); });
}

} // namespace

Expected<Selection> select(const Comparison &From, const report::Query &Asked) {
  report::Query Filters = Asked;
  Filters.Top.reset();
  Filters.Concise = false;
  Passing Loops(From.Runs.size());
  Passing Functions(From.Runs.size());
  std::vector<std::string> Problems;
  for (auto [Run, Contender] : enumerate(From.Runs)) {
    Expected<report::Selection> Own =
        report::select(*Contender.Report, Filters);
    if (!Own) {
      Problems.push_back(toString(Own.takeError()));
      continue;
    }
    Loops[Run].insert(Own->Loops.begin(), Own->Loops.end());
    Functions[Run].insert(Own->Functions.begin(), Own->Functions.end());
  }
  if (Problems.size() == From.Runs.size())
    return createStringError(Problems[From.Reference]);
  // After an edit, one line can name a different loop in each run.
  if (Asked.Loop && !Loops[From.Reference].empty())
    for (auto [Run, Own] : enumerate(Loops))
      if (Run != From.Reference)
        Own.clear();

  Selection Chosen;
  Chosen.Shown = Asked.Shown;
  Chosen.InFull = Asked.Loop.has_value();
  bool Concise = Asked.Concise && !Asked.Top && !Asked.Loop;
  if (!Asked.Brief)
    Chosen.Described = Concise ? ConciseDescribed : SIZE_MAX;
  size_t Limit = Asked.Top.value_or(Concise ? ConciseRows : SIZE_MAX);
  auto LoopMatters = [&](const Row &Row, size_t Run) {
    const report::Report &Whole = *From.Runs[Run].Report;
    const std::optional<report::Time> &Spent = From.loop(Row, Run)->Timing;
    // Where there are too few samples to rank them, counts may still tell.
    return !Concise ||
           (Whole.Totals.Samples * ConcisePct < 100 && hasChanged(Row)) ||
           (Spent &&
            isHot(*Spent, Whole.Loops.front().Timing.value_or(report::Time())));
  };
  std::vector<uint32_t> Rest =
      keep(Chosen.Loops, From.Loops, Loops, Limit, LoopMatters);
  Chosen.MoreLoops = Rest.size();
  Chosen.MoreThatChanged = count_if(
      Rest, [&](uint32_t Place) { return hasChanged(From.Loops[Place]); });
  Chosen.MoreFunctions =
      keep(Chosen.Functions, From.Functions, Functions, Limit,
           [&](const Row &Row, size_t Run) {
             return !Concise ||
                    isHot(From.function(Row, Run)->Timing,
                          From.Runs[Run].Report->Functions.front().Timing);
           })
          .size();
  return Chosen;
}

report::Selection partOf(const Comparison &From, const Selection &Chosen,
                         size_t Run) {
  report::Selection Own = cantFail(report::select(*From.Runs[Run].Report, {}));
  auto IndicesOf = [&](ArrayRef<Row> Rows, ArrayRef<uint32_t> Places) {
    std::vector<uint32_t> All;
    for (uint32_t Place : Places)
      if (std::optional<uint32_t> Index = Rows[Place].Cells[Run].Index)
        All.push_back(*Index);
    sort(All);
    return All;
  };
  Own.Loops = IndicesOf(From.Loops, Chosen.Loops);
  Own.Functions = IndicesOf(From.Functions, Chosen.Functions);
  erase_if(Own.Bodies,
           [&](uint32_t Index) { return !is_contained(Own.Functions, Index); });
  Own.Described = Own.Loops.size();
  erase_if(Own.Leads, [&](report::Lead Lead) {
    return !is_contained(Lead.OfFunction ? Own.Functions : Own.Loops,
                         Lead.Subject);
  });
  return Own;
}

} // namespace loopreport::compare
