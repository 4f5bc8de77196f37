//===- Choices.h - The options of the commands that show runs ---*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_CLI_CHOICES_H
#define LOOPREPORT_TOOLS_CLI_CHOICES_H

#include "tools/cli/Options.h"
#include "tools/report/Query.h"

namespace loopreport::cli {

enum class Format : uint8_t {
  Text,
  Json,
  Csv,
  Markdown,
  Html,
  Folded,
  Gcc,
  Sarif
};

/// Fails for a format that only a report of one run has.
llvm::Error refuseReportOnly(Format As);

struct Choices {
  Format As = Format::Text;
  /// "-" for standard output.
  std::string Path;
  /// Without the run's config.
  report::Query Asked;
  binary::Settings Given;
  std::optional<uint64_t> MostPaths;
  /// Whether to show what the run's config leaves out.
  bool All = false;
  std::optional<uint32_t> Thread;
  std::optional<uint32_t> Rank;

  /// In colour, if that suits the place.
  llvm::Error write(llvm::function_ref<void(llvm::raw_ostream &)> Print) const;
};

/// By --format, or else by the extension of Path.
llvm::Expected<Format> formatFor(const po::variables_map &Values,
                                 llvm::StringRef Path);

/// For a command that takes several -o: those, and standard output. It refuses
/// the file that the command reads.
llvm::Expected<std::vector<Choices>> outputsFor(const po::variables_map &Values,
                                                llvm::StringRef Input);

/// The filters, limits and settings that all those commands have.
void addSharedOptions(po::options_description &Options);

/// An option that the command lacks keeps its default.
llvm::Expected<Choices> parseChoices(const po::variables_map &Values);

/// Leaves Into alone if Option was not given.
llvm::Error parsePercentage(const po::variables_map &Values, const char *Option,
                            report::Figure &Into);

} // namespace loopreport::cli

#endif // LOOPREPORT_TOOLS_CLI_CHOICES_H
