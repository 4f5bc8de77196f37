//===- ModuleCopy.cpp - The profile's own copy of each module -------------===//

#include "runtime/store/ModuleCopy.h"
#include "runtime/store/Settings.h"
#include "runtime/store/SharedCopy.h"
#include "runtime/support/ReadAccess.h"
#include "runtime/support/System.h"
#include "runtime/support/Warning.h"

#include <algorithm>

using namespace loopreport::format;

namespace loopreport::rt {
namespace {

/// A partial copy that has not grown for this long has lost its writer.
constexpr uint64_t AbandonedAfterSeconds = 60;

/// Too large for the stack of a signal handler.
struct Workspace {
  PathText Target;
  PathText Partial;
  PathText Scratch;
  struct stat Status;
  char Buffer[128 * 1024];
};

/// Appends the path of the file mapped at Address. Unlike the loader's name, it
/// does not depend on the directory that the program was in at the time.
void appendMappedPath(uintptr_t Address, PathText &Path) {
  File Maps("/proc/self/maps", O_RDONLY);
  // A line is `begin-end permissions offset device inode /path`.
  enum : uint8_t { InBegin, InEnd, InOtherLine, InFields, InPath } At = InBegin;
  uintptr_t Bounds[2] = {};
  char Block[256];
  for (long Size;
       (Size = sys(SYS_read, Maps.fd(), Block, sizeof(Block))) > 0;) {
    for (char C : std::span(Block, Size)) {
      if (C == '\n') {
        if (At >= InFields)
          return;
        At = InBegin;
        Bounds[0] = Bounds[1] = 0;
      } else if (At == InBegin && C == '-') {
        At = InEnd;
      } else if (At == InEnd && C == ' ') {
        At = Address >= Bounds[0] && Address < Bounds[1] ? InFields
                                                         : InOtherLine;
      } else if (At <= InEnd) {
        Bounds[At] = Bounds[At] * 16 + (C <= '9' ? C - '0' : C - 'a' + 10);
      } else if (At == InPath || (At == InFields && C == '/')) {
        At = InPath;
        Path << C;
      }
    }
  }
}

/// Whether the file is still the one that was loaded.
bool matches(const File &Source, const Image &Loaded, Workspace &Space) {
  auto Holds = [&](const void *Data, size_t Size, uint64_t Offset) {
    return Size <= sizeof(Space.Buffer) &&
           Source.read(Space.Buffer, Size, Offset) == static_cast<long>(Size) &&
           equalBytes(Space.Buffer, Data, Size);
  };
  if (!Loaded.BuildId.empty())
    return Holds(Loaded.BuildId.data(), Loaded.BuildId.size(),
                 Loaded.BuildIdFileOffset);
  Elf64_Ehdr Header = {};
  return Source.read(&Header, sizeof(Header)) == sizeof(Header) &&
         Holds(Loaded.Segments.data(), Loaded.Segments.size_bytes(),
               Header.e_phoff);
}

bool isAbandoned(Workspace &Space) {
  return sys(SYS_newfstatat, AT_FDCWD, Space.Partial.data(), &Space.Status,
             0) == 0 &&
         Space.Status.st_mtim.tv_sec + AbandonedAfterSeconds <
             readClock(CLOCK_REALTIME) / NsPerSecond;
}

/// `Fetch(Offset, Size)` puts that part of the module into Space.Buffer. A
/// Stamp of 0 keeps the copy to this profile.
template <typename Fetcher>
long writeCopy(Workspace &Space, uint64_t Size, long Stamp, ReadAccess Readers,
               Fetcher Fetch) {
  if (Size + sizeof(ModuleTrailer) > resourceLimit(RLIMIT_FSIZE))
    return -EFBIG;
  if (isAbandoned(Space))
    sys(SYS_unlinkat, AT_FDCWD, Space.Partial.data(), 0);
  File Copy(Readers.create(Space.Partial.data(), 0644));
  if (long Error = Copy.error())
    return Error == -EEXIST ? 0 : Error;
  if (Stamp && linkToTwin(Space.Target, Copy, Size + sizeof(ModuleTrailer),
                          Stamp, Space.Scratch)) {
    sys(SYS_unlinkat, AT_FDCWD, Space.Partial.data(), 0);
    return 0;
  }

  ModuleTrailer Trailer = {Size, 0, ModuleMagic};
  long Error = 0;
  for (uint64_t Done = 0; Done < Size && !Error; Done += sizeof(Space.Buffer)) {
    size_t Step = std::min<uint64_t>(sizeof(Space.Buffer), Size - Done);
    Error = Fetch(Done, Step) ? Copy.write(Space.Buffer, Step, Done) : -EIO;
    Trailer.Checksum = checksum(Trailer.Checksum, Space.Buffer, Step);
  }
  if (!Error)
    Error = Copy.write(&Trailer, sizeof(Trailer), Size);
  if (!Error && Stamp)
    setStamp(Copy, Stamp);
  if (!Error)
    Error = sys(SYS_renameat, AT_FDCWD, Space.Partial.data(), AT_FDCWD,
                Space.Target.data());
  if (Error)
    sys(SYS_unlinkat, AT_FDCWD, Space.Partial.data(), 0);
  return Error;
}

long copyFile(const Image &Loaded, const char *Path, Workspace &Space) {
  File Source(Path, O_RDONLY | O_NONBLOCK);
  if (long Error = Source.error())
    return Error;
  if (!matches(Source, Loaded, Space))
    return -ESTALE;
  if (long Error = sys(SYS_fstat, Source.fd(), &Space.Status))
    return Error;
  return writeCopy(Space, Space.Status.st_size, stampOf(Space.Status),
                   ReadAccess::of(Source.fd(), Space.Buffer),
                   [&](uint64_t Offset, size_t Size) {
                     return Source.read(Space.Buffer, Size, Offset) ==
                            static_cast<long>(Size);
                   });
}

/// The vDSO has no file, but is mapped whole, section headers last.
long copyVdso(const Image &Loaded, Workspace &Space) {
  const auto *Header = toPointer<const Elf64_Ehdr>(Loaded.Begin);
  uint64_t End =
      Header->e_shoff + uint64_t{Header->e_shnum} * Header->e_shentsize;
  return writeCopy(
      Space, End, 0, ReadAccess::everyone(), [&](uint64_t Offset, size_t Size) {
        copyBytes(Space.Buffer, toPointer<char>(Loaded.Begin + Offset), Size);
        return true;
      });
}

long copyUnlessPresent(const Image &Loaded, const char *Name, const char *Path,
                       Workspace &Space) {
  Space.Target << profileDirectory() << '/' << ModulesDirectory;
  sys(SYS_mkdirat, AT_FDCWD, Space.Target.data(), 0777);
  Space.Target << '/' << Name;
  Space.Partial << Space.Target.data() << ".partial";
  if (Space.Partial.overflowed())
    return -ENAMETOOLONG;
  if (sys(SYS_faccessat, AT_FDCWD, Space.Target.data(), 0) == 0)
    return 0;
  if (Loaded.Kind == Image::Role::Vdso)
    return copyVdso(Loaded, Space);
  long Error = copyFile(Loaded, Path, Space);
  // This link still leads to a program that has been replaced or deleted.
  if (Loaded.Kind == Image::Role::Program &&
      (Error == -ENOENT || Error == -ESTALE))
    Error = copyFile(Loaded, "/proc/self/exe", Space);
  return Error;
}

} // namespace

uint64_t identifyModule(const Image &Loaded, ModuleRecord &Record,
                        PathText &Path) {
  if (Loaded.Name[0] != '/' && Loaded.Kind != Image::Role::Vdso)
    appendMappedPath(Loaded.Begin, Path);
  if (Path.size() == 0)
    Path << Loaded.Name;

  struct stat Status = {};
  if (Loaded.Kind != Image::Role::Vdso)
    sys(SYS_newfstatat, AT_FDCWD, Path.data(), &Status, 0);

  Text<sizeof(Record.Name)> Name;
  for (uint8_t Byte : Loaded.BuildId)
    Name.number(Byte, 16, 2);
  Record.HasBuildId = !Loaded.BuildId.empty();
  if (!Record.HasBuildId) {
    uint64_t Hash = checksum(Loaded.fingerprint(), Path.data(), Path.size());
    Name.number(checksum(Hash, &Status.st_mtim, sizeof(Status.st_mtim)), 16,
                16);
  }
  copyBytes(Record.Name, Name.data(), Name.size());
  const timespec &Time = Status.st_mtim;
  return Time.tv_sec > 0 ? Time.tv_sec * NsPerSecond + Time.tv_nsec : 0;
}

void copyModule(const Image &Loaded, const char *Name, const char *Path) {
  long Error = -ENOMEM;
  if (auto *Space = mapZeroed<Workspace>()) {
    Error = copyUnlessPresent(Loaded, Name, Path, *Space);
    unmap(Space);
  }
  if (Error == -ESTALE)
    warnOnce("the file has changed since it was loaded: ", Path, 0,
             "the profile will lack its loops and names");
  else if (Error)
    warnOnce("cannot store a copy of ", Path, Error,
             "the profile will lack its loops and names");
}

} // namespace loopreport::rt
