//===- Simulator.h - What a trace does to the hardware ----------*- C++ -*-===//
//
// Takes the records of each thread through models of the caches, the branch
// predictor and the store buffer, and keeps the totals of each instruction.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_EXPLAIN_SIMULATOR_H
#define LOOPREPORT_TOOLS_EXPLAIN_SIMULATOR_H

#include "tools/explain/BranchPredictor.h"
#include "tools/explain/Caches.h"
#include "tools/explain/Code.h"
#include "tools/explain/Sharing.h"
#include "tools/explain/Snapshot.h"
#include "tools/explain/StoreBuffer.h"

#include <map>

namespace loopreport::explain {

struct BlockCounts {
  uint64_t Executions = 0;
  uint64_t Mispredictions = 0;
  /// By the lead thread, and its count of instructions at the last of them.
  uint64_t LeadExecutions = 0;
  uint64_t LastLeadTime = 0;
};

class Simulator {
public:
  /// \p Blocks may grow between calls. \p Caches has L1 and L2 at least.
  Simulator(const Snapshot &Paused, const std::vector<Block> &Blocks,
            llvm::ArrayRef<CacheLevel> Caches);

  /// Takes one turn of a thread. Returns the instructions in it.
  uint64_t consume(uint32_t Thread, llvm::ArrayRef<uint64_t> Records);

  /// By index of block; it may lack the last ones, which have not run.
  std::vector<BlockCounts> counts() const;
  uint64_t leadInstructions() const { return Cores.front()->Instructions; }
  /// Roughly how long those would take untraced.
  uint64_t leadNs() const;
  /// How many lines of memory the trace has reached for the first time, as far
  /// as the model can tell.
  uint64_t newLines() const;

  /// Ends the trace. The plugin's own counters are left out.
  std::vector<format::TracedAccess> finish();

private:
  static constexpr uint32_t NoBlock = UINT32_MAX;

  struct Site {
    Operand Recorded;
    uint64_t LastAddress = 0;
    /// The lead of Totals.Step in a majority vote.
    uint64_t Votes = 0;
    /// Totals.Count when its range of addresses last grew.
    uint64_t CountAtGrowth = 0;
    /// The mapping in which that happened.
    Mapping Mapped = {};
    bool IsCounter = false;
    format::TracedAccess Totals = {};
  };

  struct BlockState {
    BlockCounts Counts;
    BranchPredictor::Bias Branch;
    uint64_t Address = 0;
    uint64_t End = 0;
    uint32_t Instructions = 0;
    Block::Ending Ends = Block::Ending::Other;
    llvm::SmallVector<Site *, 4> Sites;
  };

  struct Core {
    CoreCaches Caches;
    uint64_t ThreadPointer = 0;
    BranchPredictor Branches = {};
    StoreBuffer Stores = {};
    uint64_t Instructions = 0;
    /// The block that ran last.
    uint32_t Previous = NoBlock;
  };

  void addNewBlocks();
  void predictArrival(Core &On, uint32_t Index);
  void simulate(Core &On, Site &Source, const uint64_t *Words);
  void access(Core &On, Site &Source, uint64_t Address, uint32_t Bytes);
  /// Returns false for an address that is in none of the program's memory.
  bool widenRange(Site &Source, uint64_t Address, uint32_t Bytes);

  const Snapshot &Paused;
  const std::vector<Block> &Blocks;
  std::vector<std::unique_ptr<Core>> Cores;
  std::optional<Sharing> SharedLines;
  std::vector<BlockState> States;
  /// By instruction, and by whether it stores: `rep movs` has two.
  std::map<std::pair<uint64_t, uint32_t>, Site> Sites;
  uint64_t LinesPastRanges = 0;
};

} // namespace loopreport::explain

#endif // LOOPREPORT_TOOLS_EXPLAIN_SIMULATOR_H
