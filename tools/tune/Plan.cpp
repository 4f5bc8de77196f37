//===- Plan.cpp - Choosing the changes to try -----------------------------===//

#include "tools/tune/Plan.h"

#include "tools/diagnose/Reordering.h"
#include "tools/machine/Architecture.h"
#include "tools/support/Strings.h"
#include "tools/tune/Patch.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using loopreport::diagnose::Advice;
using loopreport::diagnose::CalleeKind;
using loopreport::diagnose::RuleContext;
using loopreport::facts::Hint;
using loopreport::report::Finding;
using loopreport::report::Fix;

namespace loopreport::tune {
namespace {

using enum Hint::Vectors;

constexpr double LeastCoveragePct = 2;
constexpr uint64_t LeastSamples = 4;
/// Entries shorter than this may not fill an interleaved vector loop.
constexpr double ShortEntry = 256;

Words wordsOf(StringRef Flags) {
  SmallVector<StringRef> Parts;
  SplitString(Flags, Parts);
  return {Parts.begin(), Parts.end()};
}

bool isWorthTuning(const report::Loop &Loop, const Subject &Target) {
  return Loop.Code && Loop.Timing &&
         Loop.Timing->CoveragePct >= LeastCoveragePct &&
         Loop.Timing->Samples >= LeastSamples &&
         any_of(Target.Products, [&](StringRef Path) {
           // A library may have been loaded by a shorter name.
           return sys::path::filename(Path).starts_with(Loop.Module);
         });
}

bool takesPragma(const RuleContext &C) {
  StringRef Text = C.In.Text.contents(C.Loop.Where.File);
  return C.Loop.Described && C.Loop.Innermost && !C.inSystemHeader() &&
         !C.unoptimized() && !C.mostlyCalls() &&
         !C.Dialect.loopHint("").empty() && !Text.empty() &&
         withPragma(Text, C.Loop.Where, "");
}

class Planner {
public:
  Planner(const Subject &Target, const Request &Asked, Triple::ArchType Kind)
      : Target(Target), Asked(Asked), Dialect(Target.Recorded, "", Kind),
        Native(Dialect.nativeFlag()) {}

  void addHotLoops(const diagnose::ReportContext &Profile) {
    for (auto [Index, Loop] : enumerate(Profile.Whole.Loops))
      if (Result.Loops.size() < Asked.MostLoops && isWorthTuning(Loop, Target))
        addLoop(RuleContext(Profile, Index, Loop));
  }

  Plan finish() {
    addForProgram();
    std::ranges::sort(Ranked, std::greater(),
                      [](const auto &Entry) { return Entry.first; });
    for (Change &Change : make_second_range(Ranked))
      Result.Changes.push_back(std::move(Change));
    return std::move(Result);
  }

private:
  void addLoop(const RuleContext &C) {
    Result.Loops.push_back(
        {C.Loop.Id, C.Loop.Where, shortFunctionName(C.Loop.Function),
         C.Loop.Timing->CoveragePct, isPartlyUnrolled(C.Loop)});
    Share = C.Loop.Timing->CoveragePct / 100;
    bool Pragmas = Target.HasPlugin && takesPragma(C);
    for (const Finding &Found : C.Loop.Findings)
      for (const Fix &Offered : Found.Fixes)
        addOfferedFlags(Offered, Found, Pragmas);
    addVectorWidths(C);
    if (!Pragmas)
      return;
    addOfferedHints(C);
    if (C.Code.VectorizedBy == facts::Vectorizer::Loop)
      exploreVectors(C);
    else if (C.Loop.bypassesVectorCode())
      exploreBypass(C);
    else if (!C.callsEachTrip())
      addHint(C, {.Unroll = C.iterationsPerTrip().value_or(1) >= 4 ? 1U : 4U},
              nullptr);
  }

  /// Promise is the share of the run that it might save.
  Change &add(Change New, double Promise, const Finding *From) {
    if (From) {
      New.Finding = From->Id;
      New.Estimate = From->ProgramSpeedup;
      New.LoopEstimate = New.Loop ? From->Speedup : std::nullopt;
      Promise = std::max(Promise, 1 - 1 / From->ProgramSpeedup.value_or(1));
    }
    auto Known = find_if(Ranked, [&](const auto &Entry) {
      return std::tie(Entry.second.Compiler, Entry.second.Flags,
                      Entry.second.Loop, Entry.second.Hint) ==
             std::tie(New.Compiler, New.Flags, New.Loop, New.Hint);
    });
    if (Known == Ranked.end())
      return Ranked
          .emplace_back(std::pair(Promise, -static_cast<int>(Ranked.size())),
                        std::move(New))
          .second;
    // Flags that serve several loops have no one finding's estimate.
    Known->first.first = std::max(Known->first.first, Promise);
    if (From && !New.Loop)
      Known->second.Estimate.reset();
    return Known->second;
  }

