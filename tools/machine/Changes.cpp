//===- Changes.cpp - A trip's costs, had the code been other --------------===//
//
// A widened instruction costs what the model gives a full vector of its kind,
// times the share of that vector which its data would fill. Elements that lie
// apart are still loaded and stored one by one.
//
//===----------------------------------------------------------------------===//

#include "tools/machine/Changes.h"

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
          [HasData = hasVectorData(Path)](const DependenceNode &Each) {
            return isScalarInteger(Each, HasData);
          },
          [&](const DependenceNode &Each) {
            return Each.Serves == Role::Data ? accessOf(Each) : Cost();
          });
    case Change::ArithmeticVectorized:
    case Change::FullyVectorized:
      return vectorize(By == Change::FullyVectorized);
    case Change::ArithmeticOnly:
      return keepArithmetic();
    case Change::NoChain:
      return WhatIfCosts{Now, 1, 0, 0};
    case Change::NoExpensiveFp:
      return swap({FpDivide, FpSquareRoot, FpReciprocal}, FpMultiply);
    case Change::Fused:
      return fuse();
    case Change::NoFpConversions:
      return swap({FpConversion}, Nop);
    case Change::NoGathers:
      return swap({Gather, Scatter}, Nop);
    case Change::NoStackTraffic:
      return replace(std::mem_fn(&DependenceNode::usesStack),
                     [&](const DependenceNode &Each) {
                       return Each.Is->Does == Move ? Cost()
                                                    : withoutAccess(Each);
                     });
    case Change::NoSinglePort:
      return replace(
          [&](const DependenceNode &Each) {
            return Each.Is->Does == Shuffle && Cpu.isSinglePort(costOf(Each));
          },
          [&](const DependenceNode &Each) { return accessOf(Each); });
    }
    return std::nullopt;
  }

private:
  const Cost &costOf(const DependenceNode &Each) const {
    return Now[&Each - Path.data()];
  }
  static unsigned laneBits(const DependenceNode &Each) {
    return Each.Is->LaneBits == 64 ? 64 : 32;
  }

  /// The cost of an instruction's load and store alone, if they moved Bits.
  Cost accessOf(const DependenceNode &Each, unsigned Bits = 0) {
    Cost Sum;
    for (bool Stores : {false, true})
      if (Stores ? Each.Is->stores() : Each.Is->loads())
        if (std::optional<Cost> Plain = Cpu.standIn(
                Move, laneBits(Each), Bits ? Bits : Each.Bits, Stores)) {
          Sum.add(*Plain);
          Sum.Takes.Latency += Plain->Takes.Latency;
        }
    return Sum;
  }

  Cost withoutAccess(const DependenceNode &Each) {
    Cost Rest = costOf(Each);
    if (!Each.Is->loads() && !Each.Is->stores())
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
    for (auto [Each, Price] : zip(Path, If.Each))
      if (Which(Each))
        Price = With(Each);
    return If;
  }

  /// Replaces the operations in From with To, and keeps their loads and stores.
  std::optional<WhatIfCosts> swap(ArrayRef<Operation> From, Operation To) {
    return replace(
        [&](const DependenceNode &Each) {
          return is_contained(From, Each.Is->Does);
        },
        [&](const DependenceNode &Each) {
          Cost Made =
              Cpu.standIn(To, laneBits(Each), Each.Bits).value_or(Cost());
          Made.add(accessOf(Each));
          return Made;
        });
  }

  std::optional<WhatIfCosts> fuse() {
    if (none_of(Path, std::mem_fn(&DependenceNode::Fusable)))
      return std::nullopt;
    WhatIfCosts If{Now};
    for (auto [Each, Price] : zip(Path, If.Each)) {
      std::optional<Cost> Both = Cpu.standIn(Fma, laneBits(Each), Each.Bits);
      const auto *Product = find_if(Each.Inputs, [&](Input In) {
        return Path[In.From].Is->Does == FpMultiply;
      });
      if (!Each.Fusable || !Both || Product == Each.Inputs.end())
        continue;
      Price = *Both;
      Price.add(accessOf(Each));
      If.Each[Product->From] = accessOf(Path[Product->From]);
    }
    return If;
  }

  std::optional<WhatIfCosts> keepArithmetic() {
    if (none_of(Path, std::mem_fn(&DependenceNode::isArithmetic)))
      return std::nullopt;
    return replace(
        [](const DependenceNode &Each) { return Each.Serves != Role::Control; },
        [&](const DependenceNode &Each) {
          return Each.isArithmetic() ? withoutAccess(Each) : Cost();
        });
  }

  Cost widen(const DependenceNode &Each, bool Fully) {
    double Share = static_cast<double>(Each.Bits) / VectorBits;
    std::optional<Cost> Wide =
        Each.isArithmetic()
            ? Cpu.standIn(Each.Is->Does, laneBits(Each), VectorBits)
            : Cost();
    if (Share >= 1 || !Wide || (!Fully && !Each.isArithmetic()))
      return costOf(Each);
    Cost Made;
    Made.Takes = costOf(Each).Takes;
    Made.add(*Wide, Share);
    if (Each.Is->Does == Gather || Each.Is->Does == Scatter)
      Made.add(costOf(Each));
    else if (Fully && !Each.AddressEvolution.Irregular &&
             !Each.AddressEvolution.AtRunTime)
      Made.add(accessOf(Each, VectorBits), Share);
    else
      Made.add(accessOf(Each));
    return Made;
  }

  std::optional<WhatIfCosts> vectorize(bool Fully) {
    // The widest data sets how many trips would become one.
    unsigned Widest = 0;
    for (const DependenceNode &Each : Path)
      if (Fully ? Each.Serves == Role::Data : Each.isArithmetic())
        Widest = std::max<unsigned>(Widest, Each.Bits);
    if (!Widest ||
        (Widest >= VectorBits && all_of(Path, [&](const DependenceNode &Each) {
           return Each.Serves != Role::Data || Each.Packed;
         })))
      return std::nullopt;
    double Share = std::min(1.0, static_cast<double>(Widest) / VectorBits);
    WhatIfCosts If{Now, Fully ? Share : 1, Share, 1};
    for (auto [Each, Price] : zip(Path, If.Each)) {
      if (Each.Serves == Role::Data) {
        Price = widen(Each, Fully);
      } else if (Fully) {
        Price = {0, {}, Price.Takes};
        Price.add(costOf(Each), Share);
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

std::optional<WhatIfCosts> whatIf(Change By, const DependenceGraph &Path,
                                  const PathCosts &Now, Costs &Cpu,
                                  unsigned VectorBits) {
  return WhatIfModel(Path, Now, Cpu, VectorBits).run(By);
}

} // namespace loopreport::machine
