//===- Options.h - What every subcommand does with its words ----*- C++ -*-===//
//
// Parsing and writing results, with failures as llvm::Error. Boost's exceptions
// stop here.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_CLI_OPTIONS_H
#define LOOPREPORT_TOOLS_CLI_OPTIONS_H

#include "tools/cli/Commands.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/variables_map.hpp>

namespace loopreport::cli {

namespace po = boost::program_options;

struct Syntax {
  llvm::StringRef Command;
  /// What --help prints above and below the options.
  llvm::StringRef Usage;
  llvm::StringRef Examples;
  /// Whether one word that is no option is allowed; it is stored as "operand".
  bool TakesOperand = false;
};

/// The width of --help.
inline constexpr unsigned HelpColumns = 100;

/// Parses Words and calls Run, unless they ask for --help or --version.
llvm::Error
withOptions(const Syntax &Command, po::options_description Options,
            Arguments Words,
            llvm::function_ref<llvm::Error(const po::variables_map &)> Run);

/// Path is "-" for standard output. A file is replaced whole or not at all.
llvm::Error writeOutput(llvm::StringRef Path,
                        llvm::function_ref<void(llvm::raw_ostream &)> Write);

} // namespace loopreport::cli

#endif // LOOPREPORT_TOOLS_CLI_OPTIONS_H
