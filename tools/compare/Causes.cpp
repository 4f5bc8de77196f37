//===- Causes.cpp - What explains a difference in time --------------------===//
//
// Self times are used, since those add up. Where one run has an inner loop's
// code as part of the loop around it, the other's two are taken together.
// Waiting and time off the CPU are in no loop's self time, and get rows too.
//
//===----------------------------------------------------------------------===//

#include "tools/compare/Speedups.h"
#include "tools/compare/Steps.h"
#include "tools/report/Query.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::compare {
namespace {

constexpr size_t MostCauses = 8;
constexpr size_t MostReasons = 4;
/// A cause changes at least this share of the longer run's time.
constexpr double LeastShare = 0.01;
/// A cause with this share of a significant difference in wall time is listed
/// even if its own change is not significant.
constexpr double TellingShare = 0.15;
/// A thread can lose this much to one turn of another program.
constexpr double LeastIdleSeconds = 0.01;

/// One row's own time in the reference and in the other run.
struct SelfTimes {
  std::array<Evidence, 2> Times;
  /// Of the loops that were taken together with it.
  std::vector<std::string> Merged;
};

class Explainer {
public:
  Explainer(Comparison &In, size_t Run) : In(In), Runs({In.Reference, Run}) {
    for (size_t Side : {0, 1}) {
      RowOf[Side].resize(reportOf(Side).Loops.size());
      for (auto [Place, Row] : enumerate(In.Loops))
        if (std::optional<uint32_t> Index = Row.Cells[Runs[Side]].Index)
          RowOf[Side][*Index] = Place;
    }
  }

  void run() {
    Contender &Own = In.Runs[Runs[1]];
    Own.Unexplained = difference();
    if (reportOf(0).timesLoops() && reportOf(1).timesLoops())
      Own.Causes = loopCauses();
    for (const Cause &Loop : Own.Causes)
      Own.Unexplained -= Loop.To - Loop.From;
    for (const Cause &Idle : idleCauses(Own.Unexplained)) {
      Own.Causes.push_back(Idle);
      Own.Unexplained -= Idle.To - Idle.From;
    }
  }

private:
  double wallOf(size_t Side) const {
    return *In.Runs[Runs[Side]].Whole.Seconds;
  }
  double difference() const { return wallOf(1) - wallOf(0); }
  double longerWall() const { return std::max(wallOf(0), wallOf(1)); }

  bool isTelling(double Change) const {
    return In.Runs[Runs[1]].Whole.Gain->showsChange() &&
           Change / difference() >= TellingShare;
  }

  std::vector<Cause> loopCauses() {
    for (size_t Side : {0, 1})
      charge(Side);
    std::vector<Cause> Causes;
    for (const auto &[Place, SelfTimes] : TimesByRow) {
      double From = SelfTimes.Times[0].seconds();
      double To = SelfTimes.Times[1].seconds();
      if (std::abs(To - From) >= LeastShare * longerWall() &&
          (isTelling(To - From) ||
           judge(SelfTimes.Times[0], SelfTimes.Times[1], In).showsChange()))
        Causes.push_back({Cause::Kind::Loop, Place, From, To,
                          why(In.Loops[Place], SelfTimes)});
    }
    sort(Causes, [](const Cause &A, const Cause &B) {
      return std::pair(std::abs(B.To - B.From), A.Row) <
             std::pair(std::abs(A.To - A.From), B.Row);
    });
    Causes.resize(std::min(Causes.size(), MostCauses));
    return Causes;
  }

