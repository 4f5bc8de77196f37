//===- Region.cpp - The code between two marks ----------------------------===//

#include "tools/machine/Region.h"

#include "tools/machine/Callees.h"
#include "tools/machine/Model.h"

using namespace llvm;

namespace loopreport::machine {

std::vector<Instruction> regionFrom(Isa &Set, const Image &Module,
                                    uint64_t Begin,
                                    const std::set<uint64_t> &Ends) {
  Callees Called(Set, Module);
  std::set<uint64_t> Seen = Ends;
  std::vector<Instruction> Code;
  for (std::vector<uint64_t> Pending = {Begin}; !Pending.empty();) {
    uint64_t At = Pending.back();
    Pending.pop_back();
    ArrayRef<uint8_t> Bytes = Module.bytesAt(At);
    if (Bytes.empty() || !Seen.insert(At).second)
      continue;
    Instruction I = Set.decode(Bytes, At);
    if (I.Target &&
        (I.Goes != Flow::Call || !Module.functionAt(I.Target).empty()))
      Pending.push_back(I.Target);
    if (I.Goes == Flow::Next || I.Goes == Flow::Branch ||
        (I.Goes == Flow::Call && !Called.neverReturns(calleeOf(I))))
      Pending.push_back(I.end());
    if (I.Does != Operation::Nop)
      Code.push_back(std::move(I));
  }
  return Code;
}

Expected<RegionModel> modelRegion(ArrayRef<Instruction> Code, Isa &Set,
                                  Costs &Cpu) {
  RegionModel RegionModel;
  DependenceGraph Path(Code.size());
  PathCosts PathCosts;
  for (auto [I, Node] : zip(Code, Path)) {
    std::optional<Cost> Price = Cpu.of(I);
    if (!Price)
      return createStringError("LLVM's model of " + Cpu.cpu().Name +
                               " has no figures for `" + Set.mnemonic(I) + "`");
    Node.Inst = &I;
    RegionModel.MicroOps += Price->MicroOps;
    PathCosts.push_back(std::move(*Price));
  }
  if (Code.empty())
    return RegionModel;
  RegionModel.Cycles = RegionModel.ThroughputCycles =
      throughputOf(PathCosts, Cpu).Cycles;
  linkRegisters(Path, /*Repeats=*/true);
  for (Indices &Members : cyclesOf(Path))
    RegionModel.Cycles = std::max(
        RegionModel.Cycles,
        chainCycles({std::move(Members), std::nullopt}, Path,
                    [&](uint32_t Index) { return PathCosts[Index].Takes; }));
  return RegionModel;
}

} // namespace loopreport::machine
