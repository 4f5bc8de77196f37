//===- Interchange.cpp - Whether the loops of a nest may change places ----===//
//
// The band is the loops from the outer one down to the inner one. Statements
// that stand between them first move to nests of their own:
//
//     for j:                          for j: sum[j] = 0
//       sum = 0                       for i: for j: sum[j] += a[i][j]
//       for i: sum += a[i][j]   =>    for j: out[j] = sum[j]
//       out[j] = sum
//
// That is legal if no dependence leads from a later nest back to an earlier
// one, and none in the inner loop goes forwards in one loop of the band and
// backwards in another.
//
//===----------------------------------------------------------------------===//

#include "tools/diagnose/dependence/Legality.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace loopreport::dependence {
namespace {

/// How many loops of the band are around an access.
size_t depthInBand(const Effects &Body, ArrayRef<LoopId> Band,
                   const Access &Use) {
  return count_if(Band, [&](LoopId Id) { return Body.contains(Id, Use.Loop); });
}

/// The position of the nest that \p Use is in after distribution: 0 for the
/// inner loop's, negative before that and positive after it.
int nestOf(const Effects &Body, ArrayRef<LoopId> Band, const Access &Use) {
  int Distance = Band.size() - depthInBand(Body, Band, Use);
  size_t Index = &Use - Body.Accesses.data();
  return Index < Body.Loops[Band.back()].FirstAccess ? -Distance : Distance;
}

} // namespace

void LoopAnalysis::checkBandBounds(ArrayRef<LoopId> Band,
                                   Ruling &Result) const {
  for (LoopId Member : Band) {
    const Loop &Counted = Body.Loops[Member];
    bool Regular = Counted.Counter.has_value();
    Result.Tested |= Member != Id && Counted.Conditional;
    for (SymbolId Factor : Counted.BoundSymbols)
      if (const Symbol &Bound = Body.Symbols[Factor];
          Body.contains(Id, Bound.VariesIn)) {
        Result.Triangular = true;
        Regular &= !Bound.Facts.empty() && !Counted.Normalized;
      }
    if (!Regular)
      Result.Objection =
          formatv("the loop at line {0} has no fixed range of iterations",
                  Counted.Keyword.Line);
  }
}

void LoopAnalysis::checkBandScalars(ArrayRef<LoopId> Band,
                                    Ruling &Result) const {
  for (VariableId Scalar : Scalars) {
    const Variable &Var = Body.Variables[Scalar];
    if (any_of(Band, [&](LoopId Member) {
          return Body.Loops[Member].Counter == Scalar;
        }))
      continue;
    std::set<int> Nests;
    bool Recomputable = true;
    bool Always = false;
    for (const Access &Use : Body.accessesTo(Scalar, Id)) {
      Nests.insert(nestOf(Body, Band, Use));
      Recomputable &= !Use.Writes || Use.Recomputable;
      Always |= Use.Writes && !Use.Conditional;
    }
    // The inner loop may carry a scalar, since expansion gives each iteration
    // of the outer loops its own copy. Only an outer carrier is a problem.
    const LoopId *Carrier = find_if(Band.drop_back(), [&](LoopId Member) {
      return isCarried(Scalar, Member) &&
             any_of(Body.accessesTo(Scalar, Member),
                    std::mem_fn(&Access::Writes));
    });
    StringRef Operator;
    if (Carrier != Band.end() - 1) {
      Operator = reductionOf(Scalar, *Carrier);
      if (Operator.empty())
        Result.Objection = formatv(
            "`{0}` keeps its value from one iteration to the next", Var.Name);
      Result.ReordersSum |= !Var.Declared.isInteger() && Operator.size() == 1;
    } else if ((!Always || (Result.Triangular && !Recomputable)) &&
               isReadAfterwards(Scalar)) {
      Result.Objection =
          formatv("the last value of `{0}` may be read later", Var.Name);
    }
    if (Carrier != Band.begin() && Nests.size() > 1 && !Recomputable)
      Result.Expanded.push_back(Var.Name);
  }
}

