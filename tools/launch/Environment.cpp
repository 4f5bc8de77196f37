//===- Environment.cpp - The variables of a run ---------------------------===//
//
// MPICH's launcher, and srun by default, hand on every variable. Open MPI hands
// on those that it is told of. Version 4 aborts if it is told in two ways: by
// the parameter mca_base_env_list, and by -x in its command or in a file.
// Version 5, whose launcher is PRRTE, takes both and reads no such file.
//
//===----------------------------------------------------------------------===//

#include "tools/launch/Environment.h"
#include "runtime/support/LauncherVariables.h"
#include "tools/support/Files.h"
#include "tools/support/Redaction.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/xxhash.h"

#include <set>
#include <unistd.h>

using namespace llvm;

namespace loopreport::launch {
namespace {

constexpr StringLiteral ListParameter = "mca_base_env_list";

std::string inherited(StringRef Name) {
  return sys::Process::GetEnv(Name).value_or("");
}

const char *nonEmptyVariable(const char *Name) {
  const char *Value = std::getenv(Name);
  return Value && *Value ? Value : nullptr;
}

/// What the command would see.
std::string current(const Variables &Set, const std::string &Name) {
  auto Found = Set.find(Name);
  return Found == Set.end() ? inherited(Name) : Found->second;
}

/// Joins two lists that may be empty.
std::string concatenate(StringRef First, StringRef Second,
                        StringRef Separator = ":") {
  return (First + (First.empty() || Second.empty() ? "" : Separator) + Second)
      .str();
}

Variables inheritedIf(function_ref<bool(StringRef)> Wanted) {
  Variables Found;
  for (char **Entry = environ; *Entry; ++Entry)
    if (auto [Name, Value] = StringRef(*Entry).split('='); Wanted(Name))
      Found[Name.str()] = Value;
  return Found;
}

/// The list that the user's or the site's parameter file gives Open MPI.
std::string configuredList() {
  for (const std::string &Path :
       {inherited("HOME") + "/.openmpi/mca-params.conf",
        std::string("/etc/openmpi/openmpi-mca-params.conf")})
    if (auto File = MemoryBuffer::getFile(Path))
      for (StringRef Line : split((*File)->getBuffer(), '\n'))
        if (auto [Name, Value] = Line.split('='); Name.trim() == ListParameter)
          return Value.trim().str();
  return "";
}

/// Open MPI 4 garbles a value that holds `=` unless it is spelled out, and can
/// read only some values that way. It hands on its own variables unasked.
std::vector<std::string> spellForOpenMpi(const Variables &Set,
                                         const std::set<std::string> &Names) {
  std::vector<std::string> Entries;
  for (const std::string &Name : Names) {
    std::string Value = current(Set, Name);
    if (Name.starts_with("OMPI_"))
      continue;
    if (!StringRef(Value).contains('='))
      Entries.push_back(Name);
    else if (commandLine({Value}) == Value)
      Entries.push_back(join_items('=', Name, Value));
  }
  return Entries;
}

/// Whether to tell the launcher of Command by mca_base_env_list. The answer is
/// no wherever Open MPI 4 might then meet a -x.
bool needsEnvList(const Variables &Set, ArrayRef<std::string> Command) {
  SmallVector<StringRef> Words;
  for (StringRef Word : Command)
    SplitString(Word, Words, " \t\n;&|()'\"");
  auto *Launcher = find_if(Words, [](StringRef Word) {
    return startsAsOneOf(sys::path::filename(Word), "mpirun mpiexec prterun");
  });
  bool IsNamed = Launcher != Words.end();
  std::string SearchPath = current(Set, "PATH");
  ErrorOr<std::string> Program = sys::findProgramByName(
      IsNamed ? *Launcher : "mpirun", to_vector(split(SearchPath, ':')));
  SmallString<256> Real;
  if (!Program || sys::fs::real_path(*Program, Real) ||
      sys::path::filename(Real) == "orterun")
    return false;
  auto IsBeside = [&](StringRef Name) {
    return sys::fs::exists(sys::path::parent_path(Real) + "/" + Name);
  };
  if (IsBeside("prterun") || IsBeside("prte"))
    return true;
  // A site's wrapper, or an Open MPI whose PRRTE is installed elsewhere.
  return IsNamed && !IsBeside("orterun") && none_of(Words, [](StringRef Word) {
           return isOneOf(Word, "-x --x -tune --tune");
         });
}

Error tellOpenMpi(Variables &Set, ArrayRef<std::string> Names,
                  ArrayRef<std::string> Command, ProfileDirectory &Directory) {
  std::string ListName = "OMPI_MCA_" + ListParameter.str();
  std::string List = current(Set, ListName);
  if (List.empty())
    List = configuredList();
  if (!List.empty() || needsEnvList(Set, Command) ||
      any_of(Command,
             [](StringRef Word) { return Word.contains(ListParameter); })) {
    std::string Separator = current(Set, ListName + "_delimiter");
    if (Separator.empty())
      Separator = ";";
    Set[ListName] = concatenate(List, join(Names, Separator), Separator);
    return Error::success();
  }
  std::string Folder = absolutePath(Directory.path());
  // Open MPI would split such a path, and complain of the parts.
  if (Folder.find_first_of(",:") != std::string::npos)
    return Error::success();
  std::string FilesName = "OMPI_MCA_mca_base_envar_file_prefix";
  Set[FilesName] = concatenate(current(Set, FilesName),
                               Folder + "/" + OpenMpiOptionsFile.str(), ",");
  return Directory.write(OpenMpiOptionsFile,
                         "-x " + join(Names, "\n-x ") + "\n");
}

/// A job that was submitted with --export leaves srun a list, or NONE.
void tellSrun(Variables &Set, const std::set<std::string> &Names) {
  for (const char *Variable : {"SLURM_EXPORT_ENV", "SRUN_EXPORT_ENV"}) {
    std::string List = current(Set, Variable);
    if (List.empty() || StringRef(List).split(',').first.upper() == "ALL")
      continue;
    bool None = StringRef(List).equals_insensitive("NONE");
    Set[Variable] = concatenate(None ? "" : List, join(Names, ","), ",");
  }
}

} // namespace

std::optional<Rank> ownRank() {
  auto [Place, JobNames] = rt::LauncherVariables(nonEmptyVariable).membership();
  if (Place.Size == 0)
    return std::nullopt;
  Rank Own;
  Own.Number = Place.Rank;
  std::string Job = utostr(Place.Size);
  for (const char *Name : JobNames)
    if (Name) {
      Own.Named |= !inherited(Name).empty();
      Job += " " + inherited(Name);
    }
  Own.Job = utohexstr(xxh3_64bits(Job), /*LowerCase=*/true);
  return Own;
}

Variables performanceVariables() { return inheritedIf(isPerformanceVariable); }

// A program that links the runtime gets the preloaded one, by its soname.
void preload(StringRef Runtime, Variables &Set) {
  StringRef Name = sys::path::filename(Runtime);
  std::string Own = current(Set, "LD_PRELOAD");
  SmallVector<StringRef> Libraries;
  SplitString(Own, Libraries, ": ");
  // A second copy of the runtime would record everything again.
  erase_if(Libraries, [&](StringRef Library) {
    return sys::path::filename(Library) == Name;
  });
  // A space separates the names in LD_PRELOAD, but not in LD_LIBRARY_PATH.
  if (Runtime.contains(' ')) {
    std::string Path = current(Set, "LD_LIBRARY_PATH");
    Set["LD_LIBRARY_PATH"] = concatenate(sys::path::parent_path(Runtime), Path);
    Runtime = Name;
  }
  Libraries.push_back(Runtime);
  Set["LD_PRELOAD"] = join(Libraries, ":");
  // A shared AddressSanitizer otherwise refuses to start unless it comes first.
  std::string Options = current(Set, "ASAN_OPTIONS");
  Set["ASAN_OPTIONS"] = concatenate("verify_asan_link_order=0", Options);
}

Error forward(Variables &Set, ArrayRef<std::string> Command,
              ProfileDirectory &Directory) {
  Variables Own = inheritedIf(
      [](StringRef Name) { return Name.starts_with("LOOPREPORT_"); });
  std::set<std::string> Names;
  for (const Variables *Some : {&Set, &Own})
    for (const std::string &Name : make_first_range(*Some))
      Names.insert(Name);
  tellSrun(Set, Names);
  return tellOpenMpi(Set, spellForOpenMpi(Set, Names), Command, Directory);
}

} // namespace loopreport::launch
