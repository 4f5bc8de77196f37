//===- Static.cpp - loopreport static -------------------------------------===//
//
// A binary alone is a profile of one module that no process ran.
//
//===----------------------------------------------------------------------===//

#include "tools/cli/Viewing.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace loopreport::cli {
namespace {

constexpr Syntax StaticSyntax = {.Command = "static",
                                 .Usage =
                                     R"(Usage: loopreport static FILE [OPTIONS]

Diagnoses the loops of an x86-64 program, shared library or object file without running it.
Any compiler's will do; with -g, loops have their source lines.
)",
                                 .Examples = R"(Examples:
  gcc -O3 -g -march=native -c kernel.c && loopreport static kernel.o
  loopreport static app --loop app.c:42        one loop, with its assembly
  loopreport static libfoo.so --cpu znver4     as modelled for another CPU
  loopreport static app --innermost --not-vectorized
)",
                                 .MostOperands = 1};

Expected<Study> loadFile(Arguments Paths, const Choices &How) {
  if (Paths.empty())
    return createStringError("name the program, library or object file to "
                             "read: loopreport static FILE");
  if (How.Thread || How.Rank)
    return createStringError("a binary alone has no threads or ranks");
  const std::string &Path = Paths.front();
  Study Made;
  LoadedRun &Read = *Made.Runs.emplace_back(std::make_unique<LoadedRun>());
  profile::Module &Module = Read.Profile.Modules.emplace_back();
  SmallString<256> Absolute(Path);
  std::ignore = sys::fs::make_absolute(Absolute);
  Module.Path = Absolute.str();
  if (sys::fs::file_status Status; !sys::fs::status(Path, Status))
    Module.ModifiedNs =
        Status.getLastModificationTime().time_since_epoch().count();

  binary::Request Asked{binary::settingsFor(Read.Profile, How.Given)};
  Asked.Static = true;
  Expected<binary::Binary> Loaded = binary::load(Path, Module, Asked);
  std::string Why = Loaded ? Loaded->Problem : toString(Loaded.takeError());
  if (!Why.empty())
    return createStringError("cannot read " + Path + ": " + Why);
  Read.Binaries.push_back(std::move(*Loaded));
  analyseRun(Read, Asked, How);
  return Made;
}

} // namespace

Error analyse(Arguments Words) { return view(StaticSyntax, Words, loadFile); }

} // namespace loopreport::cli
