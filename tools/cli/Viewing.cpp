//===- Viewing.cpp - What `report` and `static` share ---------------------===//

#include "tools/cli/Viewing.h"

#include "tools/diagnose/Diagnose.h"
#include "tools/report/Assembly.h"
#include "tools/report/Build.h"
#include "tools/report/Workers.h"
#include "tools/support/Strings.h"
#include "tools/views/Views.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

#include <boost/program_options/value_semantic.hpp>

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::cli {
namespace {

using Printer = void (*)(raw_ostream &, const Report &, const Selection &);
template <typename T> using Choice = std::pair<StringLiteral, T>;

constexpr Choice<Printer> Formats[] = {{"text", views::printText},
                                       {"json", views::printJson},
                                       {"csv", views::printCsv}};
constexpr Choice<View> Views[] = {{"loops", View::Loops},
                                  {"tree", View::Tree},
                                  {"functions", View::Functions},
                                  {"threads", View::Threads},
                                  {"ranks", View::Ranks}};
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

std::string word(const po::variables_map &Values, const char *Option) {
  return Values.count(Option) ? Values[Option].as<std::string>() : "";
}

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
    return createStringError(
        "give only one of --view, --tree, --functions, --threads and --ranks");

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

Error parseLimits(const po::variables_map &Values, Query &Asked) {
  if (Values.count("top")) {
    std::string Given = word(Values, "top");
    if (!to_integer(Given, Asked.Top.emplace(), 10) || Asked.Top == 0U)
      return createStringError("--top takes a whole number from 1 up, not '" +
                               Given + "'");
  }
  if (Values.count("min-coverage")) {
    std::string Given = word(Values, "min-coverage");
    StringRef Digits = Given;
    Digits.consume_back("%");
    double &Pct = Asked.MinCoveragePct.emplace();
    if (Digits.getAsDouble(Pct) || !(Pct >= 0 && Pct <= 100))
      return createStringError(
          "--min-coverage takes a percentage from 0 to 100, not '" + Given +
          "'");
  }
  return Error::success();
}

Expected<Query> parseQuery(const po::variables_map &Values) {
  Query Asked;
  if (Error Failure = parseView(Values, Asked))
    return Failure;
  if (Error Failure = parseLimits(Values, Asked))
    return Failure;
  if (Values.count("loop"))
    Asked.Loop = word(Values, "loop");
  Asked.Function = word(Values, "function");
  Asked.File = word(Values, "file");
  Asked.Module = word(Values, "module");
  Asked.Innermost = Values.count("innermost");
  Asked.NotVectorized = Values.count("not-vectorized");
  Asked.Brief = Values.count("brief");
  return Asked;
}

Expected<binary::Settings> parseSettings(const po::variables_map &Values) {
  binary::Settings Given;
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
  return Given;
}

Expected<diagnose::Settings> parseRules(const po::variables_map &Values) {
  diagnose::Settings Rules;
  std::string Given = word(Values, "max-paths");
  if (Values.count("max-paths") &&
      (!to_integer(Given, Rules.MostPaths, 10) || !Rules.MostPaths))
    return createStringError(
        "--max-paths takes a whole number from 1 up, not '" + Given + "'");
  return Rules;
}

/// The command line goes before the run's config.
void adoptConfig(const profile::RunRecord &Config,
                 const po::variables_map &Values, Query &Asked,
                 diagnose::Settings &Rules) {
  if (!Values.count("max-paths"))
    Rules.MostPaths = Config.MostPaths.value_or(Rules.MostPaths);
  if (Values.count("all"))
    return;
  Rules.MostLeads = Config.AdvisedLoops.value_or(Rules.MostLeads);
  Asked.Config = Config;
  if (Asked.MinCoveragePct)
    Asked.Config.LeastCoveragePct.reset();
}

void mentionHidden(const Selection &Chosen) {
  if (Chosen.HiddenLoops || Chosen.HiddenFunctions)
    complain("the run's config leaves out " +
             counted(Chosen.HiddenLoops, "loop", "loops") + " and " +
             counted(Chosen.HiddenFunctions, "function", "functions") +
             "; --all shows them");
}

Error keepPart(const po::variables_map &Values, profile::Profile &Profile) {
  if (Values.count("thread") && Values.count("rank"))
    return createStringError("give --thread or --rank, not both; threads are "
                             "numbered through all ranks");
  for (auto [Option, Keep] :
       {std::pair("thread", &keepThread), std::pair("rank", &keepRank)}) {
    uint32_t Number = 0;
    if (!Values.count(Option))
      continue;
    if (!to_integer(word(Values, Option), Number, 10))
      return createStringError(Twine("--") + Option +
                               " takes a whole number, not '" +
                               word(Values, Option) + "'");
    return Keep(Profile, Number);
  }
  return Error::success();
}

bool wantsColour() {
  return outs().has_colors() &&
         sys::Process::GetEnv("NO_COLOR").value_or("").empty();
}

Error printReport(const po::variables_map &Values, Loader Load) {
  std::string Path = Values.count("output") ? word(Values, "output") : "-";
  Printer Print = nullptr;
  if (Error Failure = choose<Printer>(Values, "format", Formats, Print))
    return Failure;
  for (auto [Name, Meaning] : Formats)
    if (!Values.count("format") && sys::path::extension(Path).substr(1) == Name)
      Print = Meaning;
  Expected<Query> Asked = parseQuery(Values);
  if (!Asked)
    return Asked.takeError();
  Asked->Concise = Print == views::printText;
  Asked->Brief |= Print != views::printText;

  Expected<binary::Settings> Given = parseSettings(Values);
  if (!Given)
    return Given.takeError();
  Expected<diagnose::Settings> Rules = parseRules(Values);
  if (!Rules)
    return Rules.takeError();

  Expected<Input> Read =
      Load(Values.count("operand") ? std::optional(word(Values, "operand"))
                                   : std::nullopt,
           *Given);
  if (!Read)
    return Read.takeError();
  if (Error Failure = keepPart(Values, Read->Profile))
    return Failure;
  Report Result = build(Read->Profile, Read->Binaries, Read->With);
  for (const std::string &Message : Result.Damage)
    complain("warning: " + Message);
  adoptConfig(Read->Profile.Record, Values, *Asked, *Rules);
  Sources Text(Result);
  diagnose::run(Result, Text, *Rules);

  Expected<Selection> Chosen = select(Result, *Asked);
  if (!Chosen)
    return Chosen.takeError();
  mentionHidden(*Chosen);
  for (uint32_t Index : ArrayRef(Chosen->Loops).take_front(Chosen->Described))
    Text.attach(Result.Loops[Index]);
  if (Chosen->InFull)
    for (uint32_t Index : Chosen->Loops)
      attachAssembly(Result.Loops[Index], Read->Binaries, Text);

  return writeOutput(Path, [&](raw_ostream &Out) {
    Out.enable_colors(Path == "-" && wantsColour());
    Print(Out, Result, *Chosen);
  });
}

} // namespace

Error view(const Syntax &Command, Arguments Words, Loader Load) {
  auto Takes = [](const char *Name) {
    return po::value<std::string>()->value_name(Name);
  };
  po::options_description Options("Options", HelpColumns);
  auto Add = Options.add_options();
  Add("format", Takes("FORMAT"), "text (the default), json or csv");
  Add("output,o", Takes("FILE"),
      "write to FILE; .json or .csv sets the default format");
  Add("view", Takes("VIEW"),
      "loops (the default), tree, functions, threads or ranks");
  Add("tree", "the same as --view tree");
  Add("functions", "the same as --view functions");
  Add("threads", "the same as --view threads");
  Add("ranks", "the same as --view ranks; any process counts as one");
  Add("thread", Takes("N"), "report on that thread alone");
  Add("rank", Takes("N"), "report on that rank alone");
  Add("loop", Takes("FILE:LINE"),
      "one loop in full, with its assembly; also takes an id");
  Add("top", Takes("N"),
      "only the first N; by default text shows the hottest, json and csv all");
  Add("brief", "the table of loops without their descriptions");
  Add("sort", Takes("KEY"),
      "time (the default: self time on the slowest thread), self, total, "
      "location, calls, entries, iterations, flops, bytes or gflops");
  Add("function", Takes("TEXT"), "only in functions whose name holds TEXT");
  Add("file", Takes("TEXT"), "only in source files whose path holds TEXT");
  Add("module", Takes("TEXT"),
      "only in programs and libraries whose name holds TEXT");
  Add("min-coverage", Takes("PCT"),
      "only with at least PCT percent of the CPU time");
  Add("innermost", "only innermost loops");
  Add("not-vectorized", "only loops that do most of their work in scalar code");
  Add("all", "also what the config of `loopreport run` leaves out");
  Add("cpu", Takes("NAME"), "model this CPU, by its -march name");
  Add("max-paths", Takes("N"),
      "a loop with more has the finding many-paths; the default is 4");
  Add("debug-dir", po::value<std::vector<std::string>>()->value_name("DIR"),
      "also look there for separate debug files; may be repeated");
  return withOptions(Command, Options, Words,
                     [&](const po::variables_map &Values) {
                       return printReport(Values, Load);
                     });
}

} // namespace loopreport::cli
