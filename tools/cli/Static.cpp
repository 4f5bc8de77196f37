//===- Static.cpp - loopreport static -------------------------------------===//

#include "tools/cli/Viewing.h"

using namespace llvm;

namespace loopreport::cli {
namespace {

constexpr Syntax StaticSyntax = {.Command = "static",
                                 .Usage =
                                     R"(Usage: loopreport static FILE [OPTIONS]

Diagnoses the loops of a program, shared library or object file without running it. It reads x86-64
and AArch64. Any compiler's will do; with -g, loops have their source lines.
)",
                                 .Examples = R"(Examples:
  gcc -O3 -g -march=native -c kernel.c && loopreport static kernel.o
  loopreport static app --loop app.c:42        one loop, with its assembly
  loopreport static libfoo.so --cpu znver4     as modelled for another CPU
  loopreport static app --innermost --not-vectorized
)",
                                 .MostOperands = 1};

Expected<pipeline::Study> loadFile(Arguments Paths, const Choices &Choices) {
  if (Paths.empty())
    return createStringError("name the program, library or object file to "
                             "read: loopreport static FILE");
  if (Choices.Reading.Thread || Choices.Reading.Rank)
    return createStringError("a binary alone has no threads or ranks");
  pipeline::Study Study;
  if (Error Failure = pipeline::analyseBinary(Paths.front(), Choices.Reading)
                          .moveInto(Study.Runs.emplace_back()))
    return Failure;
  return Study;
}

} // namespace

Error analyse(Arguments Words) { return view(StaticSyntax, Words, loadFile); }

} // namespace loopreport::cli
