//===- Directory.cpp - The directory that a run will write to -------------===//

#include "tools/launch/Directory.h"
#include "runtime/Format.h"
#include "tools/support/Files.h"
#include "tools/support/Replace.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace loopreport::launch {
namespace {

constexpr size_t MaxStemSize = 64;

Error cannotUse(StringRef Path, std::error_code Code) {
  return createStringError("cannot write a profile to " + Path + ": " +
                           Code.message() +
                           "; choose another directory with -o");
}

Error holdsData(StringRef Path) {
  return createStringError(Path + " already holds data; remove it, or choose "
                                  "another directory with -o");
}

std::string safeFileName(StringRef Stem) {
  std::string Name = Stem.take_front(MaxStemSize).str();
  for (auto [Index, C] : enumerate(Name))
    if (!isAlnum(C) && (Index == 0 || (C != '-' && C != '.')))
      C = '_';
  return Name;
}

} // namespace

std::error_code ProfileDirectory::make(StringRef Directory) {
  StringRef Parent = sys::path::parent_path(Directory);
  if (!Parent.empty() && !sys::fs::exists(Parent))
    if (std::error_code Code = make(Parent);
        Code && Code != std::errc::file_exists)
      return Code;
  std::error_code Code = sys::fs::create_directory(
      Directory, /*IgnoreExisting=*/false, sys::fs::all_all);
  if (!Code)
    CreatedPaths.emplace_back(Directory);
  return Code;
}

Expected<ProfileDirectory> ProfileDirectory::at(StringRef Path) {
  ProfileDirectory Result;
  Result.Path = Path;
  if (std::error_code Code = Result.make(Path);
      Code && Code != std::errc::file_exists) {
    Result.discard();
    return cannotUse(Path, Code);
  }
  std::error_code Code;
  if (!namesIn(Path, &Code).empty())
    return holdsData(Path);
  if (Code || (Code = sys::fs::access(Path, sys::fs::AccessMode::Write)))
    return cannotUse(Path, Code);
  return Result;
}

Expected<ProfileDirectory> ProfileDirectory::fresh(StringRef Stem) {
  std::string First = std::string(format::DefaultParentDirectory) + "/" +
                      safeFileName(Stem) + "-" + currentDate("%Y%m%d-%H%M%S");
  ProfileDirectory Result;
  for (unsigned Attempt = 1;; ++Attempt) {
    Result.Path = Attempt == 1 ? First : First + "-" + utostr(Attempt);
    std::error_code Code = Result.make(Result.Path);
    if (!Code)
      return Result;
    if (Code != std::errc::file_exists)
      return cannotUse(Result.Path, Code);
  }
}

// The first thing that any rank makes is the directory of its job's claims.
ErrorOr<bool> ProfileDirectory::claim(StringRef Job, uint32_t Rank) {
  if (std::error_code Code =
          sys::fs::create_directories(Path, true, sys::fs::all_all))
    return Code;
  std::string Claims = Path + "/ranks-" + Job.str();
  std::error_code Code;
  if (!namesIn(Path, &Code).empty() && !sys::fs::exists(Claims))
    return false;
  if (!Code)
    Code = make(Claims + "/" + utostr(Rank));
  if (Code && Code != std::errc::file_exists)
    return Code;
  return !Code;
}

Expected<ProfileDirectory>
ProfileDirectory::shared(StringRef Path, StringRef Job, uint32_t Rank) {
  std::string First =
      Path.empty() ? (format::DefaultParentDirectory + ("/job-" + Job)).str()
                   : Path.str();
  ProfileDirectory Result;
  for (unsigned Attempt = 1;; ++Attempt) {
    Result.Path = Attempt == 1 ? First : First + "-" + utostr(Attempt);
    ErrorOr<bool> Claimed = Result.claim(Job, Rank);
    if (!Claimed)
      return cannotUse(Result.Path, Claimed.getError());
    if (*Claimed)
      return Result;
    if (!Path.empty())
      return holdsData(Path);
  }
}

ProfileDirectory ProfileDirectory::existing(StringRef Path) {
  ProfileDirectory Result;
  Result.Path = Path;
  return Result;
}

Error ProfileDirectory::write(StringRef Name, StringRef Bytes,
                              bool Executable) {
  std::string File = Path + "/" + Name.str();
  if (std::error_code Code = replaceFile(File, Executable ? 0777 : 0666, Bytes))
    return cannotUse(Path, Code);
  CreatedPaths.push_back(File);
  return Error::success();
}

void ProfileDirectory::discard() {
  // A directory that others have written to stays, and so do its parents.
  while (!CreatedPaths.empty() && !sys::fs::remove(CreatedPaths.back()))
    CreatedPaths.pop_back();
}

} // namespace loopreport::launch
