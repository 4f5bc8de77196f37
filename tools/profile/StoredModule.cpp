//===- StoredModule.cpp - Checks a profile's copy of a module -------------===//

#include "tools/profile/StoredModule.h"
#include "runtime/Format.h"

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

} // namespace loopreport::profile
