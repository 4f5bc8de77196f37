//===- Code.cpp - What a point's instructions say -------------------------===//

#include "tools/sweep/Code.h"

#include "tools/binary/Marked.h"
#include "tools/machine/Architecture.h"
#include "tools/machine/Region.h"

using namespace llvm;

namespace loopreport::sweep {

CodeReader::CodeReader(const Compilation &Asked)
    : Asked(Asked), Set(machine::Architecture::host().createDecoder()) {
  if (std::optional<machine::Cpu> Host =
          expectedToStdOptional(machine::cpuNamed("native")))
    Set->assumeVectorBits(Host->VectorBits);
}

Error CodeReader::read(StringRef Program, Record &Record) {
  if (!Asked.CountInstructions && !Asked.Model)
    return Error::success();
  Expected<std::vector<machine::Instruction>> Code =
      binary::readMarkedStep(Program, *Set);
  if (!Code)
    return Code.takeError();
  if (Asked.CountInstructions) {
    Record.Facts["instructions"] = Cell::number(Code->size());
    for (const machine::Instruction &Instruction : *Code)
      ++Record.Instructions[Set->shape(Instruction, Asked.IntelSyntax)];
  }
  if (!Asked.Model)
    return Error::success();
  if (!Cpu) {
    Expected<machine::Cpu> Host = machine::cpuNamed("native");
    if (!Host)
      return Host.takeError();
    Cpu.emplace(*Set, *Host);
  }
  Expected<machine::RegionModel> Model =
      machine::modelRegion(*Code, *Set, *Cpu);
  if (!Model)
    return Model.takeError();
  double Values[] = {Code->size() / Model->Cycles, Model->Cycles,
                     Model->MicroOps / Model->Cycles, Model->ThroughputCycles};
  for (auto [Name, Value] : zip_equal(ModelColumns, Values))
    Record.Facts[Name.str()] = Cell::measured(Value);
  Record.Facts["model_cpu"] = Cell::text(Cpu->cpu().Name);
  return Error::success();
}

} // namespace loopreport::sweep
