//===- Main.cpp - The loopreport command ----------------------------------===//
//
// Picks the subcommand, and turns its failure into a message and exit status 2.
//
//===----------------------------------------------------------------------===//

#include "tools/cli/Commands.h"
#include "tools/support/OutOfMemory.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"

#include <csignal>
#include <mimalloc.h>
#include <vector>

using namespace llvm;
using namespace loopreport;

namespace {

constexpr std::pair<StringLiteral, Error (*)(cli::Arguments)> Commands[] = {
    {"bench", cli::runBench},    {"calibrate", cli::calibrate},
    {"clean", cli::clean},       {"compare", cli::compareRuns},
    {"counters", cli::counters}, {"doctor", cli::doctor},
    {"flags", cli::flags},       {"report", cli::report},
    {"run", cli::run},           {"static", cli::analyse},
    {"sweep", cli::runSweep},    {"tune", cli::runTune}};

/// The build makes the manual page of this.
Error printManual() {
  Error Failure = cli::report({"--help=roff"});
  for (auto [Name, Run] : Commands)
    if (!Failure && Run != cli::report)
      Failure = Run({"--help=roff"});
  return Failure;
}

Error dispatch(cli::Arguments Words) {
  StringRef First = Words.empty() ? StringRef() : Words.front();
  for (auto [Name, Run] : Commands)
    if (First == Name)
      return Run(Words.drop_front());
  if (First.starts_with("-") || First.contains('/') ||
      sys::fs::is_directory(First))
    return cli::report(Words);
  if (First == "help" && Words.back() == "--roff")
    return printManual();
  if (First == "help")
    return dispatch({Words.size() > 1 ? Words[1] : "report", "--help"});
  for (StringRef Name : make_first_range(Commands))
    if (First.edit_distance(Name) <=
        std::min<size_t>(cli::MostTypos, (Name.size() - 1) / 2))
      return createStringError(
          "'" + First +
          "' is neither a command nor a profile; did you mean `loopreport " +
          Name + "`?");
  return cli::report(Words);
}

/// Without memory, mimalloc's operator new aborts and calls no new-handler.
void handleOutOfMemory() {
  installOutOfMemoryHandlers();
  mi_register_error(
      [](int Code, void *) {
        if (Code == ENOMEM || Code == EOVERFLOW)
          exitIfOutOfMemory(make_error_code(std::errc::not_enough_memory));
      },
      nullptr);
}

/// The constructors of LLVM's library allocate before main starts.
[[gnu::used,
  gnu::section(".preinit_array")]] void (*const BeforeConstructors)() =
    handleOutOfMemory;

} // namespace

int main(int argc, char **argv) {
  // A file-size limit is then a failed write like any other. A handler, unlike
  // SIG_IGN, is not inherited by the commands that we run.
  if (std::signal(SIGXFSZ, [](int) {}) == SIG_IGN)
    std::signal(SIGXFSZ, SIG_IGN);
  int Status = 0;
  if (Error Failure = handleErrors(
          dispatch(std::vector<std::string>(argv + 1, argv + argc)),
          [&](const cli::ExitStatus &Exit) { Status = Exit.Status; })) {
    complain(toString(std::move(Failure)));
    Status = 2;
  }
  // LLVM would abort at exit if a message could not be written.
  errs().clear_error();
  return Status;
}
