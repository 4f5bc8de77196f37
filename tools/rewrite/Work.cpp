//===- Work.cpp - A guess at what limits a nest ---------------------------===//

#include "tools/rewrite/Work.h"

using namespace llvm;

namespace loopreport::rewrite {

Stride strideOf(const Access &Use, SymbolId Counter) {
  if (!Use.dependsOn(Counter))
    return Stride::None;
  Polynomial Step = coefficientOf(Use.Subscripts.back(), Counter);
  bool MovesRow = any_of(drop_end(Use.Subscripts), [&](const Polynomial &Row) {
    return Row.symbols().contains(Counter);
  });
  return !MovesRow && (Step == 1 || Step == -1) ? Stride::Unit : Stride::Long;
}

Work::Work(const Nest &Loops, const Node &Tree) : Loops(Loops) {
  size_t Deepest = 0;
  walk(ArrayRef(Tree), [&](const Node &Leaf) {
    if (!Leaf.isLeaf())
      return;
    const Statement &Code = Loops.Statements[Leaf.Statement];
    if (Code.Counters.size() >
        std::exchange(Deepest, std::max(Deepest, Code.Counters.size())))
      Uses.clear();
    if (Code.Counters.size() == Deepest) {
      append_range(Uses, make_pointer_range(Code.Accesses));
      Innermost = Code.Counters.back();
    }
  });
}

const Access *Work::target() const {
  const Access *Found = nullptr;
  for (const Access *Use : Uses)
    if (Use->Writes && (!Found || (isLocal(*Found) && !isLocal(*Use))))
      Found = Use;
  return Found;
}
size_t Work::count(SymbolId Counter, Stride Kind) const {
  return count_if(Uses, [&](const Access *Use) {
    return !isLocal(*Use) && !Use->Subscripts.empty() &&
           strideOf(*Use, Counter) == Kind;
  });
}
bool Work::isSerialIn(SymbolId Counter) const {
  return any_of(Uses, [&](const Access *Write) {
    return Write->Writes &&
           (!Write->dependsOn(Counter) || any_of(Uses, [&](const Access *Read) {
             return Read->Array == Write->Array && Read->dependsOn(Counter) &&
                    !Read->isSameElement(*Write) &&
                    all_of(zip(Read->Subscripts, Write->Subscripts),
                           [&](const auto &Pair) {
                             Polynomial Distance =
                                 std::get<0>(Pair) - std::get<1>(Pair);
                             return Distance == 0 ||
                                    (Distance.constant() &&
                                     std::get<0>(Pair).symbols().contains(
                                         Counter));
                           });
           }));
  });
}
double Work::cost(SymbolId Counter) const {
  return (0.25 * count(Counter, Stride::Unit)) +
         (3.0 * count(Counter, Stride::Long)) + (isSerialIn(Counter) ? 2.5 : 0);
}

bool Work::shares(SymbolId Along, SymbolId Across) const {
  return any_of(Uses, [&](const Access *Use) {
    return !isLocal(*Use) && Use->dependsOn(Along) && !Use->dependsOn(Across);
  });
}

} // namespace loopreport::rewrite
