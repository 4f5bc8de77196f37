//===- Report.cpp - loopreport report -------------------------------------===//
//
// Reads a profile and its modules.
//
//===----------------------------------------------------------------------===//

#include "tools/cli/Viewing.h"

using namespace llvm;

namespace loopreport::cli {
namespace {

constexpr Syntax ReportSyntax = {
    .Command = "report",
    .Usage = R"(Usage: loopreport [report] [PROFILE] [OPTIONS]
       loopreport run [OPTIONS] -- COMMAND...
       loopreport compare PROFILE PROFILE... [OPTIONS]
       loopreport static FILE [OPTIONS]
       loopreport sweep FILE.yml [OPTIONS]
       loopreport bench SUITE.yml [OPTIONS]
       loopreport tune --build 'CMD {flags}' [OPTIONS] -- COMMAND...
       loopreport calibrate [OPTIONS]
       loopreport clean [OPTIONS]
       loopreport flags [OPTIONS]
       loopreport counters [EVENT,...]
       loopreport doctor [PROGRAM] [OPTIONS]

Shows where a program's time went, loop by loop, with exact counts and what to change.
PROFILE is a directory that the program wrote; by default, the newest under ./loopreport-data/.
)",
    .Examples = R"(Examples:
  clang-19 -O3 -march=native $(loopreport flags) app.c -o app && ./app
  loopreport                                 the hot loops of the last run
  loopreport --loop app.c:42                 one loop in full
  loopreport --innermost --not-vectorized    what is left to vectorize
  loopreport --tree                          loops under those that hold or call them
  loopreport -o report.html                  one page to browse or to mail
  loopreport -o loops.json                   every figure of every loop
)",
    .MostOperands = 1};

Expected<pipeline::Study> loadProfile(Arguments Paths, const Choices &Choices) {
  Expected<std::string> Path =
      Paths.empty() ? profile::findNewest() : Paths.front();
  if (!Path)
    return Path.takeError();
  return pipeline::loadStudy(*Path, Choices.Reading);
}

} // namespace

Error report(Arguments Words) { return view(ReportSyntax, Words, loadProfile); }

} // namespace loopreport::cli
