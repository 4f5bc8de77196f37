//===- StoredModule.cpp - A profile's copy of an ELF file -----------------===//

#include "tools/profile/StoredModule.h"
#include "runtime/Format.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"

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

Error storeModule(StringRef Source, StringRef Target) {
  ErrorOr<sys::fs::perms> Mode = sys::fs::getPermissions(Source);
  auto Buffer = MemoryBuffer::getFile(Source, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false);
  if (!Mode || !Buffer)
    return errorCodeToError(Mode ? Buffer.getError() : Mode.getError());
  StringRef Bytes = (*Buffer)->getBuffer();
  format::ModuleTrailer Trailer = {
      Bytes.size(), format::checksum(0, Bytes.data(), Bytes.size()),
      format::ModuleMagic};

  // Whoever may not read the original may not read the copy.
  Expected<sys::fs::TempFile> Copy = sys::fs::TempFile::create(
      Target + ".%%%%%%%%.partial",
      (*Mode & sys::fs::all_read) | sys::fs::owner_read | sys::fs::owner_write);
  if (!Copy)
    return Copy.takeError();
  raw_fd_ostream Out(Copy->FD, /*shouldClose=*/false);
  Out << Bytes;
  Out.write(reinterpret_cast<const char *>(&Trailer), sizeof(Trailer)).flush();
  std::error_code Failure = Out.error();
  Out.clear_error();
  if (!Failure)
    return Copy->keep(Target);
  consumeError(Copy->discard());
  return errorCodeToError(Failure);
}

} // namespace loopreport::profile
