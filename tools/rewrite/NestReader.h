//===- NestReader.h - The state of reading one nest -------------*- C++ -*-===//
//
// Reader.cpp has the statements and the text around them, Declarations.cpp the
// locals, and Control.cpp the headers of loops and tests.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REWRITE_NESTREADER_H
#define LOOPREPORT_TOOLS_REWRITE_NESTREADER_H

#include "tools/rewrite/Evaluator.h"
#include "tools/rewrite/Reader.h"

namespace loopreport::rewrite {

class NestReader {
public:
  struct Options {
    /// Whether a local that only names an element is a Definition.
    bool DefinesLoads = true;
    /// Whether an `if` that compares counters is a node, and no statement.
    bool ReadsTests = false;
  };

  /// \p Loops follow each other, and the first is that of \p Site.
  NestReader(const LoopSite &Site, llvm::ArrayRef<const clang::ForStmt *> Loops,
             Nest &Result, Options With);

  /// Returns false if the nest writes what a definition reads.
  bool read();

private:
  using Statements = llvm::ArrayRef<const clang::Stmt *>;

  /// With its `;`.
  llvm::StringRef statementText(const clang::Stmt *Code) const;
  llvm::StringRef statementsText(Statements Code) const;
  /// The white space that starts the line of \p At.
  std::string indentAt(const char *At) const;
  void readSurroundings(llvm::StringRef Text);
  /// The comments since the last statement, and one that ends the line of \p
  /// Text.
  std::string commentsOf(llvm::StringRef Text);
  void passComments(const char *End);
  void begin(llvm::StringRef Text, const clang::Stmt *Code);
  void finish(Nodes &Into, std::string Before);
  void readStatement(const clang::Stmt *Code, Nodes &Into);
  /// \p Code ends the body of a loop, so it may have a `continue`.
  void readBody(Statements Code, Nodes &Into);

  void readDeclarations(const clang::DeclStmt &Declarations, Nodes &Into);
  /// Returns false unless the variable only names a value.
  bool readDefinition(const clang::VarDecl &Variable, const std::string &Text,
                      size_t NameAt);
  bool isPlainArray(const clang::VarDecl &Variable) const;
  /// The offsets are of its name and of Evaluator::CurrentText in its
  /// statement.
  void readLocal(const clang::VarDecl &Variable, size_t NameAt, size_t TextAt);
  void claimName(const clang::VarDecl &Variable, const clang::Stmt *Code);
  /// What can be known of the locals only once the whole nest is read.
  void finishLocals();
  void readPrivateClauses();
  bool isLiveAfterNest(const clang::VarDecl &Variable) const;

  void readLoop(const clang::ForStmt &Loop, Nodes &Into);
  /// The counter that \p Loop starts, and its first value.
  std::pair<const clang::VarDecl *, const clang::Expr *>
  readStart(const clang::ForStmt &Loop) const;
  void readStep(const clang::ForStmt &Loop, const clang::VarDecl *Counter,
                Node &Into);
  /// Returns whether the header's text is right wherever the loop is moved.
  bool readBounds(const clang::ForStmt &Loop, const clang::VarDecl *Counter,
                  llvm::ArrayRef<Polynomial> Firsts, Node &Into);
  /// Adds what is at least 0 if \p Test comes out as \p Holds. Returns false if
  /// that takes more than linear conditions.
  bool addConditions(const clang::Expr *Test, bool Holds,
                     std::vector<Polynomial> &Conditions);
  void limitTestedValues();
  /// Reads `if (...) ...`, or `if (...) continue;` and the \p Rest of its loop,
  /// as a node. Returns false if it cannot be one.
  bool readTest(const clang::Stmt *Code, std::optional<Statements> Rest,
                Nodes &Into);

  clang::ASTContext &Ast;
  const clang::SourceManager &Sources;
  LoopSite Site;
  llvm::ArrayRef<const clang::ForStmt *> Loops;
  Nest &Result;
  Options With;
  /// Of the block that is being read.
  bool HasInnerLoops = false;
  VariableUses InFunction;
  VariableUses InNest;
  VariableSet Changed;
  Evaluator Values;
  llvm::StringRef File;
  /// The end of the text that has been read.
  const char *Cursor = nullptr;
  /// Those of definitions, which go to the next statement.
  std::string Comments;
  std::vector<SymbolId> OpenLoops;
  std::vector<size_t> OpenTests;
  size_t NumTests = 0;
  std::vector<std::pair<llvm::StringRef, std::vector<SymbolId>>> LoopsOfLocals;
  std::multimap<const clang::VarDecl *, SymbolId> Counters;
  std::multimap<const clang::VarDecl *, size_t> Definitions;
  std::set<size_t> ReadByDefinitions;
  /// See Directives::Private.
  std::set<llvm::StringRef> Private;
};

/// Whether it has a `continue` that is not within a loop of its own.
bool continues(const clang::Stmt *Code);

} // namespace loopreport::rewrite

#endif // LOOPREPORT_TOOLS_REWRITE_NESTREADER_H
