//===- Experiment.cpp - Building, checking and timing variants ------------===//

#include "tools/tune/Experiment.h"

#include "tools/stats/Ratios.h"

#include <chrono>
#include <cmath>

using namespace llvm;

namespace loopreport::tune {
namespace {

/// A run is given up after so many times the untouched one's, and some seconds.
constexpr double MostSlowdown = 10;
constexpr double SlackSeconds = 10;

struct RunTimes {
  double Seconds = 0;
  std::vector<Figure> Loops;
};

void record(const RunTimes &Own, const RunTimes &Untouched, Candidate &Into) {
  auto Add = [](PairedTimes &To, double Before, double After) {
    To.Untouched.push_back(Before);
    To.Changed.push_back(After);
  };
  Add(Into.Program, Untouched.Seconds, Own.Seconds);
  Into.Loops.resize(Untouched.Loops.size());
  for (auto [To, Before, After] : zip(Into.Loops, Untouched.Loops, Own.Loops))
    if (Before && After)
      Add(To, *Before, *After);
}

} // namespace

Speedup PairedTimes::speedup(double Alpha, double MinEffect) const {
  // A wider interval than this does not show that two builds are alike.
  constexpr double MaxWidth = 1.2;
  if (Changed.size() < 2)
    return {};
  // At an alpha of 1 the interval shrinks to the estimate.
  return Speedup::fromInterval(stats::pairedRatio(Untouched, Changed, 1).Low,
                               stats::pairedRatio(Untouched, Changed, Alpha),
                               {.MinEffect = MinEffect, .MaxWidth = MaxWidth});
}

double PairedTimes::promise() const {
  return Changed.empty() ? 1 : *min_element(Untouched) / *min_element(Changed);
}

Error nondeterminismError(const Difference &Found) {
  return createStringError(
      "two runs of the untouched build differ: " + Found.First +
      ". Leave out such lines with --ignore REGEX, allow for rounding with "
      "--tolerance, or "
      "give your own --check");
}

Error Experiment::round(ArrayRef<Candidate *> All,
                        function_ref<void()> BeforeEach) {
  auto Began = std::chrono::steady_clock::now();
  // Null stands for the untouched build.
  std::vector<Candidate *> Order = {nullptr};
  copy_if(All, std::back_inserter(Order),
          [](const Candidate *Each) { return Each->Failure.empty(); });
  bool TimesLoops =
      any_of(drop_begin(Order), std::mem_fn(&Candidate::TimesLoops));
  std::ranges::shuffle(Order, Shuffler);

  std::map<Candidate *, RunTimes> Readings;
  for (Candidate *Each : Order) {
    BeforeEach();
    if (Error Failure = Builder.putInPlace(Each ? Each->Made : Untouched))
      return Failure;
    launch::JobResult Ended =
        Runs.run(MostSlowdown * RunSeconds + SlackSeconds, Sampled);
    std::optional<Difference> Differs =
        Ended.Failure.empty() ? Verifier.verify() : std::nullopt;
    if (launch::Pool::interruption())
      return createStringError("interrupted");
    if (!Each && Differs)
      return nondeterminismError(*Differs);
    if (!Each && !Ended.Failure.empty())
      return createStringError("a later run of the untouched build " +
                               Ended.Failure);
    if (Each && !Each->Differs)
      Each->Differs = Differs;
    if (!Ended.Failure.empty())
      Each->Failure = Ended.Failure;
    else
      Readings[Each] = {Ended.Seconds,
                        Sampled && (Each ? Each->TimesLoops : TimesLoops)
                            ? Runs.secondsIn(Loops)
                            : std::vector<Figure>(Loops.size())};
  }
  for (const auto &[Each, Own] : Readings)
    if (Each)
      record(Own, Readings.at(nullptr), *Each);
  CostSeconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - Began)
          .count() /
      Order.size();
  return Error::success();
}

} // namespace loopreport::tune
