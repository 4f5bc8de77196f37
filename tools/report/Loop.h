//===- Loop.h - A Report's loops and functions ------------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_REPORT_LOOP_H
#define LOOPREPORT_TOOLS_REPORT_LOOP_H

#include "tools/binary/Binary.h"
#include "tools/report/Caller.h"
#include "tools/report/Evidence.h"
#include "tools/report/Fix.h"
#include "tools/report/Hotspot.h"
#include "tools/report/LoopTrace.h"
#include "tools/stats/Spread.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>
#include <array>
#include <memory>

namespace loopreport::report {

using binary::Region;

/// The number of a thread or rank, and its seconds.
using Portion = std::pair<uint32_t, double>;

/// A time on the busiest thread, and the samples that it rests on.
struct Reading {
  double Seconds = 0;
  double Samples = 0;
};

struct Readings {
  Reading Self;
  Reading Total;
};

/// The samples of a loop or function.
struct Time {
  double Self = 0;
  double Total = 0;
  /// Two standard errors of Self: 2 Self / sqrt(Samples).
  Figure Error;
  /// Self, and Total, over all CPU time.
  double CoveragePct = 0;
  double TotalPct = 0;
  /// Coverage x the CPU time of the busiest thread.
  double Wall = 0;
  double MaxThread = 0;
  /// The same for MaxThread, by its share of the samples.
  Figure MaxThreadError;
  /// Wall and MaxThread for Total.
  double TotalWall = 0;
  double MaxThreadTotal = 0;
  double Deviation = 0;
  double DeviationCoveragePct = 0;
  uint64_t Threads = 0;
  uint64_t Samples = 0;
  uint64_t TotalSamples = 0;

  /// MaxThread over the mean of the run's threads, idle ones included.
  Figure Imbalance;
  double MaxRank = 0;
  /// Of Self, in order of number; only those with samples.
  std::vector<Portion> ByThread;
  std::vector<Portion> ByRank;
  /// One for each repeat of the run; empty unless one of them has a sample.
  std::vector<Readings> Repeats;

  Readings readings() const {
    return {{MaxThread, Self > 0 ? Samples * MaxThread / Self : 0},
            {MaxThreadTotal,
             Total > 0 ? TotalSamples * MaxThreadTotal / Total : 0}};
  }

  /// With fewer samples, a rate over this time could be out by half.
  static constexpr uint64_t SamplesForRates = 16;
  bool supportsRates() const { return Samples >= SamplesForRates; }
};

struct Callee {
  std::string Name;
  double Seconds = 0;
  /// Of the loop's self time.
  double SharePct = 0;
};

struct Remark {
  std::string Name;
  std::string Message;
  Location Where;
};

using Stream = facts::BasicStream<Location>;

/// One version's code; absent if it has none.
struct Shape {
  bool Vectorized = false;
  /// None also where only the machine code is known.
  facts::Vectorizer VectorizedBy = facts::Vectorizer::None;
  uint32_t Lanes = 1;
  /// Packed / Packable.
  Figure VectorRatioPct;
  /// BitsUsed / Packable / the CPU's vector bits, at most 100.
  Figure VectorLengthUsePct;
  Count Paths;
  std::optional<facts::Strides> Strides;
  /// The mean over streams of 1, 1, 0.75, 0.5 and 0, in the order of Strides.
  Figure AccessEfficiencyPct;
  /// The source's streams. The facts of release 0.1.0 list only strided ones.
  /// Machine has those of the instructions.
  std::vector<Stream> Streams;
  /// Null if its instructions could not be found.
  std::shared_ptr<const machine::Figures> Machine;
  /// The model's cycles for a trip, over the iterations in one.
  Figure ModelledCycles;

  bool vectorized() const { return Vectorized; }
  /// Whether it takes one iteration at a time, but mostly in vector
  /// instructions.
  bool isPacked() const { return !Vectorized && VectorRatioPct > 50.0; }
  /// All 0 if they are unknown.
  facts::Strides strides() const { return Strides.value_or(facts::Strides()); }
  /// The streams that are neither invariant nor unit.
  auto strided() const {
    return llvm::make_filter_range(Streams, [](const Stream &Candidate) {
      return isStrided(Candidate.Kind);
    });
  }
  const machine::Estimate *model() const {
    return Machine && Machine->Model ? &*Machine->Model : nullptr;
  }
};

struct Counts {
  Count Iterations;
  Count Flops;
  Count IntOps;
  Count Bytes;
};

struct AssemblyLine {
  machine::Line Code;
  /// Of the version's samples.
  Figure SamplesPct;
  /// Empty if its file cannot be trusted.
  std::string Source;
  /// Innermost first; empty unless it has samples.
  std::vector<binary::InlinedFrame> Frames;
};

struct Version {
  facts::VersionKind Kind = facts::VersionKind::Scalar;
  bool AlsoFallback = false;
  /// The function whose code holds it, and the calls that inlined it there.
  std::string Function;
  std::string Module;
  std::vector<Location> InlinedAt;
  Count IterationsPerTrip;
  std::optional<Shape> Code;
  Counts Work;
  /// Of the iterations of all versions.
  Figure IterationsPct;
  Figure Self;

