//===- Options.cpp - What every subcommand does with its words ------------===//
//
// Options are never guessed from a prefix, so that a script keeps its meaning
// when one is added.
//
//===----------------------------------------------------------------------===//

#include "tools/cli/Options.h"

#include "tools/cli/Manual.h"
#include "tools/support/Replace.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"

#include <boost/program_options/parsers.hpp>

#include <csignal>
#include <sstream>

using namespace llvm;

namespace loopreport::cli {
namespace {

using Writer = function_ref<void(raw_ostream &)>;

std::error_code writeTo(raw_fd_ostream &Out, Writer Write) {
  Write(Out);
  Out.flush();
  std::error_code Failure = Out.error();
  Out.clear_error();
  return Failure;
}

/// Writes beside Path and renames, following a symbolic link to its target.
std::error_code replaceOutput(StringRef Path, Writer Write) {
  SmallString<256> Target;
  if (sys::fs::real_path(Path, Target))
    Target = Path;
  ErrorOr<sys::fs::perms> Old = sys::fs::getPermissions(Target);
  if (Old)
    if (std::error_code Failure =
            sys::fs::access(Target, sys::fs::AccessMode::Write))
      return Failure;
  return replaceFile(
      Target,
      [&](const std::string &Draft, int &Descriptor) {
        sys::RemoveFileOnSignal(Draft);
        std::error_code Failure =
            createDraft(Draft, Descriptor, Old ? 0600 : 0666);
        return Failure || !Old ? Failure
                               : sys::fs::setPermissions(Descriptor, *Old);
      },
      Write);
}

std::error_code writePath(StringRef Path, Writer Write) {
  if (Path == "-")
    return writeTo(outs(), Write);
  if (!sys::fs::exists(Path) || sys::fs::is_regular_file(Path))
    return replaceOutput(Path, Write);
  std::error_code Failure;
  raw_fd_ostream Device(Path, Failure);
  return Failure ? Failure : writeTo(Device, Write);
}

/// Names the option that Typed is nearest to, if it is near any.
std::string suggestion(StringRef Typed,
                       const po::options_description &Options) {
  Typed = Typed.ltrim('-').split('=').first;
  std::string Text;
  unsigned Least = std::min<size_t>(MostTypos + 1, Typed.size() / 2 + 1);
  for (const auto &Option : Options.options()) {
    StringRef Name = Option->long_name();
    unsigned Typos = Typed.edit_distance(Name);
    if (Name.starts_with(Typed))
      Typos = std::min(Typos, 1U);
    if (Typos < Least) {
      Least = Typos;
      Text = " (did you mean --" + Name.str() + "?)";
    }
  }
  return Text;
}

} // namespace

std::string word(const po::variables_map &Values, const char *Option) {
  return Values.count(Option) ? Values[Option].as<std::string>() : "";
}

std::vector<std::string> words(const po::variables_map &Values,
                               const char *Option) {
  return Values.count(Option) ? Values[Option].as<std::vector<std::string>>()
                              : std::vector<std::string>();
}

Arguments operands(const po::variables_map &Values) {
  return Values["operands"].as<std::vector<std::string>>();
}

std::pair<Arguments, Arguments> splitCommand(Arguments Words,
                                             ArrayRef<StringRef> Switches) {
  size_t End = 0;
  for (bool IsValue = false; End < Words.size(); ++End) {
    StringRef Word = Words[End];
    if (Word == "--")
      return {Words.take_front(End), Words.drop_front(End + 1)};
    if (!IsValue && !Word.starts_with("-"))
      break;
    IsValue = !IsValue && !is_contained(Switches, Word) &&
              (Word == "-o" || (Word.starts_with("--") && !Word.contains('=')));
  }
  return {Words.take_front(End), Words.drop_front(End)};
}

Error checkWritable(const std::string &Path, StringRef Input) {
  if (Path == "-")
    return Error::success();
  StringRef Parent = sys::path::parent_path(Path);
  StringRef Tested = sys::fs::exists(Path) ? StringRef(Path)
                     : Parent.empty()      ? "."
                                           : Parent;
  std::error_code Code =
      sys::fs::is_directory(Path)
          ? std::make_error_code(std::errc::is_a_directory)
          : sys::fs::access(Tested, sys::fs::AccessMode::Write);
  if (!Code && !sys::fs::equivalent(Path, Input))
    return Error::success();
  return createStringError("cannot write " + Path + ": " +
                           (Code ? Code.message() : "it is the file to read") +
                           "; choose another place with -o FILE");
}

Error writeOutput(StringRef Path, Writer Write) {
  std::error_code Failure = writePath(Path, Write);
  // A command that catches SIGPIPE ends as quietly as if it had not.
  struct sigaction OnPipe = {};
  sigaction(SIGPIPE, nullptr, &OnPipe);
  if (Failure == std::errc::broken_pipe && OnPipe.sa_handler != SIG_IGN)
    return make_error<ExitStatus>(128 + SIGPIPE);
  if (Failure)
    return createStringError(
        "cannot write " + (Path == "-" ? "to standard output" : Path) + ": " +
        Failure.message() + "; choose another place with -o FILE");
  return Error::success();
}

Error withOptions(const Syntax &Command, po::options_description Options,
                  Arguments Words,
                  function_ref<Error(const po::variables_map &)> Run) {
  if (Words.size() == 1 && Words.front() == "--help=roff")
    return writeOutput(
        "-", [&](raw_ostream &Out) { printRoff(Out, Command, Options); });
  Options.add_options()("help,h", "print this help")("version",
                                                     "print the version");
  auto Misuse = [&](const Twine &What) {
    return createStringError(What + "; see `loopreport " + Command.Command +
                             " --help`");
  };

  po::variables_map Values;
  std::vector<std::string> Operands;
  try {
    namespace style = po::command_line_style;
    po::parsed_options Parsed =
        po::command_line_parser(Words.vec())
            .options(Options)
            .style(style::default_style ^ style::allow_guessing)
            .run();
    po::store(Parsed, Values);
    Operands = po::collect_unrecognized(Parsed.options, po::include_positional);
  } catch (const po::unknown_option &Failure) {
    return Misuse(Failure.what() +
                  suggestion(Failure.get_option_name(), Options));
  } catch (const po::error &Failure) {
    return Misuse(Failure.what());
  }

  if (Values.count("help")) {
    std::ostringstream Table;
    Table << Options;
    return writeOutput("-", [&](raw_ostream &Out) {
      Out << Command.Usage << '\n' << Table.str() << '\n' << Command.Examples;
    });
  }
  if (Values.count("version"))
    return writeOutput("-", [](raw_ostream &Out) {
      Out << "loopreport " LOOPREPORT_VERSION " (LLVM " LLVM_VERSION_STRING
             ")\n";
    });
  if (Operands.size() > Command.MostOperands)
    return Misuse("unexpected '" + Operands[Command.MostOperands] + "'" +
                  (Command.MostOperands ? " after '" + Operands[0] + "'" : ""));
  if (Command.MostOperands)
    Values.emplace("operands", po::variable_value(Operands, false));
  return Run(Values);
}

} // namespace loopreport::cli
