//===- Architecture.h - A kind of machine -----------------------*- C++ -*-===//
//
// Everything specific to an instruction set is behind this interface, in a
// folder of its own: its instructions, its CPUs, and how its code is linked.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_MACHINE_ARCHITECTURE_H
#define LOOPREPORT_TOOLS_MACHINE_ARCHITECTURE_H

#include "tools/machine/Cpus.h"
#include "tools/machine/Isa.h"

namespace loopreport::machine {

class Architecture {
public:
  static llvm::ArrayRef<const Architecture *> all();
  /// Null for an architecture that is not supported.
  static const Architecture *of(llvm::Triple::ArchType Kind);
  static const Architecture &host();
  virtual ~Architecture() = default;

  virtual llvm::Triple::ArchType kind() const = 0;
  virtual std::unique_ptr<Isa> createDecoder() const = 0;

  /// Names are LLVM's.
  virtual std::optional<Cpu> cpuNamed(llvm::StringRef Name) const = 0;
  virtual void
  listCpus(llvm::SmallVectorImpl<llvm::StringRef> &Names) const = 0;
  /// Empty if no known CPU reports this vendor and signature.
  virtual llvm::StringRef identifyCpu(llvm::StringRef Vendor,
                                      uint32_t Signature) const = 0;
  /// A CPU that can run any code with vectors of this width.
  virtual Cpu genericCpu(uint32_t VectorBits) const = 0;

  /// Where the call that Code ends with leads, or the slot that it goes
  /// through; 0 if there is none. End is the address after Code. Other bytes
  /// can look like a call, so the result must be checked.
  virtual uint64_t callBefore(llvm::StringRef Code, uint64_t End) const = 0;
  /// The slot that the PLT stub at the start of Code jumps through, or 0.
  virtual uint64_t stubSlot(llvm::StringRef Code, uint64_t Begin) const = 0;
  /// The size of each stub in a PLT section.
  virtual uint64_t stubSize(llvm::StringRef Section) const = 0;

  /// The dynamic relocations that fill a slot, by the ends of their names.
  struct SlotRelocations {
    uint32_t Relative, IRelative, JumpSlot, GlobDat;
  };
  virtual SlotRelocations slotRelocations() const = 0;
  /// Applies an object file's relocation to the Bytes that start at Address. A
  /// symbol stands in for its own slot in the global offset table.
  virtual void relocate(uint32_t Relocation, uint64_t Value, uint64_t Address,
                        llvm::MutableArrayRef<uint8_t> Bytes) const = 0;

protected:
  /// Changes nothing unless Size of the Bytes are there.
  static void store(uint64_t Value, size_t Size,
                    llvm::MutableArrayRef<uint8_t> Bytes);
};

const Architecture &x86Architecture();
const Architecture &aarch64Architecture();

} // namespace loopreport::machine

#endif // LOOPREPORT_TOOLS_MACHINE_ARCHITECTURE_H
