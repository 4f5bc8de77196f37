//===- Choices.h - The options of the commands that show runs ---*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_CLI_CHOICES_H
#define LOOPREPORT_TOOLS_CLI_CHOICES_H

#include "tools/cli/Options.h"
#include "tools/pipeline/Pipeline.h"
#include "tools/views/Formats.h"

namespace loopreport::cli {

using views::Format;

/// Fails for a format that only a report of one run has.
llvm::Error refuseReportOnly(const Format &As);

struct Choices {
  const Format *As = &views::formats().front();
  /// "-" for standard output.
  std::string Path = "-";
  /// Without the run's config.
  report::Query Asked;
  pipeline::Options Reading;

  /// In colour, if that suits the place.
  llvm::Error write(llvm::function_ref<void(llvm::raw_ostream &)> Print) const;
};

/// By --format, or else by the extension of Path.
llvm::Expected<const Format *> formatFor(const po::variables_map &Values,
                                         llvm::StringRef Path);

/// For a command that takes several -o: those, and standard output. It refuses
/// the file that the command reads.
llvm::Expected<std::vector<Choices>> outputsFor(const po::variables_map &Values,
                                                llvm::StringRef Input);

/// `--format`, whose help is Formats, and `-o`.
void addOutputOptions(po::options_description &Options, const char *Formats);

/// The filters, limits and settings that all those commands have.
void addSharedOptions(po::options_description &Options);

/// An option that the command lacks keeps its default.
llvm::Expected<Choices> parseChoices(const po::variables_map &Values);

/// Leaves Figure alone if Option was not given.
llvm::Error parsePercentage(const po::variables_map &Values, const char *Option,
                            report::Figure &Figure);

} // namespace loopreport::cli

#endif // LOOPREPORT_TOOLS_CLI_CHOICES_H
