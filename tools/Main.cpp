//===- Main.cpp - The loopreport command ----------------------------------===//
//
// Picks the subcommand, and turns its failure into a message and exit status 2.
//
//===----------------------------------------------------------------------===//

#include "tools/cli/Commands.h"

#include <csignal>
#include <vector>

using namespace llvm;
using namespace loopreport;

namespace {

constexpr std::pair<StringLiteral, Error (*)(cli::Arguments)> Commands[] = {
    {"flags", cli::flags}, {"report", cli::report}};

Error dispatch(cli::Arguments Words) {
  for (auto [Name, Run] : Commands)
    if (!Words.empty() && Words.front() == Name)
      return Run(Words.drop_front());
  return cli::report(Words);
}

} // namespace

int main(int argc, char **argv) {
  // A file-size limit is then a failed write like any other.
  std::signal(SIGXFSZ, SIG_IGN);
  if (Error Failure =
          dispatch(std::vector<std::string>(argv + 1, argv + argc))) {
    cli::complain(toString(std::move(Failure)));
    return 2;
  }
  return 0;
}
