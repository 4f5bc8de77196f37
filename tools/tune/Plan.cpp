//===- Plan.cpp - Choosing the changes to try -----------------------------===//

#include "tools/tune/Plan.h"

#include "tools/diagnose/Reordering.h"
#include "tools/machine/Architecture.h"
#include "tools/support/Strings.h"
#include "tools/tune/LoopTimes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <deque>

using namespace llvm;
using loopreport::diagnose::Advice;
using loopreport::diagnose::CalleeKind;
using loopreport::diagnose::RuleContext;
using loopreport::facts::Hint;
using loopreport::report::Finding;
using loopreport::report::Fix;
using loopreport::report::FixKind;
using loopreport::report::Safety;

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

/// The rewriter then says whether the loop's source allows one.
bool suitsPragma(const RuleContext &C) {
  return C.Loop.Described && C.Loop.Innermost && !C.inSystemHeader() &&
         !C.unoptimized() && !C.mostlyCalls() &&
         !C.Dialect.loopHint("").empty() &&
         !C.In.Text.contents(C.Loop.Where.File).empty();
}

/// The first of the loop's findings that the rewrite remedies, or null.
const Finding *remediedBy(const Rewrite &Offered, const report::Loop &Loop) {
  auto Found = find_if(Loop.Findings, [&](const Finding &Candidate) {
    return is_contained(Offered.Remedies, Candidate.Id);
  });
  return Found == Loop.Findings.end() ? nullptr : &*Found;
}

/// Puts first the rewrites that remedy the loop's leading finding, and then
/// those that remedy another. Equals stay in their order.
void orderByFindings(std::vector<Rewrite> &Rewrites, const report::Loop &Loop) {
  std::vector<Rewrite> Leading;
  std::vector<Rewrite> Other;
  std::vector<Rewrite> Rest;
  for (Rewrite &Offered : Rewrites) {
    const Finding *From = remediedBy(Offered, Loop);
    (!From                          ? Rest
     : From == Loop.Findings.data() ? Leading
                                    : Other)
        .push_back(std::move(Offered));
  }
  append_range(Leading, concat<Rewrite>(Other, Rest));
  Rewrites = std::move(Leading);
}

/// Changes are tried by tier, and within a tier by their promise.
enum class Tier : uint8_t {
  /// The user's flags, and -O3 for a build that is barely optimized.
  First,
  /// Each loop's first rewrite, and its first one that keeps the same bits.
  BestRewrite,
  /// Each loop's next two rewrites, what findings offer, -O3, -march=native and
  /// other compilers.
  Likely,
  /// Further rewrites, and pragmas that no finding asks for.
  Exploring,
  /// Flags that seldom gain, such as -flto.
  Speculative
};

struct RankedChange {
  Tier Rank;
  /// The share of the run that it might save.
  double Promise;
  Change What;
};

class Planner {
public:
  Planner(const Subject &Target, const Request &Asked, Triple::ArchType Kind)
      : Target(Target), Asked(Asked), Dialect(Target.Recorded, "", Kind),
        Native(Dialect.nativeFlag()) {}

  void addHotLoops(const diagnose::ReportContext &Profile) {
    std::deque<RuleContext> Hot;
    for (auto [Index, Loop] : enumerate(Profile.Whole.Loops))
      if (Hot.size() < Asked.MostLoops && isWorthTuning(Loop, Target))
        Hot.emplace_back(Profile, Index, Loop);
    if (Target.HasPlugin)
      findPragmaPlaces(Hot);
    for (const RuleContext &C : Hot)
      addLoop(C);
    if (Target.FindRewrites)
      addRewrites();
  }

  Plan finish() {
    addForProgram();
    // Equals stay in the order that they came.
    auto Ordered = to_vector(make_pointer_range(Ranked));
    std::ranges::sort(Ordered, {}, [](const RankedChange *Entry) {
      return std::tuple(Entry->Rank, -Entry->Promise, Entry);
    });
    for (RankedChange *Entry : Ordered)
      Result.Changes.push_back(std::move(Entry->What));
    return std::move(Result);
  }

private:
  void findPragmaPlaces(const std::deque<RuleContext> &Hot) {
    std::vector<const report::Loop *> Loops;
    std::vector<report::Location> Sites;
    for (const RuleContext &C : make_filter_range(Hot, suitsPragma)) {
      Loops.push_back(&C.Loop);
      Sites.push_back(C.Loop.Where);
    }
    std::vector<PragmaPlace> Answers = Target.FindPragmaPlaces(Sites);
    for (auto [Loop, Place] : zip(Loops, Answers)) {
      if (Place.Spacing)
        PragmaPlaces.emplace(Loop, std::move(Place));
      else
        Result.Warnings.push_back("no pragma is tried on the loop at " +
                                  Loop->Where.label() + ": " + Place.Reason);
    }
  }

