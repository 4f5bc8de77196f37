//===- Directory.cpp - The directory that a run will write to -------------===//

#include "tools/launch/Directory.h"
#include "runtime/Format.h"
#include "tools/support/Replace.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#include <ctime>

using namespace llvm;

namespace loopreport::launch {
namespace {

constexpr size_t MaxStemSize = 64;

Error cannotUse(StringRef Path, const Twine &Why) {
  return createStringError("cannot write a profile to " + Path + ": " + Why +
                           "; choose another directory with -o");
}

Error holdsData(StringRef Path) {
  return createStringError(Path + " already holds data; remove it, or choose "
                                  "another directory with -o");
}

/// Whether Test holds for the path of some entry.
ErrorOr<bool> anyEntry(StringRef Directory,
                       function_ref<bool(StringRef)> Test) {
  std::error_code Code;
  for (sys::fs::directory_iterator Entry(Directory, Code), End;
       !Code && Entry != End; Entry.increment(Code))
    if (Test(Entry->path()))
      return true;
  return Code ? ErrorOr<bool>(Code) : false;
}

std::string safeFileName(StringRef Stem) {
  std::string Name = Stem.take_front(MaxStemSize).str();
  for (auto [Index, C] : enumerate(Name))
    if (!isAlnum(C) && (Index == 0 || (C != '-' && C != '.')))
      C = '_';
  return Name;
}

std::string timeStamp() {
  std::time_t Now = std::time(nullptr);
  char Text[32];
  return {Text, std::strftime(Text, sizeof(Text), "%Y%m%d-%H%M%S",
                              std::gmtime(&Now))};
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
    return cannotUse(Path, Code.message());
  }
  ErrorOr<bool> HoldsData = anyEntry(Path, [](StringRef) { return true; });
  if (!HoldsData)
    return cannotUse(Path, HoldsData.getError().message());
  if (*HoldsData)
    return holdsData(Path);
  if (std::error_code Code = sys::fs::access(Path, sys::fs::AccessMode::Write))
    return cannotUse(Path, Code.message());
  return Result;
}

Expected<ProfileDirectory> ProfileDirectory::fresh(StringRef Stem) {
  std::string First = std::string(format::DefaultParentDirectory) + "/" +
                      safeFileName(Stem) + "-" + timeStamp();
  ProfileDirectory Result;
  for (unsigned Attempt = 1;; ++Attempt) {
    Result.Path = Attempt == 1 ? First : First + "-" + utostr(Attempt);
    std::error_code Code = Result.make(Result.Path);
    if (!Code)
      return Result;
    if (Code != std::errc::file_exists)
      return cannotUse(Result.Path, Code.message());
  }
}

// The first thing that any rank makes is the directory of its job's claims.
ErrorOr<bool> ProfileDirectory::claim(StringRef Job, uint32_t Rank) {
  if (std::error_code Code =
          sys::fs::create_directories(Path, true, sys::fs::all_all))
    return Code;
  std::string Claims = Path + "/ranks-" + Job.str();
  ErrorOr<bool> HoldsData = anyEntry(Path, [](StringRef) { return true; });
  if (!HoldsData)
    return HoldsData;
  if (*HoldsData && !sys::fs::exists(Claims))
    return false;
  std::error_code Code = make(Claims + "/" + utostr(Rank));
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
      return cannotUse(Result.Path, Claimed.getError().message());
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

std::string ProfileDirectory::absolutePath() const {
  SmallString<256> Absolute(Path);
  std::ignore = sys::fs::make_absolute(Absolute);
  return Absolute.str().str();
}

Error ProfileDirectory::write(StringRef Name, StringRef Bytes,
                              bool Executable) {
  std::string File = Path + "/" + Name.str();
  if (std::error_code Code = replaceFile(
          File,
          [&](const std::string &Draft, int &Descriptor) {
            return createDraft(Draft, Descriptor, Executable ? 0777 : 0666);
          },
          [&](raw_ostream &Out) { Out << Bytes; }))
    return cannotUse(Path, Code.message());
  CreatedPaths.push_back(File);
  return Error::success();
}

bool ProfileDirectory::holdsProcesses() const {
  ErrorOr<bool> Found = anyEntry(Path, [](StringRef Entry) {
    return Entry.ends_with(format::ProcessSuffix);
  });
  return Found && *Found;
}

void ProfileDirectory::discard() {
  // A directory that others have written to stays, and so do its parents.
  while (!CreatedPaths.empty() && !sys::fs::remove(CreatedPaths.back()))
    CreatedPaths.pop_back();
}

} // namespace loopreport::launch