  /// Its module, its index into that one's functions, and its tag.
  std::array<uint32_t, 3> Origin = {};
  /// From assemblyOf(), if a view shows it.
  std::vector<AssemblyLine> Listing;

  /// By the plugin or, less surely, by its instructions; 0 if neither tells.
  uint64_t likelyIterationsPerTrip() const {
    return IterationsPerTrip.value_or(
        Code && Code->Machine ? Code->Machine->IterationsPerTrip : 0);
  }
  /// Whether it runs when the vector code's run-time checks fail.
  bool isFallback() const {
    return AlsoFallback || Kind == facts::VersionKind::Fallback;
  }
};

/// What became of a loop, by the version that does most of its work.
enum class Status : uint8_t { Loop, Unrolled, LibraryCall, Deleted };

struct SourceLine {
  uint32_t Number = 0;
  std::string Text;
};

/// A loop's source. One of the two is empty.
struct SourceExcerpt {
  std::vector<SourceLine> Lines;
  std::string WhyAbsent;
};

/// How a loop differs between the repeats of a run.
struct Variation {
  /// Of Time::MaxThread.
  std::optional<stats::Spread> Stability;
  bool CountsVary = false;
};

struct Finding {
  std::string Id;
  /// Letters of CFDRI.
  std::string Categories;
  /// The evidence.
  std::string Message;
  /// Alternatives, the best first.
  std::vector<Fix> Fixes;
  /// Message without what Id already says; empty if that leaves it as it is.
  std::string Reason;
  /// The line to look at.
  Location Where;
  /// Estimated, for the loop's self time and for the whole run.
  Figure Speedup;
  Figure ProgramSpeedup;
  /// Speedup if the loop's data is in DRAM, where that is less and is possible.
  Figure SpeedupFromDram;
  /// Off the loop's Time::MaxThread.
  Figure Saved;
  /// Whether those are the most that could be gained, by measurement.
  bool AtMost = false;
  /// Whether they rest on times that were measured, and not on a model's costs.
  bool Measured = false;
  /// Whether it says how little is left to gain, which is worth a lead too.
  bool IsLimit = false;
  /// Whether it may well cost nothing, so that the loop is good as it is.
  bool Minor = false;

  std::string advice() const {
    std::string Words;
    for (const Fix &Alternative : Fixes)
      Words += Alternative.Text;
    return Words;
  }
};

/// What a trace suggests for a loop that has no counts.
struct Estimates {
  Figure Iterations;
  double Flops = 0;
  double GFlops = 0;
};

/// What PAPI counted in a loop, a thread or the run.
struct EventCounts {
  /// One for each of Run::Events, and of Run::EventRatios.
  std::vector<Count> Values;
  std::vector<Figure> Ratios;
};

/// A source loop, over all its copies.
struct Loop {
  std::string Id;
  /// Index into Report::Loops.
  std::optional<uint32_t> Parent;
  Location Where;
  /// For a loop of a system header, the user's line that it serves.
  std::optional<Location> UserSite;
  std::string Function;
  uint32_t Ordinal = 0;
  /// Whether its function has no name, so that it goes by module and offset.
  bool Nameless = false;
  std::string Module;
  std::vector<Region> Regions;
  Status Fate = Status::Loop;
  bool Innermost = true;
  /// Whether it is no loop, but the Body of a Function.
  bool IsBody = false;
  /// False if it is known only from machine code, and so has no counts and no
  /// remarks.
  bool Described = true;
  /// Such as "clang version 19.1.7" or "GNU C17 12.2.0"; empty if unknown.
  std::string Compiler;
  std::string OptLevel;
  std::string TargetCPU;
  /// As in facts::Function.
  std::string Flags;
  uint32_t TargetVectorBits = 0;

  /// These three are present together.
  std::optional<Time> Timing;
  Figure Calls;
  Figure Wait;
  /// What Calls went to, largest first.
  std::vector<Callee> Callees;
  /// Their times add up to its self time. The largest come first.
  std::vector<Caller> Callers;
  /// The kernel's part of the self time, and the part of that which is not in
  /// Calls. These three are absent if the profile does not tell.
  Figure System;
  Figure OwnSystem;
  Count PageFaults;
  /// The part of the self time in which its own arithmetic had a subnormal
  /// operand or result in a register.
  Figure Subnormal;
  /// Where the self time fell, largest first.
  std::vector<Hotspot> Hotspots;

