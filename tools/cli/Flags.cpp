//===- Flags.cpp - loopreport flags ---------------------------------------===//
//
// Prints what to add to Clang's compile and link lines:
//
//   --config=/opt/loopreport/lib/loopreport/loopreport.cfg
//
//===----------------------------------------------------------------------===//

#include "tools/cli/Requests.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace loopreport::cli {
namespace {

constexpr Syntax FlagsSyntax = {.Command = "flags",
                                .Usage = R"(Usage: loopreport flags [OPTIONS]

Prints what to add to Clang's compile and link lines: the plugin, line tables, a build ID and the
runtime. It changes no optimization flag and never lowers your -g.

With --compiler gcc, g++ or gfortran, it prints what to add for those: debug information, a
build ID, and the optimization records that say why a loop was not vectorized. Start such a program
with `loopreport run`.
)",
                                .Examples = R"x(Examples:
  clang-19 -O3 -march=native $(loopreport flags) app.c -o app
  clang-19 -O3 -march=native $(loopreport flags --differential) app.c -o app     after a first run
  gfortran -O3 -march=native $(loopreport flags --compiler gfortran) app.f90 -o app
  cmake -B build -DCMAKE_C_COMPILER=clang-19 -DCMAKE_C_FLAGS="$(loopreport flags)"
  make CC=clang-19 CFLAGS="$(loopreport flags --spell-out compile) -O3 -g" \
       LDFLAGS="$(loopreport flags --spell-out link)"
)x"};

using Words = std::vector<std::string>;

/// The options of a config file, as Clang would read them.
Expected<Words> readConfig(StringRef Name) {
  Expected<std::string> Path = findInstalled(Name);
  if (!Path)
    return Path.takeError();
  BumpPtrAllocator Allocator;
  SmallVector<const char *> Options;
  if (Error Failure = cl::ExpansionContext(Allocator, cl::tokenizeConfigFile)
                          .readConfigFile(*Path, Options))
    return Failure;
  return Words(Options.begin(), Options.end());
}

Expected<Words> spellOut(StringRef Config, StringRef Step) {
  if (Step == "include")
    return readConfig("include.cfg");
  if (Step != "compile" && Step != "link")
    return createStringError(
        "--spell-out takes compile, link or include, not '" + Step + "'");
  Expected<Words> Link = readConfig("link.cfg");
  if (!Link || Step == "link")
    return Link;
  Expected<Words> All = readConfig(Config);
  if (All)
    erase_if(*All, [&](const std::string &Word) {
      return is_contained(*Link, Word);
    });
  return All;
}

/// The option that makes Clang read a config file.
Expected<Words> nameConfig(StringRef Name) {
  Expected<std::string> Path = findInstalled(Name);
  if (!Path)
    return Path.takeError();
  return Words{"--config=" + *Path};
}

/// What makes a link find the runtime of another kind of machine.
Expected<Words> crossFlags(const po::variables_map &Values) {
  std::string Typed = word(Values, "target");
  Triple Target(Typed);
  if (!Values.count("target") ||
      Target.getArch() == Triple(sys::getProcessTriple()).getArch())
    return Words();
  if (Target.getArch() != Triple::aarch64)
    return createStringError("--target takes aarch64, not '" + Typed + "'");
  if (errorToBool(findInstalled("aarch64/libloopreport_rt.so").takeError()))
    return createStringError(
        "this installation has no runtime for AArch64; install "
        "g++-aarch64-linux-gnu, and run scripts/build again");
  if (Values.count("spell-out"))
    return word(Values, "spell-out") == "link" ? readConfig("aarch64.cfg")
                                               : Words();
  return nameConfig("aarch64.cfg");
}

Expected<Words> clangFlags(const po::variables_map &Values) {
  StringRef Config =
      Values.count("no-counters") ? "no-counters.cfg" : "loopreport.cfg";
  Expected<Words> Flags = Values.count("spell-out")
                              ? spellOut(Config, word(Values, "spell-out"))
                              : nameConfig(Config);
  if (!Flags)
    return Flags.takeError();
  Expected<Words> Cross = crossFlags(Values);
  if (!Cross)
    return Cross.takeError();
  Flags->insert(Flags->begin(), Cross->begin(), Cross->end());
  Expected<Words> Requests = requestFlags(Values);
  if (!Requests)
    return Requests.takeError();
  if (!is_contained({"link", "include"}, word(Values, "spell-out")))
    append_range(*Flags, *Requests);
  return Flags;
}

/// GCC cannot load the plugin, so its programs need no runtime.
Expected<Words> gccFlags(const po::variables_map &Values) {
  for (const auto &[Option, Value] : Values)
    if (!Value.defaulted() &&
        !isOneOf(Option, "compiler spell-out quote target no-counters"))
      return createStringError("--" + Option +
                               " needs the plugin, which GCC cannot load");
  std::string Step = word(Values, "spell-out");
  if (Values.count("spell-out") && Step != "compile" && Step != "link")
    return spellOut("", Step);
  Expected<Words> Flags = Step == "link" ? Words() : readConfig("include.cfg");
  if (Flags && Step != "link")
    Flags->insert(Flags->begin(), {"-g", "-fsave-optimization-record"});
  if (Flags && Step != "compile")
    Flags->emplace_back("-Wl,--build-id=sha1");
  return Flags;
}

Expected<Words> flagsForCompiler(const po::variables_map &Values) {
  std::string Typed = word(Values, "compiler");
  StringRef Driver = sys::path::filename(Typed);
  if (!Values.count("compiler") || Driver.contains("clang") ||
      Driver.contains("flang"))
    return clangFlags(Values);
  if (Driver.contains("gcc") || Driver.contains("g++") ||
      Driver.contains("gfortran"))
    return gccFlags(Values);
  return createStringError(
      "--compiler takes clang, flang, gcc, g++ or gfortran, not '" + Typed +
      "'");
}

Error printFlags(const po::variables_map &Values) {
  Expected<Words> Flags = flagsForCompiler(Values);
  if (!Flags)
    return Flags.takeError();
  for (std::string &Word : *Flags) {
    if (Values.count("quote"))
      Word = shellQuote(Word);
    else if (Word.find_first_of(" \t\n") != std::string::npos)
      return createStringError("the shell would split " + shellQuote(Word) +
                               " at its white space; install loopreport under "
                               "a path without any, or use "
                               "`loopreport flags --quote` in a Makefile, in "
                               "CMAKE_C_FLAGS or with eval");
  }
  return writeOutput(
      "-", [&](raw_ostream &Out) { Out << join(*Flags, " ") << '\n'; });
}

} // namespace

Error flags(Arguments Words) {
  po::options_description Options("Options", HelpColumns);
  auto Add = Options.add_options();
  Add("compiler", takes("NAME"),
      "clang (the default) or flang; or gcc, g++ or gfortran");
  Add("no-counters", "embed facts only: the code is the plain build's, and "
                     "counts are unknown");
  Add("spell-out", takes("STEP"),
      "print the flags of one step, compile or link, instead of a config file; "
      "put them before your own -g. include prints only the path of "
      "loopreport.h, for any compiler");
  Add("target", takes("ARCH"),
      "aarch64, for a cross build; also give Clang its own --target");
  Add("quote",
      "quote each flag for a shell that reads it again, as make's does");
  addRequestOptions(Options);
  return withOptions(FlagsSyntax, Options, Words, printFlags);
}

} // namespace loopreport::cli
