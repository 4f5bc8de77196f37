//===- Function.h - The loops in one function's code ------------*- C++ -*-===//
//
// The way into this library: it finds the loops, and reads each on request.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_MACHINE_FUNCTION_H
#define LOOPREPORT_TOOLS_MACHINE_FUNCTION_H

#include "tools/machine/Costs.h"
#include "tools/machine/PathAnalysis.h"

namespace loopreport::machine {

struct Range {
  uint64_t Begin = 0;
  uint64_t End = 0;
};

/// Where a loop is. All are addresses.
struct LoopLayout {
  LoopId Parent = NoLoop;
  uint64_t Header = 0;
  /// Without its inner loops.
  std::vector<Range> Own;
  /// Its calls and instructions on data, less the loads and stores of
  /// invariants.
  std::vector<uint64_t> Work;
  /// The branches that exit the loop or, if there are none, its latches.
  std::vector<uint64_t> Tests;
  /// The blocks that control passes just before it, the nearest first.
  std::vector<Range> Approach;
};

/// Arithmetic on data, or a store of data.
struct DataOperation {
  uint64_t Address = 0;
  Operation Does = Operation::Other;
  bool Stores = false;
  uint32_t Lanes = 1;
};

struct AnalysedLoop {
  LoopLayout Where;
  /// The instructions that it names have no source lines yet.
  Figures Code;
  /// 1 unless it is vectorized.
  uint32_t Lanes = 1;
  /// Whether it only repeats a compare-and-swap.
  bool Retries = false;
  uint64_t Paths = 0;
  /// Those on its main path.
  std::vector<DataOperation> Operations;
  /// Only if asked for.
  std::vector<Line> Listing;
};

struct Request {
  const SampleCounts &Samples;
  /// Null, with the reason, if there is no CPU to model.
  Costs *Cpu = nullptr;
  llvm::StringRef WhyNoCpu;
  /// The width that vectorizing would use.
  unsigned VectorBits = 0;
  bool WithListing = false;
};

class Function {
public:
  Function(Isa &Set, const Image &Module, Callees &Called, Range Extent);

  /// The vector width of the oldest CPUs that can run it; 0 if it has no
  /// floating-point or vector code.
  unsigned needsBits() const;
  /// Whether its loops keep nothing in a register from one block to the next
  /// or, if it has none, its statements keep nothing.
  bool isUnoptimized() const;
  /// Each loop comes before those inside it.
  LoopId numLoops() const { return Loops ? Loops->Loops.size() : 0; }

  AnalysedLoop read(LoopId Which, const Request &Request);
  /// Analyses the code outside its loops, from its entry to its ways out.
  /// Absent if that is too long, or if a loop was sampled.
  std::optional<AnalysedLoop> readBody(const Request &Request);
  /// Analyses straight code, such as a peeled iteration.
  AnalysedLoop read(llvm::ArrayRef<Range> Code, const Request &Request);

  /// As in Stream::Pointers, the pointer that the register with that DWARF
  /// number holds at Address or, with an Offset, the one that is stored that
  /// far from where the register points.
  std::optional<SymbolId> pointerAt(uint64_t Address, unsigned Number,
                                    std::optional<int64_t> Offset);
  /// The same for the argument that is passed at that offset in the stack.
  std::optional<SymbolId> pointerInArgument(int64_t Offset);

private:
  std::optional<Value> registerAt(uint64_t Address, Reg Wanted);
  InductionAnalysis &values();
  void addLayout(LoopId Which, const LoopPaths &Paths,
                 LoopLayout &Layout) const;

  Isa &Set;
  const Image &Module;
  Callees &Called;
  ControlFlow Graph;
  std::optional<Nest> Loops;
  std::optional<InductionAnalysis> Values;
};

} // namespace loopreport::machine

#endif // LOOPREPORT_TOOLS_MACHINE_FUNCTION_H