void LoopAnalysis::checkBandPair(ArrayRef<LoopId> Band, const Access &First,
                                 const Access &Second, Ruling &Result) const {
  size_t Shared =
      std::min(depthInBand(Body, Band, First), depthInBand(Body, Band, Second));
  int FirstNest = nestOf(Body, Band, First);
  int SecondNest = nestOf(Body, Band, Second);
  // An array that is declared in the outer loop would need a copy for each of
  // its iterations.
  if (First.Target.Root == Second.Target.Root && isPrivate(First, Id) &&
      !isPrivate(First, Band.back()) && First.Writes && SecondNest == 0) {
    Result.Objection = formatv("each iteration of it has its own `{0}`",
                               Body.Variables[First.Target.Root].Name);
    return;
  }
  bool Reversed = false;
  Directions Wanted;
  for (size_t Carrier = 0; Carrier < Shared; ++Carrier) {
    Wanted.emplace_back(Band[Carrier], Order::Earlier);
    Reversed |= SecondNest < FirstNest && conflict(First, Second, Wanted);
    if (FirstNest == 0 && SecondNest == 0)
      for (LoopId Inner : Band.drop_front(Carrier + 1)) {
        Wanted.emplace_back(Inner, Order::Later);
        Reversed |= conflict(First, Second, Wanted);
        Wanted.pop_back();
      }
    Wanted.back().second = Order::Same;
  }
  if (!Reversed)
    return;
  if (First.Reduction.empty() || First.Reduction != Second.Reduction ||
      First.Target.Root != Second.Target.Root)
    Result.Objection = describe(First, Second);
  Result.ReordersSum |= !Body.Variables[First.Target.Root].Declared.isInteger();
}

Ruling LoopAnalysis::interchange(ArrayRef<LoopId> Band) const {
  Ruling Result = checkBarriers(Band.back());
  if (Result.Objection.empty())
    checkBandBounds(Band, Result);
  for (const Access *First : Elements)
    for (const Access *Second : Elements)
      if (Result.Objection.empty())
        checkBandPair(Band, *First, *Second, Result);
  if (Result.Objection.empty())
    checkBandScalars(Band, Result);
  Result.Distributes = !Result.Expanded.empty() ||
                       any_of(Body.accessesIn(Id), [&](const Access &Use) {
                         return Use.Writes && nestOf(Body, Band, Use) != 0 &&
                                (!isScalar(Use) || !Use.Reduction.empty());
                       });
  return Result;
}

Ruling LoopAnalysis::interchange(const report::Location &Inner) const {
  Ruling Result{"the source of the nest could not be read", true};
  // A loop in a callee appears once for each call, and each must allow it.
  for (LoopId Innermost : findLoops(Body, Id, Inner)) {
    std::vector<LoopId> Band;
    for (LoopId Member = Innermost; Member >= Id;
         Member = Body.Loops[Member].Parent)
      Band.insert(Band.begin(), Member);
    Result = interchange(Band);
    if (!Result.isLegal())
      break;
  }
  return Result;
}

bool LoopAnalysis::hasUnitStride() const {
  return any_of(Elements, [&](const Access *Use) {
    ArrayRef<Selector> Path = Use->Target.Path;
    if (Path.empty() ||
        Body.Variables[Use->Target.Root].Declared.has({"complex", "_Complex"}))
      return false;
    Polynomial Stride = (Body.Owner->File->Fortran ? Path.front() : Path.back())
                            .Subscript.strideOf(loop().Index);
    return Stride == 1 || Stride == -1;
  });
}

std::optional<report::Location> LoopAnalysis::betterInnermost() const {
  const Loop &Outer = Body.Loops[loop().Parent];
  // Whether an access moves by more than an element as that index steps.
  auto IsStrided = [&](const Access *Use, SymbolId Index) {
    ArrayRef<Selector> Path = Use->Target.Path;
    return any_of(Path, [&](const Selector &Step) {
      bool Fastest =
          &Step == (Body.Owner->File->Fortran ? &Path.front() : &Path.back());
      Polynomial Stride = Step.Subscript.strideOf(Index);
      return Stride != 0 && !(Fastest && Stride == 1);
    });
  };
  auto NumStrided = [&](SymbolId Index) {
    return count_if(Elements,
                    [&](const Access *Use) { return IsStrided(Use, Index); });
  };
  auto Moves = [](const Access *Use, SymbolId Index) {
    return any_of(Use->Target.Path, [&](const Selector &Step) {
      return Step.Subscript.strideOf(Index) != 0;
    });
  };
  // As the innermost, that loop would wait for each step of such a sum.
  auto SumsAlongOuter = [&](const Access *Use) {
    return !Use->Reduction.empty() && Moves(Use, loop().Index) &&
           !Moves(Use, Outer.Index);
  };
  if (!loop().Parent || !Outer.Counter || any_of(Elements, SumsAlongOuter) ||
      NumStrided(Outer.Index) >= NumStrided(loop().Index))
    return std::nullopt;
  return report::Location{Outer.File->Path, "", Outer.Keyword.Line,
                          Outer.Keyword.Column};
}

} // namespace loopreport::dependence
