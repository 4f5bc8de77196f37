//===- Clean.cpp - loopreport clean ---------------------------------------===//

#include "runtime/Format.h"
#include "tools/cli/Options.h"
#include "tools/launch/Cleaning.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace loopreport::cli {
namespace {

constexpr Syntax CleanSyntax = {.Command = "clean",
                                .Usage = R"(Usage: loopreport clean [OPTIONS]

Deletes the old profiles under ./loopreport-data/, and keeps the newest of each command line. It
takes only directories named as loopreport names them, such as app-20260314-091500. It keeps those
that you added files to, and those that may still be written.
)",
                                .Examples = R"(Examples:
  loopreport clean --dry-run     what would be deleted
  loopreport clean --keep 5      keep five profiles of each command
)"};

Error deleteProfiles(const po::variables_map &Values) {
  std::optional<size_t> Keep;
  if (Error Failure = parseNumber<size_t>(Values, "keep", 0, Keep))
    return Failure;
  std::string Text;
  std::vector<std::string> Doomed;
  for (const launch::OldProfile &Old :
       launch::oldProfilesIn(format::DefaultParentDirectory, Keep.value_or(1)))
    if (Old.WhyKept.empty())
      Doomed.push_back(Old.Path);
    else
      Text += "Kept " + printable(Old.Path) + ": " + Old.WhyKept + ".\n";
  double Megabytes = launch::bytesOnlyIn(Doomed) / 1e6;
  bool IsDryRun = Values.count("dry-run");
  for (const std::string &Path : Doomed)
    if (IsDryRun)
      Text += printable(Path) + "\n";
    else if (std::error_code Code =
                 sys::fs::remove_directories(Path, /*IgnoreErrors=*/false))
      return createStringError("cannot delete " + Path + ": " + Code.message());
  return writeOutput("-", [&](raw_ostream &Out) {
    Out << Text
        << formatv("{0} {1}, {2:F1} MB.\n",
                   IsDryRun ? "Would delete" : "Deleted",
                   counted(Doomed.size(), "profile", "profiles"), Megabytes);
  });
}

} // namespace

Error clean(Arguments Words) {
  po::options_description Options("Options", HelpColumns);
  auto Add = Options.add_options();
  Add("keep", takes("N"), "keep the N newest of each command; by default 1");
  Add("dry-run", "list what would be deleted, and delete nothing");
  return withOptions(CleanSyntax, Options, Words, deleteProfiles);
}

} // namespace loopreport::cli
