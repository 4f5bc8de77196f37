//===- SourceFile.h - The functions and macros of a source file -*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_DIAGNOSE_DEPENDENCE_SOURCEFILE_H
#define LOOPREPORT_TOOLS_DIAGNOSE_DEPENDENCE_SOURCEFILE_H

#include "tools/diagnose/dependence/Macros.h"
#include "tools/diagnose/dependence/Syntax.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

#include <deque>
#include <map>
#include <optional>

namespace loopreport::dependence {

class SourceFile;

/// A function, a procedure or the body of a lambda.
class Function {
public:
  explicit Function(const SourceFile &File) : File(&File) {}

  const SourceFile *File;
  /// For a lambda, the variable that holds it, if any. `()` for `operator()`.
  std::string Name;
  /// The class in whose braces it is defined.
  llvm::StringRef Class;
  bool IsLambda = false;
  bool ReturnsReference = false;
  /// Whether it is a Fortran function that is declared to have no effects.
  bool Pure = false;
  /// The variable that holds a Fortran function's result.
  std::string Result;
  /// As they are written, without the brackets around them.
  Span ParameterTokens;
  Span BodyTokens;

  const std::vector<Node> &parameters() const { return parsed().Parameters; }
  const Node &body() const { return parsed().Body; }

private:
  struct Parsed {
    std::vector<Token> Expanded;
    std::vector<Node> Parameters;
    Node Body;
  };
  const Parsed &parsed() const;

  mutable std::optional<Parsed> Cache;
};

class SourceFile {
public:
  /// \p Lines must outlive it.
  SourceFile(llvm::StringRef Path, llvm::ArrayRef<llvm::StringRef> Lines);
  SourceFile(const SourceFile &) = delete;

  std::string Path;
  bool Fortran;
  std::vector<Token> Tokens;
  Macros Defined;
  std::deque<Function> Functions;
  /// This file, and the headers that it includes directly or not.
  std::vector<const SourceFile *> Visible{this};

  bool isC() const { return llvm::StringRef(Path).ends_with(".c"); }
  /// The innermost function around that line, or null.
  const Function *functionAt(uint32_t Line) const;
  /// The visible functions of that name.
  std::vector<const Function *> definitions(llvm::StringRef Name) const;
  /// The functions of this file that have `Name(` in their bodies.
  std::vector<const Function *> callers(llvm::StringRef Name) const {
    return ByCallee.lookup(Name);
  }
  /// The visible declaration of a global variable or a data member, or null.
  const Node *global(llvm::StringRef Name) const;
  /// The resolved type of global(), or one without words.
  Type typeOfGlobal(llvm::StringRef Name) const;
  bool isDataMember(llvm::StringRef Name) const;
  /// Whether \p Declared names a class that is defined in a visible file.
  bool namesClass(const Type &Declared) const;
  /// \p Declared, extended by the visible `typedef` or `using` of its name.
  Type resolved(Type Declared) const;
  /// Whether the file has `Pointer = Array + 1` or the like. Pointers that are
  /// set to each other, as in a swap, do not count.
  bool pointsInto(llvm::StringRef Pointer, llvm::StringRef Array) const;

private:
  void scanC();
  void scanFortran();
  void addLambdas(Span Body);
  void addGlobals(std::vector<Node> Declarations);

  std::vector<std::string> Normalized;
  llvm::StringMap<Node> Globals;
  llvm::StringSet<> DataMembers;
  llvm::StringSet<> Classes;
  /// The `p` and the `a` of each `p = a + 1`, `p = &a[1]` and `p = a`, and
  /// whether it has an offset.
  std::map<std::pair<llvm::StringRef, llvm::StringRef>, bool> Copies;
  llvm::StringMap<std::vector<const Function *>> ByName;
  llvm::StringMap<std::vector<const Function *>> ByCallee;
};

} // namespace loopreport::dependence

#endif // LOOPREPORT_TOOLS_DIAGNOSE_DEPENDENCE_SOURCEFILE_H
