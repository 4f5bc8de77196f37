//===- SharedCopy.cpp - One copy of a module for many profiles ------------===//

#include "runtime/store/SharedCopy.h"
#include "runtime/Format.h"

using namespace loopreport::format;

namespace loopreport::rt {
namespace {

/// Each look at another profile may be a request to a file server.
constexpr unsigned MostProfilesTried = 256;

/// The length of Path up to the end of its last `/loopreport-data/`; or 0.
size_t parentLength(const PathText &Path) {
  Text<sizeof(DefaultParentDirectory) + 2> Parent;
  Parent << '/' << DefaultParentDirectory << '/';
  for (size_t End = Path.size(); End >= Parent.size(); --End)
    if (equalBytes(Path.data() + End - Parent.size(), Parent.data(),
                   Parent.size()))
      return End;
  return 0;
}

} // namespace

long stampOf(const struct stat &Original) {
  uint64_t Hash = checksum(0, &Original.st_ctim, sizeof(Original.st_ctim));
  Hash = checksum(Hash, &Original.st_ino, sizeof(Original.st_ino));
  // A file system that keeps whole seconds must not match.
  return static_cast<long>(1 + (Hash % (NsPerSecond - 1)));
}

void setStamp(const File &Copy, long Stamp) {
  auto Second = static_cast<time_t>(readClock(CLOCK_REALTIME) / NsPerSecond);
  timespec Times[] = {{0, UTIME_NOW}, {Second - 1, Stamp}};
  sys(SYS_utimensat, Copy.fd(), nullptr, Times, 0);
}

bool linkToTwin(const PathText &Target, const File &Draft, uint64_t Size,
                long Stamp, PathText &Scratch) {
  struct stat Wanted = {};
  size_t Length = parentLength(Target);
  if (Length == 0 || sys(SYS_fstat, Draft.fd(), &Wanted) != 0)
    return false;
  const char *Name = Target.data() + Target.size();
  while (Name[-1] != '/')
    --Name;
  Scratch.truncate(0);
  (Scratch << Target.data()).truncate(Length);
  File Parent(Scratch.data(), O_RDONLY | O_DIRECTORY);

  auto LinkFrom = [&](const char *Profile, const char *Part) {
    Scratch.truncate(0);
    Scratch << Profile << Part << ModulesDirectory << '/' << Name;
    File Twin(Scratch.data(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK, 0,
              Parent.fd());
    struct stat Found = {};
    if (Twin.error() || sys(SYS_fstat, Twin.fd(), &Found) != 0 ||
        Found.st_mtim.tv_nsec != Stamp ||
        static_cast<uint64_t>(Found.st_size) != Size ||
        Found.st_mode != Wanted.st_mode || Found.st_uid != Wanted.st_uid ||
        Found.st_gid != Wanted.st_gid)
      return false;
    Scratch.truncate(0);
    (Scratch << "/proc/self/fd/").number(Twin.fd());
    if (sys(SYS_linkat, AT_FDCWD, Scratch.data(), AT_FDCWD, Target.data(),
            AT_SYMLINK_FOLLOW) != 0)
      return false;
    // Scratch file systems purge files by their age.
    setStamp(Twin, Stamp);
    return true;
  };
  bool Linked = false;
  unsigned Tried = 0;
  Parent.forEachNameUntil([&](const char *Profile) {
    Linked = LinkFrom(Profile, "/") || LinkFrom(Profile, "/repeat-1/");
    return Linked || ++Tried == MostProfilesTried;
  });
  return Linked;
}

} // namespace loopreport::rt