  Count Entries;
  Counts Work;
  /// Why some count is absent; empty if none is.
  std::string WhyUncounted;
  Figure IterationsPerEntry;
  Figure FlopsPerIteration;
  Figure IntOpsPerIteration;
  Figure BytesPerIteration;
  /// Work over Time::MaxThread, in 10^9 a second.
  Figure GFlops;
  Figure GOps;
  Figure GBytes;
  /// Self time less calls, in cycles of Run::ClockGHz, over the iterations.
  Figure MeasuredCycles;
  /// What the model gives all its versions' trips, in seconds over all threads.
  Figure ModelledSeconds;

  /// Those that its samples of self time brought.
  EventCounts Events;
  /// Whether it runs in stretches so short that those are partly the events of
  /// other code; absent if that is not known.
  std::optional<bool> EventsMixed;

  /// From the probes of an opt-in build; null without.
  std::shared_ptr<const Instances> Watched;
  std::shared_ptr<const Differential> Replayed;
  /// From `run --explain`; null without, or if its traces saw too little.
  std::shared_ptr<const LoopTrace> Traced;
  std::optional<Estimates> Estimated;

  /// That of the main version.
  std::optional<Shape> Code;
  /// The main one first.
  std::vector<Version> Versions;
  std::vector<Remark> Remarks;

  // build() gives all of the above. Each of the rest is the result of one later
  // analysis, and only the pipeline sets it.

  /// Absent without a calibration, or without a rate.
  std::optional<Placement> Roofline;
  /// The most worthwhile first.
  std::vector<Finding> Findings;
  /// The arrays of Traced, by name.
  std::vector<TracedArray> Memory;
  Variation Repeated;
  /// Empty unless a view shows it.
  SourceExcerpt Source;

  /// For a library's loop, the user's call that it does most of its work for.
  const Caller *mainUser() const {
    return isLibraryFile(Where.File) && !Callers.empty() &&
                   Callers.front().Where.Line
               ? &Callers.front()
               : nullptr;
  }
  /// The user's line that a library's loop serves, inlined or not.
  std::optional<Location> servedLine() const {
    return UserSite || !mainUser() ? UserSite : mainUser()->Where;
  }
  llvm::StringRef noun() const { return IsBody ? "function" : "loop"; }
  /// Whether other loops stand in it, or were sampled in what it calls.
  bool isOuter() const {
    return !Innermost || (!IsBody && Timing && Timing->Total > Timing->Self);
  }

  bool hasVectorVersion() const {
    return std::ranges::any_of(Versions, [](const Version &Version) {
      return Version.Code && Version.Code->vectorized();
    });
  }

  /// Whether most iterations went past vector code that was made for them. If
  /// the main version is Scalar, the vector code belongs to another copy.
  bool bypassesVectorCode() const {
    return Code && !Code->vectorized() && hasVectorVersion() &&
           Versions.front().Kind != facts::VersionKind::Scalar;
  }

  /// What all its threads do in a second, of which the traces saw \p Amount.
  Figure tracedRate(double Amount) const {
    if (!Traced || !Traced->Seconds || !Timing || Timing->MaxThread <= 0)
      return std::nullopt;
    return Amount / *Traced->Seconds * Timing->Self / Timing->MaxThread;
  }

  /// Of the main version's code in its module.
  Count offset() const {
    return Code && Code->Machine ? Count(Code->Machine->Address) : std::nullopt;
  }

  /// Whether it only waits for another thread.
  bool spins() const { return Code && Code->Machine && Code->Machine->Spins; }

  bool neverRan() const {
    return Work.Iterations == 0U && !(Timing && Timing->Total > 0);
  }
};

struct Function {
  std::string Name;
  /// The other names that calls reached it by: `expf` for libm's variant of it.
  std::vector<std::string> CalledAs;
  std::string Module;
  Location Where;
  std::vector<Region> Regions;
  /// The names of the functions that were inlined into it, if it was sampled.
  std::set<std::string> Inlined;
  /// All 0 unless Run::Measured.
  Time Timing;
  /// As for a loop.
  std::vector<Caller> Callers;
  /// See Bodies.h; null unless it has self time, and none of that in a loop.
  std::shared_ptr<Loop> Body;
};

inline llvm::StringRef name(Status Fate) {
  constexpr std::array<llvm::StringLiteral, 4> Names = {
      "loop", "unrolled", "library-call", "deleted"};
  return Names[static_cast<size_t>(Fate)];
}

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_LOOP_H