  void addLoop(const RuleContext &C) {
    Result.Loops.push_back(
        {C.Loop.Id, C.Loop.Where, shortFunctionName(C.Loop.Function),
         C.Loop.Timing->CoveragePct, isPartlyUnrolled(C.Loop)});
    Share = C.Loop.Timing->CoveragePct / 100;
    addRewriteSite(C);
    bool Pragmas = PragmaPlaces.contains(&C.Loop);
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

  void addRewriteSite(const RuleContext &C) {
    // A loop of a library's template may be inside a nest of the user's.
    report::Location Where = C.inSystemHeader()
                                 ? C.Loop.UserSite.value_or(report::Location())
                                 : C.Loop.Where;
    if (!Where.Line || any_of(RewriteSites, [&](const RewriteSite &Known) {
          return Known.Where.File == Where.File &&
                 Known.Where.Line == Where.Line;
        }))
      return;
    uint32_t Bits = C.Loop.TargetVectorBits;
    if (!Bits)
      Bits = std::max({hasTarget() ? C.Ran.VectorBits : 0, C.Machine.WidestBits,
                       facts::LeastVectorBits});
    // AVX-512 doubles the registers, even if the compiler prefers 256 bits.
    uint32_t WidestBits =
        expectedToStdOptional(machine::cpuNamed(C.Loop.TargetCPU))
            .value_or(machine::Cpu())
            .VectorBits;
    bool HasFewRegisters =
        C.Ran.Kind == Triple::x86_64 && std::max(Bits, WidestBits) <= 256;
    RewriteSites.push_back({Where, Bits, HasFewRegisters ? 16U : 32U});
    LoopsAtSites.push_back(&C.Loop);
    if (C.Blocked.Call == CalleeKind::ErrnoOnly)
      HeldByErrno.insert(&C.Loop);
  }

  void addRewrites() {
    std::vector<LoopRewrites> Answers = Target.FindRewrites(RewriteSites);
    for (auto [Site, Loop, Answer] : zip(RewriteSites, LoopsAtSites, Answers)) {
      if (Answer.Rewrites.empty())
        Result.Unrewritten.push_back(
            {Site.Where, shortFunctionName(Loop->Function), Answer.Reason});
      orderByFindings(Answer.Rewrites, *Loop);
      // The output check may reject all that round differently.
      size_t FirstExact = find_if(Answer.Rewrites,
                                  [](const Rewrite &Offered) {
                                    return Offered.Safety != Safety::Rounding;
                                  }) -
                          Answer.Rewrites.begin();
      double Promise = 1;
      for (auto [Place, Offered] : enumerate(Answer.Rewrites)) {
        // A tier is sorted by promise, which must not undo that order.
        Promise = std::min(Promise, Offered.Promise);
        Tier Rank = Place == 0 || Place == FirstExact ? Tier::BestRewrite
                    : Place < 3                       ? Tier::Likely
                                                      : Tier::Exploring;
        double Saved = Promise * Loop->Timing->CoveragePct / 100;
        addRewrite(Offered, Site.Where, *Loop, Rank, Saved);
        // Neither the flag nor the new order may gain without the other.
        if (HeldByErrno.contains(Loop) && Rank != Tier::Exploring)
          addRewrite(Offered, Site.Where, *Loop, Rank, Saved,
                     diagnose::withoutErrno().Fixes.front());
      }
    }
  }

  void addRewrite(const Rewrite &Offered, const report::Location &Site,
                  const report::Loop &Loop, Tier Rank, double Promise,
                  const Fix &Beside = {}) {
    const Replacement &Edit = Offered.Edit;
    std::string Group =
        Edit.File + ":" + utostr(Edit.Offset) + "+" + utostr(Edit.Length);
    Change New;
    New.Flags = wordsOf(Beside.Flags);
    if (const Finding *From = remediedBy(Offered, Loop))
      New.Finding = From->Id;
    for (RankedChange &Known : Ranked) {
      if (!Known.What.isRewrite() || Known.What.Group != Group)
        continue;
      New.Loop = Known.What.Loop;
      // One rewrite may serve several hot loops.
      if (Known.What.Edits.front().Text == Edit.Text &&
          Known.What.Flags == New.Flags) {
        Known.Rank = std::min(Known.Rank, Rank);
        Known.Promise += Promise;
        if (Known.What.Finding.empty())
          Known.What.Finding = New.Finding;
        return;
      }
    }
    if (!New.Loop) {
      New.Loop = Result.Loops.size();
      Result.Loops.push_back(
          {.Id = "",
           .Where = {Site.File, Site.ShortFile, Edit.FirstLine},
           .Function = shortFunctionName(Loop.Function),
           .LastLine = Edit.LastLine});
    }
    New.Kind = FixKind::Edit;
    New.Edits = {Edit};
    New.Description = Offered.Description;
    New.Group = std::move(Group);
    New.Safety = Offered.Safety;
    if (New.Safety == Safety::Rounding)
      New.Assumes = diagnose::reorderingSums().Assumes;
    if (!New.Flags.empty()) {
      New.Description += ", with " + Beside.Flags;
      New.Safety = Beside.Keeps;
      append_range(New.Assumes, Beside.Assumes);
    }
    Ranked.push_back({Rank, Promise, std::move(New)});
  }

  void add(Change New, Tier Rank, double Promise, const Finding *From) {
    if (From) {
      New.Finding = From->Id;
      New.Estimate = From->ProgramSpeedup;
      New.LoopEstimate = New.Loop ? From->Speedup : std::nullopt;
      Promise = std::max(Promise, 1 - 1 / From->ProgramSpeedup.value_or(1));
    }
    auto Known = find_if(Ranked, [&](const RankedChange &Entry) {
      return std::tie(Entry.What.Compiler, Entry.What.Flags, Entry.What.Loop,
                      Entry.What.Hint) ==
             std::tie(New.Compiler, New.Flags, New.Loop, New.Hint);
    });
    if (Known == Ranked.end()) {
      Ranked.push_back({Rank, Promise, std::move(New)});
      return;
    }
    Known->Rank = std::min(Known->Rank, Rank);
    Known->Promise = std::max(Known->Promise, Promise);
    // Flags that serve several loops have no one finding's estimate.
    if (From && !New.Loop)
      Known->What.Estimate.reset();
  }

  static Change flagChange(StringRef Flags, StringRef Group,
                           std::optional<Safety> Keeps = Safety::Proved,
                           Words Assumes = {}) {
    Change New;
    New.Flags = wordsOf(Flags);
    New.Group = Group;
    New.Safety = Keeps;
    New.Assumes = std::move(Assumes);
    return New;
  }

  /// Leaves out flags that the untouched build has already.
  void addFlags(Change New, Tier Rank, double Promise,
                const Finding *From = nullptr) {
    if (!New.Compiler.empty() ||
        !all_of(New.Flags, [&](StringRef Flag) { return isOn(Flag); }))
      add(std::move(New), Rank, Promise, From);
  }

  /// \p Flags are those that the hint needs with it.
  void addHint(const RuleContext &C, Hint Given, const Finding *From,
               Advice Flags = {}) {
    Fix Whole = (std::move(Flags) + withHint(C, Given)).Fixes.front();
    Change New;
    New.Kind = FixKind::Pragma;
    New.Loop = Result.Loops.size() - 1;
    New.Group = C.Loop.Id;
    New.Hint = Given;
    New.Flags = wordsOf(Whole.Flags);
    New.Assumes = std::move(Whole.Assumes);
    New.Safety = Whole.Keeps;
    New.Edits = {PragmaPlaces.at(&C.Loop).with(New.pragma())};
    add(std::move(New), From ? Tier::Likely : Tier::Exploring,
        Share * (From ? 0.3 : 0.1), From);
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
      addFlags(flagChange(Offered.Flags, Group, Offered.Keeps, Offered.Assumes),
               Tier::Likely, Share * 0.3, From);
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
      addFlags(flagChange(C.Dialect.vectorWidthFlag(Bits / 2), "width"),
               Tier::Speculative, Share * 0.1);
  }

  void addForCpu(StringRef Flags, double Promise, const Finding *From = nullptr,
                 StringRef Compiler = "") {
    Fix Offered = diagnose::forThisCpu(Flags).Fixes.front();
    Change New =
        flagChange(Flags, Compiler.empty() ? diagnose::TargetGroup : "compiler",
                   Offered.Keeps, Offered.Assumes);
    New.Compiler = Compiler;
    addFlags(std::move(New), Tier::Likely, Promise, From);
  }

  void addNative(double Promise, const Finding *From) {
    addForCpu(Native, Promise, From);
    // Fused multiply-adds round differently.
    if (!hasTarget())
      addForCpu(Native + " -ffp-contract=off", Promise / 2, From);
  }

  void addLinkTime(double Promise, const Finding *From) {
    if (!isBuiltWith(Dialect.linkTimeFlag()))
      addFlags(flagChange(Dialect.linkTimeFlag().str() +
                              (Target.HasPlugin ? " -fuse-ld=lld" : ""),
                          diagnose::LinkGroup),
               Tier::Speculative, Promise, From);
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

  /// Whether the untouched build has Flag, and no later option undoes it.
  bool isOn(StringRef Flag) const {
    // GCC records what `native` stands for, which includes the caches' sizes.
    if (Flag == Native && StringRef(Target.Recorded).contains("l1-cache-size="))
      return true;
    if (Flag.starts_with("-O") || Flag.contains('='))
      return builtWith(Flag.starts_with("-O")
                           ? "-O"
                           : Flag.take_front(Flag.rfind('=') + 1)) == Flag;
    auto Stem = [](StringRef Option) {
      Option = Option.substr(strlen("-f"));
      Option.consume_front("no-");
      return Option;
    };
    bool On = false;
    for (StringRef Word : split(Target.Recorded, ' '))
      if (Stem(Word) == Stem(Flag))
        On = Word == Flag;
    return On;
  }

  void addForProgram() {
    for (const std::string &Flags : Asked.Extra)
      add(flagChange(Flags, Flags, std::nullopt), Tier::First, 1, nullptr);
    StringRef Level = builtWith("-O");
    bool Highest = Level == "-O3" || Level == "-Ofast";
    if (Level == "-O3")
      addFlags(flagChange("-O2", LevelGroup), Tier::Speculative, 0.03);
    else if (!Highest)
      addFlags(flagChange("-O3", LevelGroup),
               Level == "-O2" ? Tier::Likely : Tier::First, 0.2);
    if (!Highest && !hasTarget())
      addForCpu("-O3 " + Native, 0.2);
    if (!isOn(Native))
      addNative(0.2, nullptr);
    addFlags(
        flagChange(Dialect.isGcc() ? "-funroll-loops" : "-fno-unroll-loops",
                   "unroll"),
        Tier::Speculative, 0.05);
    addLinkTime(0.04, nullptr);
    for (const std::string &Compiler :
         ArrayRef(Asked.Compilers).drop_front(!Asked.Compilers.empty())) {
      Change Plain = flagChange("", "compiler", std::nullopt);
      Plain.Compiler = Compiler;
      addFlags(std::move(Plain), Tier::Likely, 0.25);
      addForCpu(Highest ? Native : "-O3 " + Native, 0.2, nullptr, Compiler);
    }
  }

  const Subject &Target;
  const Request &Asked;
  diagnose::CompilerDialect Dialect;
  std::string Native;
  Plan Result;
  std::vector<RankedChange> Ranked;
  /// The user's lines that hot loops are at or serve, and the hottest at each.
  std::vector<RewriteSite> RewriteSites;
  std::vector<const report::Loop *> LoopsAtSites;
  /// Those that stay scalar since a call such as `sqrt` may set `errno`.
  std::set<const report::Loop *> HeldByErrno;
  /// For the hot loops that take a pragma.
  std::map<const report::Loop *, PragmaPlace> PragmaPlaces;
  /// The latest loop's share of the time.
  double Share = 0;
};

} // namespace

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
