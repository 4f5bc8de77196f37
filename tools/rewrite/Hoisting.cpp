//===- Hoisting.cpp - Keeping what no iteration changes in locals ---------===//

#include "tools/rewrite/Hoisting.h"

#include "tools/rewrite/Guard.h"
#include "tools/rewrite/Sizes.h"
#include "tools/rewrite/Subscripts.h"

using namespace llvm;

namespace loopreport::rewrite {
namespace {

/// Whether a compiler must evaluate it in every iteration.
bool isRepeated(const Nest &Loops, const Invariant &Value) {
  return Value.Is == Invariant::Kind::Call ||
         any_of(Loops.Arrays, [&](const Storage &Written) {
           if (!Written.IsWritten || Written.Address.empty())
             return false;
           return Value.Is == Invariant::Kind::OfContainer
                      ? Written.ElementBytes == 1 || !Loops.HasStrictAliasing
                      : any_of(Value.Reads, [&](size_t Read) {
                          return mayOverlap(Written, Loops.Arrays[Read]);
                        });
         });
}

/// In the order of the text, and none within another.
std::vector<Invariant> chooseInvariants(const Nest &Loops) {
  std::vector<Invariant> Chosen;
  copy_if(Loops.Invariants, std::back_inserter(Chosen),
          [&](const Invariant &Value) {
            return isRepeated(Loops, Value) &&
                   none_of(Value.Reads,
                           [&](size_t Read) {
                             return Loops.Arrays[Read].IsWritten;
                           }) &&
                   any_of(Loops.Invariants, [&](const Invariant &Same) {
                     return Same.Value == Value.Value && !Same.IsConditional;
                   });
          });
  std::ranges::sort(Chosen, {}, [](const Invariant &Value) {
    return std::pair(Value.At, SIZE_MAX - Value.Length);
  });
  size_t End = 0;
  erase_if(Chosen, [&](const Invariant &Value) {
    return Value.At <
           std::exchange(End, std::max(End, Value.At + Value.Length));
  });
  return Chosen;
}

/// Whether the nest is one loop that runs exactly if the model says so.
bool isSimpleLoop(const Nest &Loops) {
  const Node &Loop = Loops.Tree[0];
  return Loops.Limits.empty() && Loop.Step == 1 &&
         all_of(Loop.Body, std::mem_fn(&Node::isLeaf)) &&
         (isNeverNegative(Loops,
                          Loop.Upper[0] -
                              Loops.Symbols[Loop.Counter].TestIsInclusive) ||
          none_of(Loops.Symbols, std::mem_fn(&Symbol::IsUnsigned)));
}

} // namespace

std::optional<Rewrite> hoistInvariants(const Nest &Loops, Prover &Proof) {
  std::vector<Invariant> Chosen = chooseInvariants(Loops);
  if (Chosen.empty())
    return std::nullopt;
  Rewrite Result;
  std::string Declarations;
  std::string Text;
  std::vector<std::string> Values;
  std::vector<std::string> Names;
  std::set<size_t> Fixed;
  size_t Copied = 0;
  for (const Invariant &Value : Chosen) {
    size_t Number = find(Values, "`" + Value.Value + "`") - Values.begin();
    if (Number == Values.size()) {
      std::string Name = Loops.freshName(
          (Loops.IsTaken(Value.Name) ? "local_" : "") + Value.Name);
      Values.push_back("`" + Value.Value + "`");
      Names.push_back(is_contained(Names, Name)
                          ? Loops.freshName(Name + "_" + utostr(Number + 1))
                          : Name);
      Declarations += Value.Type + " " + Names.back() + " = " + Value.Value +
                      ";\n" + Loops.Indent;
      Result.Remedies.emplace_back(Value.Is == Invariant::Kind::Call
                                       ? "invariant-call"
                                       : "reloaded-bound");
    }
    Text += Loops.Text.substr(Copied, Value.At - Copied) + Names[Number];
    Copied = Value.At + Value.Length;
    Fixed.insert(Value.Reads.begin(), Value.Reads.end());
  }
  // The extents of what is written rest on the nest's bounds.
  for (auto [Index, Array] : enumerate(Loops.Arrays))
    if (Array.IsLoaded)
      Fixed.insert(Index);

  Guard Test;
  Test.OnlySkips = isSimpleLoop(Loops) && none_of(Fixed, [&](size_t Read) {
                     return any_of(Loops.Arrays, [&](const Storage &Other) {
                       return mayOverlap(Other, Loops.Arrays[Read]);
                     });
                   });
  Nest Changed = Loops;
  Changed.NeedsAllToRun = true;
  if (!Test.OnlySkips)
    Test = guardFor(Loops, Changed, Proof, &Fixed);
  else if (std::string Runs = whenAllRun(Proof.model()); Runs != "1")
    Test.Conditions = {Runs};
  constexpr size_t MostListed = 3;
  Result.Description =
      "keep " +
      (Values.size() > MostListed
           ? Values[0] + " and " + utostr(Values.size() - 1) + " other values"
           : join(drop_end(Values), ", ") + (Values.size() > 1 ? " and " : "") +
                 Values.back()) +
      (Values.size() > 1 ? " in locals" : " in a local");
  Result.IsGuarded = !Test.isEmpty() && !Test.OnlySkips;
  Result.Promise = depthOf(Loops.Tree) == 1 ? 0.65 : 0.25;
  Result.Text = print(Changed, Test, Result.Description,
                      Declarations + Text + Loops.Text.substr(Copied));
  return Result;
}

} // namespace loopreport::rewrite
