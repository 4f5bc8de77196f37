//===- Changes.cpp - A trip's costs, had the code been other --------------===//
//
// A widened instruction costs what the model gives a full vector of its kind,
// times the share of that vector which its data would fill. Elements that lie
// apart are still loaded and stored one by one.
//
//===----------------------------------------------------------------------===//

#include "tools/machine/Changes.h"

#include "passes/facts/Facts.h"
#include "tools/machine/Mix.h"
#include "tools/machine/Roles.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace loopreport::machine {
namespace {

using enum Operation;

class WhatIfModel {
public:
  WhatIfModel(const DependenceGraph &Path, const PathCosts &Now, Costs &Cpu,
              unsigned VectorBits)
      : Path(Path), Now(Now), Cpu(Cpu), VectorBits(VectorBits) {}

  std::optional<WhatIfCosts> run(Change By) {
    switch (By) {
    case Change::NoScalarInteger:
      return replace(
          [HasData = hasVectorData(Path)](const DependenceNode &Node) {
            return isScalarInteger(Node, HasData);
          },
          [&](const DependenceNode &Node) {
            return Node.Serves == Role::Data ? accessOf(Node) : Cost();
          });
    case Change::ArithmeticVectorized:
    case Change::FullyVectorized:
      return vectorize(By == Change::FullyVectorized);
    case Change::ArithmeticOnly:
      return keepArithmetic();
    case Change::NoChain:
      return WhatIfCosts{Now, 1, 0, 0};
    case Change::HoistedReciprocals:
      return swap(
          [&](const DependenceNode &Node) {
            return Node.Inst->Does == FpDivide &&
                   hasInvariantDivisor(Node, Path);
          },
          FpMultiply);
    case Change::Fused:
      return fuse();
    case Change::NoFpConversions:
      return swap({FpConversion}, Nop);
    case Change::NoGathers:
      return swap({Gather, Scatter}, Nop);
    case Change::NoStackTraffic:
      return replace(std::mem_fn(&DependenceNode::usesStack),
                     [&](const DependenceNode &Node) {
                       return Node.Inst->Does == Move ? Cost()
                                                      : withoutAccess(Node);
                     });
    case Change::NoSinglePort:
      return replace(
          [&](const DependenceNode &Node) {
            return Node.Inst->Does == Shuffle && Cpu.isSinglePort(costOf(Node));
          },
          [&](const DependenceNode &Node) { return accessOf(Node); });
    case Change::NoIntegerDivide:
      return replace(
          [](const DependenceNode &Node) {
            return Node.Inst->Does == IntegerDivide;
          },
          [&](const DependenceNode &Node) {
            // A multiply, a shift and a correction, on any port.
            Cost Replacement{4, {}, {6, 0}};
            Replacement.add(accessOf(Node));
            return Replacement;
          });
    case Change::NoOverlap:
      return replace(
          [](const DependenceNode &Node) {
            return Node.LoadsAgain || Node.CouldPack > 1;
          },
          [&](const DependenceNode &Node) { return withoutOverlap(Node); });
    }
    return std::nullopt;
  }

private:
  const Cost &costOf(const DependenceNode &Node) const {
    return Now[&Node - Path.data()];
  }
  static unsigned laneBits(const DependenceNode &Node) {
    return Node.Inst->LaneBits == 64 ? 64 : 32;
  }

  /// The cost of an instruction's load and store alone, if they moved Bits.
  Cost accessOf(const DependenceNode &Node, unsigned Bits = 0) {
    Cost Sum;
    for (bool Stores : {false, true})
      if (Stores ? Node.Inst->stores() : Node.Inst->loads())
        if (std::optional<Cost> Plain = Cpu.standIn(
                Move, laneBits(Node), Bits ? Bits : Node.Bits, Stores)) {
          Sum.add(*Plain);
          Sum.Takes.Latency += Plain->Takes.Latency;
        }
    return Sum;
  }

  Cost withoutAccess(const DependenceNode &Node) {
    Cost Rest = costOf(Node);
    if (!Node.Inst->loads() && !Node.Inst->stores())
      return Rest;
    erase_if(Rest.Uses,
             [&](auto Use) { return !(Use.first & ~Cpu.memoryPorts()); });
    Rest.MicroOps = std::max(1.0, Rest.MicroOps - 1);
    Rest.Takes = {std::max(1.0, Rest.Takes.Latency - Rest.Takes.Advance), 0};
    return Rest;
  }

  std::optional<WhatIfCosts>
  replace(function_ref<bool(const DependenceNode &)> Which,
          function_ref<Cost(const DependenceNode &)> With) {
    if (none_of(Path, Which))
      return std::nullopt;
    WhatIfCosts If{Now};
    for (auto [Node, Price] : zip(Path, If.NodeCosts))
      if (Which(Node))
        Price = With(Node);
    return If;
  }

