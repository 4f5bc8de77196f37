//===- Launch.cpp - Profiling any command ---------------------------------===//

#include "tools/launch/Launch.h"
#include "tools/launch/Directory.h"
#include "tools/profile/DebugFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace loopreport::launch {
namespace {

std::string inherited(StringRef Name) {
  return sys::Process::GetEnv(Name).value_or("");
}

/// Joins two lists that are separated by colons, and may be empty.
std::string concatenate(StringRef First, StringRef Second) {
  return (First + (First.empty() || Second.empty() ? "" : ":") + Second).str();
}

/// A program that links the runtime gets the preloaded one, by its soname.
void preload(StringRef Runtime, Variables &Set) {
  StringRef Name = sys::path::filename(Runtime);
  std::string Own = inherited("LD_PRELOAD");
  SmallVector<StringRef> Libraries;
  SplitString(Own, Libraries, ": ");
  // A second copy of the runtime would record everything again.
  erase_if(Libraries,
           [&](StringRef Each) { return sys::path::filename(Each) == Name; });
  // A space separates the names in LD_PRELOAD, but not in LD_LIBRARY_PATH.
  if (Runtime.contains(' ')) {
    Set["LD_LIBRARY_PATH"] = concatenate(sys::path::parent_path(Runtime),
                                         inherited("LD_LIBRARY_PATH"));
    Runtime = Name;
  }
  Libraries.push_back(Runtime);
  Set["LD_PRELOAD"] = join(Libraries, ":");
  // A shared AddressSanitizer otherwise refuses to start unless it comes first.
  Set["ASAN_OPTIONS"] =
      concatenate("verify_asan_link_order=0", inherited("ASAN_OPTIONS"));
}

Expected<Variables> variablesFor(const Request &Asked, StringRef Directory) {
  Variables Set;
  preload(Asked.Runtime, Set);
  SmallString<256> Absolute(Directory);
  if (std::error_code Code = sys::fs::make_absolute(Absolute))
    return createStringError("cannot tell the current directory: " +
                             Code.message());
  Set["LOOPREPORT_OUTPUT"] = Absolute.str();
  if (Asked.Counters)
    Set["LOOPREPORT_COUNTERS"] = *Asked.Counters;
  if (Asked.Frequency)
    Set["LOOPREPORT_FREQUENCY"] = utostr(*Asked.Frequency);
  return Set;
}

/// Why the runtime did not get into a program.
std::string whyNoProfile(const std::string &Word) {
  std::string Program = findProgram(Word);
  ErrorOr<sys::fs::perms> Mode = sys::fs::getPermissions(Program);
  if (Mode && (*Mode & (sys::fs::set_uid_on_exe | sys::fs::set_gid_on_exe)))
    return Word + " is setuid or setgid, so it ignores preloaded libraries; "
                  "run a copy without those bits";

  if (auto File =
          expectedToOptional(object::ObjectFile::createObjectFile(Program))) {
    const auto *Elf = dyn_cast<object::ELF64LEObjectFile>(File->getBinary());
    if (!Elf || Elf->getArch() != Triple::x86_64)
      return Word + " is not an x86-64 program";
    auto Segments = expectedToOptional(Elf->getELFFile().program_headers());
    if (Segments && none_of(*Segments, [](const auto &Segment) {
          return Segment.p_type == ELF::PT_INTERP;
        }))
      return Word +
             " is statically linked, so the runtime cannot be preloaded; "
             "link it dynamically, or with "
             "$(loopreport flags --spell-out link)";
  }
  return "the runtime did not start in " + Word +
         "; it needs a program that loads, uses glibc 2.35 or later and gains "
         "no privileges";
}

Expected<Ending> runIn(ProfileDirectory &Directory, const Request &Asked) {
  if (!Asked.Name.empty())
    if (Error Failure = Directory.setName(Asked.Name))
      return Failure;
  Expected<Variables> Set = variablesFor(Asked, Directory.path());
  if (!Set)
    return Set.takeError();
  return execute(Asked.Command, *Set);
}

} // namespace

Expected<Outcome> profileCommand(const Request &Asked) {
  const std::string &Program = Asked.Command.front();
  Expected<ProfileDirectory> Directory =
      !Asked.Directory.empty()
          ? ProfileDirectory::at(Asked.Directory)
          : ProfileDirectory::fresh(Asked.Name.empty()
                                        ? sys::path::filename(Program)
                                        : StringRef(Asked.Name));
  if (!Directory)
    return Directory.takeError();

  Outcome Result;
  if (Error Failure = runIn(*Directory, Asked).moveInto(Result.Ended)) {
    Directory->discard();
    return Failure;
  }
  if (!Directory->holdsProcesses()) {
    Directory->discard();
    Result.Problems = {"no profile was written: " + whyNoProfile(Program)};
    return Result;
  }
  Result.Directory = Directory->path();
  if (Expected<profile::Profile> Written = profile::read(Result.Directory))
    Result.Problems = profile::storeDebugFiles(*Written, Asked.DebugDirs);
  else
    Result.Problems = {toString(Written.takeError())};
  return Result;
}

} // namespace loopreport::launch
