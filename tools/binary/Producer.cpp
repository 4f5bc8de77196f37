//===- Producer.cpp - How DWARF says that code was built ------------------===//

#include "tools/binary/Producer.h"

#include "tools/machine/Cpus.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace loopreport::binary {

Producer parseProducer(StringRef Text) {
  Producer Made;
  StringRef Name = Text.take_front(std::min(Text.find(" -"), Text.find(" /")));
  Made.Compiler = Name;
  if (Name == Text)
    return Made;
  Made.Flags = Text.drop_front(Name.size() + 1);
  // Intel's compilers optimize unless told not to.
  if (!Name.contains("Intel"))
    Made.OptLevel = "O0";
  uint32_t Enabled = 0;
  uint32_t Allowed = 512;
  for (StringRef Switch : split(Text.drop_front(Name.size()), ' ')) {
    if (Switch.starts_with("-O"))
      Made.OptLevel = Switch == "-O" ? "O1" : Switch.drop_front();
    else if (Switch.consume_front("-march=") || Switch.consume_front("-mcpu="))
      Made.TargetCPU = Switch.split('+').first;
    else if (Switch.starts_with("-mavx512"))
      Enabled = 512;
    else if (Switch.starts_with("-mavx") || Switch == "-mfma")
      Enabled = std::max(Enabled, 256U);
    else if (Switch == "-mno-avx512f" || Switch == "-mno-avx")
      Allowed = std::min(Allowed, Switch == "-mno-avx" ? 128U : 256U);
  }
  // The machine that compiled it need not be this one.
  if (Made.TargetCPU == "native")
    Made.TargetCPU.clear();
  if (std::optional<machine::Cpu> Target =
          expectedToStdOptional(machine::cpuNamed(Made.TargetCPU)))
    Made.TargetVectorBits =
        std::min(Allowed, std::max(Enabled, Target->VectorBits));
  return Made;
}

} // namespace loopreport::binary