  /// Those that explain some of the Rest that the loops leave. A wait for
  /// another thread's slower loop is in that loop's row already.
  std::vector<Cause> idleCauses(double Rest) const {
    std::vector<Cause> Causes;
    double Sum = 0;
    auto Consider = [&](Cause::Kind Source, Figure Contender::*Member,
                        StringRef Why) {
      Figure From = In.Runs[Runs[0]].*Member;
      Figure To = In.Runs[Runs[1]].*Member;
      if (!From || !To)
        return;
      double Size = std::abs(*To - *From);
      if (Size < std::max(LeastShare * longerWall(), LeastIdleSeconds) ||
          (!isTelling(*To - *From) && 100 * Size < In.NoisePct * longerWall()))
        return;
      Causes.push_back({Source, std::nullopt, *From, *To, Why.str()});
      Sum += *To - *From;
    };
    Consider(Cause::Kind::Waiting, &Contender::Waiting,
             "the busiest thread's time in OpenMP's waits, MPI and spin loops");
    Consider(Cause::Kind::OffCpu, &Contender::OffCpu,
             "the busiest thread's time asleep, blocked or waiting for a core");
    auto Explains = [&](double Change) {
      return std::abs(Rest - Change) < std::abs(Rest);
    };
    if (Explains(Sum))
      return Causes;
    // One may have turned into the other, which explains nothing but is true.
    if (Causes.size() == 2 && 100 * std::abs(Sum) < In.NoisePct * longerWall())
      return Causes;
    erase_if(Causes,
             [&](const Cause &Idle) { return !Explains(Idle.To - Idle.From); });
    return Causes;
  }

  const Report &reportOf(size_t Side) const {
    return *In.Runs[Runs[Side]].Report;
  }

  /// The other run's loop for one of Side's; null if it has none.
  const Loop *twinOf(size_t Side, uint32_t Index) const {
    return In.loop(In.Loops[RowOf[Side][Index]], Runs[1 - Side]);
  }

  /// The loop whose twin has this one's time in the other run. Without the
  /// plugin, a loop that was unrolled is not listed at all.
  uint32_t hostOf(size_t Side, uint32_t Index) const {
    bool Unlisted = false;
    for (std::optional<uint32_t> At = Index; At;
         At = reportOf(Side).Loops[*At].Parent) {
      const Loop *Twin = twinOf(Side, *At);
      if (Twin && isTimed(*Twin, reportOf(1 - Side)))
        return Unlisted && Twin->Described ? Index : *At;
      Unlisted |= !Twin;
    }
    return Index;
  }

  void charge(size_t Side) {
    SelfTimes Empty = {
        {Evidence::none(reportOf(0)), Evidence::none(reportOf(1))}, {}};
    for (auto [Index, Loop] : enumerate(reportOf(Side).Loops)) {
      if (!Loop.Timing || (!Loop.Timing->Samples && !Loop.Repeated.Stability))
        continue;
      uint32_t Host = hostOf(Side, Index);
      SelfTimes &Into =
          TimesByRow.try_emplace(RowOf[Side][Host], Empty).first->second;
      Into.Times[Side].add(*Loop.Timing, &Readings::Self);
      if (Host != Index)
        Into.Merged.push_back(label(Loop));
    }
  }

  std::string why(const Row &Row, const SelfTimes &Own) const {
    const Loop *Before = In.loop(Row, Runs[0]);
    const Loop *After = In.loop(Row, Runs[1]);
    if (!Before || !After)
      return "only in " + In.Runs[Runs[After != nullptr]].Label;
    std::vector<std::string> Parts;
    bool Faster = Own.Times[1].seconds() < Own.Times[0].seconds();
    for (const Change &Change : Row.Cells[Runs[1]].Changes)
      if (Parts.size() < MostReasons && Change.Helps != !Faster)
        Parts.push_back(Change.Message);
    if (!Own.Merged.empty())
      Parts.push_back("with " +
                      join(ArrayRef(Own.Merged).take_front(MostReasons), ", ") +
                      ", which only one run has as a loop");
    if (!Parts.empty())
      return join(Parts, "; ");
    if (Before->Code && After->Code && Before->Code->Machine &&
        After->Code->Machine)
      if (uint32_t From = Before->Code->Machine->Instructions,
          To = After->Code->Machine->Instructions;
          From != To)
        return formatv("its code has {0} instructions, was {1}", To, From);
    bool Counted = Before->Work.Iterations && After->Work.Iterations &&
                   !Before->Repeated.CountsVary && !After->Repeated.CountsVary;
    return Counted ? "the same counts, and no change seen in its code"
                   : "no change seen in its code; its counts may differ";
  }

  Comparison &In;
  /// The reference, and the other.
  std::array<size_t, 2> Runs;
  /// By the index of a loop.
  std::array<std::vector<uint32_t>, 2> RowOf;
  std::map<uint32_t, SelfTimes> TimesByRow;
};

} // namespace

void explain(Comparison &Comparison, size_t Run) {
  Explainer(Comparison, Run).run();
}

} // namespace loopreport::compare
