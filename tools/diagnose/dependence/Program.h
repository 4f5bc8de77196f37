//===- Program.h - The sources of a report, read on demand ------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_DIAGNOSE_DEPENDENCE_PROGRAM_H
#define LOOPREPORT_TOOLS_DIAGNOSE_DEPENDENCE_PROGRAM_H

#include "tools/diagnose/dependence/Effects.h"
#include "tools/report/Source.h"

namespace loopreport::dependence {

/// Two variables of a function that lead to the same memory in some call.
struct Overlap {
  VariableId First = 0;
  VariableId Second = 0;
  /// Whether they start at the same element.
  bool InPlace = false;

  bool isBetween(VariableId Left, VariableId Right) const {
    return std::minmax(First, Second) == std::minmax(Left, Right);
  }
  auto operator<=>(const Overlap &) const = default;
};

class Program {
public:
  Program(const report::Report &Whole, report::Sources &Text);

  /// Null if the file is missing, has changed, or has no function there.
  const Effects *effectsAt(const report::Location &Where);
  /// The overlaps that the visible callers and pointer assignments show.
  llvm::ArrayRef<Overlap> overlapsIn(const Effects &Body);
  /// The file has no tokens if it is missing or has changed since the build.
  const SourceFile &file(llvm::StringRef Path);

private:
  SourceFile &read(llvm::StringRef Path);
  llvm::ArrayRef<llvm::StringRef> linesOf(llvm::StringRef Path);
  std::vector<std::string> includesOf(llvm::StringRef Path);
  const Effects &effects(const Function &Owner);
  std::vector<const Function *> callersOf(const Function &Callee);
  void addOverlaps(const Effects &Body, const Effects &Caller,
                   const CallSite &Call, std::vector<Overlap> &Found);

  const report::Report &Whole;
  report::Sources &Text;
  std::vector<std::string> UserFiles;
  /// Headers without code, of which the compiler recorded nothing.
  llvm::StringMap<std::pair<std::unique_ptr<llvm::MemoryBuffer>,
                            llvm::SmallVector<llvm::StringRef, 0>>>
      Headers;
  llvm::StringMap<std::unique_ptr<SourceFile>> Files;
  llvm::StringSet<> Linked;
  std::map<const Function *, Effects> Bodies;
  std::map<const Effects *, std::vector<Overlap>> Overlaps;
  unsigned CallDepth = 0;
};

} // namespace loopreport::dependence

#endif // LOOPREPORT_TOOLS_DIAGNOSE_DEPENDENCE_PROGRAM_H
