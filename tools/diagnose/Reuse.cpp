//===- Reuse.cpp - The finding on nests that blocking would speed up ------===//
//
//     for i: for k: for j: C[i][j] += A[i][k] * B[k][j]
//
// makes three accesses for each multiply-add, though `C[i][j]` is the same for
// every `k`, and `B[k][j]` for every `i`. With 4 values of `k` and 2 of `i` in
// each pass over `j`, 8 multiply-adds need 4 loads of `B`, and 2 loads and 2
// stores of `C`. Each level of the caches then has a third of the traffic.
//
//===----------------------------------------------------------------------===//

#include "runtime/ProbeFormat.h"
#include "tools/diagnose/Gains.h"
#include "tools/support/Strings.h"

using namespace llvm;
using namespace loopreport::report;
using loopreport::dependence::Effects;
using loopreport::dependence::LoopId;
using loopreport::machine::InstructionClass;

namespace loopreport::diagnose {
namespace {

/// How many loops around the innermost are tried.
constexpr unsigned MostOuterLoops = 4;
/// Eight sums and their operands fit in 16 registers.
constexpr std::array<unsigned, 2> JamFactors = {4, 2};

/// A loop to unroll and jam.
struct JammedLoop {
  LoopId Id = 0;
  Location Where;
  /// The accesses that all its iterations have in common.
  std::vector<const dependence::Access *> Shared;
  unsigned Factor = 1;
};

/// The innermost loop, as a part of the function that holds its nest.
struct SourceNest {
  const Effects &Body;
  LoopId Inner = 0;

  /// Whether \p Use names another element in another iteration of that loop.
  bool movesIn(const dependence::Access &Use, LoopId Loop) const {
    return any_of(Use.Target.Path, [&](const dependence::Selector &Step) {
      return any_of(Step.Subscript.symbols(), [&](dependence::SymbolId Id) {
        return Body.Symbols[Id].VariesIn == Loop;
      });
    });
  }

  /// Whether it moves by one element there too, as a convolution's input does.
  bool slidesIn(const dependence::Access &Use, LoopId Loop) const {
    return any_of(Use.Target.Path, [&](const dependence::Selector &Step) {
      return Step.Subscript.strideOf(Body.Loops[Loop].Index) == 1 &&
             Step.Subscript.strideOf(Body.Loops[Inner].Index) == 1;
    });
  }

  /// The loads and the stores that move in the innermost loop, each once.
  std::vector<const dependence::Access *> streams() const {
    std::vector<const dependence::Access *> Found;
    for (const dependence::Access &Use : Body.accessesIn(Inner))
      if (movesIn(Use, Inner) && none_of(Found, [&](const auto *Known) {
            return Known->Target == Use.Target && Known->Writes == Use.Writes;
          }))
        Found.push_back(&Use);
    return Found;
  }

