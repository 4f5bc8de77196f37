//===- Producer.cpp - How DWARF says that code was built ------------------===//

#include "tools/binary/Producer.h"

#include "tools/machine/Cpus.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace loopreport::binary {

Producer parseProducer(StringRef Text) {
  Producer Producer;
  StringRef Name = Text.take_front(std::min(Text.find(" -"), Text.find(" /")));
  Producer.Compiler = Name;
  if (Name == Text)
    return Producer;
  Producer.Flags = Text.drop_front(Name.size() + 1);
  // Intel's compilers optimize unless told not to.
  if (!Name.contains("Intel"))
    Producer.OptLevel = "O0";
  uint32_t Enabled = 0;
  uint32_t Allowed = 512;
  for (StringRef Switch : split(Text.drop_front(Name.size()), ' ')) {
    if (Switch.starts_with("-O"))
      Producer.OptLevel = Switch == "-O" ? "O1" : Switch.drop_front();
    else if (Switch.consume_front("-march=") || Switch.consume_front("-mcpu="))
      Producer.TargetCPU = Switch.split('+').first;
    else if (Switch.starts_with("-mavx512"))
      Enabled = 512;
    else if (Switch.starts_with("-mavx") || Switch == "-mfma")
      Enabled = std::max(Enabled, 256U);
    else if (Switch == "-mno-avx512f" || Switch == "-mno-avx")
      Allowed = std::min(Allowed, Switch == "-mno-avx" ? 128U : 256U);
  }
  // The machine that compiled it need not be this one.
  if (Producer.TargetCPU == "native")
    Producer.TargetCPU.clear();
  if (std::optional<machine::Cpu> Target =
          expectedToStdOptional(machine::cpuNamed(Producer.TargetCPU)))
    Producer.TargetVectorBits =
        std::min(Allowed, std::max(Enabled, Target->VectorBits));
  return Producer;
}

} // namespace loopreport::binary
