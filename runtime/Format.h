//===- Format.h - What the plugin, runtime and reader share -----*- C++ -*-===//
//
// The one definition of every binary layout in loopreport. All integers are
// little-endian.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_FORMAT_H
#define LOOPREPORT_RUNTIME_FORMAT_H

#include <cstdint>

namespace loopreport::format {

//===----------------------------------------------------------------------===//
// In an instrumented binary
//===----------------------------------------------------------------------===//

/// A sequence of FactsRecord, each followed by its payload. Records start on
/// 4-byte boundaries; the gaps between them hold zeros.
inline constexpr char FactsSection[] = "loopreport_facts";

/// One zeroed 64-bit slot for each counter of the module. The linker's layout
/// of this section is the layout of each thread's counter block.
inline constexpr char CountersSection[] = "loopreport_counters";

inline constexpr uint32_t FactsMagic = 0x7466726c; // "lrft"
inline constexpr uint32_t FactsVersion = 1;

/// Describes the loops of one function. Both offsets count from the start of
/// the record, and are 0 where there is nothing to point at.
struct FactsRecord {
  uint32_t Magic;
  uint32_t Version;
  int32_t FunctionOffset;
  int32_t CountersOffset;
  /// Bytes of JSON after this header; passes/facts/Facts.h gives its fields.
  uint32_t PayloadSize;
};

/// The plugin writes a tag into the line-table discriminator of every
/// instruction of a function that has loops. Code made up by the back end has
/// none. Each loop version has its own tag, from FirstVersionTag up.
inline constexpr uint32_t NoTag = 0;
inline constexpr uint32_t OutsideLoopsTag = 1;
inline constexpr uint32_t FirstVersionTag = 2;

/// Instrumented code finds a counter at `&slot + Bias - BiasOffset`. Bias is
/// the module's one thread-local word, and is 0 until the thread has attached.
/// A Bias of BiasOffset counts into the section itself, which nobody reads.
inline constexpr uintptr_t BiasOffset = 1;

/// Called when Bias is 0, with the bounds of the module's CountersSection.
/// Stores the thread's bias, never 0, in `*Bias` and returns it:
///
///   uintptr_t loopreport_attach_v1(char *Begin, char *End, uintptr_t *Bias);
inline constexpr char AttachFunction[] = "loopreport_attach_v1";

} // namespace loopreport::format

#endif // LOOPREPORT_RUNTIME_FORMAT_H
