//===- Differential.cpp - What the variants of a loop say limits it -------===//

#include "tools/report/Differential.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace loopreport::format;
using loopreport::profile::ProbedReplay;

namespace loopreport::report {
namespace {

/// A part limits the loop if it is this much faster without it.
constexpr double LeastGain = 1.3;
/// A replay represents the loop unless it is this many times faster, or slower.
constexpr double MostGap = 1.6;
constexpr double MostLag = 1.4;
/// The variant in L1 has a few more instructions, to find its slots.
constexpr double MostL1Lag = 2;

std::string whyNotTimed(const ProbedReplay &ProbedReplay) {
  if (!ProbedReplay.Facts.Refusal.empty())
    return ProbedReplay.Facts.Refusal;
  switch (ProbedReplay.Record.Outcome) {
  case ReplayOutcome::NotTried:
    return "it ran too few iterations";
  case ReplayOutcome::NoChild:
    return "no child process could be made to run it in";
  case ReplayOutcome::Unprotected:
    return "the program's shared memory could not be put out of its reach";
  case ReplayOutcome::WritesShared:
    return "it writes memory that is shared with a file or another process";
  case ReplayOutcome::TookTooLong:
    return "its replay took over two minutes";
  default:
    return "its replay crashed, as when its data has been freed or it cannot "
           "run twice";
  }
}

Figure cyclesInProgram(const Loop &Loop, const Version &Main, const Run &Ran) {
  if (!Ran.ClockGHz || !Loop.GBytes || !Loop.Timing->supportsRates() ||
      !Main.Self || !(Main.Work.Iterations > 0U))
    return std::nullopt;
  return *Main.Self * *Ran.ClockGHz * 1e9 / *Main.Work.Iterations;
}

std::string times(double Factor) { return formatv("{0:F1}x", Factor); }

void blameMemory(Differential &Timed, const facts::Strides &Streams) {
  Timed.By = Bound::Memory;
  Timed.Speedup = *Timed.Original / *Timed.InL1;
  Timed.Verdict =
      "memory-bound: " + times(*Timed.Speedup) + " faster with data in L1";
  Timed.Cause = "streaming";
  // An access that a prefetcher follows costs less than this.
  constexpr double MissCycles = 2;
  double Waited = *Timed.Original - *Timed.InL1;
  if (Streams.Indirect && Waited >= MissCycles * Streams.Indirect) {
    Timed.Cause = "irregular";
    Timed.Verdict += "; its addresses are irregular, so it waits for latency";
  } else if (Streams.Unknown || Streams.Constant) {
    Timed.Cause = "strided";
    Timed.Verdict += "; its accesses are strided";
  }
}

void blameCore(Differential &Timed) {
  auto GainOf = [&](Figure Without) {
    return Without ? *Timed.InL1 / *Without : 1;
  };
  auto Blame = [&](Bound Bound, StringRef Cause, double Gain,
                   StringRef Without) {
    Timed.By = Bound;
    Timed.Cause = Cause;
    Timed.Speedup = Gain;
    Timed.Verdict =
        formatv("{0}-bound: {1} faster {2}",
                BoundNames[static_cast<size_t>(Bound)], times(Gain), Without);
  };
  double Unchained = GainOf(Timed.Unchained);
  double Undivided = GainOf(Timed.Undivided);
  double Arithmetic = *Timed.ArithmeticOnly;
  double Accesses = Timed.AccessesOnly.value_or(0);
  if (Unchained >= std::max(LeastGain, Undivided)) {
    Blame(Bound::Latency, "chain", Unchained,
          "if no iteration waits for an earlier one");
  } else if (Undivided >= LeastGain) {
    Blame(Bound::Compute, "divides", Undivided,
          "with multiplies for its divides and square roots");
  } else if (!Timed.AccessesOnly) {
    Timed.By = Bound::Compute;
    Timed.Cause = "arithmetic";
    Timed.Verdict = "compute-bound: it does not touch memory";
  } else if (Arithmetic >= LeastGain * Accesses) {
    Blame(Bound::Compute, "arithmetic", *Timed.Original / Accesses,
          "without its arithmetic");
  } else if (Accesses >= LeastGain * Arithmetic) {
    Blame(Bound::LoadStore, "accesses", *Timed.Original / Arithmetic,
          "without its loads and stores, though their data is at hand");
  } else {
    Timed.By = Bound::Balanced;
    Timed.Verdict = "balanced: its arithmetic and its accesses take about as "
                    "long as each other";
  }
}

} // namespace

void classify(Differential &Timed, const facts::Strides &Streams) {
  if (Timed.InProgram && *Timed.Original > MostLag * *Timed.InProgram) {
    Timed.By = Bound::Unclear;
    Timed.Verdict = "inconclusive; its replay takes " +
                    times(*Timed.Original / *Timed.InProgram) +
                    " as long as it does in the program, as when running it "
                    "again changes its data";
    return;
  }
  // Taking a part out of a loop cannot slow it down.
  if (std::max(Timed.ArithmeticOnly, Timed.AccessesOnly) >
          MostLag * *Timed.Original ||
      std::max(Timed.Unchained, Timed.Undivided) > MostLag * *Timed.InL1 ||
      *Timed.InL1 > MostL1Lag * *Timed.Original) {
    Timed.By = Bound::Unclear;
    Timed.Verdict = "inconclusive; a variant with less to do was slower, as "
                    "when another process disturbs the core";
    return;
  }
  bool StandsForLoop = !(Timed.InProgram > MostGap * *Timed.Original);
  // Without the accesses' own evidence, the gain could be the variant's doing.
  if (*Timed.Original >= LeastGain * *Timed.InL1 &&
      Timed.AccessesOnly > 0.5 * (*Timed.Original - *Timed.InL1)) {
    blameMemory(Timed, Streams);
  } else if (StandsForLoop) {
    blameCore(Timed);
  } else {
    Timed.By = Bound::Unclear;
    Timed.Verdict = "inconclusive";
  }
  if (!StandsForLoop)
    Timed.Verdict +=
        "; it takes " + times(*Timed.InProgram / *Timed.Original) +
        " as long in the program as when replayed, which page faults, other "
        "code's use of the caches, "
        "subnormal numbers or the probes of short entries can cause";
}

Differential judgeReplays(ArrayRef<const ProbedReplay *> Records,
                          const Loop &Loop, const Run &Ran) {
  Differential Judged;
  // Among several processes or copies, the longest replayed stretch is the best
  // evidence.
  auto Rank = [&](const ProbedReplay *ProbedReplay) {
    bool IsMain = !Loop.Versions.empty() &&
                  ProbedReplay->Facts.Kind == Loop.Versions.front().Kind &&
                  ProbedReplay->Facts.IterationsPerTrip ==
                      Loop.Versions.front().IterationsPerTrip.value_or(0);
    return std::tuple(IsMain,
                      ProbedReplay->Record.Outcome == ReplayOutcome::Timed,
                      ProbedReplay->Record.Trips);
  };
  const ProbedReplay &Best = **std::ranges::max_element(Records, {}, Rank);
  if (!std::get<0>(Rank(&Best))) {
    Judged.Refusal = "the version that does most of its work is no loop";
    return Judged;
  }
  uint64_t Iterations = Best.Record.Trips * Best.Facts.IterationsPerTrip;
  auto CyclesOf = [&](Variant Variant) -> Figure {
    uint64_t Cycles = Best.Record.Cycles[static_cast<size_t>(Variant)];
    return Cycles ? Figure(static_cast<double>(Cycles) / Iterations)
                  : std::nullopt;
  };
  if (Best.Record.Outcome != ReplayOutcome::Timed || !Iterations ||
      !CyclesOf(Variant::Original) || !CyclesOf(Variant::InL1) ||
      !CyclesOf(Variant::ArithmeticOnly)) {
    Judged.Refusal = whyNotTimed(Best);
    return Judged;
  }
  Judged.Kind = Best.Facts.Kind;
  Judged.Entries = Best.Record.Entries;
  Judged.Iterations = Iterations;
  Judged.Original = CyclesOf(Variant::Original);
  Judged.InL1 = CyclesOf(Variant::InL1);
  Judged.ArithmeticOnly = CyclesOf(Variant::ArithmeticOnly);
  Judged.AccessesOnly = CyclesOf(Variant::AccessesOnly);
  Judged.Unchained = CyclesOf(Variant::Unchained);
  Judged.Undivided = CyclesOf(Variant::Undivided);
  Judged.InProgram = cyclesInProgram(Loop, Loop.Versions.front(), Ran);
  classify(Judged, Loop.Code ? Loop.Code->strides() : facts::Strides());
  return Judged;
}

} // namespace loopreport::report
