//===- Callers.h - Following time to the user's own line --------*- C++ -*-===//
//
// A sample's stack is read as the source has it, with the inlined calls:
//
//   __unguarded_partition   stl_algo.h:1870     the loop
//   __introsort_loop        stl_algo.h:1919
//   std::sort               stl_algo.h:4853     what the user called
//   rank                    app.cpp:12          the caller
//
// The caller of a loop or function is the first frame after it that is the
// user's.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REPORT_CALLERS_H
#define LOOPREPORT_TOOLS_REPORT_CALLERS_H

#include "tools/report/Frames.h"

#include <map>

namespace loopreport::report {

class CallerTally {
public:
  CallerTally(const Frames &Code, const Inventory &Loops)
      : Code(Code), Loops(Loops) {}

  void add(CallStack Stack, uint64_t Ns, bool IsWaiting);

  std::vector<Caller> callersOfFunction(uint32_t Function) const;
  std::vector<Caller> callersOfLoop(uint32_t Row, const Counters &Counted);
  /// Without their shares of the time.
  std::vector<LibraryCall> libraryCalls() const;

private:
  struct Level {
    const SourceFrame *Source;
    /// Null for one that only the facts of a loop give.
    const FrameInfo *Frame;
    bool IsUsers;
  };
  using Levels = std::vector<Level>;
  /// By file, line and function.
  using Callers =
      std::map<std::tuple<std::string, uint32_t, std::string>, Caller>;
  /// Time with no line of the user's, by the functions of libraries that are on
  /// its stack in the user's module, innermost first.
  using ByChain = std::map<std::vector<uint32_t>, Caller>;

  void addLevels(CallStack Stack, Levels &Into) const;
  /// The function of that copy of a loop, and the calls that inlined it.
  Levels levelsOf(uint32_t CopyIndex);
  /// The index of the first after \p From that is the user's, or the size.
  static size_t nextOfUser(llvm::ArrayRef<Level> Stack, size_t From);
  Caller &entryFor(Callers &Known, llvm::ArrayRef<Level> Stack,
                   size_t At) const;
  std::string nameOf(const Level &Called) const;
  void addLibraryTime(llvm::ArrayRef<Level> Stack, uint64_t Ns);
  static void addUnclaimed(ByChain &Into, llvm::ArrayRef<Level> Stack,
                           uint64_t Ns);
  void noteBindings(llvm::ArrayRef<Level> Stack);
  /// Empty if none of those functions was seen to lead to one of the user's.
  Caller boundBy(llvm::ArrayRef<uint32_t> Chain) const;

  const Frames &Code;
  const Inventory &Loops;
  std::map<uint32_t, Callers> OfFunctions;
  std::map<uint32_t, Callers> OfLoops;
  std::map<uint32_t, std::vector<SourceFrame>> OfCopies;
  /// By what is called, too.
  std::map<std::string, Callers> InLibraries;
  ByChain Unclaimed;
  std::map<uint32_t, ByChain> UnclaimedOfLoops;
  /// For each such function, the user's functions that it was seen to lead to.
  std::map<uint32_t, std::map<std::string, Location>> LeadsTo;
};

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_CALLERS_H
