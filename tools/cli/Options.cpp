//===- Options.cpp - What every subcommand does with its words ------------===//
//
// Options are never guessed from a prefix, so that a script keeps its meaning
// when one is added.
//
//===----------------------------------------------------------------------===//

#include "tools/cli/Options.h"

#include "tools/support/Strings.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"

#include <boost/program_options/parsers.hpp>
#include <boost/program_options/positional_options.hpp>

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
std::error_code replaceFile(StringRef Path, Writer Write) {
  SmallString<256> Target;
  if (sys::fs::real_path(Path, Target))
    Target = Path;
  ErrorOr<sys::fs::perms> Old = sys::fs::getPermissions(Target);
  if (Old)
    if (std::error_code Failure =
            sys::fs::access(Target, sys::fs::AccessMode::Write))
      return Failure;
  Expected<sys::fs::TempFile> Temporary =
      sys::fs::TempFile::create(Target + ".%%%%%%%%.tmp");
  if (!Temporary)
    return errorToErrorCode(Temporary.takeError());
  raw_fd_ostream Out(Temporary->FD, /*shouldClose=*/false);
  std::error_code Failure = writeTo(Out, Write);
  if (!Failure && Old)
    Failure = sys::fs::setPermissions(Temporary->FD, *Old);
  if (!Failure)
    return errorToErrorCode(Temporary->keep(Target));
  consumeError(Temporary->discard());
  return Failure;
}

std::error_code writePath(StringRef Path, Writer Write) {
  if (Path == "-")
    return writeTo(outs(), Write);
  if (!sys::fs::exists(Path) || sys::fs::is_regular_file(Path))
    return replaceFile(Path, Write);
  std::error_code Failure;
  raw_fd_ostream Device(Path, Failure);
  return Failure ? Failure : writeTo(Device, Write);
}

} // namespace

void complain(StringRef Message) {
  errs() << "loopreport: " << printable(Message) << '\n';
}

Error writeOutput(StringRef Path, Writer Write) {
  if (std::error_code Failure = writePath(Path, Write))
    return createStringError(
        "cannot write " + (Path == "-" ? "to standard output" : Path) + ": " +
        Failure.message() + "; choose another place with -o FILE");
  return Error::success();
}

Error withOptions(const Syntax &Command, po::options_description Options,
                  Arguments Words,
                  function_ref<Error(const po::variables_map &)> Run) {
  Options.add_options()("help,h", "print this help")("version",
                                                     "print the version");
  po::options_description All;
  All.add(Options);
  po::positional_options_description Operands;
  if (Command.TakesOperand) {
    All.add_options()("operand", po::value<std::string>());
    Operands.add("operand", 1);
  }

  po::variables_map Values;
  try {
    namespace style = po::command_line_style;
    po::store(po::command_line_parser(Words.vec())
                  .options(All)
                  .positional(Operands)
                  .style(style::default_style ^ style::allow_guessing)
                  .run(),
              Values);
  } catch (const po::error &Failure) {
    return createStringError(Twine(Failure.what()) + "; see `loopreport " +
                             Command.Command + " --help`");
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
  return Run(Values);
}

} // namespace loopreport::cli
