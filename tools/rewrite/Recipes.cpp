//===- Recipes.cpp - The rewrites that are worth measuring ----------------===//

#include "tools/rewrite/Recipes.h"

#include "tools/rewrite/Buffers.h"
#include "tools/rewrite/Fusion.h"
#include "tools/rewrite/Guard.h"
#include "tools/rewrite/Hoisting.h"
#include "tools/rewrite/InPlace.h"
#include "tools/rewrite/RegisterBlocks.h"
#include "tools/rewrite/Transforms.h"
#include "tools/rewrite/Work.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace loopreport::rewrite {
namespace {

/// An element that every iteration reads cannot stay in a register if one
/// iteration may write it, as in `a[j] = f(a[j], a[k])`. Before and after that
/// iteration it can.
std::string splitAtOverwrite(Nest &Loops, Node &Loop) {
  SymbolId Counter = Loop.Counter;
  const Access *Target = Work(Loops, Loop).target();
  if (!Target || !Loop.isPlain() ||
      !all_of(Loop.Body, std::mem_fn(&Node::isLeaf)) ||
      strideOf(*Target, Counter) != Stride::Unit ||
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
        Proof(Original, With.ChecksOrder), Start(Original) {
    if (!Start.Limits.empty())
      Widened = widenIndices(Start);
    HasTestsAsBounds = absorbTests(Start.Tree);
  }

  /// The recipes for the pieces that distribution leaves.
  void tryFission() {
    if (depthOf(Start.Tree) < 2)
      return;
    Nest Split = Start;
    distribute(Split, Proof);
    absorbTests(Split.Tree);
    for (auto [Rank, Shape] : enumerate(blockShapes(With))) {
      auto Block = [&, Shape = Shape](bool Copies) {
        return [&, Shape, Copies](Nest &Loops, Node &Piece) {
          return blockForRegisters(Loops, Piece, Shape, Copies, With, Proof);
        };
      };
      offer(Split, aim(0.9 - (0.15 * Rank), {ForReuse, ForStrides, ForChains}),
            Block(true), Block(false));
      // A copy does not pay where the last sum is short, as in a convolution.
      if (Rank == 0 && depthOf(Split.Tree) > 3)
        offer(Split, aim(0.85, {ForReuse, ForStrides, ForChains}),
              Block(false));
    }
    offer(Split, aim(0.8, {ForStrides, ForChains}),
          [&](Nest &Loops, Node &Piece) { return interchange(Loops, Piece); });
    offer(Split, aim(0.7, {ForReuse, ForStrides, ForChains}),
          [&](Nest &Loops, Node &Piece) {
            std::string First = interchange(Loops, Piece);
            std::vector<Node *> Band = bandOf(Piece);
            if (First.empty() || depthOf(Band.back()->Body) > 0)
              return std::string();
            std::string Second = unrollAndJam(Loops, *Band[Band.size() - 2], 4);
            return Second.empty() ? "" : First + ", and " + Second;
          });
  }

  /// For loops around one that they cannot enter, as around a sum in a local.
  void tryOuterInterchange() {
    for (bool Jams : {false, true})
      offer(Start, aim(Jams ? 0.76 : 0.6, {ForStrides, ForChains}),
            [&](Nest &Loops, Node &Piece) -> std::string {
              std::vector<SymbolId> Order = countersOf(Piece);
              Work Hot(Loops, Piece);
              SymbolId Last = Order.back();
              auto Best = std::ranges::max_element(
                  Order.rbegin(), Order.rend(), {}, [&](SymbolId Counter) {
                    return Hot.count(Counter, Stride::Unit);
                  });
              if (Last == Hot.Innermost || *Best == Last || !Hot.target())
                return "";
              std::rotate(Best.base() - 1, Best.base(), Order.end());
              if (!permute(Piece, Order, Proof))
                return "";
              std::string Moved = "move the loop over " + nameOf(Order.back()) +
                                  " within that over " + nameOf(Last);
              if (!Jams)
                return Moved;
              std::string Jammed =
                  unrollAndJam(Loops, *bandOf(Piece)[Order.size() - 1],
                               4 * lanesOf(*Hot.target()));
              return Jammed.empty() ? "" : Moved + ", and " + Jammed;
            });
  }

  /// The recipes that keep the order of the iterations.
  void tryInOrder() {
    if (!Original.HasTests)
      attempt([&] {
        if (std::optional<Rewrite> Hoisted = hoistInvariants(Original, Proof))
          Result.Rewrites.push_back(std::move(*Hoisted));
      });
    if (depthOf(Start.Tree) > 1)
      return;
    if (HasTestsAsBounds)
      offerWhole(aim(0.5, {"few-paths mispredicted-branch"}), [](Nest &) {
        return "make the test of the counter part of the loop's bounds";
      });
    if (Original.HasTests)
      return;
    if (!Widened.empty())
      offerWhole(aim(0.5, {"index-wraps"}), [&](Nest &) {
        return "give `" + Widened[0] +
               "` 64 bits, so that no index wraps around";
      });
    offerWhole(
        aim(0.7, {"loop-carried-dependence may-alias"}),
        [](Nest &Loops) { return splitAtOverwrite(Loops, Loops.Tree[0]); });
    offerWhole(aim(0.2, {"may-alias store-forwarding"}),
               [&](Nest &Loops) -> std::string {
                 return promoteSums(Loops, Loops.Tree[0])
                            ? "keep " + bufferedNames(Loops) + " in a local"
                            : "";
               });
    Rewrite Rounding = aim(0.45, {ForChains});
    Rounding.Rounds = true;
    offerWhole(Rounding, [&](Nest &Loops) -> std::string {
      const Access *Sum = Work(Loops, Loops.Tree[0]).target();
      int64_t Lanes = Sum ? 4 * lanesOf(*Sum) : 0;
      if (!Sum || !splitSums(Loops, Loops.Tree[0], Lanes))
        return "";
      return formatv("add up {0} in {1} parts, which changes the rounding",
                     bufferedNames(Loops), Lanes);
    });
  }

  /// The recipes for the outermost loop as it stands.
  void tryOutermost() {
    const Node &Root = Start.Tree[0];
    if (!Root.isLoop() || depthOf(Root.Body) == 0)
      return;
    Work Hot(Start, Root);
    auto Jam = [&](double Promise, int64_t Width) {
      offer(Start, aim(Promise, {ForChains, ForReuse}),
            [&](Nest &Loops, Node &Piece) {
              return unrollAndJam(Loops, Piece, Width);
            });
    };
    bool WalksColumns = Hot.count(Hot.Innermost, Stride::Long) > 0;
    bool IsSerial = Hot.isSerialIn(Hot.Innermost);
    bool IsContiguous = Hot.count(Root.Counter, Stride::Unit) >
                        Hot.count(Root.Counter, Stride::Long);
    if (depthOf(Root.Body) > 1 && !(IsContiguous && (WalksColumns || IsSerial)))
      return tryTimeTiles();
    if (WalksColumns && Hot.count(Root.Counter, Stride::Unit) && Hot.target()) {
      // A strip's rows are long enough for the prefetchers, and several of them
      // fit in L1.
      int64_t Width =
          Hot.count(Root.Counter, Stride::Long)
              ? 16
              : std::clamp<int64_t>(
                    bit_floor(With.L1Bytes / 16 / bytesOf(*Hot.target())), 64,
                    512);
      offer(Start, aim(0.72, {ForStrides}), [&](Nest &Loops, Node &Piece) {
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
        offer(Start, aim(0.6, {ForChains}),
              [&](Nest &Loops, Node &Piece) -> std::string {
                std::string Jammed = skew(Loops, Piece, 2)
                                         ? unrollAndJam(Loops, Piece, Width)
                                         : "";
                return Jammed.empty()
                           ? ""
                           : Jammed + ", each 2 steps behind the one before";
              });
  }

  /// The recipes for loops that follow each other.
  void tryFusion() {
    std::string Fuse = formatv("fuse {0} loops", Start.Tree.size());
    Rewrite Aim = aim(0.35, {"memory-bandwidth"});
    if (offerWhole(Aim, [&](Nest &Loops) {
          return fuse(Loops, Loops.Tree) ? Fuse : "";
        }))
      return;
    for (int64_t Lag : {1, 2})
      if (offerWhole(Aim, [&](Nest &Loops) {
            return fuseWithLag(Loops, Loops.Tree, Lag)
                       ? Fuse + ", each " + rows(Lag) + " behind the one before"
                       : "";
          }))
        return;
  }

private:
  static std::string rows(int64_t Count) {
    return Count == 1 ? "a row" : itostr(Count) + " rows";
  }

  /// For a loop whose iterations each sweep the same rows.
  void tryTimeTiles() {
    Work Hot(Start, Start.Tree[0]);
    if (!Hot.target() || Hot.target()->dependsOn(Start.Tree[0].Counter) ||
        Hot.target()->Subscripts.size() < 2)
      return;
    // The rows in flight should fit in L2. Those of a cube are whole planes.
    constexpr uint64_t BytesPerStep = 64 << 10;
    int64_t Steps =
        std::clamp<int64_t>(bit_floor(With.L2Bytes / BytesPerStep /
                                      (depthOf(Start.Tree) > 3 ? 2 : 1)),
                            4, 16);
    for (int64_t Lag : {1, 2})
      if (offerWhole(aim(0.4, {ForReuse}), [&](Nest &Loops) -> std::string {
            if (!tileTime(Loops, Loops.Tree[0], Lag, Steps))
              return "";
            return formatv("take {0} steps of the loop over {1} in one pass "
                           "through the rows, each sweep {2} behind the last",
                           Steps, nameOf(Start.Tree[0].Counter), rows(Lag));
          }))
        return;
  }

  unsigned bytesOf(const Access &Use) const {
    return Original.Arrays[Use.Array].ElementBytes;
  }
  int64_t lanesOf(const Access &Use) const {
    return With.lanesOf(bytesOf(Use));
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

  bool isProved(Nest &Changed) {
    simplify(Changed, Proof);
    std::string Objection = Proof.objectionTo(Changed);
    object(Objection);
    return Objection.empty();
  }

  /// Applies the first of the recipes that is proved to each piece of \p Split
  /// that has its deepest loops.
  void offer(const Nest &Split, Rewrite Aim, const Recipe &First,
             const Recipe &Second = nullptr) {
    Nest Changed = Split;
    std::vector<std::string> Done;
    for (size_t Index = Split.Tree.size(); Index-- > 0;)
      for (const Recipe *Apply : {&First, &Second}) {
        Nest Trial = Changed;
        if (!*Apply || Index >= Trial.Tree.size() ||
            depthOf(Split.Tree[Index]) < depthOf(Split.Tree))
          break;
        Node *Piece = &Trial.Tree[Index];
        if (Piece->isIf() && Piece->onlyLoop())
          Piece = Piece->onlyLoop();
        std::string Description =
            Piece->isLoop() ? (*Apply)(Trial, *Piece) : "";
        if (Description.empty() || !isProved(Trial))
          continue;
        Changed = std::move(Trial);
        if (!is_contained(Done, Description))
          Done.insert(Done.begin(), Description);
        break;
      }
    // The loop within it is offered the same, in fewer lines.
    if (Done.empty() || (Changed.Tree.size() == 1 && Changed.Tree[0].isLoop() &&
                         Changed.Tree[0].Counter == Original.Tree[0].Counter &&
                         Original.Directive.empty()))
      return;
    Aim.Description = join(Done, ", and ");
    finish(Changed, std::move(Aim));
  }

  /// Returns whether \p Apply says what it did, and that is proved.
  bool offerWhole(Rewrite Aim, function_ref<std::string(Nest &)> Apply) {
    Nest Changed = Start;
    Aim.Description = Apply(Changed);
    if (Aim.Description.empty() || !isProved(Changed))
      return false;
    finish(Changed, std::move(Aim));
    return true;
  }

  void object(const std::string &Objection) {
    if (Result.Objection.empty())
      Result.Objection = Objection;
  }

  void attempt(function_ref<void()> Step) {
    try {
      Step();
    } catch (const Refusal &Why) {
      object(Why.what());
    }
  }

  void finish(const Nest &Changed, Rewrite Aim) {
    if (!Original.Directive.empty() &&
        (!all_of(Changed.Tree, std::mem_fn(&Node::isLoop)) ||
         !Proof.isParallel(Changed) ||
         any_of(Changed.Arrays, [](const Storage &Local) {
           return Local.Address.empty() && !Local.IsPerThread;
         })))
      return object("its outermost loop could not stay parallel");
    // A thread's stack may be small.
    constexpr uint64_t MostStackBytes = 96 << 10;
    if (bytesOfBuffers(Changed) > MostStackBytes)
      return object("its local arrays would take too much of the stack");
    // With the same order and no buffer, only what was loaded must stay fixed.
    std::set<size_t> Fixed;
    for (auto [Index, Array] : enumerate(Original.Arrays))
      if (Array.IsLoaded ||
          std::ranges::count(Changed.Buffers, Index, &Buffer::Array))
        Fixed.insert(Index);
    bool KeepsOrder =
        Original.Tree.size() == 1 && depthOf(Original.Tree) == 1 &&
        none_of(Original.Arrays, std::mem_fn(&Storage::HasRowPointers));
    attempt([&] {
      Guard Test =
          guardFor(Original, Changed, Proof, KeepsOrder ? &Fixed : nullptr);
      Aim.Text = print(Changed, Test, Aim.Description);
      // A test that stays in the innermost loop hinders vectorization.
      Aim.Promise *= Original.HasTests ? 1.1 : 1;
      Aim.IsGuarded = !Test.isEmpty();
      if (!std::ranges::count(Result.Rewrites, Aim.Text, &Rewrite::Text))
        Result.Rewrites.push_back(std::move(Aim));
    });
  }

  const Nest &Original;
  const Settings &With;
  Offer &Result;
  Prover Proof;
  /// What every recipe starts from: the original with wide indices, and with
  /// tests as bounds.
  Nest Start;
  std::vector<std::string> Widened;
  bool HasTestsAsBounds = false;
};

} // namespace

Rewrite aim(double Promise, ArrayRef<StringRef> Findings) {
  Rewrite Aim{.Text = "", .Description = "", .Promise = Promise};
  for (StringRef Ids : Findings)
    append_range(Aim.Remedies, split(Ids, ' '));
  return Aim;
}

Offer rewritesOf(const Nest &Original, const Settings &With) {
  constexpr size_t MostStatements = 24;
  if (Original.Statements.size() > MostStatements)
    return {{}, formatv("it has over {0} statements", MostStatements)};
  Offer Result;
  RecipeRunner Plain(Original, With, Result);
  if (Original.Tree.size() > 1) {
    Plain.tryFusion();
    // Why the loop's neighbours cannot join it says nothing of its own nest.
    return {Result.Rewrites, ""};
  }
  if (Nest InPlace = Original; accumulateInPlace(InPlace))
    RecipeRunner(InPlace, With, Result).tryFission();
  if (Result.Rewrites.empty())
    Plain.tryFission();
  if (Result.Rewrites.empty())
    Plain.tryOuterInterchange();
  Plain.tryOutermost();
  Plain.tryInOrder();
  if (!Original.Instance.empty())
    for (Rewrite &Found : Result.Rewrites)
      Found.Description += ", where `" + Original.Instance + "`";
  return Result;
}

} // namespace loopreport::rewrite
