//===- Plan.cpp - Choosing the changes to try -----------------------------===//

#include "tools/tune/Plan.h"

#include "tools/diagnose/Case.h"
#include "tools/diagnose/MathCalls.h"
#include "tools/diagnose/Reordering.h"
#include "tools/machine/Architecture.h"
#include "tools/support/Strings.h"
#include "tools/tune/Patch.h"
#include "tools/tune/Runner.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using loopreport::diagnose::CalleeKind;
using loopreport::diagnose::Case;
using loopreport::facts::Hint;
using loopreport::report::Finding;

namespace loopreport::tune {
namespace {

using enum Hint::Vectors;

constexpr double LeastCoveragePct = 2;
constexpr uint64_t LeastSamples = 4;
/// Entries shorter than this may not fill an interleaved vector loop.
constexpr double ShortEntry = 256;

constexpr StringLiteral Reorders = "its floating-point sums may be reordered, "
                                   "which can change their last bits";
constexpr StringLiteral Independent =
    "its arrays never overlap, for every input and every caller";
constexpr StringLiteral NoErrno =
    "the program does not read errno after a math function";
constexpr StringLiteral Rounds = "the last bits of results may change";
constexpr StringLiteral FastMath =
    "no value is ever NaN or infinite, since tests for those are removed; any "
    "floating-point arithmetic may be reordered; and subnormal numbers may be "
    "flushed to zero";
constexpr StringLiteral ThisCpu =
    "the program will run only on CPUs like this one";

Words wordsOf(StringRef Flags) {
  SmallVector<StringRef> Parts;
  SplitString(Flags, Parts);
  return {Parts.begin(), Parts.end()};
}

const Finding *findingOf(const Case &C, std::initializer_list<StringRef> Ids) {
  auto Found = find_if(C.Loop.Findings, [&](const Finding &Each) {
    return is_contained(Ids, Each.Id);
  });
  return Found == C.Loop.Findings.end() ? nullptr : &*Found;
}

bool hasFloatingSum(const Case &C) {
  return C.Blocked.Reduction ||
         any_of(C.Machine.Recurrences, [](const machine::Recurrence &Each) {
           return Each.Floating && Each.Reduction;
         });
}

bool takesPragma(const Case &C) {
  auto Text = MemoryBuffer::getFile(C.Loop.Where.File);
  return C.Loop.Described && C.Loop.Innermost && !C.inSystemHeader() &&
         !C.unoptimized() && !C.mostlyCalls() &&
         !C.Speaks.loopHint("").empty() &&
         !C.In.Text.lines(C.Loop.Where.File).empty() && Text &&
         withPragma((*Text)->getBuffer(), C.Loop.Where, "");
}

class Planner {
public:
  Planner(const Subject &Of, const Request &Asked, Triple::ArchType Kind)
      : Of(Of), Asked(Asked), Speaks(Of.Recorded, "", Kind),
        Native(Speaks.nativeFlag()) {}

  void addLoop(const Case &C) {
    Made.Loops.push_back(
        {C.Loop.Id, C.Loop.Where, shortFunctionName(C.Loop.Function),
         C.Loop.Timing->CoveragePct, isPartlyUnrolled(C.Loop)});
    Share = C.Loop.Timing->CoveragePct / 100;
    bool Pragmas = Of.HasPlugin && takesPragma(C);
    addFlagsFor(C, Pragmas);
    if (Pragmas && C.Code.VectorizedBy == facts::Vectorizer::Loop)
      addForVectors(C);
    else if (Pragmas && C.Loop.bypassesVectorCode())
      addForBypass(C);
    else if (Pragmas)
      addForScalar(C);
  }

