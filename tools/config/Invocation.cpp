//===- Invocation.cpp - From a config to a command ------------------------===//

#include "tools/config/Invocation.h"
#include "tools/config/Document.h"
#include "tools/config/Placeholders.h"
#include "tools/support/Files.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <wordexp.h>

using namespace llvm;

namespace loopreport::config {
namespace {

constexpr StringLiteral OwnPlaceholders[] = {
    "executable",  "number_processes", "number_nodes",
    "dataset",     "run_directory",    "run_command",
    "mpi_command", "pinning_command",  "batch_script"};

std::string absolute(const Twine &Path) {
  SmallString<256> Whole(absolutePath(Path));
  sys::path::remove_dots(Whole);
  return Whole.str().str();
}

bool startsWithAssignment(StringRef Text) {
  return Text.contains('=') && isIdentifier(Text.split('=').first);
}

/// The same command, in a form that can follow a launcher.
std::string afterLauncher(const ShellText &Command) {
  if (Command.Compound)
    return commandLine({"/bin/sh", "-c", Command.Text});
  StringRef Text = Command.Text;
  Text.consume_front("exec ");
  return (startsWithAssignment(Text) ? "env " : "") + Text.str();
}

ShellText launched(const ShellText &Launcher, const ShellText &Command) {
  if (Launcher.Text.empty())
    return Command;
  return {Launcher.Text + " " + afterLauncher(Command),
          Launcher.NeedsShell || Command.NeedsShell, Launcher.Compound};
}

/// Signals reach a command best if no shell stands before it.
std::vector<std::string> wordsOf(const ShellText &Command) {
  if (Command.Compound)
    return {"/bin/sh", "-c", Command.Text};
  std::string Text = afterLauncher(Command);
  wordexp_t Split;
  if (Command.NeedsShell || wordexp(Text.c_str(), &Split, WRDE_NOCMD) != 0)
    return {"/bin/sh", "-c", "exec " + Text};
  std::vector<std::string> Words(Split.we_wordv,
                                 Split.we_wordv + Split.we_wordc);
  wordfree(&Split);
  return Words;
}

class Planner {
public:
  Planner(const Config &Given, const Surroundings &Around)
      : Given(Given), Around(Around) {}

  Expected<Invocation> run() {
    Result.Record = Given.Record;
    for (auto Step : {&Planner::setVariables, &Planner::findBinary,
                      &Planner::placeDataset, &Planner::chooseDirectory,
                      &Planner::fillCommands, &Planner::fillScript})
      if (Error Failure = (this->*Step)())
        return Failure;
    listUnused();
    return std::move(Result);
  }

private:
  /// Beside the config, unless it is only in the current directory.
  std::string resolve(StringRef Typed) const {
    SmallString<256> Path;
    sys::fs::expand_tilde(Typed, Path);
    if (sys::path::is_absolute(Path) || !sys::fs::is_regular_file(Given.Path) ||
        StringRef(Given.Path).starts_with("/dev/"))
      return absolute(Path);
    std::string Beside =
        absolute(sys::path::parent_path(absolute(Given.Path)) + "/" + Path);
    return !sys::fs::exists(Beside) && sys::fs::exists(Path) ? absolute(Path)
                                                             : Beside;
  }

  Error setVariables() {
    for (const auto &[Name, Value] : Given.Record.Set)
      if (!is_contained(OwnPlaceholders, Name))
        Names.setText(Name, Value);
    for (const auto &[Name, Value] : Given.ScriptVariables) {
      if (is_contained(OwnPlaceholders, Name))
        return Given.fault("script_variables",
                           "<" + Name + "> is set by a key of its own");
      Names.setText(Name, Value);
    }
    Names.setText("number_processes", utostr(Given.Processes.value_or(1)));
    Names.setText("number_nodes", utostr(Given.Nodes.value_or(1)));
    if (Given.StartSeconds > 0)
      Result.Record.Set["LOOPREPORT_START"] =
          StringRef(formatv("{0:f6}", Given.StartSeconds).str())
              .rtrim('0')
              .rtrim('.');
    if (!Given.Counters.empty())
      Result.Record.Set["LOOPREPORT_COUNTERS"] = join(Given.Counters, ",");
    return Error::success();
  }

  Error findBinary() {
    if (Given.Binary.empty() || !Around.Command.empty())
      return Error::success();
    std::string Path = resolve(Given.Binary);
    if (!sys::fs::is_regular_file(Path) &&
        !StringRef(Given.Binary).contains('/'))
      if (ErrorOr<std::string> InPath = sys::findProgramByName(Given.Binary))
        Path = absolute(*InPath);
    if (!sys::fs::is_regular_file(Path))
      return Given.fault("binary", "there is no file " + Path);
    Names.setText("executable", Path);
    return Error::success();
  }

  /// Whether the program runs in a directory other than the dataset's.
  bool runsElsewhere() const {
    return !Given.RunDirectory.empty() &&
           !StringRef(Given.RunDirectory).contains("<dataset>");
  }

  Error placeDataset() {
    if (Given.Dataset.empty())
      return Error::success();
    std::string Source = resolve(Given.Dataset);
    if (!sys::fs::exists(Source))
      return Given.fault("dataset", "there is no " + Source);
    bool IsDirectory = sys::fs::is_directory(Source);
    std::string Directory =
        IsDirectory ? Source : sys::path::parent_path(Source).str();
    if (runsElsewhere() || Given.CopiesDataset) {
      Directory = Around.Profile + "/" + DatasetDirectory.str();
      if (runsElsewhere())
        if (Error Failure = runDirectory().moveInto(Directory))
          return Failure;
      Result.Dataset = {Source, Directory, Given.CopiesDataset};
    }
    Result.Record.WorkingDirectory = Directory;
    if (Given.CopiesDataset)
      Source = IsDirectory
                   ? Directory
                   : Directory + "/" + sys::path::filename(Source).str();
    Names.setText("dataset", Source);
    return Error::success();
  }

