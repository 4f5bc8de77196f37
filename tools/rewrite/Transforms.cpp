//===- Transforms.cpp - Changes to the order of iterations ----------------===//

#include "tools/rewrite/Transforms.h"

using namespace llvm;

namespace loopreport::rewrite {
namespace {

void distribute(Nest &Loops, Nodes &Siblings, Prover &Proof) {
  for (Node &Tree : Siblings)
    distribute(Loops, Tree.Body, Proof);
  for (size_t Index = 0; Index < Siblings.size(); ++Index)
    for (size_t Cut = 1; Cut < Siblings[Index].Body.size(); ++Cut) {
      Node Whole = Siblings[Index];
      ArrayRef<Node> Before = ArrayRef(Whole.Body).take_front(Cut);
      ArrayRef<Node> After = ArrayRef(Whole.Body).drop_front(Cut);
      std::set<size_t> Locals = privateLocalsOf(Loops, Before);
      if ((Before.back().isLeaf() && After.front().isLeaf()) ||
          any_of(privateLocalsOf(Loops, After),
                 [&](size_t Local) { return Locals.contains(Local); }))
        continue;
      Siblings[Index] = Whole.around(Before);
      Siblings.insert(Siblings.begin() + Index + 1, Whole.around(After));
      if (Proof.objectionTo(Loops).empty())
        break;
      Siblings.erase(Siblings.begin() + Index + 1);
      Siblings[Index] = Whole;
    }
}

/// The iterations of \p Inner that all iterations of \p Points run; absent if
/// that is no simple range.
std::optional<Node> commonPartOf(const Node &Inner, const Node &Points) {
  if (!Inner.isPlain() || Points.Upper.size() > 1 || Inner.Upper.size() > 1)
    return std::nullopt;
  Node Common = Inner;
  for (auto [Bound, Sign] : {std::pair(Common.Lower.data(), 1),
                             std::pair(Common.Upper.data(), -1)}) {
    bool Rises = *coefficientOf(*Bound, Points.Counter).constant() * Sign > 0;
    *Bound = substitute(*Bound, Points.Counter,
                        Rises ? Points.Upper[0] - 1 : Points.Lower[0]);
  }
  return Common;
}

/// \p Body in \p Points, with that loop within every loop that it can enter.
Nodes sink(const Node &Points, const Nodes &Body) {
  Nodes Result;
  bool IsOpen = false;
  auto Wrap = [&](const Node &Tree) {
    if (!std::exchange(IsOpen, true))
      Result.push_back(Points.around({}));
    Result.back().Body.push_back(Tree);
  };
  for (const Node &Tree : Body) {
    bool HasHead = mentions(Tree.Lower, Points.Counter);
    bool HasTail = mentions(Tree.Upper, Points.Counter);
    std::optional<Node> Common;
    if (Tree.isLoop() && Tree.Role < Node::Level::Points)
      Common = HasHead || HasTail ? commonPartOf(Tree, Points) : Tree;
    if (!Common) {
      Wrap(Tree);
      continue;
    }
    if (Node Head = Tree; HasHead) {
      Head.Upper.push_back(Common->Lower[0]);
      Wrap(Head);
    }
    Result.push_back(Common->around(sink(Points, Tree.Body)));
    IsOpen = false;
    if (Node Tail = Tree; HasTail) {
      Tail.Lower = {Common->Upper[0], Common->Lower[0]};
      Wrap(Tail);
    }
  }
  return Result;
}

/// Drops the bounds that another one implies wherever \p Known holds.
void pruneBounds(Node &Loop, ArrayRef<Polynomial> Known, Prover &Proof) {
  auto Prune = [&](std::vector<Polynomial> &Bounds, int Sign) {
    // The first bound of a block gives its size.
    size_t Fixed = Loop.Role == Node::Level::Points;
    for (size_t Index = Bounds.size(); Index-- > Fixed;)
      if (any_of(Bounds, [&](const Polynomial &Other) {
            return &Other != &Bounds[Index] &&
                   Proof.implies(Known, (Other - Bounds[Index]) * Sign);
          }))
        Bounds.erase(Bounds.begin() + Index);
  };
  Prune(Loop.Lower, 1);
  Prune(Loop.Upper, -1);
}

void simplify(Nodes &Trees, std::vector<Polynomial> Known, Prover &Proof) {
  Nodes Kept;
  for (Node &Tree : Trees) {
    pruneBounds(Tree, Known, Proof);
    erase_if(Tree.Conditions, [&](const Polynomial &Condition) {
      return Proof.implies(Known, Condition);
    });
    std::vector<Polynomial> Within = Known;
    append_range(Within, constraintsOf(Tree));
    if (Tree.isLoop() && Proof.implies(Within, -1))
      continue;
    simplify(Tree.Body, Within, Proof);
    Within = Known;
    if (Tree.Conditions.size() == 1)
      Within.push_back(Tree.Conditions[0] * -1 - 1);
    simplify(Tree.Else, Within, Proof);
    if (Tree.Is == Node::Kind::If && Tree.Conditions.empty())
      append_range(Kept, Tree.Body);
    else if (Tree.isLeaf() || !Tree.Body.empty() || !Tree.Else.empty())
      Kept.push_back(std::move(Tree));
  }
  Trees = std::move(Kept);
}

} // namespace

std::vector<Polynomial> constraintsOf(const Node &Tree) {
  std::vector<Polynomial> Constraints = Tree.Conditions;
  Polynomial Counter = Polynomial::symbol(Tree.Counter);
  for (const Polynomial &Bound : Tree.Lower)
    Constraints.push_back(Counter - Bound);
  for (const Polynomial &Bound : Tree.Upper)
    Constraints.push_back(Bound - Counter - 1);
  return Constraints;
}

std::set<size_t> privateLocalsOf(const Nest &Loops, ArrayRef<Node> Trees) {
  std::set<size_t> Locals;
  walk(Trees, [&](const Node &Tree) {
    if (Tree.isLeaf())
      for (const Access &Use : Loops.accessesOf(Tree))
        if (!Loops.Arrays[Use.Array].PrivateTo.empty())
          Locals.insert(Use.Array);
  });
  return Locals;
}

Node blocksOf(Nest &Loops, const Node &Loop, int64_t Width) {
  Symbol Start = Loops.Symbols[Loop.Counter];
  Start.Text = Loops.freshName(
      Start.Text + (Start.Text.size() == 1 ? Start.Text : "_start"));
  Start.DeclaredInLoop = true;
  Node Blocks = Loop.around({});
  Blocks.Counter = Loops.Symbols.size();
  Blocks.Step = Width;
  Blocks.Role = Node::Level::Blocks;
  Loops.Symbols.push_back(Start);
  return Blocks;
}

Node pointsOf(const Node &Loop, const Node &Blocks) {
  Polynomial Start = Polynomial::symbol(Blocks.Counter);
  return {.Is = Node::Kind::Loop,
          .Counter = Loop.Counter,
          .Lower = {Start},
          .Upper = {Start + Blocks.Step},
          .Role = Node::Level::Points};
}

Node inWholeBlocks(const Node &Loop, const Node &Blocks, Nodes Body) {
  Polynomial Start = Polynomial::symbol(Blocks.Counter);
  Node Whole{.Is = Node::Kind::If, .Body = std::move(Body), .Else = {Loop}};
  Whole.Else[0].Lower = {Start};
  Whole.Else[0].Upper.push_back(Start + Blocks.Step);
  for (const Polynomial &Bound : Loop.Upper)
    Whole.Conditions.push_back(Bound - Start - Blocks.Step);
  return Whole;
}

std::vector<Node *> bandOf(Node &Outermost) {
  std::vector<Node *> Band;
  for (Node *Loop = &Outermost; Loop; Loop = Loop->onlyLoop())
    Band.push_back(Loop);
  return Band;
}

std::vector<SymbolId> countersOf(Node &Outermost) {
  std::vector<SymbolId> Counters;
  for (const Node *Loop : bandOf(Outermost))
    Counters.push_back(Loop->Counter);
  return Counters;
}

void distribute(Nest &Loops, Prover &Proof) {
  distribute(Loops, Loops.Tree, Proof);
}

bool absorbTests(Nodes &Trees) {
  bool Absorbed = false;
  for (Node &Tree : Trees) {
    Absorbed |= absorbTests(Tree.Body);
    if (Tree.Body.size() != 1 || !Tree.Body[0].isIf() || Tree.Step > 1)
      continue;
    Node Test = std::move(Tree.Body[0]);
    Node Outside{.Is = Node::Kind::If};
    std::vector<Polynomial> Kept;
    for (const Polynomial &Condition : Test.Conditions) {
      Polynomial Times = coefficientOf(Condition, Tree.Counter);
      Polynomial Rest = substitute(Condition, Tree.Counter, 0);
      if (Tree.isIf())
        Tree.Conditions.push_back(Condition);
      else if (Times == 1)
        Tree.Lower.push_back(Rest * -1);
      else if (Times == -1)
        Tree.Upper.push_back(Rest + 1);
      else
        (Times == 0 ? Outside.Conditions : Kept).push_back(Condition);
      Absorbed |= Tree.isLoop() && (Times == 1 || Times == -1);
    }
    Test.Conditions = Kept;
    Tree.Comments += std::exchange(Test.Comments, "");
    Tree.Body = Kept.empty() ? Test.Body : Nodes{Test};
    if (!Outside.Conditions.empty())
      Tree = Outside.around({Tree});
  }
  return Absorbed;
}

std::vector<std::string> widenIndices(Nest &Loops) {
  std::vector<std::string> Names;
  for (auto [Id, Counter] : enumerate(Loops.Symbols))
    if (Counter.MayWiden) {
      Counter.Type = Loops.SizeType;
      Counter.Greatest = INT64_MAX;
      Counter.DeclaredInLoop = Counter.TestIsUnsigned = true;
      Loops.Headers.erase(Id);
      Names.push_back(Counter.Text);
    }
  for (Definition &Index : Loops.Definitions)
    if (Index.WidensAt && !Names.empty())
      Index.Text.replace(0, *Index.WidensAt, "const " + Loops.SizeType + " ");
  return Names;
}

bool permute(Node &Outermost, ArrayRef<SymbolId> Counters, Prover &Proof) {
  std::vector<Node *> Band = bandOf(Outermost);
  Band.resize(Counters.size());
  std::vector<Polynomial> Constraints;
  std::map<SymbolId, Node> Headers;
  for (Node *Loop : Band) {
    append_range(Constraints, constraintsOf(*Loop));
    Headers[Loop->Counter] = Loop->around({});
  }
  // Fourier-Motzkin elimination, from the innermost loop outwards.
  Nodes Body = Band.back()->Body;
  for (SymbolId Counter : reverse(Counters)) {
    Node Loop = Headers[Counter].around(std::move(Body));
    Loop.Lower = Loop.Upper = {};
    std::vector<Polynomial> Others;
    for (const Polynomial &Constraint : Constraints) {
      Polynomial Times = coefficientOf(Constraint, Counter);
      Polynomial Rest = substitute(Constraint, Counter, 0);
      if (Times == 0)
        Others.push_back(Constraint);
      else if (Times == 1)
        Loop.Lower.push_back(Rest * -1);
      else if (Times == -1)
        Loop.Upper.push_back(Rest + 1);
      else
        return false;
    }
    for (const Polynomial &Lower : Loop.Lower)
      for (const Polynomial &Upper : Loop.Upper)
        Others.push_back(Upper - Lower - 1);
    Constraints = std::move(Others);
    Body = {std::move(Loop)};
  }
  Outermost = std::move(Body[0]);
  std::vector<Polynomial> Known;
  for (Node *Loop : bandOf(Outermost)) {
    pruneBounds(*Loop, Known, Proof);
    append_range(Known, constraintsOf(*Loop));
  }
  return true;
}

bool jam(Nest &Loops, Node &Loop, Blocking Blocks) {
  if (!Loop.isLoop() || !Loop.isPlain() || Loop.Role != Node::Level::Whole)
    return false;
  Node Outer = blocksOf(Loops, Loop, Blocks.Width);
  Node Points = pointsOf(Loop, Outer);
  if (Blocks.IsClamped)
    append_range(Points.Upper, Loop.Upper);
  Outer.Body = sink(Points, Loop.Body);
  if (Outer.Body.size() == 1 && Outer.Body[0].Counter == Points.Counter)
    return false;
  if (!Blocks.IsClamped)
    Outer.Body = {inWholeBlocks(Loop, Outer, Outer.Body)};
  Loop = std::move(Outer);
  return true;
}

bool skew(Nest &Loops, Node &Outer, int64_t Factor) {
  Node *Inner = Outer.onlyLoop();
  if (!Inner || !Inner->isPlain() || Inner->Upper.size() > 1)
    return false;
  Symbol Wave = Loops.Symbols[Inner->Counter];
  Wave.Text = Loops.freshName("wave");
  Wave.Increment = "++" + Wave.Text;
  Wave.DeclaredInLoop = true;
  Polynomial Shift = Polynomial::symbol(Outer.Counter) * Factor;
  Node Waves{.Is = Node::Kind::Loop,
             .Counter = static_cast<SymbolId>(Loops.Symbols.size()),
             .Lower = {Inner->Lower[0] + Shift},
             .Upper = {Inner->Upper[0] + Shift}};
  Loops.Symbols.push_back(Wave);
  Inner->Lower = {Polynomial::symbol(Waves.Counter) - Shift};
  Inner->Upper = {Inner->Lower[0] + 1};
  Inner->Role = Node::Level::Single;
  *Inner = Waves.around({*Inner});
  return true;
}

Nodes splitAround(const Node &Loop, const Polynomial &Iteration) {
  Nodes Parts(3, Loop);
  Parts[0].Upper.push_back(Iteration);
  Parts[1].Lower.push_back(Iteration);
  Parts[1].Upper.push_back(Iteration + 1);
  Parts[2].Lower.push_back(Iteration + 1);
  return Parts;
}

bool tileInner(Nest &Loops, Node &Outer, size_t Depth, int64_t Width) {
  std::vector<Node *> Band = bandOf(Outer);
  Node *Inner = Depth < Band.size() ? Band[Depth] : nullptr;
  if (!Inner || !Inner->isPlain() || any_of(Band, [&](const Node *Loop) {
        return mentions(Inner->Lower, Loop->Counter) ||
               mentions(Inner->Upper, Loop->Counter);
      }))
    return false;
  Node Tiles = blocksOf(Loops, *Inner, Width);
  Inner->Lower = {Polynomial::symbol(Tiles.Counter)};
  Inner->Upper.insert(Inner->Upper.begin(), Inner->Lower[0] + Width);
  Outer = Tiles.around({Outer});
  return true;
}

void simplify(Nest &Loops, Prover &Proof) { simplify(Loops.Tree, {}, Proof); }

} // namespace loopreport::rewrite
