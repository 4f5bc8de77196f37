//===- Dataset.cpp - Putting a run's input where it runs ------------------===//
//
// A copy holds no links, through which the program could write to an original.
//
//===----------------------------------------------------------------------===//

#include "tools/launch/Dataset.h"
#include "runtime/Format.h"
#include "tools/support/Errors.h"
#include "tools/support/Files.h"
#include "tools/support/Replace.h"

#include <filesystem>

using namespace llvm;
namespace fs = std::filesystem;

namespace loopreport::launch {
namespace {

bool isSame(const fs::path &A, const fs::path &B) {
  std::error_code Missing;
  return fs::equivalent(A, B, Missing);
}

Error inTheWay(const fs::path &Path) {
  return createStringError(Path.string() + " is in the way; move it, or choose "
                                           "another run_directory");
}

class Stager {
public:
  Stager(const config::Staging &Dataset, StringRef Profile)
      : Dataset(Dataset), Profile(Profile.str()) {}

  Error run() {
    fs::path Source = Dataset.Source;
    fs::path Directory = Dataset.Directory;
    if (fs::create_directories(Directory) && Dataset.Copies &&
        !isPublic(Dataset.Source))
      fs::permissions(Directory, fs::perms::owner_all);
    if (!fs::is_directory(Source))
      return place(Source, Directory / Source.filename());
    if (Dataset.Copies && isSame(Source, Directory))
      return createStringError("run_directory is the dataset itself; write "
                               "<dataset> there to run in a copy");
    return placeEntries(Source, Directory);
  }

private:
  Error placeEntries(const fs::path &From, const fs::path &To) {
    if (any_of(Open,
               [&](const fs::path &Folder) { return isSame(Folder, From); }))
      return createStringError(From.string() +
                               " links to a directory that holds it");
    Open.push_back(From);
    for (const fs::path &Entry : fs::directory_iterator(From)) {
      if (isSame(Entry, Profile) || isSame(Entry, Dataset.Directory) ||
          Entry.filename() == format::DefaultParentDirectory)
        continue;
      if (Error Failure = place(Entry, To / Entry.filename()))
        return Failure;
    }
    Open.pop_back();
    return Error::success();
  }

  Error place(const fs::path &From, const fs::path &To) {
    bool Taken = fs::exists(fs::symlink_status(To));
    if (!Dataset.Copies) {
      if (!Taken)
        fs::create_symlink(From, To);
      return !Taken || isSame(From, To) ? Error::success() : inTheWay(To);
    }
    if (Taken && (fs::is_symlink(To) || isSame(From, To)))
      return inTheWay(To);
    if (fs::is_directory(From)) {
      // The names in a folder are as private as the folder.
      if (fs::create_directory(To) && !isPublic(From.string()))
        fs::permissions(To, fs::perms::owner_all);
      return placeEntries(From, To);
    }
    if (!fs::is_regular_file(From))
      return createStringError(From.string() +
                               " is neither a file nor a directory");
    if (Taken)
      return haveEqualBytes(From.string(), To.string()) ? Error::success()
                                                        : inTheWay(To);
    auto Mode = static_cast<unsigned>(fs::status(From).permissions());
    return withContext(
        From.string() + ": ",
        errorCodeToError(copyConfidentially(From.string(), To.string(), Mode)));
  }

  const config::Staging &Dataset;
  fs::path Profile;
  /// The directories that are being copied.
  std::vector<fs::path> Open;
};

} // namespace

Error stage(const config::Staging &Dataset, StringRef Profile) {
  StringRef Context = Dataset.Copies ? "cannot copy the dataset: "
                                     : "cannot link the dataset: ";
  try {
    return withContext(Context, Stager(Dataset, Profile).run());
  } catch (const fs::filesystem_error &Failure) {
    return createStringError(Context + Failure.path1().string() + ": " +
                             Failure.code().message());
  }
}

} // namespace loopreport::launch
