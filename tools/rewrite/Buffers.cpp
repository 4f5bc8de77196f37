//===- Buffers.cpp - Keeping elements in local arrays ---------------------===//

#include "tools/rewrite/Buffers.h"

#include "tools/rewrite/Transforms.h"

using namespace llvm;

namespace loopreport::rewrite {
namespace {

bool isStatement(const Node &Tree) { return Tree.Is == Node::Kind::Statement; }
bool isPoints(const Node &Tree) { return Tree.Role == Node::Level::Points; }

/// Declares a buffer in \p Scope for \p Use, with a dimension for each of \p
/// Over.
size_t addBuffer(Nest &Loops, Node &Scope, const Access &Use,
                 ArrayRef<Node *> Over, StringRef Suffix) {
  std::string Name = Loops.Arrays[Use.Array].identifier() + Suffix.str();
  if (any_of(Scope.Buffers, [&](size_t Other) {
        return Loops.Buffers[Other].Name == Loops.freshName(Name);
      }))
    Name += std::to_string(Scope.Buffers.size() + 1);
  Buffer New{Loops.freshName(Name), Use.Type, Use.Array, Use.Member, {}};
  for (const Node *Loop : Over)
    New.Dimensions.push_back({Loop->Counter, Loop->Lower[0], Loop->width()});
  Scope.Buffers.push_back(Loops.Buffers.size());
  Loops.Buffers.push_back(New);
  return Scope.Buffers.back();
}

/// Sends each access of \p Trees to that element through a buffer.
void redirect(const Nest &Loops, MutableArrayRef<Node> Trees,
              const Access &Element, size_t Buffer) {
  walk(Trees, [&](Node &Tree) {
    if (isStatement(Tree))
      for (auto [Number, Use] : enumerate(Loops.accessesOf(Tree)))
        if (Use.isSameElement(Element) && Use.At)
          Tree.Redirected[Number] = Buffer;
  });
}

/// A Load or a Store of one access of \p Leaf, in those loops.
Node copyOf(Node::Kind Direction, const Node &Leaf, size_t Number,
            size_t Buffer, ArrayRef<Node *> Over) {
  Node Copy{.Is = Direction,
            .Statement = Leaf.Statement,
            .Redirected = {{Number, Buffer}}};
  for (const Node *Loop : reverse(Over)) {
    Copy = Loop->around({Copy});
    Copy.Comments.clear();
  }
  return Copy;
}

/// If the loops do not run, the elements that they would use may not exist.
Node ifAllRun(ArrayRef<Node *> Band) {
  Node Runs{.Is = Node::Kind::If};
  for (const Node *Loop : Band)
    for (const Polynomial &Lower : Loop->Lower)
      for (const Polynomial &Upper : Loop->Upper)
        Runs.Conditions.push_back(Upper - Lower - 1);
  return Runs;
}

size_t usesOf(const Nest &Loops, ArrayRef<Node> Trees, size_t Array) {
  size_t Uses = 0;
  walk(Trees, [&](const Node &Tree) {
    if (isStatement(Tree))
      Uses += count_if(Loops.accessesOf(Tree),
                       [&](const Access &Use) { return Use.Array == Array; });
  });
  return Uses;
}

/// Calls \p Visit on each statement that only loops within blocks stand around.
void forEachInBlocks(Nodes &Trees, std::vector<Node *> Around,
                     function_ref<void(Node &, ArrayRef<Node *>)> Visit) {
  for (Node &Tree : Trees)
    if (isStatement(Tree) && !Around.empty()) {
      Visit(Tree, Around);
    } else if (isPoints(Tree)) {
      Around.push_back(&Tree);
      forEachInBlocks(Tree.Body, Around, Visit);
      Around.pop_back();
    }
}

void expandScalars(Nest &Loops, Nodes &Siblings) {
  Node Scope{.Is = Node::Kind::Scope};
  forEachInBlocks(Siblings, {}, [&](Node &Leaf, ArrayRef<Node *> Around) {
    const Statement &Code = Loops.Statements[Leaf.Statement];
    if (!Code.Assigns || Leaf.Redirected.contains(*Code.Assigns))
      return;
    const Access &Target = Code.Accesses[*Code.Assigns];
    const Storage &Local = Loops.Arrays[Target.Array];
    if (Local.PrivateTo.empty() || Local.SetBy != Leaf.Statement ||
        usesOf(Loops, Around.back()->Body, Target.Array) ==
            usesOf(Loops, Siblings, Target.Array))
      return;
    redirect(Loops, Siblings, Target,
             addBuffer(Loops, Scope, Target, Around,
                       Local.DeclaredInNest ? "" : "_block"));
    if (Local.DeclaredInNest)
      Loops.Buffers.back().Name = Local.Name;
  });
  for (Node &Tree : Siblings) {
    expandScalars(Loops, Tree.Body);
    expandScalars(Loops, Tree.Else);
  }
  if (!Scope.Buffers.empty())
    Siblings = {Scope.around(Siblings)};
}

} // namespace

void expandScalars(Nest &Loops, Node &Tree) { expandScalars(Loops, Tree.Body); }

bool promoteSums(Nest &Loops, Node &Tree) {
  std::vector<Node *> Band =
      Tree.isLoop() ? bandOf(Tree) : std::vector<Node *>();
  ArrayRef<Node *> Points =
      ArrayRef(Band).drop_until([](Node *Loop) { return isPoints(*Loop); });
  ArrayRef<Node *> Summing = ArrayRef(Band).drop_back(Points.size());
  auto Moves = [&](const Polynomial &Value) {
    return any_of(Summing, [&](Node *Loop) {
      return Value.symbols().contains(Loop->Counter);
    });
  };
  Node Scope{.Is = Node::Kind::Scope};
  Nodes Stores;
  if (!Summing.empty() && all_of(Band.back()->Body, isStatement) &&
      all_of(make_pointee_range(Points), isPoints) &&
      none_of(Band, [&](Node *Loop) {
        return any_of(Loop->Lower, Moves) || any_of(Loop->Upper, Moves);
      }))
    for (Node &Leaf : Band.back()->Body)
      for (auto [Number, Use] : enumerate(Loops.accessesOf(Leaf))) {
        if (!Use.Writes || Use.IsConditional || !Use.At ||
            Leaf.Redirected.contains(Number) ||
            Loops.Arrays[Use.Array].Address.empty() ||
            any_of(Use.Subscripts, Moves))
          continue;
        std::vector<Node *> Over = Points;
        erase_if(Over, [&Use = Use](Node *Loop) {
          return !Use.dependsOn(Loop->Counter);
        });
        size_t Buffer = addBuffer(Loops, Scope, Use, Over,
                                  Over.empty() ? "_sum" : "_block");
        Scope.Body.push_back(
            copyOf(Node::Kind::Load, Leaf, Number, Buffer, Over));
        Stores.push_back(copyOf(Node::Kind::Store, Leaf, Number, Buffer, Over));
        redirect(Loops, Band.back()->Body, Use, Buffer);
      }
  if (Stores.empty()) {
    bool Promoted = false;
    // What a block leaves over is not worth the lines.
    for (Node &Child : Tree.Body)
      Promoted |= !isPoints(Child) && promoteSums(Loops, Child);
    return Promoted;
  }
  Node Runs = ifAllRun(Summing);
  Scope.Body.push_back(Tree);
  append_range(Scope.Body, Stores);
  Tree = Runs.around({Scope});
  return true;
}

void hoistLoad(Nest &Loops, Node &Loop, const Access &Invariant) {
  Node Scope{.Is = Node::Kind::Scope};
  size_t Buffer = addBuffer(Loops, Scope, Invariant, {}, "_fixed");
  redirect(Loops, Loop.Body, Invariant, Buffer);
  const Node &Leaf = *find_if(
      Loop.Body, [](const Node &Tree) { return !Tree.Redirected.empty(); });
  Scope.Body = {copyOf(Node::Kind::Load, Leaf, Leaf.Redirected.begin()->first,
                       Buffer, {}),
                Loop};
  Loop = ifAllRun(&Loop).around({Scope});
}

bool copyTiles(Nest &Loops, Node &Reusing) {
  // After jam(), the loop over the tile stands in a whole block.
  Node &Rows = *bandOf(Reusing).back();
  if (Rows.Body.size() != 1 || !Rows.Body[0].isIf() ||
      Rows.Body[0].Body.size() != 1)
    return false;
  std::vector<Node *> Band = bandOf(Rows.Body[0].Body[0]);
  if (Band.size() != 3 || !all_of(Band[2]->Body, isStatement))
    return false;
  std::vector<Node *> Over = {Band[0], Band[2]};
  Node Scope{.Is = Node::Kind::Scope};
  for (Node &Leaf : Band[2]->Body)
    for (auto [Number, Use] : enumerate(Loops.accessesOf(Leaf)))
      if (!Use.Writes && !Use.IsConditional && Use.At &&
          !Leaf.Redirected.contains(Number) &&
          none_of(bandOf(Reusing),
                  [&Use = Use](Node *Loop) {
                    return Use.dependsOn(Loop->Counter);
                  }) &&
          !Use.dependsOn(Band[1]->Counter) && Use.dependsOn(Band[0]->Counter) &&
          Use.dependsOn(Band[2]->Counter)) {
        size_t Buffer = addBuffer(Loops, Scope, Use, Over, "_tile");
        Scope.Body.push_back(
            copyOf(Node::Kind::Load, Leaf, Number, Buffer, Over));
        redirect(Loops, Reusing.Body, Use, Buffer);
      }
  if (Scope.Buffers.empty())
    return false;
  Scope.Body.push_back(Reusing);
  Reusing = Scope;
  return true;
}

uint64_t bytesOfBuffers(const Nest &Loops) {
  uint64_t Total = 0;
  for (const Buffer &Local : Loops.Buffers) {
    const Storage &Array = Loops.Arrays[Local.Array];
    uint64_t Bytes = Array.ElementBytes * Array.NumElements;
    for (const Buffer::Dimension &Dimension : Local.Dimensions)
      Bytes *= Dimension.Size;
    Total += Bytes;
  }
  return Total;
}

bool splitSums(Nest &Loops, Node &Loop, int64_t Lanes) {
  if (!Loop.isPlain() || !all_of(Loop.Body, isStatement))
    return false;
  Node Blocks = blocksOf(Loops, Loop, Lanes);
  Node Points = pointsOf(Loop, Blocks);
  Points.Body = Loop.Body;
  Node Scope{.Is = Node::Kind::Scope};
  for (const Node &Leaf : Loop.Body) {
    const Statement &Code = Loops.Statements[Leaf.Statement];
    if (!Code.SumUses)
      continue;
    const Access &Sum = Code.Accesses[0];
    if (usesOf(Loops, Loop.Body, Sum.Array) != Code.SumUses ||
        Sum.dependsOn(Loop.Counter) || !Sum.Needs.empty() ||
        !Loops.Arrays[Sum.Array].Extents.empty() ||
        any_of(Code.Accesses, [&](const Access &Use) {
          return Use.Array == Sum.Array && !Use.At;
        }))
      continue;
    redirect(Loops, Points.Body, Sum,
             addBuffer(Loops, Scope, Sum, &Points, "_parts"));
    Loops.Buffers.back().Total = Sum.Text;
  }
  if (Scope.Buffers.empty())
    return false;
  Blocks.Body = {inWholeBlocks(Loop, Blocks, {Points})};
  Loop = ifAllRun(&Loop).around({Scope.around({Blocks})});
  return true;
}

} // namespace loopreport::rewrite
