//===- Rounds.h - Scheduling repeated runs ----------------------*- C++ -*-===//
//
// A machine's speed drifts. If one subject ran ten times and then another, the
// drift would look like a difference between them. So `run --repeat`, `bench`,
// `sweep` and `tune` all run their subjects in rounds, once in each:
//
//   round 0:  [b a] [d c]
//   round 1:  [c d] [a b]
//   round 2:  [d c]
//
// The subjects of a block, shown in brackets, run back to back. Each round is
// planned when the one before it has ended, so a subject can drop out as soon
// as it has failed or has enough runs.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_LAUNCH_ROUNDS_H
#define LOOPREPORT_TOOLS_LAUNCH_ROUNDS_H

#include "tools/launch/Pool.h"

#include "llvm/Support/Error.h"

#include <algorithm>
#include <random>

namespace loopreport::launch {

/// Shuffled gives the blocks, and the subjects of each, a new order each round.
enum class RunOrder : uint8_t { AsPlanned, Shuffled };

/// The blocks of one round.
template <typename Subject> using Round = std::vector<std::vector<Subject>>;

/// Calls Plan with the number of each round, from 0, and then Run for each
/// subject in it. Ends when a plan has no subject, when Run fails, or when a
/// signal interrupts the Pool. EndRound follows each round that was completed.
template <typename Subject>
llvm::Error
runRounds(RunOrder Order,
          llvm::function_ref<Round<Subject>(size_t Number)> Plan,
          llvm::function_ref<llvm::Error(Subject, size_t Number)> Run,
          llvm::function_ref<void()> EndRound = nullptr) {
  std::mt19937_64 Random(std::random_device{}());
  for (size_t Number = 0; !Pool::interruption(); ++Number) {
    Round<Subject> Blocks = Plan(Number);
    std::erase(Blocks, std::vector<Subject>());
    if (Blocks.empty())
      break;
    if (Order == RunOrder::Shuffled) {
      std::ranges::shuffle(Blocks, Random);
      for (std::vector<Subject> &Block : Blocks)
        std::ranges::shuffle(Block, Random);
    }
    for (const std::vector<Subject> &Block : Blocks)
      for (const Subject &Next : Block)
        if (llvm::Error Failure = Run(Next, Number);
            Failure || Pool::interruption())
          return Failure;
    if (EndRound)
      EndRound();
  }
  return llvm::Error::success();
}

} // namespace loopreport::launch

#endif // LOOPREPORT_TOOLS_LAUNCH_ROUNDS_H
