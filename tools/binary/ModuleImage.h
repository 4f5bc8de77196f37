//===- ModuleImage.h - A module's bytes, slots and stubs --------*- C++ -*-===//
//
// A call to `expf` lands in a variant that libm chose at load time, under a
// local name or none. The call instruction still says `expf`.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_BINARY_MODULEIMAGE_H
#define LOOPREPORT_TOOLS_BINARY_MODULEIMAGE_H

#include "tools/binary/Readers.h"
#include "tools/machine/Architecture.h"
#include "tools/machine/Image.h"

namespace loopreport::binary {

class ModuleImage final : public machine::Image {
public:
  /// Both must outlive it.
  ModuleImage(const ElfFile &File, const std::vector<Symbol> &Symbols);

  const machine::Architecture &architecture() const { return Kind; }
  /// The mangled name that a call asks for. Address is its last byte.
  llvm::StringRef calleeOfCallAt(uint64_t Address) const;
  bool isStub(uint64_t Address) const;
  std::optional<Symbol> stubAround(uint64_t Address) const;

  llvm::ArrayRef<uint8_t> bytesAt(uint64_t Address) const override;
  std::optional<uint64_t> pointerAt(uint64_t Address) const override;
  bool isConstant(uint64_t Address) const override;
  bool isCounter(uint64_t Address) const override;
  std::optional<machine::Global> globalAround(uint64_t Address) const override;
  std::optional<machine::Global> globalInSlot(uint64_t Slot) const override;
  bool isAttach(uint64_t Target) const override;
  std::string calleeName(uint64_t Target) const override;
  llvm::ArrayRef<uint8_t> functionAt(uint64_t Target) const override;
  bool isKnownNotToReturn(uint64_t Target) const override;

private:
  struct Section {
    uint64_t Begin = 0;
    uint64_t End = 0;
    llvm::StringRef Bytes;
    bool Constant = false;
    /// 0 unless the section holds PLT stubs.
    uint64_t StubSize = 0;
  };

  struct Variable {
    uint64_t Begin = 0;
    uint64_t End = 0;
    llvm::StringRef Name;
  };

  void addSection(llvm::object::ELFSectionRef Added);
  void addSlots(const ElfFile &File, llvm::object::ELFSectionRef Relocations);
  void addVariables(ElfFile::elf_symbol_iterator_range Table);
  uint64_t targetOfCallBefore(uint64_t End) const;
  llvm::StringRef symbolAt(uint64_t Target) const;

  const machine::Architecture &Kind;
  const std::vector<Symbol> &Symbols;
  std::vector<Section> Sections;
  std::vector<Section> Counters;
  std::vector<Variable> Variables;
  std::map<uint64_t, llvm::StringRef> NameOfSlot;
  std::map<uint64_t, uint64_t> ValueOfSlot;
  /// What some function ends by calling.
  std::set<uint64_t> CalledLast;
};

} // namespace loopreport::binary

#endif // LOOPREPORT_TOOLS_BINARY_MODULEIMAGE_H
