//===- Image.h - An ELF file as it lies in memory ---------------*- C++ -*-===//
//
// Found afresh for each use, since another library may have been loaded at the
// same address in the meantime. Takes no lock.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_STORE_IMAGE_H
#define LOOPREPORT_RUNTIME_STORE_IMAGE_H

#include <cstddef>
#include <cstdint>
#include <link.h>
#include <span>

namespace loopreport::rt {

using SegmentHeader = Elf64_Phdr;

struct Image {
  enum class Role : uint8_t { Library, Program, Vdso };

  bool contains(uintptr_t Address) const {
    return Address >= Begin && Address < End;
  }

  /// Tells files apart, wherever they are loaded.
  uint64_t fingerprint() const;

  Role Kind = Role::Library;
  uintptr_t Begin = 0;
  uintptr_t End = 0;
  /// An address in memory less its address in the file.
  uintptr_t Bias = 0;
  /// As the loader has it: perhaps relative, and empty for the program.
  const char *Name = "";
  std::span<const SegmentHeader> Segments;
  std::span<const uint8_t> BuildId;
  uint64_t BuildIdFileOffset = 0;
  /// The .eh_frame_hdr section; 0 if there is none.
  uintptr_t UnwindIndex = 0;
};

/// Locates the program and the vDSO. Comes before any `findImage`.
void findFixedImages();

/// Returns false if Address lies in no loaded file.
bool findImage(uintptr_t Address, Image &Out);

/// Takes the loader's lock, so it is not for signal handlers.
void forEachImage(void (*Visit)(const Image &, void *Data), void *Data);

} // namespace loopreport::rt

#endif // LOOPREPORT_RUNTIME_STORE_IMAGE_H
