//===- RegisterBlocks.cpp - Keeping a block of sums in registers ----------===//

#include "tools/rewrite/RegisterBlocks.h"

#include "tools/rewrite/Buffers.h"
#include "tools/rewrite/Transforms.h"
#include "tools/rewrite/Work.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace loopreport::rewrite {

ArrayRef<BlockShape> blockShapes(const Settings &With) {
  // A row's factor and one row of the shared operand need registers too.
  static constexpr BlockShape For16[] = {{4, 2}, {4, 3}, {6, 2}};
  static constexpr BlockShape For32[] = {{4, 4}, {8, 2}, {4, 2}};
  return With.VectorRegisters >= 32 ? For32 : For16;
}

std::string blockForRegisters(Nest &Loops, Node &Piece, BlockShape Shape,
                              bool Copies, const Settings &With,
                              Prover &Proof) {
  Work Hot(Loops, Piece);
  const Access *Target = Hot.target();
  std::vector<SymbolId> Order = countersOf(Piece);
  if (!Target ||
      (Target->dependsOn(Hot.Innermost) && all_of(Order, [&](SymbolId Counter) {
         return Target->dependsOn(Counter);
       })))
    return "";
  std::optional<SymbolId> Column;
  std::optional<SymbolId> Row;
  for (SymbolId Counter : Order)
    if (strideOf(*Target, Counter) == Stride::Unit)
      Column = Counter;
  for (SymbolId Counter : Order)
    if (Counter != Column && Target->dependsOn(Counter) &&
        Hot.count(Counter, Stride::None))
      Row = Counter;
  if (!Column || !Row)
    return "";
  // Without a copy, a column that is not contiguous stays scalar.
  bool IsScalar = !Copies && Hot.count(*Column, Stride::Long);
  if (IsScalar && (Shape.Rows != 4 || Shape.Vectors != 2))
    return "";

  enum class Part : uint8_t { Batch, Columns, OuterSum, MoreRows, Rows, Sum };
  // A tile spans only the last of the loops that sum.
  auto LastSum = find_if(reverse(Order), [&](SymbolId Counter) {
    return !Target->dependsOn(Counter);
  });
  std::optional<SymbolId> Tiled;
  if (Copies && LastSum != Order.rend())
    Tiled = *LastSum;
  auto PartOf = [&](SymbolId Counter) {
    if (Tiled && Counter != Tiled && !Target->dependsOn(Counter))
      return Part::OuterSum;
    return Counter == Column                        ? Part::Columns
           : Counter == Row                         ? Part::Rows
           : !Target->dependsOn(Counter)            ? Part::Sum
           : Copies && Hot.shares(*Column, Counter) ? Part::MoreRows
                                                    : Part::Batch;
  };
  std::ranges::sort(Order, {}, [&](SymbolId Counter) {
    return std::pair(PartOf(Counter), Counter);
  });
  if (!permute(Piece, Order, Proof))
    return "";
  int64_t Bytes = Loops.Arrays[Target->Array].ElementBytes;
  int64_t Width = IsScalar ? 2 : Shape.Vectors * With.lanesOf(Bytes);
  // A tile leaves a quarter of L1 to the other operand.
  int64_t TileRows = std::clamp<int64_t>(
      bit_floor(With.L1Bytes * 3 / 4 / (Width * Bytes)), 16, 256);
  std::vector<Node *> Band = bandOf(Piece);
  size_t Outer = find(Order, *Column) - Order.begin();
  size_t FirstRows = find_if(Order,
                             [&](SymbolId Counter) {
                               return PartOf(Counter) >= Part::MoreRows;
                             }) -
                     Order.begin();
  size_t NumRowLoops = find(Order, *Row) - Order.begin() + 1 - FirstRows;
  if (Band.size() < Order.size() ||
      (Copies && !tileInner(Loops, *Band[FirstRows], NumRowLoops, TileRows)))
    return "";
  Node &Columns = *Band[Outer];
  if (!jam(Loops, Columns, {Width}))
    return "";
  Nodes *Within = &Columns.Body[0].Body;
  for (size_t Level = Outer; Copies && Level < FirstRows && Within->size() == 1;
       ++Level)
    Within = &Within->front().Body;
  auto Rows = find_if(*Within, [&](const Node &Tree) {
    return Tree.isLoop() && Tree.Counter == Order[FirstRows];
  });
  if (Rows == Within->end() || bandOf(*Rows).size() < NumRowLoops ||
      !jam(Loops, *bandOf(*Rows)[NumRowLoops - 1], {Shape.Rows}) ||
      (Copies && !copyTiles(Loops, *Rows)))
    return "";
  expandScalars(Loops, Columns);
  if (!promoteSums(Loops, Columns) &&
      Target->Subscripts.size() != Loops.Arrays[Target->Array].PrivateTo.size())
    return "";
  return formatv("compute `{0}` in register blocks of {1} by {2}{3}",
                 Loops.Arrays[Target->Array].Name, Shape.Rows, Width,
                 Copies ? ", from copied tiles" : "");
}

} // namespace loopreport::rewrite
