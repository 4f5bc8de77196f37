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

constexpr Choice<View> Views[] = {
    {"loops", View::Loops},         {"tree", View::Tree},
    {"functions", View::Functions}, {"callers", View::Callers},
    {"threads", View::Threads},     {"ranks", View::Ranks},
    {"roofline", View::Roofline}};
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

Error parseView(const po::variables_map &Values, Query &Query) {
  if (Error Failure = choose<View>(Values, "view", Views, Query.Shown))
    return Failure;
  size_t Given = Values.count("view");
  for (auto [Name, Meaning] : drop_begin(Views))
    if (Values.count(Name.str())) {
      Query.Shown = Meaning;
      ++Given;
    }
  if (Given > 1)
    return createStringError("give only one of --view, --tree, --functions, "
                             "--callers, --threads, --ranks and --roofline");

  ArrayRef<Choice<SortKey>> Keys = SortKeys;
  if (Query.Shown == View::Functions) {
    Keys = Keys.take_front(FunctionSortKeys);
    for (const char *Option : {"loop", "innermost", "not-vectorized"})
      if (Values.count(Option))
        return createStringError(Twine("--") + Option +
                                 " selects loops; drop it to list functions");
  }
  return choose(Values, "sort", Keys, Query.Sort);
}

Error parseFormat(const po::variables_map &Values, Choices &Choices) {
  Choices.Path = Values.count("output") ? word(Values, "output") : "-";
  return formatFor(Values, Choices.Path).moveInto(Choices.As);
}

Error parseQuery(const po::variables_map &Values, Choices &Choices) {
  Query &Query = Choices.Asked;
  if (Error Failure = parseView(Values, Query))
    return Failure;
  if (Error Failure = parseNumber<size_t>(Values, "top", 1, Query.Top))
    return Failure;
  if (Values.count("loop"))
    Query.Loop = word(Values, "loop");
  Query.Function = word(Values, "function");
  Query.File = word(Values, "file");
  Query.Module = word(Values, "module");
  Query.Innermost = Values.count("innermost");
  Query.NotVectorized = Values.count("not-vectorized");
  Query.Concise = Choices.As->Holds == Format::Content::Digest;
  Query.Brief = Query.Concise ? Values.count("brief") : !Choices.As->isPage();
  // A page has every view, and only loops have findings.
  if (Choices.As->isPage() || Choices.As->Holds == Format::Content::Findings)
    Query.Shown = View::Loops;
  Choices.Reading.All = Values.count("all");
  return parsePercentage(Values, "min-coverage", Query.MinCoveragePct);
}

Error parseSettings(const po::variables_map &Values, Choices &Choices) {
  binary::Settings &Given = Choices.Reading.Modules;
  if (Values.count("cpu"))
    if (Error Failure =
            machine::cpuNamed(word(Values, "cpu")).moveInto(Given.Cpu))
      return Failure;
  Given.DebugDirectories = words(Values, "debug-dir");
  for (const std::string &DebugDirectory : Given.DebugDirectories)
    if (!sys::fs::is_directory(DebugDirectory))
      return createStringError("--debug-dir takes a directory, and '" +
                               DebugDirectory + "' is none");
  return parseNumber<uint64_t>(Values, "max-paths", 1,
                               Choices.Reading.MostPaths);
}

Error parsePart(const po::variables_map &Values, Choices &Choices) {
  if (Values.count("thread") && Values.count("rank"))
    return createStringError("give --thread or --rank, not both; threads are "
                             "numbered through all ranks");
  if (Error Failure = parseNumber(Values, "thread", 0U, Choices.Reading.Thread))
    return Failure;
  return parseNumber(Values, "rank", 0U, Choices.Reading.Rank);
}

} // namespace

Error refuseReportOnly(const Format &As) {
  if (As.Comparison)
    return Error::success();
  StringRef Name = As.Name;
  return createStringError(
      Name + " is of one run, as in `loopreport report PROFILE --format " +
      Name + "`; this command writes text, json, csv, markdown or html");
}

Expected<const Format *> formatFor(const po::variables_map &Values,
                                   StringRef Path) {
  std::string Extension = sys::path::extension(Path).substr(1).lower();
  const Format *Chosen = &views::formats().front();
  std::vector<Choice<const Format *>> Names;
  for (const Format &Known : views::formats()) {
    Names.emplace_back(Known.Name, &Known);
    if (!Extension.empty() &&
        (Extension == Known.Name || Extension == Known.OtherExtension))
      Chosen = &Known;
  }
  if (Values.count("format"))
    if (Error Failure = choose<const Format *>(Values, "format", Names, Chosen))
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
    if (Error Failure = refuseReportOnly(*Added.As))
      return Failure;
  }
  if (!is_contained(Paths, "-"))
    Outputs.emplace_back();
  return Outputs;
}

Error Choices::write(function_ref<void(raw_ostream &)> Print) const {
  return writeOutput(Path, [&](raw_ostream &Out) {
    Out.enable_colors(Path == "-" && As->isText() && outs().has_colors() &&
                      sys::Process::GetEnv("NO_COLOR").value_or("").empty());
    Print(Out);
  });
}

void addOutputOptions(po::options_description &Options, const char *Formats) {
  auto Add = Options.add_options();
  Add("format", takes("FORMAT"), Formats);
  Add("output,o", takes("FILE"),
      "write to FILE, whose extension sets the default format");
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
  Add("debug-dir", takesEach("DIR"),
      "also look there for separate debug files; may be repeated");
}

Error parsePercentage(const po::variables_map &Values, const char *Option,
                      Figure &Figure) {
  if (!Values.count(Option))
    return Error::success();
  std::string Given = word(Values, Option);
  StringRef Digits = Given;
  Digits.consume_back("%");
  double &Pct = Figure.emplace();
  if (Digits.getAsDouble(Pct) || !(Pct >= 0 && Pct <= 100))
    return createStringError(Twine("--") + Option +
                             " takes a percentage from 0 to 100, not '" +
                             Given + "'");
  return Error::success();
}

Expected<Choices> parseChoices(const po::variables_map &Values) {
  Choices Choices;
  for (auto Parse : {parseFormat, parseQuery, parseSettings, parsePart})
    if (Error Failure = Parse(Values, Choices))
      return Failure;
  return Choices;
}

} // namespace loopreport::cli