  /// Whether copies of the innermost loop's body may keep their elements in
  /// registers: \p Outer changes only the ones that the body accumulates into.
  bool mayKeepInRegisters(LoopId Outer) const {
    ArrayRef<dependence::Access> Own = Body.accessesIn(Inner);
    return all_of(Own, [&](const dependence::Access &Use) {
      auto Overwrites = [&](const dependence::Access &Other) {
        return Other.Writes && Other.Target.Root == Use.Target.Root;
      };
      if (Use.Target.Path.empty() ||
          none_of(Body.accessesIn(Outer), Overwrites))
        return true;
      return !slidesIn(Use, Outer) && any_of(Own, Overwrites) &&
             all_of(Own, [&](const dependence::Access &Other) {
               return !Overwrites(Other) || Other.Target == Use.Target;
             });
    });
  }
};

/// The nest may start in a function that the loop was inlined into.
std::optional<SourceNest> sourceNestOf(const RuleContext &C) {
  std::optional<SourceNest> Widest;
  if (C.source())
    Widest.emplace(SourceNest{C.source()->effects(), C.source()->id()});
  const Loop *Around = C.parentOf(C.Loop);
  for (unsigned Level = 0; Around && Level < MostOuterLoops;
       ++Level, Around = C.parentOf(*Around))
    if (auto Source = dependence::LoopAnalysis::at(C.Program, Around->Where))
      if (std::vector<LoopId> Found =
              findLoops(Source->effects(), Source->id(), headerOf(C));
          Found.size() == 1)
        Widest.emplace(SourceNest{Source->effects(), Found.front()});
  return Widest;
}

/// Whether several streams walk one array, as they do once a nest is jammed.
bool isJammedAlready(ArrayRef<const dependence::Access *> Streams) {
  // Pairwise distances walk two rows of one array.
  constexpr int MostPerArray = 2;
  return any_of(Streams, [&](const dependence::Access *Use) {
    return count_if(Streams, [&](const dependence::Access *Other) {
             return !Other->Writes && Other->Target.Root == Use->Target.Root &&
                    Other->Target.Path.front().Member ==
                        Use->Target.Path.front().Member;
           }) > MostPerArray;
  });
}

/// The source's subscripts do not show a counter's step that is set at run
/// time.
bool hasShortOuterStep(const RuleContext &C) {
  return any_of(C.Code.Streams, [](const Stream &Walk) {
    return Walk.Kind == facts::StreamKind::Unit &&
           any_of(Walk.OuterSteps, [](const auto &Step) {
             return Step.Bytes > 0U && Step.Bytes < format::CacheLineBytes;
           });
  });
}

bool isKnownToBeShort(const RuleContext &C, const Location &Where) {
  const Loop *Outer = enclosingAt(C, Where);
  return Outer && Outer->IterationsPerEntry &&
         *Outer->IterationsPerEntry < FewestIterations;
}

/// The nearest loops that share different streams, with the one that shares
/// most first. Empty unless they reuse every stream: one that is read once, as
/// the matrix of a matrix-vector product is, may set the pace whatever is done.
SmallVector<JammedLoop, 2>
loopsToJam(const RuleContext &C, const SourceNest &Nest,
           ArrayRef<const dependence::Access *> Streams) {
  SmallVector<JammedLoop, 2> Chosen;
  std::vector<const dependence::Access *> Unshared = Streams;
  LoopId Id = Nest.Body.Loops[Nest.Inner].Parent;
  for (unsigned Level = 0; Id && Level < MostOuterLoops && !Unshared.empty() &&
                           Chosen.size() < JamFactors.size();
       ++Level, Id = Nest.Body.Loops[Id].Parent) {
    const dependence::Loop &Outer = Nest.Body.Loops[Id];
    JammedLoop Jammed{
        Id,
        {Outer.File->Path, "", Outer.Keyword.Line, Outer.Keyword.Column},
        {}};
    copy_if(Streams, std::back_inserter(Jammed.Shared),
            [&](const auto *Use) { return !Nest.movesIn(*Use, Id); });
    // A loop that shares everything only repeats the work, to time it.
    if (Jammed.Shared.size() == Streams.size() ||
        none_of(Jammed.Shared,
                [&](const auto *Use) { return is_contained(Unshared, Use); }) ||
        isKnownToBeShort(C, Jammed.Where))
      continue;
    const dependence::Ruling &Verdict = mayInterchange(C, Jammed.Where);
    if (!Verdict.isLegal() || Verdict.Tested || !Nest.mayKeepInRegisters(Id))
      break;
    erase_if(Unshared, [&](const dependence::Access *Use) {
      return !Nest.movesIn(*Use, Id) ||
             (Nest.slidesIn(*Use, Id) && hasShortOuterStep(C));
    });
    Chosen.push_back(std::move(Jammed));
  }
  if (!Unshared.empty())
    return {};
  if (Chosen.size() > 1 && Chosen[1].Shared.size() > Chosen[0].Shared.size())
    std::swap(Chosen[0], Chosen[1]);
  for (auto [Jammed, Factor] : zip(Chosen, JamFactors))
    Jammed.Factor = Factor;
  return Chosen;
}

/// The share of the loads and stores that jamming leaves.
double accessesLeft(ArrayRef<const dependence::Access *> Streams,
                    ArrayRef<JammedLoop> Loops) {
  double Left = 0;
  for (const dependence::Access *Use : Streams) {
    double Share = 1;
    for (const JammedLoop &Jammed : Loops)
      Share /= is_contained(Jammed.Shared, Use) ? Jammed.Factor : 1;
    Left += Share;
  }
  return Left / Streams.size();
}

/// Its multiply-adds, or what stands for them in code that has none.
double multiplyAdds(const RuleContext &C) {
  using enum InstructionClass;
  return std::max<double>(
      {1.0 * (C.count(Fma) + C.count(FpMultiply) + C.count(DotProduct)),
       1.0 * C.count(FpAdd), C.count(PackedInteger) / 2.0});
}

std::string sharingPhrase(const RuleContext &C, const JammedLoop &Jammed) {
  std::vector<std::string> Names;
  for (const dependence::Access *Use : Jammed.Shared)
    if (std::string Name = spell(Use->Tokens); !is_contained(Names, Name))
      Names.push_back(std::move(Name));
  return formatv("{0} {1} the same in each iteration of {2}", listed(Names),
                 Names.size() > 1 ? "are" : "is", C.loopAt(Jammed.Where));
}

Advice jamAdvice(const RuleContext &C, ArrayRef<JammedLoop> Loops,
                 bool Stores) {
  std::vector<std::string> Parts;
  dependence::Ruling Needs;
  for (const JammedLoop &Jammed : Loops) {
    Parts.push_back(utostr(Jammed.Factor) + " iterations of " +
                    C.loopAt(Jammed.Where));
    const dependence::Ruling &Legal = mayInterchange(C, Jammed.Where);
    Needs.Triangular |= Legal.Triangular;
    Needs.ReordersSum |= Legal.ReordersSum;
  }
  Advice Result = byHand("unroll and jam: do " + join(Parts, " and ") +
                             " in each pass of this loop, and keep " +
                             (Stores ? "what they share"
                                     : "what they share, and each one's sum,") +
                             " in local variables",
                         {"unroll-and-jam", "", Loops.front().Where.Line});
  if (Needs.Triangular)
    Result += "; where their ranges differ, finish each in a loop of its own";
  // With more pointers, a compiler gives up on testing them for overlap.
  if (StringRef Pragma = C.Dialect.independent();
      Stores && C.Code.vectorized() && !Pragma.empty() &&
      !C.standsUnder("simd") && mayPromiseIndependence(C).isLegal())
    Result += "; to keep it vectorized, " + Advice(addPragma(C, Pragma));
  return Result + provisoFor(Needs);
}

/// The model's gain from leaving the share \p Left of the accesses.
Figure jamGain(const RuleContext &C, double Left) {
  // In a vector loop without stores, GCC may load a local again for each use.
  if (!C.Machine.Model ||
      (C.Dialect.isGcc() && C.Code.vectorized() && !C.reducesInOrder() &&
       !C.count(InstructionClass::Store)))
    return std::nullopt;
  if (!C.Machine.Model->chainBound())
    return std::min(*C.gain(machine::Change::ArithmeticOnly), 1 / Left);
  // The sums no longer wait for each other. Those in vectors must still be
  // added up at the end of each entry.
  constexpr double MostVectorGain = 1.5;
  return std::min(*C.gain(machine::Change::NoChain),
                  C.Code.vectorized() && !C.reducesInOrder() ? MostVectorGain
                                                             : 1 / Left);
}

/// The time beyond the model's falls with the traffic. Gives the share of the
/// self time that goes with it.
double waitingSaved(const RuleContext &C, double Left) {
  // Some of that time is the start and end of each entry, which stay.
  constexpr double LeastLeft = 0.5;
  Figure Own = C.ownSeconds();
  Figure Modelled = modelledSeconds(C);
  if (!Own || !Modelled || !C.Loop.Timing->supportsRates())
    return 0;
  return std::max(0.0, *Own - *Modelled) * (1 - std::max(Left, LeastLeft)) /
         C.Loop.Timing->Self;
}

} // namespace

RuleResult lowReuse(const RuleContext &C) {
  // The blocked nest has at most one.
  constexpr double FewestAccessesPerMultiplyAdd = 1.3;
  constexpr double MostAccessesLeft = 0.6;
  double Accesses =
      C.count(InstructionClass::Load) - C.count(InstructionClass::StackLoad) +
      C.count(InstructionClass::Store) - C.count(InstructionClass::StackStore);
  double Operations = multiplyAdds(C);
  if (!C.Loop.Parent || Operations == 0 ||
      Accesses < FewestAccessesPerMultiplyAdd * Operations ||
      !C.Code.strided().empty() || !C.Machine.Forks.empty() ||
      !C.Machine.Calls.empty() || C.count(InstructionClass::ExpensiveFp) ||
      C.unoptimized() || C.inSystemHeader() || trueRecurrence(C) ||
      C.hasShortEntries(C.iterationsPerTrip().value_or(1)))
    return std::nullopt;
  std::optional<SourceNest> Nest = sourceNestOf(C);
  if (!Nest)
    return std::nullopt;
  std::vector<const dependence::Access *> Streams = Nest->streams();
  SmallVector<JammedLoop, 2> Loops = loopsToJam(C, *Nest, Streams);
  if (Loops.empty() || isJammedAlready(Streams))
    return std::nullopt;
  double Left = accessesLeft(Streams, Loops);
  if (Left > MostAccessesLeft)
    return std::nullopt;

  std::vector<std::string> Sharing;
  for (const JammedLoop &Jammed : Loops)
    Sharing.push_back(sharingPhrase(C, Jammed));
  bool Stores = any_of(Streams, std::mem_fn(&dependence::Access::Writes));
  Diagnosis Found{
      C.Loop.Where,
      formatv("it makes {0} {1} for each {2}, though {3}",
              rounded(Accesses / Operations),
              C.count(InstructionClass::Store) ? "loads and stores" : "loads",
              C.count(InstructionClass::Fma) ? "multiply-add" : "operation",
              join(Sharing, ", and ")),
      jamAdvice(C, Loops, Stores), jamGain(C, Left)};
  Found.ShareAlsoSaved = waitingSaved(C, Left);
  Found.MovesLess = true;
  return Found;
}

} // namespace loopreport::diagnose
