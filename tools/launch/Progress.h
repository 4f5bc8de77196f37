//===- Progress.h - How far a long job has got ------------------*- C++ -*-===//
//
// A line that a terminal shows in place, and a log gets now and then:
//
//   loopreport: gather: built 243/243, launched 340/1,701; 1 min 20 s left
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_LAUNCH_PROGRESS_H
#define LOOPREPORT_TOOLS_LAUNCH_PROGRESS_H

#include "llvm/ADT/Twine.h"

#include <chrono>
#include <optional>

namespace loopreport::launch {

class Progress {
public:
  Progress();
  Progress(const Progress &) = delete;
  Progress &operator=(const Progress &) = delete;
  ~Progress() { clear(); }

  /// IsLeast means that SecondsLeft is a lower bound.
  void show(const llvm::Twine &Done, std::optional<double> SecondsLeft,
            bool IsLeast = false);
  /// Prints `loopreport: Message` on a line of its own.
  void say(const llvm::Twine &Message);
  void clear();

  /// Whether show() prints. say() always does.
  bool Wanted = true;

private:
  bool InPlace;
  bool Showing = false;
  bool HasEstimated = false;
  std::chrono::steady_clock::time_point Next;
};

} // namespace loopreport::launch

#endif // LOOPREPORT_TOOLS_LAUNCH_PROGRESS_H
