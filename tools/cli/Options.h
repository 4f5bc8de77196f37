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
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/value_semantic.hpp>
#include <boost/program_options/variables_map.hpp>

namespace loopreport::cli {

namespace po = boost::program_options;

struct Syntax {
  llvm::StringRef Command;
  /// What --help prints above and below the options.
  llvm::StringRef Usage;
  llvm::StringRef Examples;
  /// How many words that are no options are allowed.
  size_t MostOperands = 0;
};

/// The width of --help.
inline constexpr unsigned HelpColumns = 100;

/// Parses Words and calls Run, unless they ask for --help or --version.
llvm::Error
withOptions(const Syntax &Command, po::options_description Options,
            Arguments Words,
            llvm::function_ref<llvm::Error(const po::variables_map &)> Run);

/// Options end at `--`, or at the first word that is neither an option nor an
/// option's value. Returns them and the command. Switches are the options
/// that take no value.
std::pair<Arguments, Arguments>
splitCommand(Arguments Words, llvm::ArrayRef<llvm::StringRef> Switches);

/// For an option that takes one word, which --help calls Name.
inline po::typed_value<std::string> *takes(const char *Name) {
  return po::value<std::string>()->value_name(Name);
}

/// The same for one that may be repeated.
inline po::typed_value<std::vector<std::string>> *takesEach(const char *Name) {
  return po::value<std::vector<std::string>>()->value_name(Name);
}

/// Empty if Option was not given.
std::string word(const po::variables_map &Values, const char *Option);
std::vector<std::string> words(const po::variables_map &Values,
                               const char *Option);
Arguments operands(const po::variables_map &Values);

/// Leaves Into alone if Option was not given. Least is 0 or 1.
template <typename T>
llvm::Error parseNumber(const po::variables_map &Values, const char *Option,
                        T Least, std::optional<T> &Into) {
  std::string Given = word(Values, Option);
  if (!Values.count(Option) ||
      (llvm::to_integer(Given, Into.emplace(), 10) && Into >= Least))
    return llvm::Error::success();
  return llvm::createStringError(
      llvm::Twine("--") + Option + " takes a whole number" +
      (Least ? " from 1 up" : "") + ", not '" + Given + "'");
}

/// For a command that has long work to do first. It refuses the file that it
/// reads.
llvm::Error checkWritable(const std::string &Path, llvm::StringRef Input);

/// Path is "-" for standard output. A file is replaced whole or not at all.
llvm::Error writeOutput(llvm::StringRef Path,
                        llvm::function_ref<void(llvm::raw_ostream &)> Write);

} // namespace loopreport::cli

#endif // LOOPREPORT_TOOLS_CLI_OPTIONS_H
