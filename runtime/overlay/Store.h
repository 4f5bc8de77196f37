//===- Store.h - Putting a compilation in the cache -------------*- C++ -*-===//
//
// Follows a compiler's use of files, and makes an entry if it exits with status
// 0. It makes none if it cannot account for all that the compiler did, as when
// that ran another program.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_OVERLAY_STORE_H
#define LOOPREPORT_RUNTIME_OVERLAY_STORE_H

#include "runtime/overlay/Command.h"

#include <cstdint>

namespace loopreport::overlay {

/// What the compiler prints is held back until it exits.
void storeAtExit(const Command &Compiling, const char *Folder);

enum class Use : uint8_t {
  Inspect,
  Read,
  /// Writes all of the file.
  Replace,
  /// Writes, and may keep some of what the file holds.
  Update
};

/// Call this before the use. It does nothing without storeAtExit().
void noteUse(int Directory, const char *Path, Use Purpose);

} // namespace loopreport::overlay

#endif // LOOPREPORT_RUNTIME_OVERLAY_STORE_H
