//===- TranslationUnit.cpp - A source file, as its build compiled it ------===//

#include "tools/rewrite/TranslationUnit.h"

#include "tools/rewrite/Reader.h"
#include "tools/rewrite/Templates.h"
#include "tools/support/Strings.h"

#include "clang/AST/RecursiveASTVisitor.h"
#include "clang/Frontend/ASTUnit.h"
#include "clang/Frontend/TextDiagnosticBuffer.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace loopreport::rewrite {
namespace {

/// Finds the `for` loops that hold a line.
class LoopFinder : public RecursiveASTVisitor<LoopFinder> {
public:
  LoopFinder(const SourceManager &Sources, StringRef File, unsigned Line)
      : Sources(Sources), File(File), Line(Line) {}

  bool shouldVisitTemplateInstantiations() const { return true; }

  // NOLINTNEXTLINE(readability-identifier-naming)
  bool VisitFunctionDecl(FunctionDecl *Function) {
    if (!Function->doesThisDeclarationHaveABody() || Function->isTemplated() ||
        !holdsLine(Function->getBody()))
      return true;
    SourceLocation Start =
        Sources.getExpansionLoc(Function->getBody()->getBeginLoc());
    if (!llvm::sys::fs::equivalent(Sources.getFilename(Start), File))
      return true;
    constexpr size_t MostInstances = 3;
    bool IsInstance = Function->isTemplateInstantiation();
    // Other files may have instances of a header's template.
    if (IsInstance)
      IsShared |= !Sources.isWrittenInMainFile(Start) || !Instances.empty();
    if (Instances.size() < (IsInstance ? MostInstances : 1)) {
      search(Function->getBody(), Function, {});
      if (!Found.empty())
        Instances.emplace_back(Function, std::exchange(Found, {}));
      else
        IsShared |= IsInstance;
    }
    return true;
  }

  /// The function, or each of its instances, with the loops in it.
  std::vector<std::pair<const FunctionDecl *, std::vector<LoopSite>>> Instances;
  /// Whether the loop's text may serve more than one instance.
  bool IsShared = false;
  bool InGenericLambda = false;

private:
  unsigned lineOf(SourceLocation Where) const {
    return Sources.getExpansionLineNumber(Where);
  }
  bool holdsLine(const Stmt *Code) const {
    return lineOf(Code->getBeginLoc()) <= Line &&
           Line <= lineOf(Code->getEndLoc());
  }

  void search(const Stmt *Parent, const FunctionDecl *Function,
              std::vector<LoopSite> Around) {
    if (const auto *Lambda = dyn_cast<LambdaExpr>(Parent)) {
      InGenericLambda |= Lambda->isGenericLambda();
      return search(Lambda->getBody(), Lambda->getCallOperator(), {});
    }
    if (Around.size() > Found.size() ||
        (!Around.empty() && Function != Found[0].Function))
      Found = Around;
    bool StartsThere =
        !Around.empty() && lineOf(Around.back().Loop->getForLoc()) >= Line;
    for (const Stmt *Child : Parent->children()) {
      const auto *Loop = dyn_cast_or_null<ForStmt>(Child);
      // A loop may go by the line of its directive.
      if (!Child ||
          !(holdsLine(Child) ||
            (Loop && !StartsThere && lineOf(Loop->getForLoc()) == Line + 1)))
        continue;
      std::vector<LoopSite> Within = Around;
      if (Loop)
        Within.push_back({Loop, Parent, Function});
      search(Child, Function, Within);
    }
  }

  const SourceManager &Sources;
  StringRef File;
  unsigned Line;
  std::vector<LoopSite> Found;
};

/// The options of \p Command that decide what its source means, as Clang's
/// driver takes them.
std::vector<std::string> parsingOptions(ArrayRef<std::string> Command) {
  constexpr StringRef WithValue = "-D -U -I -isystem -iquote -idirafter "
                                  "-include -imacros -isysroot --sysroot";
  std::vector<std::string> Options = {
      "-w", "-resource-dir", LOOPREPORT_CLANG_RESOURCES,
      "-Wno-error=implicit-function-declaration"};
  for (size_t At = 1; At < Command.size(); ++At) {
    StringRef Word = Command[At];
    if (isOneOf(Word, WithValue) && At + 1 < Command.size())
      Options.insert(Options.end(), {Word.str(), Command[++At]});
    else if (Word == "-target-cpu" && At + 1 < Command.size() &&
             Command[At + 1] != "generic")
      Options.push_back("-march=" + Command[++At]);
    else if (startsAsOneOf(
                 Word,
                 "-D -U -I -isystem/ -std= -march= -mcpu= -O --sysroot=") ||
             isOneOf(Word, "-fwrapv -funsigned-char -fsigned-char "
                           "-fno-strict-overflow -ffast-math -pthread"))
      Options.emplace_back(Word);
  }
  return Options;
}

std::string sourceOf(ArrayRef<std::string> Command, StringRef Preferred) {
  std::string Source;
  for (auto [Before, Word] : zip(Command, Command.drop_front()))
    if (isOneOf(llvm::sys::path::extension(Word), ".c .cc .cpp .cxx .c++ .C") &&
        !isOneOf(Before,
                 "-main-file-name -dumpbase -dumpbase-ext -include -o") &&
        llvm::sys::fs::is_regular_file(Word) &&
        (Source.empty() || llvm::sys::fs::equivalent(Word, Preferred)))
      Source = Word;
  return Source;
}

} // namespace

