//===- Compiler.cpp - The compiler that built a Fortran file --------------===//

#include "tools/rewrite/fortran/Compiler.h"

#include "tools/rewrite/Nest.h"
#include "tools/support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace loopreport::rewrite::fortran {
namespace {

/// The file with ScopeMarker before the nest, and an `#error` for each name of
/// the procedure that is a macro. Without a preprocessor, those only warn.
std::string markedCopy(const Source &File, SourceStatements Procedure,
                       const SourceStatement &Outermost) {
  std::set<StringRef> Names;
  for (const SourceStatement &Code : Procedure)
    for (const Token &Word : Code.Whole)
      if (Word.isName() && !Code.isTypeDeclaration())
        Names.insert(File.textOf(Word));
  size_t Start = File.line(Outermost.firstLine()).data() - File.Text.data();
  std::string Copy = File.Text.substr(0, Start);
  for (StringRef Name : Names)
    Copy += ("#ifdef " + Name + "\n#error macro " + Name + "\n#endif\n").str();
  return (Copy + ScopeMarker + ": if (.true.) then\nend if " + ScopeMarker +
          "\n" + File.Text.substr(Start))
      .str();
}

} // namespace

Compiler::Compiler(ArrayRef<std::string> Command, StringRef Path)
    : Path(Path), Program(Command[0]),
      IsFlang(sys::path::filename(Program).contains("flang")) {
  bool IsCompiled = false;
  bool IsFixedForm =
      !isOneOf(sys::path::extension(Path).lower(), ".f90 .f95 .f03 .f08");
  std::vector<std::string> ModuleFolders;
  for (size_t At = 1; At < Command.size(); ++At) {
    StringRef Word = Command[At];
    bool HasValue = At + 1 < Command.size();
    if (isOneOf(Word, "-J -module-dir") && HasValue)
      ModuleFolders.push_back("-I" + Command[++At]);
    else if (Word.consume_front("-J"))
      ModuleFolders.push_back("-I" + Word.str());
    else if (HasValue && isOneOf(Word, "-D -U -I -x -isystem -imultiarch "
                                       "-fintrinsic-modules-path"))
      Options.insert(Options.end(), {Word.str(), Command[++At]});
    else if (startsAsOneOf(Word, "-D -U -I -O -cpp -nocpp -std= -fdefault- "
                                 "-freal- -finteger- -ffree- -fopenmp "
                                 "-fopenacc -fcray- -fcoarray -fdec -fall "
                                 "-fdollar- -fno-range- -fimplicit-none "
                                 "-fintrinsic-modules-path="))
      Options.emplace_back(Word);
    else if (Word == "-fbackslash")
      throw Refusal("it is compiled with `-fbackslash`");
    IsCompiled |= sys::fs::equivalent(Word, Path);
    if (isOneOf(Word, "-ffixed-form -ffree-form"))
      IsFixedForm = Word == "-ffixed-form";
    if (Word.consume_front("-ffree-line-length-") &&
        (!to_integer(Word, LongestLine) || !LongestLine))
      LongestLine = SIZE_MAX;
  }
  append_range(Options, ModuleFolders);
  if (!IsCompiled)
    throw Refusal("its file is included in another");
  if (IsFixedForm)
    throw Refusal("its file is in fixed form");
}

Declarations Compiler::declarationsAt(const Source &File,
                                      SourceStatements Procedure,
                                      const SourceStatement &Outermost) const {
  Expected<Scratch> Folder = Scratch::create();
  if (!Folder)
    throw Refusal(toString(Folder.takeError()));
  std::string Copy = (Folder->path() + "/" + sys::path::filename(Path)).str();
  if (Error Failure = writeFile(Copy, markedCopy(File, Procedure, Outermost)))
    throw Refusal(toString(std::move(Failure)));
  std::vector<std::string> Words = {Program};
  append_range(Words, splitWords(IsFlang ? "-fc1 -fdebug-dump-symbols"
                                         : "-fsyntax-only "
                                           "-fdump-fortran-original"));
  Words.push_back("-I" + sys::path::parent_path(absolutePath(Path)).str());
  // f951 is told where to put the preprocessed text.
  for (const std::string &Option : Options)
    Words.push_back(Option.starts_with("-cpp=") ? "-cpp=" + Copy + ".i"
                                                : Option);
  Words.insert(Words.end(), {IsFlang ? "-module-dir" : "-J", Folder->path(),
                             "-o", Copy + ".s", Copy});
  std::string Dump = Copy + ".symbols";
  std::string Log = Copy + ".log";
  std::optional<StringRef> Streams[] = {"", Dump, Log};
  ErrorOr<std::string> Found = sys::findProgramByName(Program);
  if (Found && sys::ExecuteAndWait(
                   *Found, std::vector<StringRef>(Words.begin(), Words.end()),
                   std::nullopt, Streams) == 0)
    return {contentsOf(Dump), IsFlang};
  std::string Messages = contentsOf(Log);
  auto After = [&](StringRef Words) {
    return StringRef(Messages).rsplit(Words).second.split('\n').first;
  };
  if (StringRef Macro = After("rror: #error macro "); !Macro.empty())
    throw Refusal("its procedure uses the macro `" + Macro.str() + "`");
  StringRef Cause = After("rror: ");
  throw Refusal("`" + sys::path::filename(Program).str() +
                "` could not list the names of its file" +
                (Cause.empty() ? "" : ": " + Cause.str()));
}

} // namespace loopreport::rewrite::fortran
