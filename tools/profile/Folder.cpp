//===- Folder.cpp - The files in a profile's directory --------------------===//

#include "tools/profile/Folder.h"
#include "tools/profile/Chunks.h"
#include "tools/profile/ProcessFile.h"
#include "tools/support/Files.h"
#include "tools/support/OutOfMemory.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace loopreport::profile {

std::string pathIn(StringRef Directory, StringRef Name) {
  SmallString<256> Path(Directory);
  sys::path::append(Path, Name);
  return std::string(Path);
}

bool isProcessFile(StringRef Path) {
  return Path.ends_with(format::ProcessSuffix);
}

std::vector<std::string> processFilesIn(StringRef Directory,
                                        std::error_code *Failure) {
  std::vector<std::string> Paths;
  for (StringRef Name : namesIn(Directory, Failure))
    if (isProcessFile(Name))
      Paths.push_back(pathIn(Directory, Name));
  return Paths;
}

Expected<std::unique_ptr<MemoryBuffer>> readBytes(StringRef Path,
                                                  uint64_t Limit) {
  sys::fs::file_status Status;
  std::error_code Code = sys::fs::status(Path, Status);
  if (!Code && !sys::fs::is_regular_file(Status))
    return createStringError("this is not a regular file; remove it");
  if (!Code) {
    auto Buffer = MemoryBuffer::getFileSlice(
        Path, std::min(Limit, Status.getSize()), 0, /*IsVolatile=*/true);
    if (Buffer)
      return std::move(*Buffer);
    Code = Buffer.getError();
    exitIfOutOfMemory(Code);
  }
  return createStringError("the file cannot be read (" + Code.message() +
                           "); check it and its permissions");
}

Expected<format::ProcessHeader> readHeader(StringRef Path) {
  auto Buffer = readBytes(Path, sizeof(format::ProcessHeader));
  if (!Buffer)
    return Buffer.takeError();
  return parseProcessHeader((*Buffer)->getBuffer());
}

Expected<ProcessFile> readProcessFile(StringRef Path) {
  // The file of a running process can change while it is being read.
  constexpr unsigned ReadAttempts = 3;
  for (unsigned Attempt = 1;; ++Attempt) {
    Expected<format::ProcessHeader> Header = readHeader(Path);
    if (!Header)
      return Header.takeError();
    auto Buffer = readBytes(Path, Header->Size);
    if (!Buffer)
      return Buffer.takeError();
    Expected<ProcessFile> File = parseProcessFile((*Buffer)->getBuffer());
    if (File || Attempt == ReadAttempts ||
        Header->State == format::ProcessState::Sealed)
      return File;
    consumeError(File.takeError());
  }
}

bool awaitsJob(StringRef Directory) {
  std::optional<RunRecord> Record =
      expectedToOptional(readRunRecord(Directory));
  return Record && Record->Submitted;
}

static std::optional<uint64_t> modifiedNs(StringRef Path) {
  sys::fs::file_status Status;
  if (sys::fs::status(Path, Status))
    return std::nullopt;
  return Status.getLastModificationTime().time_since_epoch().count();
}

std::optional<uint64_t> lastStartNs(StringRef Directory) {
  std::optional<uint64_t> Latest = modifiedNs(pathIn(Directory, SeriesFile));
  if (Latest)
    return Latest;
  for (const std::string &Path : processFilesIn(Directory)) {
    auto Header = expectedToOptional(readHeader(Path));
    Latest = std::max(Latest.value_or(0),
                      Header ? Header->StartNs : modifiedNs(Path).value_or(0));
  }
  return !Latest && awaitsJob(Directory) ? modifiedNs(Directory) : Latest;
}

} // namespace loopreport::profile