  Change &addFlags(StringRef Flags, StringRef Group, double Promise,
                   const Finding *From = nullptr, Words Assumes = {},
                   StringRef Compiler = "") {
    Change New;
    New.Compiler = Compiler;
    New.Flags = wordsOf(Flags);
    New.Group = Group;
    New.Assumes = std::move(Assumes);
    return add(std::move(New), Promise, From);
  }

  /// \p Flags are those that the hint needs with it.
  void addHint(const RuleContext &C, Hint Given, const Finding *From,
               Advice Flags = {}) {
    Fix Whole = (std::move(Flags) + withHint(C, Given)).Fixes.front();
    Change New;
    New.Loop = Result.Loops.size() - 1;
    New.Group = C.Loop.Id;
    New.Hint = Given;
    New.Flags = wordsOf(Whole.Flags);
    New.Assumes = std::move(Whole.Assumes);
    add(std::move(New), Share * (From ? 0.3 : 0.1), From);
  }

  void addOfferedFlags(const Fix &Offered, const Finding &Found, bool Pragmas) {
    StringRef Group = Offered.FlagGroup;
    const Finding *From = Offered.Suffices ? &Found : nullptr;
    if (Group == diagnose::TargetGroup)
      addNative(Share * 0.3, From);
    else if (Group == diagnose::LinkGroup)
      addLinkTime(Share * 0.5, From);
    // A pragma reorders the sums of one loop, and flags those of all.
    else if (!Group.empty() && !(Group == diagnose::OrderGroup && Pragmas))
      addFlags(Offered.Flags, Group, Share * 0.3, From, Offered.Assumes);
  }

  /// Of the hints that only ask for vector code, the strongest does all that
  /// the others do.
  void addOfferedHints(const RuleContext &C) {
    Hint Forcing;
    const Finding *Forced = nullptr;
    for (const Finding &Found : C.Loop.Findings)
      for (const Fix &Offered : Found.Fixes) {
        if (!Offered.Hint)
          continue;
        if (*Offered.Hint != Hint{.Vectorize = Offered.Hint->Vectorize}) {
          addHint(C, *Offered.Hint, &Found);
        } else if (Offered.Hint->Vectorize > Forcing.Vectorize) {
          Forcing = *Offered.Hint;
          Forced = &Found;
        }
      }
    if (!Forced || C.Blocked.anyHard())
      return;
    // The calls must be out of the way too.
    Advice Flags;
    if (C.Blocked.Call == CalleeKind::ErrnoOnly)
      Flags = diagnose::withoutErrno();
    else if (C.Blocked.Call == CalleeKind::VectorMath)
      Flags = withVectorMath(C);
    else if (C.Blocked.Call)
      return;
    addHint(C, Forcing, Forced, Flags);
    Forcing.Interleave = C.Loop.IterationsPerEntry < ShortEntry ? 1 : 8;
    if (isScalar(C))
      addHint(C, Forcing, Forced, Flags);
  }

  // What follows tries the neighbours of the compiler's choices, which no
  // finding asks for.

  void exploreBypass(const RuleContext &C) {
    addHint(C, {.Width = 1}, nullptr);
    if (checksOverlap(C) && (diagnose::failedOverlapCheck(C.Loop)
                                 ? mayOverruleOverlapCheck(C)
                                 : mayPromiseIndependence(C).isLegal()))
      addHint(C, {.Vectorize = AssumeSafety}, nullptr);
  }

  void exploreVectors(const RuleContext &C) {
    constexpr uint32_t MostInterleave = 16;
    uint32_t Interleave = bit_floor(std::max<uint32_t>(
        C.iterationsPerTrip().value_or(1) / C.Code.Lanes, 1));
    bool ChainBound = C.Machine.Model && C.Machine.Model->chainBound();
    if ((ChainBound || Interleave == 1) && Interleave < MostInterleave)
      addHint(C, {.Interleave = 2 * Interleave}, nullptr);
    if (Interleave > 1)
      addHint(C, {.Interleave = 1}, nullptr);
    if (C.gathersOrScatters() || C.count(machine::InstructionClass::Masked) ||
        C.count(machine::InstructionClass::SinglePort) ||
        C.Code.strides().strided())
      addHint(C, {.Width = 1}, nullptr);
    if (C.Loop.IterationsPerEntry && *C.Loop.IterationsPerEntry < ShortEntry &&
        checksOverlap(C) && mayPromiseIndependence(C).isLegal())
      addHint(C, {.Vectorize = AssumeSafety}, nullptr);
  }

