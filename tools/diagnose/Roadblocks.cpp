//===- Roadblocks.cpp - Findings on why a loop is not vectorized ----------===//

#include "tools/diagnose/Rules.h"

#include "tools/diagnose/FlagsInEffect.h"
#include "tools/diagnose/MathCalls.h"

#include <cmath>

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::diagnose {
namespace {

Figure gainUnlessBlocked(const RuleContext &C) {
  return C.Blocked.anyHard() || mayKeepBranches(C) ? std::nullopt
                                                   : vectorGain(C);
}

/// The compiler's words, on one line and without its own advice.
std::string wordsOf(const Remark &Remark) {
  StringRef Words = Remark.Message;
  Words.consume_front("loop not vectorized: ");
  return Words.split('\n').first.split(". ").first.str();
}

const Stream *scatteredStore(const RuleContext &C) {
  auto Found = find_if(C.Code.Streams, [](const Stream &Stream) {
    return Stream.Kind == facts::StreamKind::Indirect && Stream.Stores &&
           !Stream.UnitIn;
  });
  return Found == C.Code.Streams.end() ? nullptr : &*Found;
}

bool hasStridesOrPaths(const RuleContext &C) {
  return C.Code.strides().strided() || C.Code.Paths > 1U;
}

/// The model does not pack integer arithmetic. A plain loop over integers is
/// taken to gain half of its lanes.
Figure packedIntegerGain(const RuleContext &C) {
  uint32_t WidestBytes = 0;
  for (const Stream &Moving : C.Code.Streams)
    if (Moving.Kind == facts::StreamKind::Unit)
      WidestBytes = std::max(WidestBytes, Moving.ElementBytes);
  if (!WidestBytes || C.Machine.FpLaneBits || C.Code.strides().strided())
    return std::nullopt;
  double Lanes = C.Loop.TargetVectorBits / (8.0 * WidestBytes);
  double Iterations = C.Loop.IterationsPerEntry.value_or(INFINITY);
  return Iterations < 2 * Lanes ? Figure() : Lanes / 2;
}

/// How to learn the compiler's reason; empty if it is known, or cannot be had.
std::string reasonAdvice(const RuleContext &C) {
  if (C.Loop.Described || gccReason(C))
    return "";
  if (!C.Dialect.isGcc())
    return C.Dialect.remarksFlag().empty()
               ? ""
               : formatv("; `{0}` gives the compiler's reason",
                         C.Dialect.remarksFlag())
                     .str();
  if (areInEffect(C, C.Dialect.remarksFlag()))
    return "; to see GCC's reason here, build and run again, and keep GCC's "
           "`.opt-record.json.gz` files where it wrote them";
  return formatv("; to see GCC's reason here, build with `{0}` and run again",
                 C.Dialect.remarksFlag());
}

void tryReassociation(const RuleContext &C, Diagnosis &Found) {
  Found.alsoTry(withReassociation(C.Dialect.isGcc() ? "-O3 " : ""), OrderGroup);
}

/// LLVM can give the statements of a dependence a loop of their own.
Diagnosis withDistribution(const RuleContext &C, Diagnosis Found) {
  if (C.remark({"UnsafeDep"}))
    Found.alsoTry(withHint(C, {.Distribute = true}));
  return Found;
}

/// Whether its source shows nothing that ties the iterations together.
bool isIndependent(const RuleContext &C) {
  const dependence::Ruling &Verdict = mayPromiseIndependence(C);
  return Verdict.isLegal() && Verdict.Reductions.empty();
}

/// Whether vector code would need a masked store, on a CPU where that takes as
/// long as scalar stores do.
bool needsSlowMaskedStore(const RuleContext &C) {
  constexpr uint32_t BitsWithFastMasks = 512;
  ArrayRef<dependence::Access> Uses =
      C.source()->effects().accessesIn(C.source()->id());
  auto IsAlone = [&](const dependence::Access &Store) {
    return Store.Writes && Store.Conditional && !Store.Target.Path.empty() &&
           count_if(Uses, [&](const dependence::Access &Other) {
             return Other.Writes && Other.Target == Store.Target;
           }) == 1;
  };
  return StringRef(C.Ran.ModelCpu).starts_with("znver") &&
         C.Ran.VectorBits < BitsWithFastMasks && any_of(Uses, IsAlone);
}

/// Whether GCC would vectorize its branches as they are written, with masks, if
/// their arithmetic could not trap.
bool onlyTrapsBlock(const RuleContext &C) {
  constexpr uint32_t LeastBitsWithMasks = 256;
  constexpr uint64_t MostPaths = 8;
  return !C.Blocked.any() && !needsO3(C) && !C.Code.strides().strided() &&
         C.Machine.Recurrences.empty() && C.Machine.FpLaneBits &&
         C.Loop.TargetVectorBits >= LeastBitsWithMasks &&
         pathsOf(C) <= MostPaths && !C.Text.mentions("switch") &&
         !C.Text.mentions("goto") && !areInEffect(C, "-fno-trapping-math") &&
         isIndependent(C);
}

RuleResult withoutReason(const RuleContext &C) {
  if (!isScalar(C) || !C.Machine.Packable ||
      (!isBelowO2(C) && (C.Blocked.any() || hasStridesOrPaths(C))))
    return std::nullopt;
  Diagnosis Found{C.Loop.Where, "", "", gainUnlessBlocked(C)};
  StringRef Level = C.Loop.OptLevel;
  if (needsO3(C)) {
    Found.Message = formatv("not vectorized, and built with -{0}", Level);
    Found.Fixes = Advice(compileWith("-O3")) + withOverlapTests(C);
    if (const dependence::Ruling &Verdict = mayPromiseIndependence(C);
        !Verdict.Objection.empty() && !Verdict.Unread && !isBelowO2(C)) {
      Found.Fixes +=
          "; it may stay scalar even so, because " + Verdict.Objection;
      Found.Gain.reset();
    }
    // The model has this CPU's vectors, and the build may have narrower ones.
    if (Found.Gain && C.Loop.TargetVectorBits && C.Machine.FpLaneBits)
      Found.Gain = std::min<double>(
          *Found.Gain,
          C.Loop.TargetVectorBits / static_cast<double>(C.Machine.FpLaneBits));
    return Found;
  }
  Found.Message = "not vectorized, though its machine code shows no obstacle";
  Found.Gain.reset();
  Advice Edits =
      C.standsUnder("ivdep") || C.standsUnder("simd") ||
              C.standsUnder("assume_safety")
          ? "use a signed or 64-bit counter, and keep sums in local variables"
          : independenceAdvice(C);
  if (Level.empty())
    Found.Fixes = Advice(compileWith("-O3")) + " if it was not";
  Found.Fixes = Found.Fixes.orElse("; then ", Edits);
  Found.Fixes += reasonAdvice(C);
  return Found;
}

} // namespace

Diagnosis inCompilersWords(const RuleContext &C, const Remark &Remark) {
  Diagnosis Found{
      Remark.Where,
      (C.Loop.Described ? "not vectorized: " : "not vectorized; GCC says: ") +
          wordsOf(Remark)};
  Found.Reason = wordsOf(Remark);
  StringRef Name = Remark.Name;
  if (Name == "VectorizerOff" || isBelowO2(C)) {
    Found.Fixes = compileWith(isBelowO2(C) ? "-O3" : "-fvectorize");
    Found.Gain = gainUnlessBlocked(C);
  } else if (Name == "DisabledByPragma" || Name == "MissedExplicitlyDisabled") {
    Found.Fixes = "remove the pragma that disables it";
    Found.Gain = gainUnlessBlocked(C);
  } else if (Name == "LoopContainsSwitch" ||
             Name == "LoopContainsUnsupportedSwitch") {
    Found.Fixes = "replace the `switch`, or the chain of tests of one value, "
                  "with a table or with `?:`, or give each case a loop of its "
                  "own";
  } else if (Name == "ControlFlow") {
    if (!C.Machine.Forks.empty()) {
      Found.At = C.Machine.Forks.front();
      Found.Message += "; the branch is " + C.statement(Found.At, "the one");
    }
    if (onlyTrapsBlock(C)) {
      Found.Fixes = "GCC does not compute both sides of a branch whose "
                    "arithmetic may trap, so " +
                    Advice(compileWith("-fno-trapping-math")) +
                    assumingNoExceptionFlags() + withOverlapTests(C) +
                    "; floating-point exception flags are then unreliable";
      // The vector code takes every path, and masks cost about a third.
      constexpr double MaskedSpeed = 2.0 / 3;
      if (Figure Gain = vectorGain(C); Gain && !needsSlowMaskedStore(C))
        Found.Gain = *Gain * MaskedSpeed * C.Machine.MainInstructions /
                     C.Machine.Instructions;
      return Found;
    }
    Found.Fixes =
        formatv("GCC does not vectorize a branch around a load or around "
                "arithmetic that may trap; {0}",
                maySpeculate(C)
                    ? formatv("load and compute both sides first, and choose "
                              "with `{0}`",
                              C.Dialect.isFortran() ? "merge" : "?:")
                          .str()
                    : "give the work outside the branch a loop of its own");
    if (maySpeculate(C) && !areInEffect(C, "-fno-trapping-math"))
      Found.Fixes += "; then " + Advice(compileWith("-fno-trapping-math")) +
                     assumingNoExceptionFlags() + byHand("", {"select"});
  } else if (!C.Loop.Described) {
    Found.Fixes =
        Name == "BadDependence"
            ? independenceAdvice(C)
            : "give the work that GCC can vectorize a loop of its own";
  } else if (Name == "NoCFGForSelect") {
    Found.Fixes = "its branches hold what may trap or has side effects, so "
                  "compute the plain values first, in a loop of their own";
  } else if (Name.ends_with("NotBeneficial")) {
    Advice Hint =
        addHint(C, {.Vectorize = facts::Hint::Vectors::Enable, .Width = 4});
    if (hasStridesOrPaths(C) || Hint.empty()) {
      Found.Fixes =
          hasStridesOrPaths(C)
              ? "its strided accesses or branches cost more than vectors would "
                "save, so remove those first"
              : "the compiler expects no gain, so give each iteration more "
                "arithmetic";
      Found.alsoTry(withHint(C, {.Width = 4}));
    } else {
      Found.Fixes = "to overrule the compiler, " + Hint + ", and measure";
    }
  } else {
    Found.Fixes = "only plain arithmetic on arrays can be vectorized, so keep "
                  "it apart from volatile or atomic accesses and assembly";
  }
  return Found;
}

void claimVectorGain(const RuleContext &C, Diagnosis &Found) {
  if (C.Blocked.anyHard() || C.Blocked.Call || C.Blocked.Other ||
      C.Blocked.Alias || C.Blocked.Extremum || pathsOf(C) > 1 ||
      C.Code.strides().Indirect ||
      C.count(machine::InstructionClass::IntegerDivide) ||
      !mayPromiseIndependence(C).Objection.empty() ||
      !mayPromiseIndependence(C).SumsInMemory.empty())
    return;
  if (needsO3(C))
    Found.Fixes += "; then " + Advice(compileWith("-O3"));
  if (C.Blocked.Reduction)
    Found.Fixes +=
        "; for its sum, also " + reductionAdvice(C, *C.Blocked.Reduction);
  // The vector code will check for overlap, and its accesses may be misaligned.
  constexpr double Most = 8;
  if (Figure Gain = std::max(vectorGain(C), packedIntegerGain(C)))
    Found.Gain = std::min(*Gain, Most);
}

void addGccReason(const RuleContext &C, Diagnosis &Found) {
  if (const Remark *Reason = gccReason(C); Reason && !C.Blocked.Other)
    Found.Message += "; GCC says: " + wordsOf(*Reason);
}

RuleResult fpReductionOrder(const RuleContext &C) {
  if (C.reducesInOrder()) {
    const machine::InstructionLocation &At = C.Machine.Model->Chain->At;
    Diagnosis Found{At,
                    C.statement(At, "the statement") +
                        " is a floating-point reduction, so the compiler "
                        "packs its terms and then adds them one by one",
                    reductionAdvice(C, At),
                    withItsStrides(C, *C.gain(machine::Change::NoChain))};
    tryReassociation(C, Found);
    return Found;
  }
  if (!C.Blocked.Reduction)
    return std::nullopt;
  Diagnosis Found{*C.Blocked.Reduction, "", "", gainUnlessBlocked(C)};
  // Those findings give this advice too, with the gain.
  if (C.Blocked.Reloaded || !C.Blocked.WrappingIndices.empty())
    Found.Gain.reset();
  // The vectorizer also gives it several accumulators.
  if (Found.Gain)
    Found.Gain = std::max(*Found.Gain,
                          withItsStrides(C, *C.gain(machine::Change::NoChain)));
  std::vector<Accumulation> Written = C.Text.reductions();
  auto Here = find_if(Written, [&](const Accumulation &Accumulation) {
    return !Accumulation.Statement.empty() &&
           (C.Blocked.Extremum ? Accumulation.isExtremum()
                               : Accumulation.Line == Found.At.Line);
  });
  std::string Subject = Here == Written.end()
                            ? C.statement(Found.At, "the statement")
                            : "`" + Here->Statement + "`" + C.at(Found.At);
  if (C.Blocked.Extremum) {
    Found.Message = Subject + " is a floating-point minimum or maximum, which "
                              "the compiler may not reorder";
    Found.Fixes = extremumAdvice(C, needsO3(C) ? "-O3 " : "");
  } else {
    Found.Message = Subject + " is a floating-point reduction, which the "
                              "compiler may not reorder";
    Found.Fixes = reductionAdvice(C, Found.At);
    if (C.Blocked.Conditional)
      Found.Fixes =
          byHand("add to it in every iteration, as in `sum += test ? value "
                 ": 0`; then ",
                 {"select"}) +
          Found.Fixes;
    Found.alsoTry(withHint(C, {.Vectorize = facts::Hint::Vectors::Enable}));
    tryReassociation(C, Found);
  }
  if (mayKeepBranches(C))
    Found.Fixes += "; its branches may still keep GCC from vectorizing it" +
                   reasonAdvice(C);
  return Found;
}

RuleResult mayAlias(const RuleContext &C) {
  const Remark *Remark = C.Blocked.Alias;
  if (!Remark)
    return std::nullopt;
  const dependence::Ruling &Independent = mayPromiseIndependence(C);
  if (const Stream *Scattered = scatteredStore(C);
      Scattered && !Independent.isLegal())
    return Diagnosis{
        Scattered->Where,
        C.access(*Scattered) + " may write the same element in two iterations",
        "that store must keep its order, as in a histogram; compute the "
        "indices "
        "and values that do not rest on it in a loop of their own"};

  Diagnosis Found =
      withDistribution(C, {Remark->Where, "", independenceAdvice(C)});
  if (Independent.Objection.empty())
    Found.Gain = gainUnlessBlocked(C);
  if (Remark->Name == "UnsafeDep") {
    Found.Message = "the compiler cannot tell whether " +
                    C.access(Remark->Where, "an access") +
                    " touches what another iteration writes";
    return Found;
  }
  Arrays Used = C.Text.arrays();
  if (Used.Written.empty() || Used.Written.size() + Used.OnlyRead.size() < 2) {
    Found.Message = Remark->Where.Line == C.Loop.Where.Line
                        ? "the compiler cannot tell whether its arrays overlap"
                        : "the compiler cannot tell whether " +
                              C.access(Remark->Where, "an access") +
                              " overlaps what the loop writes";
    return Found;
  }
  Found.Message = formatv(
      "the compiler cannot tell whether {0} {1}{2}", listed(Used.Written),
      Used.OnlyRead.empty()
          ? "overlap"
          : (Used.Written.size() > 1 ? "overlap " : "overlaps ") +
                listed(Used.OnlyRead),
      C.at(Remark->Where));
  if (Used.Plain && !C.Dialect.restrictKeyword().empty() &&
      Independent.isLegal() && mayRestrict(C, Used.Written))
    Found.Fixes = restrictAdvice(C, Used.Written).orElse("; or ", Found.Fixes);
  return Found;
}

RuleResult loopCarriedDependence(const RuleContext &C) {
  if (!C.Blocked.Dependence)
    return std::nullopt;
  Diagnosis Found = withDistribution(C, {*C.Blocked.Dependence, ""});
  const machine::Recurrence *Carried = trueRecurrence(C);
  if (Carried && Carried->ChasesPointers) {
    Found.Message = C.statement(Found.At, "a load") +
                    " takes its address from what the iteration before loaded";
    Found.Fixes = "keep the elements in an array in the order of the walk, or "
                  "walk several lists in one loop";
    return Found;
  }
  // A position in the loop's header names no statement.
  const Location &Where = Found.At;
  Found.Message =
      C.around(Where).statementAt(Where.Line, Where.Column).starts_with("for")
          ? "a variable that is no plain sum carries over from one "
            "iteration to the next"
          : C.statement(Found.At, "a statement") +
                " needs a result of an earlier iteration";
  if (const Stream *Across = interchangeable(C)) {
    Found.Fixes = innermostAdvice(C, *Across->UnitIn);
    return Found;
  }
  if (C.Machine.Recurrences.empty() && C.remark({"UnsafeDep"})) {
    Found.Message = C.statement(Found.At, "a statement") +
                    " touches an element that a nearby iteration writes, and "
                    "vector code would change their order";
    Found.Fixes = C.source() && !C.source()->feedsLaterIterations()
                      ? "read the elements that a later iteration overwrites "
                        "from a copy of the array"
                      : "move the work that is not part of that dependence to "
                        "a loop of its own";
    return Found;
  }
  Found.Fixes =
      Advice("move the work that does not need it to a loop of its own")
          .orElse(", or ", sideBySideAdvice(C));
  return Found;
}

RuleResult earlyExit(const RuleContext &C) {
  if (!C.Blocked.Exit)
    return std::nullopt;
  Diagnosis Found{*C.Blocked.Exit, "",
                  "if the count can be worked out first, do so and give the "
                  "loop that one bound"};
  bool OnlyObstacle =
      !C.Blocked.Dependence && C.Blocked.Call <= CalleeKind::VectorMath;
  const Token *Jump = C.firstJump();
  if (Jump && Jump->isAny({"exit", "abort", "assert", "throw", "stop"}) &&
      !(C.Dialect.isFortran() && Jump->is("exit"))) {
    Found.At = Location{C.Loop.Where.File, "", Jump->Line, Jump->Column};
    Found.Message =
        formatv("the `{0}`{1} can end the loop", Jump->Text, C.at(Found.At));
    if (!maySpeculate(C)) {
      Found.Fixes = "the check may guard what follows it, so make it in a loop "
                    "of its own where its data is known beforehand";
      return Found;
    }
    Found.Fixes = "note a failure in a variable, and act on it after the loop, "
                  "whose other iterations will then have run";
    Found.Gain = OnlyObstacle ? vectorGain(C) : std::nullopt;
    return Found;
  }
  if (!Jump && !C.Text.bound().empty() && C.Machine.Exits.size() <= 1) {
    Found.At = C.Loop.Where;
    Found.Message = formatv("the compiler cannot tell the trip count from the "
                            "bound `{0}`{1}, which the loop might change",
                            C.Text.bound(), C.at(Found.At));
    return Found;
  }
  Found.Message = C.statement(Found.At, "a test") +
                  " can end the loop, so its trip count is not known when it "
                  "starts";
  // Blocks pay only in a long search.
  constexpr double LongSearch = 64;
  if (!OnlyObstacle || !C.source() || !C.source()->isBoundedSearch() ||
      C.Loop.IterationsPerEntry.value_or(LongSearch) < LongSearch)
    return Found;
  Found.Fixes = "test a block of 64 elements in an inner loop that has no "
                "exit, and leave between blocks; or find the count first";
  if (C.Loop.IterationsPerEntry)
    Found.Gain = vectorGain(C);
  return Found;
}

RuleResult notVectorized(const RuleContext &C) {
  if (C.Blocked.Other)
    return inCompilersWords(C, *C.Blocked.Other);
  return C.Loop.Described ? std::nullopt : withoutReason(C);
}

} // namespace loopreport::diagnose
