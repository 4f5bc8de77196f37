//===- Environment.cpp - The variables of a run ---------------------------===//
//
// MPICH's launcher, and srun by default, hand on every variable. Open MPI hands
// on those that it is told of, and aborts if it is told in two ways: by the
// parameter mca_base_env_list, and by -x in its command or in a file.
//
//===----------------------------------------------------------------------===//

#include "tools/launch/Environment.h"
#include "tools/support/Redaction.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/xxhash.h"

#include <set>
#include <unistd.h>

using namespace llvm;

namespace loopreport::launch {
namespace {

constexpr StringLiteral ListParameter = "mca_base_env_list";
constexpr StringLiteral OptionsFile = "open-mpi.conf";

std::string inherited(StringRef Name) {
  return sys::Process::GetEnv(Name).value_or("");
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

Error tellOpenMpi(Variables &Set, ArrayRef<std::string> Names,
                  ArrayRef<std::string> Command, ProfileDirectory &Directory) {
  std::string ListName = "OMPI_MCA_" + ListParameter.str();
  std::string List = current(Set, ListName);
  if (List.empty())
    List = configuredList();
  if (!List.empty() || any_of(Command, [](StringRef Word) {
        return Word.contains(ListParameter);
      })) {
    std::string Separator = current(Set, ListName + "_delimiter");
    if (Separator.empty())
      Separator = ";";
    Set[ListName] = concatenate(List, join(Names, Separator), Separator);
    return Error::success();
  }
  // Open MPI would split such a path, and complain of the parts.
  if (Directory.absolutePath().find_first_of(",:") != std::string::npos)
    return Error::success();
  std::string FilesName = "OMPI_MCA_mca_base_envar_file_prefix";
  Set[FilesName] =
      concatenate(current(Set, FilesName),
                  Directory.absolutePath() + "/" + OptionsFile.str(), ",");
  return Directory.write(OptionsFile, "-x " + join(Names, "\n-x ") + "\n");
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
  // The rank, the size, and what names the job. An MPI launcher's own come
  // first, since it may run within a Slurm step.
  constexpr StringLiteral Launchers[][3] = {
      {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE",
       "PMIX_NAMESPACE OMPI_MCA_ess_base_jobid OMPI_MCA_orte_hnp_uri"},
      {"PMI_RANK", "PMI_SIZE", "PALS_APID SLURM_JOB_ID SLURM_STEP_ID"},
      {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_JOB_ID SLURM_STEP_ID"}};
  for (const auto &[RankName, SizeName, JobNames] : Launchers) {
    Rank Own;
    uint32_t Size = 0;
    if (!to_integer(inherited(RankName), Own.Number, 10) ||
        !to_integer(inherited(SizeName), Size, 10))
      continue;
    if (Size < 2)
      break;
    std::string Job = utostr(Size);
    for (StringRef Name : split(JobNames, ' ')) {
      Own.Named |= !inherited(Name).empty();
      Job += " " + inherited(Name);
    }
    Own.Job = utohexstr(xxh3_64bits(Job), /*LowerCase=*/true);
    return Own;
  }
  return std::nullopt;
}

Variables performanceVariables() { return inheritedIf(isPerformanceVariable); }

// A program that links the runtime gets the preloaded one, by its soname.
void preload(StringRef Runtime, Variables &Set) {
  StringRef Name = sys::path::filename(Runtime);
  std::string Own = current(Set, "LD_PRELOAD");
  SmallVector<StringRef> Libraries;
  SplitString(Own, Libraries, ": ");
  // A second copy of the runtime would record everything again.
  erase_if(Libraries,
           [&](StringRef Each) { return sys::path::filename(Each) == Name; });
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