  Plan finish() {
    addForProgram();
    std::ranges::sort(Ranked, std::greater(),
                      [](const auto &Each) { return Each.first; });
    for (Change &Each : make_second_range(Ranked))
      Made.Changes.push_back(std::move(Each));
    return std::move(Made);
  }

private:
  /// Promise is the share of the run that it might save.
  Change &add(Change New, double Promise, const Finding *From) {
    if (From) {
      New.Finding = From->Id;
      New.Estimate = From->ProgramSpeedup;
      New.LoopEstimate = New.Loop ? From->Speedup : std::nullopt;
      Promise = std::max(Promise, 1 - 1 / From->ProgramSpeedup.value_or(1));
    }
    auto Known = find_if(Ranked, [&](const auto &Each) {
      return std::tie(Each.second.Compiler, Each.second.Flags, Each.second.Loop,
                      Each.second.Hint) ==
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

  void addHint(const Case &C, Hint Given, const Finding *From,
               StringRef Flags = "", Words Assumes = {}) {
    Change New;
    New.Loop = Made.Loops.size() - 1;
    New.Group = C.Loop.Id;
    New.Hint = Given;
    New.Flags = wordsOf(Flags);
    New.Assumes = std::move(Assumes);
    if (Given.Vectorize == AssumeSafety)
      New.Assumes.emplace_back(Independent);
    // In scalar code, another obstacle may have hidden a sum.
    bool Adds = C.count(machine::Sort::FpAdd) || C.count(machine::Sort::Fma);
    if (C.Code.vectorized()
            ? hasFloatingSum(C) &&
                  (Given.forcesVectors() || Given.Width || Given.Interleave)
            : Given.forcesVectors() && (Adds || hasFloatingSum(C)))
      New.Assumes.emplace_back(Reorders);
    add(std::move(New), Share * (From ? 0.3 : 0.1), From);
  }

  /// With the flags that would take its calls out of the way.
  void addVectorizing(const Case &C, Hint Given, const Finding *From) {
    if (C.Blocked.Call == CalleeKind::ErrnoOnly)
      addHint(C, Given, From, "-fno-math-errno", {NoErrno.str()});
    else if (C.Blocked.Call == CalleeKind::VectorMath)
      addHint(C, Given, From, C.Speaks.vectorMathFlags(),
              {NoErrno.str(), Rounds.str()});
    else if (!C.Blocked.Call)
      addHint(C, Given, From);
  }

  void addForScalar(const Case &C) {
    const Finding *Alias = findingOf(C, {"may-alias"});
    if (Alias && !mayPromiseIndependence(C).isLegal())
      Alias = nullptr;
    const Finding *Sum =
        C.Blocked.Extremum ? nullptr : findingOf(C, {"fp-reduction-order"});
    // The vectorizer gives up at a call, before it comes to a sum.
    const Finding *Calls = findingOf(C, {"calls"});
    if (!Sum && C.Blocked.Call &&
        (hasFloatingSum(C) || !C.Text.reductions().empty()))
      Sum = Calls;
    if ((Alias || Sum) && !C.Blocked.anyHard()) {
      Hint Given = {.Vectorize = Alias ? AssumeSafety : Enable};
      addVectorizing(C, Given, Alias ? Alias : Sum);
      Given.Interleave = C.Loop.IterationsPerEntry < ShortEntry ? 1 : 8;
      addVectorizing(C, Given, Alias ? Alias : Sum);
    }
    if (C.remark({"VectorizationNotBeneficial"}))
      addHint(C, {.Width = 4}, findingOf(C, {"not-vectorized"}));
    if (C.remark({"UnsafeDep"}))
      addHint(C, {.Distribute = true},
              findingOf(C, {"loop-carried-dependence", "may-alias"}));
    if (!C.callsEachTrip())
      addHint(C, {.Unroll = stepOf(C) >= 4 ? 1U : 4U}, nullptr);
  }

  void addForBypass(const Case &C) {
    const Finding *Bypassed = findingOf(C, {"remainder-bound"});
    for (uint32_t Width : {2, 4, 8})
      if (C.Loop.IterationsPerEntry >= Width &&
          C.Loop.IterationsPerEntry < 4 * Width)
        addHint(C, {.Width = Width, .Interleave = 1}, Bypassed);
    addHint(C, {.Width = 1}, nullptr);
    if (checksOverlap(C) && (diagnose::failedOverlapCheck(C.Loop)
                                 ? mayOverruleOverlapCheck(C)
                                 : mayPromiseIndependence(C).isLegal()))
      addHint(C, {.Vectorize = AssumeSafety}, Bypassed);
  }

  void addForVectors(const Case &C) {
    constexpr uint32_t MostWidth = 64;
    constexpr uint32_t MostInterleave = 16;
    uint32_t Lanes = C.Code.Lanes;
    uint32_t Interleave = bit_floor(std::max<uint32_t>(stepOf(C) / Lanes, 1));
    bool Short =
        C.Loop.IterationsPerEntry && *C.Loop.IterationsPerEntry < ShortEntry;
    const Finding *Chain = findingOf(C, {"dependency-chain"});
    if ((Chain || Interleave == 1) && Interleave < MostInterleave)
      addHint(C, {.Interleave = 2 * Interleave}, Chain);
    if (Interleave > 1)
      addHint(
          C, {.Interleave = 1},
          findingOf(C, {"low-trip-count", "remainder-bound", "stack-loads"}));
    if (const Finding *Narrow = findingOf(C, {"narrow-vectors"});
        Narrow && C.builtForThisCpu() && Lanes < MostWidth)
      addHint(C, {.Width = 2 * Lanes}, Narrow);
    if (findingOf(C, {"gather-scatter", "masked", "single-port",
                      "indirect-access", "unknown-stride", "constant-stride"}))
      addHint(C, {.Width = 1}, nullptr);
    if (Short && checksOverlap(C) && mayPromiseIndependence(C).isLegal())
      addHint(C, {.Vectorize = AssumeSafety}, nullptr);
  }

  static uint64_t stepOf(const Case &C) {
    return C.Loop.Versions.front().IterationsPerTrip.value_or(1);
  }

  static bool checksOverlap(const Case &C) {
    return any_of(C.Loop.Versions, [](const report::Version &Each) {
      return Each.AlsoFallback || Each.Kind == facts::VersionKind::Fallback;
    });
  }

  void addVectorMath(const Case &C, const Finding *From) {
    // Without an edit, only -ffast-math declares glibc's vector functions to
    // GCC.
    if (C.Speaks.isGcc() && !C.Speaks.isFortran()) {
      if (!usesNonFiniteValues(C))
        addFlags("-O3 -ffast-math", "math", Share * 0.5, From,
                 {NoErrno.str(), FastMath.str()});
    } else if (!C.Speaks.vectorMathFlags().empty()) {
      addFlags(C.Speaks.vectorMathFlags(), "math", Share * 0.5, From,
               {NoErrno.str(), Rounds.str()});
    }
  }

  void addFlagsFor(const Case &C, bool Pragmas) {
    const Finding *Calls = findingOf(C, {"calls"});
    // A pragma's trial has them too, if the loop needs both.
    bool Alone = !C.Blocked.Reduction && !C.Blocked.Alias;
    for (const diagnose::Callee &Each :
         Calls ? calleesOf(C) : std::vector<diagnose::Callee>()) {
      if (Each.Kind <= CalleeKind::OtherMath &&
          Each.Kind != CalleeKind::Complex)
        addFlags("-fno-math-errno", "math", Share * 0.2,
                 Each.Kind == CalleeKind::ErrnoOnly && Alone ? Calls : nullptr,
                 {NoErrno.str()});
      if (Each.Kind == CalleeKind::VectorMath)
        addVectorMath(C, Alone ? Calls : nullptr);
      if (Each.Kind == CalleeKind::Users)
        addLinkTime(Share * 0.5, Calls);
    }
    if (const Finding *Sum = findingOf(C, {"fp-reduction-order"});
        Sum && !Pragmas && !C.Blocked.Extremum)
      addFlags(
          (Twine(C.Speaks.isGcc() ? "-O3 " : "") +
           "-fassociative-math -fno-signed-zeros -fno-trapping-math")
              .str(),
          "order", Share * 0.3, Sum,
          {"any floating-point sum or product may be reordered, which undoes "
           "compensated summation, and zeros may lose their sign"});
    if (const Finding *Divides = findingOf(C, {"expensive-fp"});
        Divides &&
        StringRef(Divides->Advice).contains(C.Speaks.reciprocalFlag()))
      addFlags(C.Speaks.reciprocalFlag(), "reciprocal", Share * 0.3, Divides,
               {C.Speaks.reciprocalRisk().str()});
    const Finding *Narrow = findingOf(C, {"narrow-vectors"});
    if (Narrow && !C.builtForThisCpu())
      addNative(Share * 0.3, Narrow);
    if (C.Code.vectorized() && C.Ran.VectorBits > 256 &&
        C.Machine.WidestBits < C.Ran.VectorBits)
      addFlags(Native + " " + C.Speaks.vectorWidthFlag(C.Ran.VectorBits),
               TargetGroup, Share * 0.3, nullptr, {ThisCpu.str()});
    if (C.Ran.Kind == Triple::x86_64 && C.Machine.WidestBits > 128 &&
        findingOf(C, {"low-trip-count", "remainder-bound", "gather-scatter"}))
      addFlags(C.Speaks.vectorWidthFlag(C.Machine.WidestBits / 2), "width",
               Share * 0.1);
  }

  void addNative(double Promise, const Finding *From) {
    addFlags(Native, TargetGroup, Promise, From, {ThisCpu.str()});
    // Fused multiply-adds round differently.
    if (!hasTarget())
      addFlags(Native + " -ffp-contract=off", TargetGroup, Promise / 2, From,
               {ThisCpu.str()});
  }

  void addLinkTime(double Promise, const Finding *From) {
    if (!isBuiltWith(Speaks.linkTimeFlag()))
      addFlags(Speaks.linkTimeFlag().str() +
                   (Of.HasPlugin ? " -fuse-ld=lld" : ""),
               "link", Promise, From);
  }

  /// The last option of the untouched build that starts so.
  StringRef builtWith(StringRef Start) const {
    StringRef Last;
    for (StringRef Word : split(Of.Recorded, ' '))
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
    for (const std::string &Each : Asked.Extra)
      addFlags(Each, Each, 1);
    StringRef Level = builtWith("-O");
    bool Highest = Level == "-O3" || Level == "-Ofast";
    if (Level != "-Ofast")
      addFlags(Highest ? "-O2" : "-O3", LevelGroup,
               Highest          ? 0.03
               : Level == "-O2" ? 0.2
                                : 0.9);
    if (!Highest && !hasTarget())
      addFlags("-O3 " + Native, TargetGroup, 0.2, nullptr, {ThisCpu.str()});
    if (builtWith(StringRef(Native).drop_back(strlen("native"))) != Native)
      addNative(0.2, nullptr);
    addFlags(Speaks.isGcc() ? "-funroll-loops" : "-fno-unroll-loops", "unroll",
             0.05);
    addLinkTime(0.04, nullptr);
    for (const std::string &Each :
         ArrayRef(Asked.Compilers).drop_front(!Asked.Compilers.empty())) {
      addFlags("", "compiler", 0.25, nullptr, {}, Each);
      addFlags(Highest ? Native : "-O3 " + Native, "compiler", 0.2, nullptr,
               {ThisCpu.str()}, Each);
    }
  }

  const Subject &Of;
  const Request &Asked;
  diagnose::Dialect Speaks;
  std::string Native;
  Plan Made;
  /// By promise, and then in the order that they came.
  std::vector<std::pair<std::pair<double, int>, Change>> Ranked;
  /// The latest loop's share of the time.
  double Share = 0;
};

} // namespace

Plan makePlan(const report::Report &Profile, const Subject &Of,
              const Request &Asked) {
  report::Sources Text(Profile);
  diagnose::Settings Rules;
  diagnose::Context Around(Profile, Text, Rules);
  Planner Making(Of, Asked,
                 Profile.Ran.Kind == Triple::UnknownArch
                     ? machine::Architecture::host().kind()
                     : Profile.Ran.Kind);
  size_t Taken = 0;
  for (auto [Index, Each] : enumerate(Profile.Loops)) {
    StringRef Module = Each.Module;
    if (Taken < Asked.MostLoops && Each.Code && Each.Timing &&
        Each.Timing->CoveragePct >= LeastCoveragePct &&
        Each.Timing->Samples >= LeastSamples &&
        any_of(
            Of.Products,
            [&](StringRef Path) {
              // A library may have been loaded by a shorter name.
              return sys::path::filename(Path).starts_with(Module);
            })) {
      Making.addLoop(Case(Around, Index, Each));
      ++Taken;
    }
  }
  return Making.finish();
}

} // namespace loopreport::tune
