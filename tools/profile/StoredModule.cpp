//===- StoredModule.cpp - A profile's copy of an ELF file -----------------===//

#include "tools/profile/StoredModule.h"
#include "runtime/Format.h"
#include "tools/support/OutOfMemory.h"
#include "tools/support/Replace.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <cstring>

using namespace llvm;

namespace loopreport::profile {

Error checkStoredModule(StringRef Path) {
  if (!sys::fs::is_regular_file(Path))
    return createStringError("is missing");
  auto Buffer = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false);
  exitIfOutOfMemory(Buffer.getError());
  if (!Buffer)
    return createStringError("cannot be read (" + Buffer.getError().message() +
                             ")");

  StringRef Bytes = (*Buffer)->getBuffer();
  format::ModuleTrailer Trailer = {};
  if (Bytes.size() >= sizeof(Trailer)) {
    Bytes = Bytes.drop_back(sizeof(Trailer));
    std::memcpy(&Trailer, Bytes.end(), sizeof(Trailer));
  }
  if (Trailer.Magic != format::ModuleMagic)
    return createStringError("is truncated");
  if (Trailer.Size != Bytes.size() ||
      Trailer.Checksum != format::checksum(0, Bytes.data(), Bytes.size()))
    return createStringError("is corrupted");
  return Error::success();
}

Error storeModule(StringRef Source, StringRef Target) {
  auto Buffer = MemoryBuffer::getFile(Source, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false);
  if (!Buffer)
    return errorCodeToError(Buffer.getError());
  StringRef Bytes = (*Buffer)->getBuffer();
  format::ModuleTrailer Trailer = {
      Bytes.size(), format::checksum(0, Bytes.data(), Bytes.size()),
      format::ModuleMagic};
  return errorCodeToError(copyConfidentially(
      Source, Target, 0644,
      {reinterpret_cast<const char *>(&Trailer), sizeof(Trailer)}));
}

} // namespace loopreport::profile
