//===- SourceCache.cpp - Source files as they were compiled ---------------===//

#include "tools/report/SourceCache.h"

#include "tools/support/CacheFolder.h"
#include "tools/support/Files.h"
#include "tools/support/Replace.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MD5.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;

namespace loopreport::report {

std::optional<SourceCache> SourceCache::ofUser() {
  constexpr uint32_t DefaultKilobytes = 64'000;
  uint32_t Kilobytes = 0;
  const char *Limit = getenv("LOOPREPORT_SOURCE_CACHE_KB");
  if (!Limit || !to_integer(Limit, Kilobytes, 10))
    Kilobytes = DefaultKilobytes;
  std::string Cache = cacheFolder();
  if (Cache.empty() || !Kilobytes)
    return std::nullopt;
  return SourceCache(Cache + "/sources", uint64_t{1000} * Kilobytes);
}

std::string SourceCache::pathOf(StringRef File,
                                const SourceStamp &Stamp) const {
  // A checksum comes from a binary, so it is not used as a name as it is.
  std::string Key =
      Stamp.MD5.empty() ? utostr(Stamp.BuiltNs) + " " + File.str() : Stamp.MD5;
  return (Folder + "/" + MD5::hash(arrayRefFromStringRef(Key)).digest()).str();
}

bool SourceCache::isPrivate() const {
  struct stat Status = {};
  return stat(Folder.c_str(), &Status) == 0 && Status.st_uid == geteuid() &&
         (Status.st_mode & (S_IRWXG | S_IRWXO)) == 0;
}

std::unique_ptr<MemoryBuffer>
SourceCache::find(StringRef File, const SourceStamp &Stamp) const {
  if (!isPrivate())
    return nullptr;
  auto Bytes = MemoryBuffer::getFile(pathOf(File, Stamp), /*IsText=*/false,
                                     /*RequiresNullTerminator=*/false,
                                     /*IsVolatile=*/true);
  return Bytes ? std::move(*Bytes) : nullptr;
}

void SourceCache::add(StringRef File, const SourceStamp &Stamp,
                      StringRef Bytes) const {
  std::ignore = sys::fs::create_directories(Folder, /*IgnoreExisting=*/true,
                                            sys::fs::owner_all);
  if (Bytes.size() > MostBytes || !isPrivate())
    return;
  std::string Path = pathOf(File, Stamp);
  if (contentsOf(Path) == Bytes)
    utimensat(AT_FDCWD, Path.c_str(), /*times=*/nullptr, /*flags=*/0);
  else
    std::ignore = replaceFile(Path, S_IRUSR | S_IWUSR, Bytes);
}

void SourceCache::trim() const {
  if (!isPrivate())
    return;
  std::vector<std::tuple<sys::TimePoint<>, uint64_t, std::string>> Copies;
  for (const std::string &Name : namesIn(Folder)) {
    std::string Path = Folder + "/" + Name;
    if (sys::fs::file_status Status; !sys::fs::status(Path, Status))
      Copies.emplace_back(Status.getLastModificationTime(), Status.getSize(),
                          Path);
  }
  std::ranges::sort(Copies, std::greater());
  uint64_t Total = 0;
  for (const auto &[Added, Size, Path] : Copies) {
    Total += Size;
    if (Total > MostBytes)
      std::ignore = sys::fs::remove(Path);
  }
}

} // namespace loopreport::report
