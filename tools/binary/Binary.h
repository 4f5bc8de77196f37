//===- Binary.h - What a module's ELF file says -----------------*- C++ -*-===//
//
// Loop facts, the version that each instruction belongs to, and names. Plain
// data: no file stays open. Addresses are the file's virtual addresses.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_BINARY_BINARY_H
#define LOOPREPORT_TOOLS_BINARY_BINARY_H

#include "passes/facts/Facts.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <algorithm>
#include <map>

namespace loopreport::profile {
struct Profile;
} // namespace loopreport::profile

namespace loopreport::binary {

/// A function that the plugin described.
struct Function {
  facts::Function Facts;
  /// 0 if it has no code.
  uint64_t Address = 0;
  /// The index of its first counter in a block of the module's counters.
  std::optional<uint64_t> FirstSlot;
  /// Whether Binary::Tags covers it, so that its loops can be timed.
  bool Tagged = false;
};

/// Instructions that carry one tag.
struct TagRange {
  uint64_t Begin = 0;
  uint64_t End = 0;
  uint32_t Function = 0; ///< Index into Binary::Functions.
  uint32_t Tag = 0;
};

struct Symbol {
  uint64_t Begin = 0;
  uint64_t End = 0;
  /// Mangled; empty for a function known only from its unwind entry.
  std::string Name;
  /// Where its body starts; Line is 0 if unknown.
  std::string File;
  uint32_t Line = 0;
};

struct Binary {
  std::vector<Function> Functions;
  /// Both in order of address.
  std::vector<TagRange> Tags;
  std::vector<Symbol> Symbols;
  /// The mangled name that a calling frame's instruction calls, where certain.
  std::map<uint64_t, std::string> Callees;
  /// What could not be read and what to do about it; empty if all was well.
  std::string Problem;
};

/// The element of Ranges, which is in order of address, that holds Address.
template <typename Vector> auto *rangeAt(Vector &Ranges, uint64_t Address) {
  auto After = std::partition_point(
      Ranges.begin(), Ranges.end(),
      [&](const auto &Range) { return Range.Begin <= Address; });
  bool Holds = After != Ranges.begin() && Address < std::prev(After)->End;
  return Holds ? &*std::prev(After) : nullptr;
}

/// The addresses of one module that samples hold, each list in order.
struct Sampled {
  std::vector<uint64_t> All;
  std::vector<uint64_t> Calls;
};

/// Fails if Path is not an ELF file or, given a BuildId, is another build.
/// Only what Addresses touch is sure to get a name.
llvm::Expected<Binary> load(llvm::StringRef Path, llvm::StringRef BuildId,
                            const Sampled &Addresses);

/// One Binary for each of the profile's modules; empty where it has no file.
std::vector<Binary> loadModules(const profile::Profile &Profile);

} // namespace loopreport::binary

#endif // LOOPREPORT_TOOLS_BINARY_BINARY_H
