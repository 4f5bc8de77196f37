//===- Main.cpp - The loopreport command ----------------------------------===//
//
// Picks the subcommand, and turns its failure into a message and exit status 2.
//
//===----------------------------------------------------------------------===//

#include "tools/cli/Commands.h"

#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace loopreport;

int main(int Argc, char **Argv) {
  std::vector<std::string> Words(Argv + 1, Argv + Argc);
  if (Error Failure = cli::flags(ArrayRef(Words).drop_front(!Words.empty()))) {
    errs() << "loopreport: " << toString(std::move(Failure)) << '\n';
    return 2;
  }
  return 0;
}
