//===- Recipes.cpp - The rewrites that are worth measuring ----------------===//

#include "tools/rewrite/Recipes.h"

#include "tools/rewrite/Buffers.h"
#include "tools/rewrite/Guard.h"
#include "tools/rewrite/Transforms.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace loopreport::rewrite {
namespace {

/// The rows of a copied tile, which then takes about half of L1.
constexpr int64_t TileRows = 256;
/// A strip's rows are long enough for the prefetchers, and its sums fit in L1.
constexpr int64_t StripWidth = 256;

/// How an access moves as a counter steps.
enum class Stride : uint8_t { None, Unit, Long };

Stride strideOf(const Access &Use, SymbolId Counter) {
  if (!Use.dependsOn(Counter))
    return Stride::None;
  Polynomial Step = coefficientOf(Use.Subscripts.back(), Counter);
  bool MovesRow = any_of(drop_end(Use.Subscripts), [&](const Polynomial &Row) {
    return Row.symbols().contains(Counter);
  });
  return !MovesRow && (Step == 1 || Step == -1) ? Stride::Unit : Stride::Long;
}

unsigned depthOf(ArrayRef<Node> Trees) {
  unsigned Depth = 0;
  for (const Node &Tree : Trees)
    Depth = std::max(Depth, Tree.isLoop() + depthOf(Tree.Body));
  return Depth;
}

/// The accesses of a tree's most deeply nested statements, which are most of
/// its work.
class Work {
public:
  Work(const Nest &Loops, const Node &Tree) : Loops(Loops) {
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

  /// What it writes: an element, or else a local. Null if it writes nothing.
  const Access *target() const {
    const Access *Found = nullptr;
    for (const Access *Use : Uses)
      if (Use->Writes && (!Found || (isLocal(*Found) && !isLocal(*Use))))
        Found = Use;
    return Found;
  }
  size_t count(SymbolId Counter, Stride Kind) const {
    return count_if(Uses, [&](const Access *Use) {
      return !isLocal(*Use) && !Use->Subscripts.empty() &&
             strideOf(*Use, Counter) == Kind;
    });
  }
  /// Whether its iterations wait for each other, by the look of the subscripts.
  bool isSerialIn(SymbolId Counter) const {
    return any_of(Uses, [&](const Access *Write) {
      return Write->Writes &&
             (!Write->dependsOn(Counter) ||
              any_of(Uses, [&](const Access *Read) {
                return Read->Array == Write->Array &&
                       Read->dependsOn(Counter) &&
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
  /// Roughly the cycles of an iteration, with \p Counter innermost.
  double cost(SymbolId Counter) const {
    return (0.25 * count(Counter, Stride::Unit)) +
           (3.0 * count(Counter, Stride::Long)) +
           (isSerialIn(Counter) ? 2.5 : 0);
  }

  SymbolId Innermost = 0;

private:
  bool isLocal(const Access &Use) const {
    return Loops.Arrays[Use.Array].Address.empty();
  }

  const Nest &Loops;
  std::vector<const Access *> Uses;
};

std::vector<SymbolId> countersOf(Node &Outermost) {
  std::vector<SymbolId> Counters;
  for (const Node *Loop : bandOf(Outermost))
    Counters.push_back(Loop->Counter);
  return Counters;
}

/// An element that every iteration reads cannot stay in a register if one
/// iteration may write it, as in `a[j] = f(a[j], a[k])`. Before and after that
/// iteration it can.
std::string splitAtOverwrite(Nest &Loops, Node &Loop) {
  SymbolId Counter = Loop.Counter;
  const Access *Target = Work(Loops, Loop).target();
  if (!Target || Loop.Down || strideOf(*Target, Counter) != Stride::Unit ||
      coefficientOf(Target->Subscripts.back(), Counter) != 1)
    return "";
  for (const Node &Leaf : Loop.Body)
    for (const Access &Read : Loops.accessesOf(Leaf)) {
      if (Read.Array != Target->Array || Read.dependsOn(Counter) ||
          Read.Writes || Read.IsConditional || !Read.At)
        continue;
      std::string Name = Loops.Symbols[Counter].Text;
      Loops.Tree = splitAround(
          Loop, Read.Subscripts.back() -
                    substitute(Target->Subscripts.back(), Counter, 0));
      hoistLoad(Loops, Loops.Tree.front(), Read);
      hoistLoad(Loops, Loops.Tree.back(), Read);
      return formatv("split the loop over `{0}` where it may write `{1}`, and "
                     "keep that in a local",
                     Name, Read.Text);
    }
  return "";
}

/// Changes one outermost loop of a nest, and says what it did; empty if it does
/// not apply.
using Recipe = std::function<std::string(Nest &Loops, Node &Piece)>;

class RecipeRunner {
public:
  RecipeRunner(const Nest &Original, const Settings &With, Offer &Result)
      : Original(Original), With(With), Result(Result),
        Proof(Original, With.ChecksOrder) {}

  /// The recipes for the pieces that distribution leaves.
  void tryFission() {
    if (depthOf(Original.Tree) < 2)
      return;
    Nest Split = Original;
    distribute(Split, Proof);
    for (auto [Rows, Vectors, Promise] :
         {std::tuple(4, 2, 0.9), std::tuple(4, 3, 0.75), std::tuple(6, 2, 0.6)})
      offer(
          Split, Promise,
          [&, Rows = Rows, Vectors = Vectors](Nest &Loops, Node &Piece) {
            return blockForRegisters(Loops, Piece, Rows, Vectors,
                                     /*Copies=*/true);
          },
          [&, Rows = Rows, Vectors = Vectors](Nest &Loops, Node &Piece) {
            return blockForRegisters(Loops, Piece, Rows, Vectors,
                                     /*Copies=*/false);
          });
    offer(Split, 0.8,
          [&](Nest &Loops, Node &Piece) { return interchange(Loops, Piece); });
    offer(Split, 0.7, [&](Nest &Loops, Node &Piece) {
      std::string First = interchange(Loops, Piece);
      std::vector<Node *> Band = bandOf(Piece);
      if (First.empty() || depthOf(Band.back()->Body) > 0)
        return std::string();
      std::string Second = unrollAndJam(Loops, *Band[Band.size() - 2], 4);
      return Second.empty() ? "" : First + ", and " + Second;
    });
  }

  /// The recipes for the outermost loop as it stands.
  void tryOutermost() {
    const Node &Root = Original.Tree[0];
    Work Hot(Original, Root);
    auto Jam = [&](double Promise, int64_t Width) {
      offer(Original, Promise, [&](Nest &Loops, Node &Piece) {
        return unrollAndJam(Loops, Piece, Width);
      });
    };
    if (depthOf(Root.Body) == 0) {
      offer(Original, 0.7, splitAtOverwrite);
      offer(Original, 0.2, [&](Nest &Loops, Node &Piece) -> std::string {
        return promoteSums(Loops, Piece)
                   ? "keep " + bufferedNames(Loops) + " in a local"
                   : "";
      });
      return;
    }
    bool WalksColumns = Hot.count(Hot.Innermost, Stride::Long) > 0;
    bool IsSerial = Hot.isSerialIn(Hot.Innermost);
    bool IsContiguous = Hot.count(Root.Counter, Stride::Unit) >
                        Hot.count(Root.Counter, Stride::Long);
    if (depthOf(Root.Body) > 1 && !(IsContiguous && WalksColumns))
      return;
    if (WalksColumns && Hot.count(Root.Counter, Stride::Unit)) {
      int64_t Width = Hot.count(Root.Counter, Stride::Long) ? 16 : StripWidth;
      offer(Original, 0.72, [&](Nest &Loops, Node &Piece) {
        return tile(Loops, Piece, Width);
      });
    }
    size_t Before = Result.Rewrites.size();
    if (IsContiguous && IsSerial && Hot.target())
      Jam(0.74, 4 * lanesOf(*Hot.target()));
    if (IsSerial)
      Jam(0.55, 8);
    if (IsSerial || WalksColumns || Hot.count(Root.Counter, Stride::None))
      Jam(IsSerial ? 0.56 : 0.3, 4);
    if (IsSerial && Result.Rewrites.size() == Before)
      for (int64_t Width : {8, 4})
        offer(Original, 0.6, [&](Nest &Loops, Node &Piece) -> std::string {
          std::string Jammed =
              skew(Loops, Piece, 2) ? unrollAndJam(Loops, Piece, Width) : "";
          return Jammed.empty()
                     ? ""
                     : Jammed + ", each 2 steps behind the one before";
        });
  }

private:
  int64_t lanesOf(const Access &Use) const {
    return std::max(
        With.VectorBits / 8 / Original.Arrays[Use.Array].ElementBytes, 1U);
  }
  std::string nameOf(SymbolId Counter) const {
    return "`" + Original.Symbols[Counter].Text + "`";
  }
  static std::string bufferedNames(const Nest &Loops) {
    std::set<std::string> Names;
    for (const Buffer &Local : Loops.Buffers)
      Names.insert("`" + Loops.Arrays[Local.Array].Name + "`");
    return join(Names, " and ");
  }

  std::string interchange(Nest &Loops, Node &Piece) {
    std::vector<SymbolId> Order = countersOf(Piece);
    Work Hot(Loops, Piece);
    SymbolId Inner = Order.back();
    auto Best = std::ranges::min_element(
        Order.rbegin(), Order.rend(), {},
        [&](SymbolId Counter) { return Hot.cost(Counter); });
    if (Inner != Hot.Innermost || *Best == Inner)
      return "";
    std::rotate(Best.base() - 1, Best.base(), Order.end());
    return permute(Piece, Order, Proof)
               ? "make the loop over " + nameOf(Order.back()) + " the innermost"
               : "";
  }

  std::string unrollAndJam(Nest &Loops, Node &Loop, int64_t Width) {
    std::string Name = nameOf(Loop.Counter);
    if (!jam(Loops, Loop, {Width}))
      return "";
    expandScalars(Loops, Loop);
    promoteIfProved(Loops, Loop);
    return formatv("run {0} iterations of the loop over {1} side by side",
                   Width, Name);
  }

  std::string tile(Nest &Loops, Node &Loop, int64_t Width) {
    std::string Name = nameOf(Loop.Counter);
    if (!jam(Loops, Loop, {Width, /*IsClamped=*/true}))
      return "";
    expandScalars(Loops, Loop);
    return formatv("take the loop over {0} in strips of {1}, as the innermost",
                   Name, Width);
  }

  bool promoteIfProved(Nest &Loops, Node &Tree) {
    Node Before = Tree;
    size_t Buffers = Loops.Buffers.size();
    if (promoteSums(Loops, Tree) && Proof.objectionTo(Loops).empty())
      return true;
    Tree = Before;
    Loops.Buffers.resize(Buffers);
    return false;
  }

  /// A block of the target, of Rows by some Vectors, stays in registers while
  /// the loops that sum into it run.
  std::string blockForRegisters(Nest &Loops, Node &Piece, int64_t Rows,
                                int64_t Vectors, bool Copies) {
    Work Hot(Loops, Piece);
    const Access *Target = Hot.target();
    std::vector<SymbolId> Order = countersOf(Piece);
    if (!Target || (Target->dependsOn(Hot.Innermost) &&
                    all_of(Order, [&](SymbolId Counter) {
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
    if (!Column || !Row ||
        (!Copies && Hot.count(*Column, Stride::Long) &&
         (Rows != 4 || Vectors != 2)))
      return "";
    auto Rank = [&](SymbolId Counter) {
      return Counter == Column            ? 1
             : Counter == Row             ? 2
             : Target->dependsOn(Counter) ? 0
                                          : 3;
    };
    std::ranges::sort(Order, {}, [&](SymbolId Counter) {
      return std::pair(Rank(Counter), Counter);
    });
    // Without a copy, a column that is not contiguous stays scalar.
    int64_t Width = !Copies && Hot.count(*Column, Stride::Long)
                        ? 2
                        : Vectors * lanesOf(*Target);
    if (!permute(Piece, Order, Proof))
      return "";
    std::vector<Node *> Band = bandOf(Piece);
    size_t Outer = find(Order, *Column) - Order.begin();
    if (Band.size() < Order.size() ||
        (Copies && !tileInner(Loops, *Band[Outer + 1], TileRows)))
      return "";
    Node &Columns = *Band[Outer];
    if (!jam(Loops, Columns, {Width}))
      return "";
    Nodes *Within = &Columns.Body[0].Body;
    if (Copies && Within->size() == 1)
      Within = &Within->front().Body;
    auto RowLoop = find_if(*Within, [&](const Node &Tree) {
      return Tree.isLoop() && Tree.Counter == Row;
    });
    if (RowLoop == Within->end() || !jam(Loops, *RowLoop, {Rows}) ||
        (Copies && !copyTiles(Loops, *RowLoop)))
      return "";
    expandScalars(Loops, Columns);
    if (!promoteSums(Loops, Columns) &&
        Target->Subscripts.size() !=
            Loops.Arrays[Target->Array].PrivateTo.size())
      return "";
    return formatv("compute `{0}` in register blocks of {1} by {2}{3}",
                   Loops.Arrays[Target->Array].Name, Rows, Width,
                   Copies ? ", from copied tiles" : "");
  }

  /// Applies the first of the recipes that is proved to each piece of \p Start
  /// that has its deepest loops.
  void offer(const Nest &Start, double Promise, const Recipe &First,
             const Recipe &Second = nullptr) {
    Nest Changed = Start;
    std::vector<std::string> Done;
    for (size_t Index = Start.Tree.size(); Index-- > 0;)
      for (const Recipe *Apply : {&First, &Second}) {
        Nest Trial = Changed;
        if (!*Apply || Index >= Trial.Tree.size() ||
            depthOf(Start.Tree[Index]) < depthOf(Start.Tree))
          break;
        std::string Description = (*Apply)(Trial, Trial.Tree[Index]);
        if (Description.empty())
          continue;
        simplify(Trial, Proof);
        if (std::string Objection = Proof.objectionTo(Trial);
            !Objection.empty()) {
          object(Objection);
          continue;
        }
        Changed = std::move(Trial);
        if (!is_contained(Done, Description))
          Done.insert(Done.begin(), Description);
        break;
      }
    if (!Done.empty())
      finish(Changed, join(Done, ", and "), Promise);
  }

  void object(const std::string &Objection) {
    if (Result.Objection.empty())
      Result.Objection = Objection;
  }

  void finish(const Nest &Changed, const std::string &Description,
              double Promise) {
    // The loop within it is offered the same, in fewer lines.
    const Node &Root = Changed.Tree[0];
    if (Changed.Tree.size() == 1 && Root.isLoop() &&
        Root.Counter == Original.Tree[0].Counter && Original.Directive.empty())
      return;
    if (!Original.Directive.empty() &&
        (!all_of(Changed.Tree, std::mem_fn(&Node::isLoop)) ||
         !Proof.isParallel(Changed) ||
         any_of(Changed.Arrays, [](const Storage &Local) {
           return Local.Address.empty() && !Local.DeclaredInNest;
         })))
      return object("its outermost loop could not stay parallel");
    try {
      Guard Test = guardFor(Original, Changed, Proof);
      std::string Comment = Description + ".";
      Comment[0] = toUpper(Comment[0]);
      std::erase(Comment, '`');
      Result.Rewrites.push_back({print(Changed, Test, Comment), Description,
                                 !Test.isEmpty(), Promise});
    } catch (const Refusal &Why) {
      object(Why.what());
    }
  }

  const Nest &Original;
  const Settings &With;
  Offer &Result;
  Prover Proof;
};

} // namespace

Offer rewritesOf(const Nest &Original, const Settings &With) {
  constexpr size_t MostStatements = 24;
  if (Original.Statements.size() > MostStatements)
    return {{}, formatv("it has over {0} statements", MostStatements)};
  Offer Result;
  Nest InPlace = Original;
  bool HasLocalSums = accumulateInPlace(InPlace);
  if (HasLocalSums)
    RecipeRunner(InPlace, With, Result).tryFission();
  RecipeRunner Plain(Original, With, Result);
  if (!HasLocalSums || Result.Rewrites.empty())
    Plain.tryFission();
  Plain.tryOutermost();
  return Result;
}

} // namespace loopreport::rewrite