llvm::Expected<TranslationUnit>
TranslationUnit::parse(ArrayRef<std::string> Command, StringRef Preferred,
                       Purpose For) {
  std::string Source = sourceOf(Command, Preferred);
  auto Text = llvm::MemoryBuffer::getFile(Source);
  if (!Text)
    return llvm::createStringError(
        "the compile command names no C or C++ file");
  std::vector<std::string> Options = parsingOptions(Command);
  if (StringRef(Command[0]).contains("++") ||
      StringRef(Command[0]).ends_with("cc1plus"))
    Options.emplace_back("-xc++");
  if (For == Purpose::Pragmas)
    Options.emplace_back("-ferror-limit=0");
  // A nest is read as plain loops, but with the macros that its build has.
  if (llvm::any_of(Command, [](StringRef Word) {
        return Word.split('=').first == "-fopenmp";
      }))
    Options.emplace_back(For == Purpose::Pragmas ? "-fopenmp"
                                                 : "-D_OPENMP=201511");
  TextDiagnosticBuffer Messages;
  TranslationUnit Result;
  Result.Unit = tooling::buildASTFromCodeWithArgs(
      (*Text)->getBuffer(), Options, Source, LOOPREPORT_CLANG,
      std::make_shared<PCHContainerOperations>(),
      tooling::getClangStripDependencyFileAdjuster(), {}, &Messages);
  if (!Result.Unit ||
      (For == Purpose::Rewrites && Messages.err_begin() != Messages.err_end()))
    return llvm::createStringError("Clang cannot parse " + Source +
                                   (Messages.err_begin() == Messages.err_end()
                                        ? ""
                                        : ": " + Messages.err_begin()->second));
  Result.Unit->getDiagnostics().setClient(new IgnoringDiagConsumer);
  Result.HasStrictAliasing =
      llvm::none_of(Command,
                    [](StringRef Word) {
                      return Word == "-fno-strict-aliasing" ||
                             Word == "-relaxed-aliasing";
                    }) &&
      llvm::any_of(Command, [](StringRef Word) {
        return isOneOf(Word, "-O2 -O3 -Ofast -Os");
      });
  return Result;
}

ASTContext &TranslationUnit::ast() const { return Unit->getASTContext(); }

std::vector<std::variant<Nest, Refusal>>
TranslationUnit::nestsAt(StringRef File, unsigned Line) const {
  ASTContext &Ast = ast();
  LoopFinder Finder(Ast.getSourceManager(), File, Line);
  Finder.TraverseAST(Ast);
  if (Finder.InGenericLambda)
    return {Refusal("it is in a generic lambda")};
  if (Finder.Instances.empty())
    return {Refusal("it is not a `for` loop with a counter")};
  Environment Build = {HasStrictAliasing, [Unit = Unit](StringRef Name) {
                         Preprocessor &Macros = Unit->getPreprocessor();
                         const MacroDirective *Last =
                             Macros.getLocalMacroDirectiveHistory(
                                 Macros.getIdentifierInfo(Name));
                         return Last && Last->getPrevious();
                       }};
  std::vector<std::variant<Nest, Refusal>> Nests;
  for (const auto &Instance : Finder.Instances) {
    ArrayRef<LoopSite> Sites = Instance.second;
    try {
      std::string Test =
          Finder.IsShared ? instanceTestFor(*Instance.first) : "";
      for (size_t Depth = 1; Depth <= Sites.size(); ++Depth)
        for (auto &Read : readNests(Sites.take_front(Depth), Build)) {
          if (Nest *Loops = std::get_if<Nest>(&Read))
            Loops->Instance = Test;
          Nests.push_back(std::move(Read));
        }
    } catch (const Refusal &Why) {
      Nests.emplace_back(Why);
    }
  }
  return Nests;
}

} // namespace loopreport::rewrite