  static bool checksOverlap(const RuleContext &C) {
    return std::ranges::any_of(C.Loop.Versions, &report::Version::isFallback);
  }

  void addVectorWidths(const RuleContext &C) {
    uint32_t Bits = C.Machine.WidestBits;
    if (C.Code.vectorized() && C.Ran.VectorBits > 256 &&
        Bits < C.Ran.VectorBits)
      addForCpu(Native + " " + C.Dialect.vectorWidthFlag(C.Ran.VectorBits),
                Share * 0.3);
    if (C.Ran.Kind == Triple::x86_64 && Bits > 128 &&
        (C.hasShortEntries(C.iterationsPerTrip().value_or(1)) ||
         C.gathersOrScatters()))
      addFlags(C.Dialect.vectorWidthFlag(Bits / 2), "width", Share * 0.1);
  }

  void addForCpu(StringRef Flags, double Promise, const Finding *From = nullptr,
                 StringRef Compiler = "") {
    addFlags(Flags, Compiler.empty() ? diagnose::TargetGroup : "compiler",
             Promise, From, diagnose::forThisCpu(Flags).Fixes.front().Assumes,
             Compiler);
  }

  void addNative(double Promise, const Finding *From) {
    addForCpu(Native, Promise, From);
    // Fused multiply-adds round differently.
    if (!hasTarget())
      addForCpu(Native + " -ffp-contract=off", Promise / 2, From);
  }

  void addLinkTime(double Promise, const Finding *From) {
    if (!isBuiltWith(Dialect.linkTimeFlag()))
      addFlags(Dialect.linkTimeFlag().str() +
                   (Target.HasPlugin ? " -fuse-ld=lld" : ""),
               diagnose::LinkGroup, Promise, From);
  }

  /// The last option of the untouched build that starts so.
  StringRef builtWith(StringRef Start) const {
    StringRef Last;
    for (StringRef Word : split(Target.Recorded, ' '))
      if (Word.starts_with(Start))
        Last = Word;
    return Last;
  }
  /// GCC also records the CPU that it builds for by default.
  bool isBuiltWith(StringRef Start) const {
    return !is_contained({"", "-march=x86-64", "-march=armv8-a"},
                         builtWith(Start));
  }
  bool hasTarget() const {
    return isBuiltWith("-march=") || isBuiltWith("-mcpu=");
  }

  void addForProgram() {
    for (const std::string &Flags : Asked.Extra)
      addFlags(Flags, Flags, 1);
    StringRef Level = builtWith("-O");
    bool Highest = Level == "-O3" || Level == "-Ofast";
    if (Level != "-Ofast")
      addFlags(Highest ? "-O2" : "-O3", LevelGroup,
               Highest          ? 0.03
               : Level == "-O2" ? 0.2
                                : 0.9);
    if (!Highest && !hasTarget())
      addForCpu("-O3 " + Native, 0.2);
    if (builtWith(StringRef(Native).drop_back(strlen("native"))) != Native)
      addNative(0.2, nullptr);
    addFlags(Dialect.isGcc() ? "-funroll-loops" : "-fno-unroll-loops", "unroll",
             0.05);
    addLinkTime(0.04, nullptr);
    for (const std::string &Compiler :
         ArrayRef(Asked.Compilers).drop_front(!Asked.Compilers.empty())) {
      addFlags("", "compiler", 0.25, nullptr, {}, Compiler);
      addForCpu(Highest ? Native : "-O3 " + Native, 0.2, nullptr, Compiler);
    }
  }

  const Subject &Target;
  const Request &Asked;
  diagnose::CompilerDialect Dialect;
  std::string Native;
  Plan Result;
  /// By promise, and then in the order that they came.
  std::vector<std::pair<std::pair<double, int>, Change>> Ranked;
  /// The latest loop's share of the time.
  double Share = 0;
};

} // namespace

bool isPartlyUnrolled(const report::Loop &Loop) {
  return any_of(Loop.Versions, [](const report::Version &Version) {
    return Version.Kind == facts::VersionKind::Unrolled;
  });
}

Plan makePlan(const diagnose::ReportContext *Profile, const Subject &Subject,
              const Request &Request) {
  Triple::ArchType Kind =
      Profile ? Profile->Whole.Ran.Kind : Triple::UnknownArch;
  Planner Planning(Subject, Request,
                   Kind == Triple::UnknownArch
                       ? machine::Architecture::host().kind()
                       : Kind);
  if (Profile)
    Planning.addHotLoops(*Profile);
  return Planning.finish();
}

} // namespace loopreport::tune
