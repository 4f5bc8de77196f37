//===- BranchPredictor.h - A model of a branch predictor --------*- C++ -*-===//
//
// Like the TAGE predictors of current cores, it keeps tables for several
// lengths of history, and the longest history that has been seen before gives
// the prediction. An entry holds the block that came next, so it serves
// indirect jumps as well as branches.
//
// A real predictor may learn more or less than this one. The report therefore
// blames a branch only if the loop also takes the time that the misses cost.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_EXPLAIN_BRANCHPREDICTOR_H
#define LOOPREPORT_TOOLS_EXPLAIN_BRANCHPREDICTOR_H

#include "runtime/ExplainFormat.h"
#include "runtime/support/Hash.h"

#include <array>
#include <vector>

namespace loopreport::explain {

class BranchPredictor {
public:
  struct Entry {
    uint32_t Target = 0;
    uint16_t Tag = 0;
    uint8_t Confidence = 0;
  };

  /// What is known of one branch whatever the history.
  struct Bias {
    Entry Usual;
    /// How often in a row it has gone there.
    uint32_t Run = 0;
  };

  /// Returns whether it foresaw that block \p From went on to \p Target, and
  /// learns from that. \p Outcome is the one or few bits that the history gets.
  bool predict(uint32_t From, Bias &Known, uint32_t Target, unsigned Outcome,
               unsigned OutcomeBits) {
    bool AsUsual = Known.Usual.Target == Target;
    bool Foreseen = AsUsual;
    if (Known.Run < SettledRun)
      Foreseen = consultTables(From, AsUsual, Target);
    Known.Run = AsUsual ? std::min(Known.Run + 1, SettledRun) : 0;
    train(Known.Usual, Target);
    History = History << OutcomeBits | Outcome;
    return Foreseen;
  }

private:
  static constexpr std::array<unsigned, 5> HistoryLengths = {4, 10, 24, 56,
                                                             128};
  static constexpr uint32_t TableEntries = 4096;
  /// No history tells where a longer run ends, and skipping the tables for it
  /// makes most branches cheap to simulate.
  static constexpr uint32_t SettledRun = 128;
  static constexpr uint8_t FullConfidence = 3;

  static void train(Entry &Learner, uint32_t Target) {
    if (Learner.Target == Target)
      Learner.Confidence += Learner.Confidence < FullConfidence;
    else if (Learner.Confidence != 0)
      --Learner.Confidence;
    else
      Learner.Target = Target;
  }

  bool consultTables(uint32_t From, bool BiasIsRight, uint32_t Target) {
    // The entry of the shortest history that is longer than any which is known.
    Entry *Unknown = nullptr;
    uint16_t UnknownTag = 0;
    bool Foreseen = BiasIsRight;
    for (size_t Table = HistoryLengths.size(); Table-- > 0;) {
      unsigned __int128 Recent = History << (128 - HistoryLengths[Table]);
      uint64_t Hash = format::mixBits(
          rt::fibonacciHash(static_cast<uint64_t>(Recent >> 64), 64) ^
          format::mixBits(static_cast<uint64_t>(Recent) + From));
      Entry &Candidate = Tables[(Table * TableEntries) + (Hash % TableEntries)];
      auto Tag = static_cast<uint16_t>(Hash >> 48);
      if (Candidate.Tag == Tag) {
        Foreseen = Candidate.Target == Target;
        train(Candidate, Target);
        break;
      }
      Unknown = &Candidate;
      UnknownTag = Tag;
    }
    if (!Foreseen && Unknown && Unknown->Confidence-- == 0)
      *Unknown = {Target, UnknownTag, 0};
    return Foreseen;
  }

  unsigned __int128 History = 0;
  std::vector<Entry> Tables =
      std::vector<Entry>(HistoryLengths.size() * TableEntries);
};

} // namespace loopreport::explain

#endif // LOOPREPORT_TOOLS_EXPLAIN_BRANCHPREDICTOR_H
