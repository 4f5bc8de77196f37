//===- Architecture.cpp - The kinds of machine, and their CPUs ------------===//

#include "tools/machine/Architecture.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

namespace loopreport::machine {

ArrayRef<const Architecture *> Architecture::all() {
  static const Architecture *All[] = {&x86Architecture(),
                                      &aarch64Architecture()};
  return All;
}

const Architecture *Architecture::of(Triple::ArchType Kind) {
  for (const Architecture *Each : all())
    if (Each->kind() == Kind)
      return Each;
  return nullptr;
}

const Architecture &Architecture::host() {
  return *of(Triple(sys::getProcessTriple()).getArch());
}

void Architecture::store(uint64_t Value, size_t Size,
                         MutableArrayRef<uint8_t> Bytes) {
  support::ulittle64_t Little(Value);
  if (Bytes.size() >= Size)
    std::memcpy(Bytes.data(), &Little, Size);
}

Expected<Cpu> cpuNamed(StringRef Name) {
  SmallVector<StringRef> Names;
  for (const Architecture *Each : Architecture::all()) {
    if (std::optional<Cpu> Known =
            Each->cpuNamed(Name == "native" ? sys::getHostCPUName() : Name))
      return *Known;
    Each->listCpus(Names);
  }
  return createStringError("LLVM has no model of the CPU '" + Name +
                           "'; it knows " + join(Names, ", "));
}

std::optional<Cpu> identifyCpu(StringRef Vendor, uint32_t Signature) {
  for (const Architecture *Each : Architecture::all())
    if (StringRef Name = Each->identifyCpu(Vendor, Signature); !Name.empty())
      return Each->cpuNamed(Name);
  return std::nullopt;
}

} // namespace loopreport::machine
