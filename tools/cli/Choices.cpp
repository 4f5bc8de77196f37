//===- Choices.cpp - The options of the commands that show runs -----------===//

#include "tools/cli/Choices.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::cli {
namespace {

template <typename T> using Choice = std::pair<StringLiteral, T>;

constexpr Choice<Format> Formats[] = {
    {"text", Format::Text}, {"json", Format::Json},
    {"csv", Format::Csv},   {"markdown", Format::Markdown},
    {"html", Format::Html}, {"folded", Format::Folded},
    {"gcc", Format::Gcc},   {"sarif", Format::Sarif}};
/// A format's own name is an extension too.
constexpr Choice<Format> Extensions[] = {{"md", Format::Markdown},
                                         {"htm", Format::Html}};
constexpr Choice<View> Views[] = {
    {"loops", View::Loops},         {"tree", View::Tree},
    {"functions", View::Functions}, {"threads", View::Threads},
    {"ranks", View::Ranks},         {"roofline", View::Roofline}};
constexpr Choice<SortKey> SortKeys[] = {{"time", SortKey::Time},
                                        {"self", SortKey::Self},
                                        {"total", SortKey::Total},
                                        {"location", SortKey::Location},
                                        {"calls", SortKey::Calls},
                                        {"entries", SortKey::Entries},
                                        {"iterations", SortKey::Iterations},
                                        {"flops", SortKey::Flops},
                                        {"bytes", SortKey::Bytes},
                                        {"gflops", SortKey::GFlops}};
/// The first so many keys apply to functions as well.
constexpr size_t FunctionSortKeys = 4;

/// The first choice is the default.
template <typename T>
Error choose(const po::variables_map &Values, const char *Option,
             ArrayRef<Choice<T>> Choices, T &Chosen) {
  for (auto [Name, Meaning] : Choices)
    if (!Values.count(Option) || word(Values, Option) == Name) {
      Chosen = Meaning;
      return Error::success();
    }
  return createStringError(Twine("--") + Option + " takes one of " +
                           join(make_first_range(Choices), ", ") + ", not '" +
                           word(Values, Option) + "'");
}

Error parseView(const po::variables_map &Values, Query &Asked) {
  if (Error Failure = choose<View>(Values, "view", Views, Asked.Shown))
    return Failure;
  size_t Given = Values.count("view");
  for (auto [Name, Meaning] : drop_begin(Views))
    if (Values.count(Name.str())) {
      Asked.Shown = Meaning;
      ++Given;
    }
  if (Given > 1)
    return createStringError("give only one of --view, --tree, --functions, "
                             "--threads, --ranks and --roofline");

  ArrayRef<Choice<SortKey>> Keys = SortKeys;
  if (Asked.Shown == View::Functions) {
    Keys = Keys.take_front(FunctionSortKeys);
    for (const char *Option : {"loop", "innermost", "not-vectorized"})
      if (Values.count(Option))
        return createStringError(Twine("--") + Option +
                                 " selects loops; drop it to list functions");
  }
  return choose(Values, "sort", Keys, Asked.Sort);
}

template <typename T>
Error parseNumber(const po::variables_map &Values, const char *Option, T Least,
                  std::optional<T> &Into) {
  std::string Given = word(Values, Option);
  if (!Values.count(Option) ||
      (to_integer(Given, Into.emplace(), 10) && Into >= Least))
    return Error::success();
  return createStringError(Twine("--") + Option + " takes a whole number" +
                           (Least ? " from 1 up" : "") + ", not '" + Given +
                           "'");
}

Error parseFormat(const po::variables_map &Values, Choices &Into) {
  Into.Path = Values.count("output") ? word(Values, "output") : "-";
  return formatFor(Values, Into.Path).moveInto(Into.As);
}

Error parseQuery(const po::variables_map &Values, Choices &Into) {
  Query &Asked = Into.Asked;
  if (Error Failure = parseView(Values, Asked))
    return Failure;
  if (Error Failure = parseNumber<size_t>(Values, "top", 1, Asked.Top))
    return Failure;
  if (Values.count("loop"))
    Asked.Loop = word(Values, "loop");
  Asked.Function = word(Values, "function");
  Asked.File = word(Values, "file");
  Asked.Module = word(Values, "module");
  Asked.Innermost = Values.count("innermost");
  Asked.NotVectorized = Values.count("not-vectorized");
  Asked.Concise = Into.As == Format::Text || Into.As == Format::Markdown;
  Asked.Brief = Asked.Concise ? Values.count("brief") : Into.As != Format::Html;
  // A page has every view, and only loops have findings.
  if (Into.As == Format::Html || Into.As > Format::Folded)
    Asked.Shown = View::Loops;
  Into.All = Values.count("all");
  return parsePercentage(Values, "min-coverage", Asked.MinCoveragePct);
}

Error parseSettings(const po::variables_map &Values, Choices &Into) {
  binary::Settings &Given = Into.Given;
  if (Values.count("cpu"))
    if (Error Failure =
            machine::cpuNamed(word(Values, "cpu")).moveInto(Given.Cpu))
      return Failure;
  if (Values.count("debug-dir"))
    Given.DebugDirectories = Values["debug-dir"].as<std::vector<std::string>>();
  for (const std::string &Each : Given.DebugDirectories)
    if (!sys::fs::is_directory(Each))
      return createStringError("--debug-dir takes a directory, and '" + Each +
                               "' is none");
  return parseNumber<uint64_t>(Values, "max-paths", 1, Into.MostPaths);
}

Error parsePart(const po::variables_map &Values, Choices &Into) {
  if (Values.count("thread") && Values.count("rank"))
    return createStringError("give --thread or --rank, not both; threads are "
                             "numbered through all ranks");
  if (Error Failure = parseNumber(Values, "thread", 0U, Into.Thread))
    return Failure;
  return parseNumber(Values, "rank", 0U, Into.Rank);
}

} // namespace