  Expected<std::string> runDirectory() {
    Expected<std::string> Path = Names.fillPath(Given.RunDirectory);
    if (!Path)
      return Given.fault("run_directory", toString(Path.takeError()));
    return resolve(*Path);
  }

  Error chooseDirectory() {
    std::string &Directory = Result.Record.WorkingDirectory;
    if (!Given.RunDirectory.empty())
      if (Error Failure = runDirectory().moveInto(Directory))
        return Failure;
    if (sys::fs::exists(Directory) && !sys::fs::is_directory(Directory))
      return Given.fault("run_directory", Directory + " is no directory");
    Names.setText("run_directory", absolute(Directory));
    return Error::success();
  }

  Error fill(StringRef Key, StringRef Text, ShellText &ShellText) {
    if (Error Failure = Names.fill(Text).moveInto(ShellText))
      return Given.fault(Key, toString(std::move(Failure)));
    return Error::success();
  }

  Error fillProgram() {
    if (std::vector<std::string> Words = Around.Command; !Words.empty()) {
      // It was typed here, and may run in another directory.
      if (!Result.Record.WorkingDirectory.empty() &&
          StringRef(Words.front()).contains('/') &&
          sys::fs::exists(Words.front()))
        Words.front() = absolute(Words.front());
      Program.Text = commandLine(Words);
      return Error::success();
    }
    if (Given.Binary.empty() && Given.RunCommand.empty())
      return createStringError(Given.Path +
                               " names nothing to run; give it a `binary`, or "
                               "add `-- COMMAND`");
    return fill("run_command",
                Given.RunCommand.empty() ? "<executable>"
                                         : StringRef(Given.RunCommand),
                Program);
  }

  Error fillCommands() {
    ShellText Pinning;
    if (Error Failure = fillProgram())
      return Failure;
    if (Error Failure = fill("pinning_command", Given.PinningCommand, Pinning))
      return Failure;
    if (Error Failure = fill("mpi_command", Given.MpiCommand, Mpi))
      return Failure;
    Program = launched(Pinning, Program);
    Result.Command = Result.Record.Command = wordsOf(launched(Mpi, Program));
    if (Result.Command.empty())
      return Given.fault("run_command", "it holds no command");
    return Error::success();
  }

  Error fillScript() {
    if (Given.BatchScript.empty())
      return Error::success();
    Expected<std::string> Saved = readFile(resolve(Given.BatchScript));
    if (!Saved)
      return Given.fault("batch_script", toString(Saved.takeError()));
    // Neither a shell nor sbatch takes a script as Windows saves it.
    StringRef Typed = *Saved;
    Typed.consume_front("\xef\xbb\xbf");
    Names.setCommand("mpi_command", Mpi.Text);
    Names.setCommand("run_command",
                     commandLine(Around.Joiner) + " " + afterLauncher(Program));
    ShellText Script;
    if (Error Failure =
            fill("batch_script", join(split(Typed, "\r\n"), "\n"), Script))
      return Failure;
    if (!Names.wasUsed("run_command"))
      return Given.fault("batch_script",
                         Given.BatchScript +
                             " would profile nothing; start the program there "
                             "with `<mpi_command> <run_command>`");
    if (!Names.wasUsed("mpi_command"))
      Result.Record.Command = wordsOf(Program);
    Result.Script = Script.Text;
    Result.Record.Submitted = true;

    std::string Submit =
        Given.BatchCommand.empty() ? "sbatch" : Given.BatchCommand;
    if (!StringRef(Submit).contains("<batch_script>"))
      Submit += " <batch_script>";
    Names.setText("batch_script", Around.Profile + "/" + ScriptFile.str());
    ShellText Command;
    if (Error Failure = fill("batch_command", Submit, Command))
      return Failure;
    Result.Command = wordsOf(Command);
    return Error::success();
  }

  void listUnused() {
    std::vector<std::string> &Unused = Result.Unused = Given.Ignored;
    auto List = [&](const char *Key, bool IsUnused) {
      if (IsUnused && Given.Lines.contains(Key))
        Unused.emplace_back(Key);
    };
    bool Submits = Result.Record.Submitted;
    List("binary", !Names.wasUsed("executable"));
    List("run_command", !Around.Command.empty());
    List("mpi_command", Submits && !Names.wasUsed("mpi_command"));
    List("number_processes", !Names.wasUsed("number_processes"));
    List("number_nodes", !Names.wasUsed("number_nodes"));
    List("dataset_handler", Given.Dataset.empty());
    List("batch_command", !Submits);
    for (const char *Key :
         {"repetitions", "outliers_count", "ranges_count", "delay"})
      List(Key, !Around.Repeated);
    for (const char *Key : {"base_run_index", "scalability_reference"})
      List(Key, !Around.Varied);
    List("script_variables",
         none_of(make_first_range(Given.ScriptVariables),
                 [&](const std::string &Name) { return Names.wasUsed(Name); }));
    sort(Unused, [&](const std::string &A, const std::string &B) {
      return std::tie(Given.Lines.at(A), A) < std::tie(Given.Lines.at(B), B);
    });
  }

  const Config &Given;
  const Surroundings &Around;
  Placeholders Names;
  /// What each rank runs, and what starts the ranks.
  ShellText Program;
  ShellText Mpi;
  Invocation Result;
};

} // namespace

Expected<Invocation> plan(const Config &Given, const Surroundings &Around) {
  return Planner(Given, Around).run();
}

} // namespace loopreport::config