  /// Replaces the operations in From with To, and keeps their loads and stores.
  std::optional<WhatIfCosts> swap(ArrayRef<Operation> From, Operation To) {
    return swap(
        [&](const DependenceNode &Node) {
          return is_contained(From, Node.Inst->Does);
        },
        To);
  }

  std::optional<WhatIfCosts>
  swap(function_ref<bool(const DependenceNode &)> Which, Operation To) {
    return replace(Which, [&](const DependenceNode &Node) {
      Cost Replacement =
          Cpu.standIn(To, laneBits(Node), Node.Bits).value_or(Cost());
      Replacement.add(accessOf(Node));
      return Replacement;
    });
  }

  /// A first load stays as it is, since it may have to become a broadcast.
  Cost withoutOverlap(const DependenceNode &Node) {
    const Instruction &I = *Node.Inst;
    unsigned Bits = std::min(
        VectorBits, std::max<unsigned>(I.NeedsBits, facts::LeastVectorBits));
    double Share =
        1.0 / std::clamp<unsigned>(Bits / laneBits(Node), 1, Node.CouldPack);
    Cost Left;
    if (!I.loads() || I.stores())
      Left.add(costOf(Node), Share);
    else if (I.Does != Move)
      Left.add(withoutAccess(Node), Share);
    if (I.loads() && !I.stores() && !Node.LoadsAgain)
      Left.add(accessOf(Node));
    return Left;
  }

  std::optional<WhatIfCosts> fuse() {
    if (none_of(Path, std::mem_fn(&DependenceNode::Fusable)))
      return std::nullopt;
    WhatIfCosts If{Now};
    for (auto [Node, Price] : zip(Path, If.NodeCosts)) {
      std::optional<Cost> Both = Cpu.standIn(Fma, laneBits(Node), Node.Bits);
      const auto *Product = find_if(Node.Inputs, [&](Input In) {
        return Path[In.From].Inst->Does == FpMultiply;
      });
      if (!Node.Fusable || !Both || Product == Node.Inputs.end())
        continue;
      Price = *Both;
      Price.add(accessOf(Node));
      If.NodeCosts[Product->From] = accessOf(Path[Product->From]);
    }
    return If;
  }

  std::optional<WhatIfCosts> keepArithmetic() {
    if (none_of(Path, std::mem_fn(&DependenceNode::isArithmetic)))
      return std::nullopt;
    return replace(
        [](const DependenceNode &Node) { return Node.Serves != Role::Control; },
        [&](const DependenceNode &Node) {
          return Node.isArithmetic() ? withoutAccess(Node) : Cost();
        });
  }

  Cost widen(const DependenceNode &Node, bool Fully) {
    double Share = static_cast<double>(Node.Bits) / VectorBits;
    std::optional<Cost> Wide =
        Node.isArithmetic()
            ? Cpu.standIn(Node.Inst->Does, laneBits(Node), VectorBits)
            : Cost();
    if (Share >= 1 || !Wide || (!Fully && !Node.isArithmetic()))
      return costOf(Node);
    Cost Cost;
    Cost.Takes = costOf(Node).Takes;
    Cost.add(*Wide, Share);
    if (Node.Inst->Does == Gather || Node.Inst->Does == Scatter)
      Cost.add(costOf(Node));
    else if (Fully && !Node.AddressEvolution.Irregular &&
             !Node.AddressEvolution.AtRunTime)
      Cost.add(accessOf(Node, VectorBits), Share);
    else
      Cost.add(accessOf(Node));
    return Cost;
  }

  std::optional<WhatIfCosts> vectorize(bool Fully) {
    // The widest data sets how many trips would become one.
    unsigned Widest = 0;
    for (const DependenceNode &Node : Path)
      if (Fully ? Node.Serves == Role::Data : Node.isArithmetic())
        Widest = std::max<unsigned>(Widest, Node.Bits);
    if (!Widest ||
        (Widest >= VectorBits && all_of(Path, [&](const DependenceNode &Node) {
           return Node.Serves != Role::Data || Node.Packed;
         })))
      return std::nullopt;
    double Share = std::min(1.0, static_cast<double>(Widest) / VectorBits);
    WhatIfCosts If{Now, Fully ? Share : 1, Share, 1};
    for (auto [Node, Price] : zip(Path, If.NodeCosts)) {
      if (Node.Serves == Role::Data) {
        Price = widen(Node, Fully);
      } else if (Fully) {
        Price = {0, {}, Price.Takes};
        Price.add(costOf(Node), Share);
      }
    }
    return If;
  }

  const DependenceGraph &Path;
  const PathCosts &Now;
  Costs &Cpu;
  unsigned VectorBits;
};

} // namespace

std::optional<WhatIfCosts> whatIf(Change Change, const DependenceGraph &Path,
                                  const PathCosts &Now, Costs &Cpu,
                                  unsigned VectorBits) {
  return WhatIfModel(Path, Now, Cpu, VectorBits).run(Change);
}

} // namespace loopreport::machine
