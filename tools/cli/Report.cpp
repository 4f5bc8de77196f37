//===- Report.cpp - loopreport report -------------------------------------===//
//
// Reads a profile and its modules.
//
//===----------------------------------------------------------------------===//

#include "tools/cli/Viewing.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace loopreport::cli {
namespace {

constexpr Syntax ReportSyntax = {
    .Command = "report",
    .Usage = R"(Usage: loopreport [report] [PROFILE] [OPTIONS]
       loopreport run [OPTIONS] -- COMMAND...
       loopreport static FILE [OPTIONS]
       loopreport flags [OPTIONS]
       loopreport counters [EVENT,...]

Shows where a program's time went, loop by loop, with exact counts and what to change.
PROFILE is a directory that the program wrote; by default, the newest under ./loopreport-data/.
)",
    .Examples = R"(Examples:
  clang-19 -O3 -march=native $(loopreport flags) app.c -o app && ./app
  loopreport                                 the hot loops of the last run
  loopreport --loop app.c:42                 one loop in full
  loopreport --innermost --not-vectorized    what is left to vectorize
  loopreport --tree                          loops under those that hold or call them
  loopreport -o loops.json                   every figure of every loop
)",
    .TakesOperand = true};

Expected<Input> loadProfile(std::optional<std::string> Path,
                            const binary::Settings &Given) {
  Expected<std::string> Directory = Path ? *Path : profile::findNewest();
  if (!Directory)
    return Directory.takeError();
  Input Read;
  if (Error Failure = profile::read(*Directory).moveInto(Read.Profile))
    return Failure;
  Read.With = binary::settingsFor(Read.Profile, Given);
  Read.Binaries = binary::loadModules(Read.Profile, Read.With);
  if (all_of(Read.Binaries,
             [](const binary::Binary &Each) { return Each.Functions.empty(); }))
    for (const binary::Binary &Each : Read.Binaries)
      if (!Each.Problem.empty())
        return createStringError(Each.Problem);
  return Read;
}

} // namespace

Error report(Arguments Words) { return view(ReportSyntax, Words, loadProfile); }

} // namespace loopreport::cli
