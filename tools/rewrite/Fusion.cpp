//===- Fusion.cpp - Merging loops that follow each other ------------------===//

#include "tools/rewrite/Fusion.h"

#include "tools/rewrite/Transforms.h"

using namespace llvm;

namespace loopreport::rewrite {
namespace {

/// The one iteration of \p Loop whose counter is \p Value.
Node iterationOf(const Node &Loop, const Polynomial &Value, Nodes Body) {
  return {.Is = Node::Kind::Loop,
          .Body = std::move(Body),
          .Comments = Loop.Comments,
          .Counter = Loop.Counter,
          .Lower = {Value},
          .Upper = {Value + 1},
          .Role = Node::Level::Single};
}

/// A new counter of the same type as \p Like.
SymbolId counterLike(Nest &Loops, SymbolId Like, const std::string &Name) {
  Symbol New = Loops.Symbols[Like];
  New.Text = Loops.freshName(Name);
  New.Increment = "++" + New.Text;
  New.DeclaredInLoop = true;
  New.IsNonNegative = New.IsUnsigned;
  Loops.Symbols.push_back(New);
  return Loops.Symbols.size() - 1;
}

bool shareLocals(const Nest &Loops, const Nodes &Parts) {
  size_t Apart = 0;
  for (const Node &Part : Parts)
    Apart += privateLocalsOf(Loops, Part).size();
  return Apart != privateLocalsOf(Loops, Parts).size();
}

/// The loop over the waves of \p Parts. They run \p Behind rows late, which is
/// at most \p MostBehind.
std::optional<Node> wavesOf(Nest &Loops, const Nodes &Parts, int64_t Lag,
                            const Polynomial &Behind, int64_t MostBehind) {
  auto HasRows = [&](const Node &Part) {
    return depthOf(Part) == depthOf(Parts);
  };
  const Node &First = *find_if(Parts, HasRows);
  if (depthOf(Parts) < 2 || !First.isLoop() || shareLocals(Loops, Parts))
    return std::nullopt;
  // Relative to the bounds of First.
  int64_t Earliest = 0;
  int64_t Latest = 0;
  int64_t Delay = 0;
  for (const Node &Part : make_filter_range(Parts, HasRows)) {
    if (!Part.isLoop() || !Part.isPlain() || Part.Upper.size() > 1 ||
        Loops.Symbols[Part.Counter].Type != Loops.Symbols[First.Counter].Type)
      return std::nullopt;
    std::optional<int64_t> Start = (Part.Lower[0] - First.Lower[0]).constant();
    std::optional<int64_t> End = (Part.Upper[0] - First.Upper[0]).constant();
    if (!Start || !End)
      return std::nullopt;
    Earliest = std::min(Earliest, *Start);
    Latest = std::max(Latest, *End + Delay);
    Delay += Lag;
  }
  // A wave takes a few rows. With one, Clang would hoist its tests for overlap
  // to the loop over the steps, where they fail. An unsigned counter takes one
  // all the same, since it cannot have a bound before the first row.
  bool IsUnsigned =
      any_of(make_filter_range(Parts, HasRows), [&](const Node &Part) {
        return Loops.Symbols[Part.Counter].IsUnsigned ||
               Loops.Symbols[Part.Counter].TestIsUnsigned;
      });
  Node Waves{.Is = Node::Kind::Loop,
             .Counter = counterLike(Loops, First.Counter, "wave"),
             .Lower = {First.Lower[0] + Earliest},
             .Upper = {First.Upper[0] + Latest + MostBehind},
             .Step = IsUnsigned ? 1 : 2,
             .Role = IsUnsigned ? Node::Level::Whole : Node::Level::Blocks};
  Polynomial Row = Polynomial::symbol(Waves.Counter) - Behind;
  for (Node Part : Parts) {
    Node Test{.Is = Node::Kind::If};
    // Anything else, such as a boundary, comes before the next part's rows.
    if (!HasRows(Part)) {
      Test.Conditions = {Row + Waves.Step - 1 - Waves.Lower[0],
                         Waves.Lower[0] - Row};
      Waves.Body.push_back(Test.around({Part}));
      Loops.NeedsAllToRun = true;
      continue;
    }
    if (IsUnsigned) {
      Test.Conditions = {Row - Part.Lower[0], Part.Upper[0] - Row - 1};
      Part = Test.around({iterationOf(Part, Row, Part.Body)});
    } else {
      Part.Lower.push_back(Row);
      Part.Upper.push_back(Row + Waves.Step);
    }
    Waves.Body.push_back(Part);
    Row = Row - Lag;
  }
  return Waves;
}

} // namespace

bool fuse(Nest &Loops, Nodes &Parts) {
  auto Shape = [&](const Node &Loop) {
    const Symbol &Counter = Loops.Symbols[Loop.Counter];
    return std::tie(Loop.Is, Loop.Lower, Loop.Upper, Loop.Step, Loop.Down,
                    Counter.Type, Counter.DeclaredInLoop);
  };
  if (Parts.size() < 2 || !Parts[0].isLoop() ||
      !all_equal(map_range(Parts, Shape)))
    return false;
  // No inner loop or local may take the name of the counter that stays.
  const std::string &Name = Loops.Symbols[Parts[0].Counter].Text;
  bool IsHidden =
      std::ranges::count(Loops.Arrays, Name, &Storage::Name) ||
      std::ranges::count(Loops.Definitions, Name, &Definition::Name);
  for (const Node &Part : drop_begin(Parts))
    walk(Part.Body, [&](const Node &Tree) {
      IsHidden |= Tree.isLoop() && Loops.Symbols[Tree.Counter].Text == Name;
    });
  if (IsHidden)
    return false;
  Node Fused = Parts[0];
  Polynomial Counter = Polynomial::symbol(Fused.Counter);
  Fused.Body = {};
  for (const Node &Part : Parts)
    append_range(Fused.Body,
                 &Part == Parts.data()
                     ? Part.Body
                     : Nodes{iterationOf(Part, Counter, Part.Body)});
  Parts = {Fused};
  return true;
}

bool fuseWithLag(Nest &Loops, Nodes &Parts, int64_t Lag) {
  std::optional<Node> Waves =
      all_equal(
          map_range(Parts, [](const Node &Part) { return depthOf(Part); }))
          ? wavesOf(Loops, Parts, Lag, 0, 0)
          : std::nullopt;
  if (Waves)
    Parts = {*Waves};
  return Waves.has_value();
}

bool tileTime(Nest &Loops, Node &Time, int64_t Lag, int64_t Steps) {
  if (!Time.isLoop() || !Time.isPlain() || Time.Upper.size() > 1)
    return false;
  auto HasRows = [&](const Node &Part) {
    return depthOf(Part) == depthOf(Time.Body);
  };
  int64_t Rows = Lag * count_if(Time.Body, HasRows);
  const Node &Sweep = *find_if(Time.Body, HasRows);
  if (!Sweep.isLoop())
    return false;
  Node Blocks = blocksOf(Loops, Time, Steps);
  Polynomial Start = Polynomial::symbol(Blocks.Counter);
  Node Within{.Is = Node::Kind::Loop,
              .Counter = counterLike(Loops, Sweep.Counter, "step"),
              .Lower = {0},
              .Upper = {Steps, Time.Upper[0] - Start}};
  Polynomial Step = Polynomial::symbol(Within.Counter);
  std::optional<Node> Waves =
      wavesOf(Loops, Time.Body, Lag, Step * Rows, (Steps - 1) * Rows);
  if (!Waves || mentions(Waves->Lower, Time.Counter) ||
      mentions(Waves->Upper, Time.Counter) ||
      Loops.Symbols[Waves->Counter].IsUnsigned <
          Loops.Symbols[Time.Counter].IsUnsigned)
    return false;
  Within.Body = {iterationOf(Time, Start + Step, Waves->Body)};
  Time = Blocks.around({Waves->around({Within})});
  return true;
}

} // namespace loopreport::rewrite
