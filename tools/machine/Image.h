//===- Image.h - The module around a function -------------------*- C++ -*-===//
//
// What the analysis asks of a file. Several threads may ask at once.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_MACHINE_IMAGE_H
#define LOOPREPORT_TOOLS_MACHINE_IMAGE_H

#include "llvm/ADT/ArrayRef.h"

#include <optional>
#include <string>

namespace loopreport::machine {

/// A global variable.
struct Global {
  /// Demangled.
  std::string Name;
  /// 0 if another module may define it.
  uint64_t Address = 0;

  bool operator==(const Global &) const = default;
};

class Image {
public:
  virtual ~Image() = default;

  /// From Address to the end of its section; empty if it is in none.
  virtual llvm::ArrayRef<uint8_t> bytesAt(uint64_t Address) const = 0;
  /// The address that the loader leaves in the slot at Address.
  virtual std::optional<uint64_t> pointerAt(uint64_t Address) const = 0;
  /// Whether Address is in data that the program cannot change.
  virtual bool isConstant(uint64_t Address) const = 0;
  /// Whether Address is that of one of the plugin's counters.
  virtual bool isCounter(uint64_t Address) const = 0;

  /// The variable that holds Address.
  virtual std::optional<Global> globalAround(uint64_t Address) const = 0;
  /// The variable whose address the loader leaves in a constant Slot.
  virtual std::optional<Global> globalInSlot(uint64_t Slot) const = 0;

  /// Whether Target is the function that finds a thread's counters.
  virtual bool isAttach(uint64_t Target) const = 0;

  /// Target is a function, a stub, or a slot that a call goes through. The name
  /// is demangled, and empty if unknown.
  virtual std::string calleeName(uint64_t Target) const = 0;
  /// The code of the function that starts at Target; empty if it is not here.
  virtual llvm::ArrayRef<uint8_t> functionAt(uint64_t Target) const = 0;
  /// For one that is not here.
  virtual bool isKnownNotToReturn(uint64_t Target) const = 0;
};

} // namespace loopreport::machine

#endif // LOOPREPORT_TOOLS_MACHINE_IMAGE_H
