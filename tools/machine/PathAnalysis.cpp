//===- PathAnalysis.cpp - The paths through a loop's body -----------------===//

#include "tools/machine/PathAnalysis.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace loopreport::machine {
namespace {

/// The largest count that any JSON reader holds exactly.
constexpr uint64_t MostPaths = uint64_t{1} << 53;
constexpr uint64_t FewestSamples = 50;
constexpr double CallPenalty = 20;
/// A sample outweighs any length, which only breaks ties between paths.
constexpr double SampleWeight = 1000;

/// Whether control runs from Number straight into a trap, a call that does not
/// return, or the function's cold part.
bool isDeadEnd(const ControlFlow &Function, uint32_t Number) {
  for (unsigned Steps = 0; Steps < 4; ++Steps) {
    const Block &Block = Function.Blocks[Number];
    if (Block.Next.size() != 1)
      return Function.Code[Block.last()].Goes == Flow::Trap;
    Number = Block.Next.front();
  }
  return false;
}

class PathFinder {
public:
  PathFinder(const ControlFlow &Function, const Nest &Loops, LoopId LoopNumber,
             const SampleCounts &Samples)
      : Function(Function), Loops(Loops), LoopNumber(LoopNumber),
        Samples(Samples), Headers(isBody() ? Indices{nodeOf(0)}
                                           : Loops.Loops[LoopNumber].Headers) {}

  LoopPaths run() {
    uint64_t Sampled = 0;
    for (uint32_t Number : isBody()
                               ? ArrayRef(Loops.Order)
                               : ArrayRef(Loops.Loops[LoopNumber].Blocks)) {
      addEdges(Number);
      Sampled += Loops.LoopOf[Number] == LoopNumber ? samplesIn(Number) : 0;
    }
    for (Node &Last : make_second_range(Nodes))
      if (Last.Next.empty())
        Last.Next.push_back(Top);
    // A function's longest path is seldom its usual one.
    BySamples = Sampled >= FewestSamples || isBody();
    if (Found.Exits.empty())
      Found.Exits = Found.DeadEnds;

    uint32_t At = Headers.front();
    weigh();
    for (uint32_t Header : Headers) {
      Found.Count = std::min(Found.Count + Nodes[Header].Paths, MostPaths);
      if (Nodes[Header].Weight > Nodes[At].Weight)
        At = Header;
    }
    for (; At != Top; At = Nodes[At].Best)
      if (Loops.LoopOf[At] == LoopNumber)
        Found.Main.push_back(At);
    return std::move(Found);
  }

private:
  /// Where the back edges lead.
  static constexpr uint32_t Top = UINT32_MAX - 2;

  struct Node {
    Indices Next;
    /// From here to Top.
    uint64_t Paths = 0;
    double Weight = 0;
    uint32_t Best = Top;
  };

  bool isBody() const { return LoopNumber == NoLoop; }

  /// An inner loop goes by its first header.
  uint32_t nodeOf(uint32_t Number) const {
    LoopId In = Loops.LoopOf[Number];
    if (In == LoopNumber)
      return Number;
    while (Loops.Loops[In].Parent != LoopNumber)
      In = Loops.Loops[In].Parent;
    return Loops.Loops[In].Headers.front();
  }

  void addEdges(uint32_t Number) {
    uint32_t From = nodeOf(Number);
    Indices &Next = Nodes[From].Next;
    unsigned Staying = 0;
    bool Repeats = false;
    bool Own = Loops.LoopOf[Number] == LoopNumber;
    for (uint32_t Target : Function.Blocks[Number].Next) {
      if (!isBody() && !Loops.holds(LoopNumber, Loops.LoopOf[Target])) {
        (isDeadEnd(Function, Target) ? Found.DeadEnds : Found.Exits)
            .push_back(Number);
        continue;
      }
      ++Staying;
      bool Back = !isBody() && Loops.LoopOf[Target] == LoopNumber &&
                  Loops.isHeader(Target);
      Repeats |= Back;
      uint32_t To = Back ? Top : nodeOf(Target);
      if (To != From && !is_contained(Next, To))
        Next.push_back(To);
    }
    if (Own && Staying > 1)
      Found.Forks.push_back(Number);
    if (Own && Repeats)
      Found.Latches.push_back(Number);
  }

  uint64_t samplesIn(uint32_t Number) const {
    const Block &Block = Function.Blocks[Number];
    return samplesBetween(Samples, Function.Code[Block.Begin].Address,
                          Function.Code[Block.last()].end());
  }

  double weightOf(uint32_t Number) const {
    if (Loops.LoopOf[Number] != LoopNumber)
      return isBody() ? -SampleWeight : SampleWeight;
    const Block &Block = Function.Blocks[Number];
    double Length = Block.End - Block.Begin;
    if (BySamples)
      return SampleWeight * samplesIn(Number) - Length;
    // A call that a trip can bypass is most often on an error path.
    bool Calls = any_of(Block.instructions(), [&](uint32_t Index) {
      return Function.Code[Index].Goes == Flow::Call;
    });
    return Calls ? -CallPenalty - Length : Length;
  }

  /// Visits each node after those that it leads to.
  void weigh() {
    Nodes[Top].Paths = 1;
    Indices Pending = Headers;
    while (!Pending.empty()) {
      Node &Node = Nodes[Pending.back()];
      size_t Before = Pending.size();
      if (!Node.Paths)
        copy_if(Node.Next, std::back_inserter(Pending),
                [&](uint32_t Next) { return !Nodes[Next].Paths; });
      if (Pending.size() != Before)
        continue;
      uint32_t Number = Pending.pop_back_val();
      if (Node.Paths)
        continue;
      Node.Best = Node.Next.front();
      for (uint32_t Next : Node.Next) {
        Node.Paths = std::min(Node.Paths + Nodes[Next].Paths, MostPaths);
        if (Nodes[Next].Weight > Nodes[Node.Best].Weight)
          Node.Best = Next;
      }
      Node.Weight = weightOf(Number) + Nodes[Node.Best].Weight;
    }
  }

  const ControlFlow &Function;
  const Nest &Loops;
  LoopId LoopNumber;
  const SampleCounts &Samples;
  Indices Headers;
  bool BySamples = false;
  DenseMap<uint32_t, Node> Nodes;
  LoopPaths Found;
};

} // namespace

LoopPaths findPaths(const ControlFlow &Function, const Nest &Loops,
                    LoopId LoopNumber, const SampleCounts &Samples) {
  return PathFinder(Function, Loops, LoopNumber, Samples).run();
}

} // namespace loopreport::machine
