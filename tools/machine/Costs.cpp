//===- Costs.cpp - What an instruction costs on one CPU -------------------===//

#include "tools/machine/Costs.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/MCA/CustomBehaviour.h"
#include "llvm/MCA/InstrBuilder.h"
#include "llvm/MCA/Support.h"

using namespace llvm;

namespace loopreport::machine {
namespace {

/// The placeholder latency that LLVM's models give an unmeasured instruction.
constexpr unsigned PlaceholderLatency = 100;

} // namespace

void Cost::add(const Cost &More, double Times) {
  MicroOps += Times * More.MicroOps;
  for (auto [Set, Cycles] : More.Uses) {
    auto *Same = find_if(Uses, [&](auto Use) { return Use.first == Set; });
    (Same == Uses.end() ? Uses.emplace_back(Set, 0) : *Same).second +=
        Times * Cycles;
  }
}

double Cost::cyclesOn(Ports Set) const {
  double Sum = 0;
  for (auto [Own, Cycles] : Uses)
    Sum += Own & ~Set ? 0 : Cycles;
  return Sum;
}

Costs::Costs(Isa &Set, Cpu Processor)
    : Set(Set), Processor(std::move(Processor)),
      Subtarget(Set.subtarget(this->Processor.Name)) {
  if (!Subtarget || !Subtarget->getSchedModel().hasInstrSchedModel())
    return;
  const MCSchedModel &Model = Subtarget->getSchedModel();
  Instruments =
      std::make_unique<mca::InstrumentManager>(*Subtarget, Set.instructions());
  Builder = std::make_unique<mca::InstrBuilder>(
      *Subtarget, Set.instructions(), Set.registers(), &Set.analysis(),
      *Instruments, PlaceholderLatency);
  Masks.resize(Model.getNumProcResourceKinds());
  mca::computeProcResourceMasks(Model, Masks);
  for (auto [Index, Mask] : enumerate(Masks))
    if (has_single_bit(Mask)) {
      Units |= Mask;
      Widths[countr_zero(Mask)] = Model.getProcResource(Index)->NumUnits;
    }
  for (bool Stores : {false, true})
    for (auto [Used, Cycles] :
         standIn(Operation::Move, 32, 128, Stores).value_or(Cost()).Uses)
      Memory |= Used;
}

Costs::~Costs() = default;

std::optional<Cost> Costs::derive(const MCInst &Encoded) {
  if (!Builder)
    return std::nullopt;
  auto Built = expectedToStdOptional(Builder->createInstruction(Encoded, {}));
  if (!Built || (*Built)->getLatency() == PlaceholderLatency)
    return std::nullopt;
  const mca::InstrDesc &Desc = (*Built)->getDesc();
  Cost Cost;
  Cost.MicroOps = Desc.NumMicroOps;
  for (const auto &[Mask, Usage] : Desc.Resources)
    if (Usage.size())
      Cost.Uses.emplace_back(Mask & Units, Usage.size());
  Cost.Takes.Latency = Desc.MaxLatency;
  const MCSchedClassDesc *Class =
      Subtarget->getSchedModel().getSchedClassDesc(Desc.SchedClassID);
  for (const mca::ReadDescriptor &Read : Desc.Reads)
    Cost.Takes.Advance = std::max<double>(
        Cost.Takes.Advance,
        Subtarget->getReadAdvanceCycles(Class, Read.UseIndex, 0));
  return Cost;
}

std::optional<Cost> Costs::of(const Instruction &I) {
  if (!Builder || !I.Encoded.getOpcode() ||
      I.NeedsBits > Processor.VectorBits || I.Does == Operation::Matrix)
    return std::nullopt;
  // The model knows nothing of callees.
  if (I.Goes == Flow::Call || I.Goes == Flow::Return || I.Goes == Flow::Trap)
    return Cost{1, {}, {0, 0}};
  unsigned Opcode = I.Encoded.getOpcode();
  if (Subtarget->getSchedModel()
          .getSchedClassDesc(Set.instructions().get(Opcode).getSchedClass())
          ->isVariant())
    return derive(I.Encoded);
  auto [Entry, New] = ByOpcode.try_emplace(Opcode);
  std::optional<Cost> &Known = Entry->second;
  if (!New || !(Known = derive(I.Encoded)))
    return Known;

  // Some models price a gather as one load, and no CPU does better than one for
  // each lane.
  if (I.Does == Operation::Gather || I.Does == Operation::Scatter) {
    double Lanes = static_cast<double>(I.Bits) / I.LaneBits;
    Cost PerMove =
        standIn(Operation::Move, 32, 32, I.stores()).value_or(Cost());
    if (Known->cyclesOn(Memory) < Lanes)
      Known->add(PerMove, Lanes - 1);
  }
  return Known;
}

std::optional<Cost> Costs::standIn(Operation Operation, unsigned LaneBits,
                                   unsigned Bits, bool Stores) {
  auto [Entry, New] = StandIns.try_emplace({Operation, LaneBits, Bits, Stores});
  if (New)
    if (std::optional<MCInst> Instruction =
            Set.standIn(Operation, LaneBits, Bits, Stores))
      Entry->second = derive(*Instruction);
  return Entry->second;
}

double Costs::dispatchWidth() const {
  return Subtarget->getSchedModel().IssueWidth;
}

unsigned Costs::unitsIn(Ports Set) const {
  unsigned Sum = 0;
  for (; Set; Set &= Set - 1)
    Sum += Widths[countr_zero(Set)];
  return Sum;
}

std::string Costs::nameOf(Ports Set) const {
  for (auto [Index, Mask] : enumerate(Masks))
    if ((Mask & Units) == Set)
      return Subtarget->getSchedModel().getProcResource(Index)->Name;
  SmallVector<StringRef> Names;
  for (auto [Index, Mask] : enumerate(Masks))
    if (has_single_bit(Mask) && (Mask & Set))
      Names.emplace_back(
          Subtarget->getSchedModel().getProcResource(Index)->Name);
  return join(Names, "+");
}

bool Costs::isSinglePort(const Cost &Cost) const {
  return any_of(Cost.Uses, [&](auto Use) {
    return (Use.first & ~Memory) && unitsIn(Use.first) == 1;
  });
}

} // namespace loopreport::machine
