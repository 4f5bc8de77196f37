//===- Journal.cpp - One tune to a tree, and what it must undo ------------===//
//
// The journal's fields each end in a zero byte: the host and working directory,
// the temporary folder, and then the products.
//
//===----------------------------------------------------------------------===//

#include "tools/tune/Journal.h"

#include "runtime/Format.h"
#include "tools/launch/Pool.h"
#include "tools/support/Errors.h"
#include "tools/support/Replace.h"
#include "tools/tune/VariantBuilder.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

using namespace llvm;

namespace loopreport::tune {
namespace {

std::string journalFolder() {
  return std::string(format::DefaultParentDirectory) + "/tune";
}

std::string inJournalFolder(const Twine &Name) {
  return (journalFolder() + "/" + Name).str();
}

/// It is private, since it holds copies of the user's programs.
std::error_code createJournalFolder() {
  std::error_code Code =
      sys::fs::create_directory(format::DefaultParentDirectory,
                                /*IgnoreExisting=*/true, sys::fs::all_all);
  return Code ? Code
              : sys::fs::create_directory(journalFolder(),
                                          /*IgnoreExisting=*/true,
                                          sys::fs::owner_all);
}

std::string workingDirectory() {
  SmallString<256> Path;
  std::ignore = sys::fs::real_path(".", Path);
  return std::string(Path);
}

std::string treeIdentity() {
  return launch::hostName() + ":" + workingDirectory();
}

/// Some cluster file systems have no locks, and then nobody is kept out.
bool isLockedByOther(int Descriptor, int Operation) {
  return flock(Descriptor, Operation | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

Error alreadyRunningIn(StringRef Tree) {
  return createStringError("another tune is running in " + Tree +
                           ", and two would replace each other's programs; "
                           "wait for it, or work in a copy of the tree");
}

Error checkFoldersAbove() {
  std::string Here = workingDirectory();
  for (StringRef Tree = Here; !(Tree = sys::path::parent_path(Tree)).empty();) {
    int Lock = open((Tree + "/" + inJournalFolder("lock")).str().c_str(),
                    O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (Lock < 0)
      continue;
    bool IsRunning = isLockedByOther(Lock, LOCK_SH);
    close(Lock);
    if (IsRunning)
      return alreadyRunningIn(Tree);
  }
  return Error::success();
}

/// Puts back each product of a killed tune that the user has not built since.
Error undoKilledTune(launch::Progress &Screen) {
  sys::fs::file_status Status;
  if (sys::fs::status(inJournalFolder("journal"), Status))
    return Error::success();
  // The journal names files to replace, so only this user's is trusted.
  if (Status.getUser() != geteuid())
    return createStringError("another user's tune was killed here; rebuild the "
                             "program, and remove " +
                             journalFolder());
  auto Contents = MemoryBuffer::getFile(inJournalFolder("journal"));
  if (!Contents)
    return cannot("read " + inJournalFolder("journal"), Contents.getError());
  SmallVector<StringRef> Fields;
  (*Contents)->getBuffer().split(Fields, '\0', -1, /*KeepEmpty=*/false);
  if (Fields.size() < 2)
    return Error::success();
  StringRef Temporary = Fields[1];
  Words Restored;
  for (auto [Number, Product] : enumerate(drop_begin(Fields, 2))) {
    if (!isLeftByTrial(Product, Temporary))
      continue;
    if (std::error_code Code =
            copyWithPermissions(inJournalFolder(Twine(Number)), Product))
      return createStringError("an earlier tune was killed here, and " +
                               Product +
                               " cannot be restored: " + Code.message() +
                               "; rebuild it, and remove " + journalFolder());
    Restored.emplace_back(Product);
  }
  // In a copy of the tree, the folder may be that of a tune that still runs.
  if (Fields[0] == treeIdentity() &&
      sys::path::filename(Temporary).starts_with("loopreport-"))
    std::ignore = sys::fs::remove_directories(Temporary);
  Screen.say("an earlier tune was killed here" +
             (Restored.empty()
                  ? ", and no program needs to be restored"
                  : "; restored the untouched " + join(Restored, ", ")) +
             ". Object files and the command's own files may be a trial's");
  return Error::success();
}

} // namespace

Error Journal::open(const std::string &Temporary, launch::Progress &Screen) {
  TemporaryFolder = Temporary;
  if (Error Failure = checkFoldersAbove())
    return Failure;
  std::string Path = inJournalFolder("lock");
  // A tune that ends removes the file that it had locked.
  for (bool IsCurrent = false; !IsCurrent;) {
    std::error_code Code = createJournalFolder();
    int Opened = -1;
    if (!Code)
      Code = sys::fs::openFileForReadWrite(Path, Opened, sys::fs::CD_OpenAlways,
                                           sys::fs::OF_None);
    if (Code == std::errc::permission_denied &&
        sys::fs::exists(journalFolder()))
      return createStringError("another user's tune is running here, or was "
                               "killed; once it has ended, remove " +
                               journalFolder());
    if (Code) {
      Screen.say("warning: cannot create " + Path + ": " + Code.message() +
                 "; if this tune is killed, rebuild the program");
      return Error::success();
    }
    if (isLockedByOther(Opened, LOCK_EX)) {
      close(Opened);
      return alreadyRunningIn(workingDirectory());
    }
    sys::fs::file_status Locked;
    sys::fs::file_status Named;
    IsCurrent = !sys::fs::status(Opened, Locked) &&
                !sys::fs::status(Path, Named) &&
                sys::fs::equivalent(Locked, Named);
    if (IsCurrent)
      Lock = Opened;
    else
      close(Opened);
  }
  Error Failure = undoKilledTune(Screen);
  TrialMayBeInPlace = bool(Failure);
  return Failure ? std::move(Failure) : write({});
}

Error Journal::write(ArrayRef<std::string> Products) const {
  std::string Here = workingDirectory() + "/";
  std::string Fields = treeIdentity() + '\0' + TemporaryFolder + '\0';
  // The tree may be moved or copied before the next tune.
  for (StringRef Product : Products) {
    Product.consume_front(Here);
    Fields += Product.str() + '\0';
  }
  std::string Path = inJournalFolder("journal");
  return cannot("write " + Path, replaceFile(Path, 0600, Fields));
}

Error Journal::saveProducts(ArrayRef<std::string> Paths) {
  if (Lock < 0)
    return Error::success();
  // A build that cleans the tree has removed the folder.
  std::ignore = createJournalFolder();
  for (auto [Number, Path] : enumerate(Paths))
    if (std::error_code Code =
            copyWithPermissions(Path, inJournalFolder(Twine(Number))))
      return cannot("keep a copy of " + Path + " in " + journalFolder(), Code);
  TrialMayBeInPlace = true;
  return write(Paths);
}

Journal::~Journal() {
  if (Lock < 0)
    return;
  if (!TrialMayBeInPlace) {
    std::ignore = sys::fs::remove(inJournalFolder("journal"));
    std::ignore = sys::fs::remove_directories(journalFolder());
    // It stays if it holds profiles, or is a link.
    rmdir(format::DefaultParentDirectory);
  }
  close(Lock);
}

} // namespace loopreport::tune
