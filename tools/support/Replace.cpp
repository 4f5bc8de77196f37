//===- Replace.cpp - Writing a file whole or not at all -------------------===//

#include "tools/support/Replace.h"

#include "runtime/support/ReadAccess.h"
#include "tools/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <climits>
#include <random>
#include <unistd.h>

using namespace llvm;

namespace loopreport {
namespace {

rt::ReadAccess readAccessOf(const rt::File &Original) {
  std::array<char, PATH_MAX> Path;
  return rt::ReadAccess::of(Original.fd(), Path);
}

/// For the result of a direct system call.
std::error_code errorOfCall(long Result) {
  return {Result < 0 ? static_cast<int>(-Result) : 0, std::generic_category()};
}

std::error_code transferAll(const rt::File &Source, int Destination) {
  raw_fd_ostream Out(Destination, /*shouldClose=*/false);
  std::vector<char> Block(1 << 20);
  long Size = 0;
  for (uint64_t Offset = 0;
       !Out.has_error() &&
       (Size = Source.read(Block.data(), Block.size(), Offset)) > 0;
       Offset += Size)
    Out.write(Block.data(), Size).flush();
  std::error_code Failure = Size < 0 ? errorOfCall(Size) : Out.error();
  Out.clear_error();
  return Failure;
}

} // namespace

std::error_code createDraft(const std::string &Draft, int &Descriptor,
                            unsigned Mode) {
  return sys::fs::openFileForWrite(Draft, Descriptor, sys::fs::CD_CreateNew,
                                   sys::fs::OF_None, Mode);
}

std::error_code replaceFile(StringRef Path, DraftCreator Create,
                            function_ref<void(raw_ostream &)> Write) {
  std::string Draft =
      Path.str() + "." + utohexstr(std::random_device()()) + ".partial";
  int Descriptor = -1;
  std::error_code Failure = Create(Draft, Descriptor);
  if (Descriptor < 0)
    return Failure;
  raw_fd_ostream Out(Descriptor, /*shouldClose=*/true);
  if (!Failure)
    Write(Out);
  Out.close();
  Failure = Failure ? Failure : Out.error();
  Out.clear_error();
  Failure = Failure ? Failure : sys::fs::rename(Draft, Path);
  if (Failure)
    std::ignore = sys::fs::remove(Draft);
  return Failure;
}

std::error_code replaceFile(StringRef Path, unsigned Mode, StringRef Bytes) {
  return replaceFile(
      Path,
      [&](const std::string &Draft, int &Descriptor) {
        return createDraft(Draft, Descriptor, Mode);
      },
      [&](raw_ostream &Out) { Out << Bytes; });
}

std::error_code copyConfidentially(StringRef Original, StringRef Copy,
                                   unsigned Mode, StringRef Trailer) {
  rt::File Source(Original.str().c_str(), O_RDONLY);
  if (Source.error())
    return errorOfCall(Source.error());
  return replaceFile(
      Copy,
      [&](const std::string &Draft, int &Descriptor) {
        Descriptor = readAccessOf(Source).create(Draft.c_str(), Mode);
        return Descriptor < 0 ? errorOfCall(Descriptor)
                              : transferAll(Source, Descriptor);
      },
      [&](raw_ostream &Out) { Out << Trailer; });
}

std::error_code copyWithPermissions(StringRef Original, StringRef Copy) {
  rt::File Source(Original.str().c_str(), O_RDONLY);
  struct stat Status = {};
  if (Source.error() || fstat(Source.fd(), &Status) != 0)
    return errorOfCall(Source.error() ? Source.error() : -errno);
  return replaceFile(
      Copy,
      [&](const std::string &Draft, int &Descriptor) {
        if (std::error_code Failure = createDraft(Draft, Descriptor, 0600))
          return Failure;
        if (fchown(Descriptor, -1, Status.st_gid) != 0)
          Status.st_mode &= ~S_IRWXG;
        if (std::error_code Failure = transferAll(Source, Descriptor))
          return Failure;
        return sys::fs::setPermissions(
            Descriptor, static_cast<sys::fs::perms>(Status.st_mode & ALLPERMS));
      },
      [](raw_ostream &) {});
}

bool areInterchangeable(const Twine &First, const Twine &Second) {
  sys::fs::file_status A;
  sys::fs::file_status B;
  return !sys::fs::status(First, A) && !sys::fs::status(Second, B) &&
         A.permissions() == B.permissions() && A.getGroup() == B.getGroup() &&
         haveEqualBytes(First, Second);
}

bool shareFile(const Twine &Twin, const std::string &Own) {
  if (sys::fs::equivalent(Twin, Own))
    return true;
  std::string Link = Own + ".link";
  return areInterchangeable(Twin, Own) &&
         !sys::fs::create_hard_link(Twin, Link) && !sys::fs::rename(Link, Own);
}

bool isPublic(StringRef Path) {
  return readAccessOf(rt::File(Path.str().c_str(), O_RDONLY | O_NONBLOCK))
      .isEveryone();
}

} // namespace loopreport
