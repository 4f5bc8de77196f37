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
  for (const Architecture *Known : all())
    if (Known->kind() == Kind)
      return Known;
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
  for (const Architecture *Known : Architecture::all()) {
    if (std::optional<Cpu> Named =
            Known->cpuNamed(Name == "native" ? sys::getHostCPUName() : Name))
      return *Named;
    Known->listCpus(Names);
  }
  return createStringError("LLVM has no model of the CPU '" + Name +
                           "'; it knows " + join(Names, ", "));
}

std::optional<Cpu> identifyCpu(StringRef Vendor, uint32_t Signature) {
  for (const Architecture *Known : Architecture::all())
    if (StringRef Name = Known->identifyCpu(Vendor, Signature); !Name.empty())
      return Known->cpuNamed(Name);
  return std::nullopt;
}

} // namespace loopreport::machine