Error refuseReportOnly(Format As) {
  if (As < Format::Folded)
    return Error::success();
  StringRef Name = Formats[static_cast<size_t>(As)].first;
  return createStringError(
      Name + " is of one run, as in `loopreport report PROFILE --format " +
      Name + "`; this command writes text, json, csv, markdown or html");
}

Expected<Format> formatFor(const po::variables_map &Values, StringRef Path) {
  Format Chosen = Format::Text;
  for (auto [Name, Meaning] : concat<const Choice<Format>>(Formats, Extensions))
    if (sys::path::extension(Path).substr(1).equals_insensitive(Name))
      Chosen = Meaning;
  if (Values.count("format"))
    if (Error Failure = choose<Format>(Values, "format", Formats, Chosen))
      return Failure;
  return Chosen;
}

Expected<std::vector<Choices>> outputsFor(const po::variables_map &Values,
                                          StringRef Input) {
  std::vector<std::string> Paths = words(Values, "output");
  if (Paths.empty())
    Paths.emplace_back("-");
  std::vector<Choices> Outputs;
  for (const std::string &Path : Paths) {
    Choices &Added = Outputs.emplace_back();
    Added.Path = Path;
    if (Error Failure = joinErrors(formatFor(Values, Path).moveInto(Added.As),
                                   checkWritable(Path, Input)))
      return Failure;
    if (Error Failure = refuseReportOnly(Added.As))
      return Failure;
  }
  if (!is_contained(Paths, "-"))
    Outputs.emplace_back().Path = "-";
  return Outputs;
}

Error Choices::write(function_ref<void(raw_ostream &)> Print) const {
  return writeOutput(Path, [&](raw_ostream &Out) {
    Out.enable_colors(Path == "-" && As == Format::Text &&
                      outs().has_colors() &&
                      sys::Process::GetEnv("NO_COLOR").value_or("").empty());
    Print(Out);
  });
}

void addSharedOptions(po::options_description &Options) {
  auto Add = Options.add_options();
  Add("top", takes("N"),
      "only the first N; by default text and markdown show the hottest, and "
      "the others all");
  Add("brief", "the tables without a description of each row");
  Add("function", takes("TEXT"), "only in functions whose name holds TEXT");
  Add("file", takes("TEXT"), "only in source files whose path holds TEXT");
  Add("module", takes("TEXT"),
      "only in programs and libraries whose name holds TEXT");
  Add("min-coverage", takes("PCT"),
      "only with at least PCT percent of the CPU time");
  Add("innermost", "only innermost loops");
  Add("not-vectorized", "only loops that do most of their work in scalar code");
  Add("cpu", takes("NAME"), "model this CPU, by its -march name");
  Add("max-paths", takes("N"),
      "a loop with more has the finding many-paths; the default is 4");
  Add("debug-dir", po::value<std::vector<std::string>>()->value_name("DIR"),
      "also look there for separate debug files; may be repeated");
}

Error parsePercentage(const po::variables_map &Values, const char *Option,
                      Figure &Into) {
  if (!Values.count(Option))
    return Error::success();
  std::string Given = word(Values, Option);
  StringRef Digits = Given;
  Digits.consume_back("%");
  double &Pct = Into.emplace();
  if (Digits.getAsDouble(Pct) || !(Pct >= 0 && Pct <= 100))
    return createStringError(Twine("--") + Option +
                             " takes a percentage from 0 to 100, not '" +
                             Given + "'");
  return Error::success();
}

Expected<Choices> parseChoices(const po::variables_map &Values) {
  Choices Made;
  for (auto Parse : {parseFormat, parseQuery, parseSettings, parsePart})
    if (Error Failure = Parse(Values, Made))
      return Failure;
  return Made;
}

} // namespace loopreport::cli
