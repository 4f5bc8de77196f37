//===- Figures.h - What the machine code of a loop says ---------*- C++ -*-===//
//
// Plain data, the same for every instruction set. A trip is one pass through
// the code; it may do several source iterations.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_MACHINE_FIGURES_H
#define LOOPREPORT_TOOLS_MACHINE_FIGURES_H

#include "passes/facts/Position.h"
#include "passes/facts/Stream.h"

#include "llvm/ADT/StringRef.h"

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace loopreport::machine {

/// An instruction can be of several classes.
enum class InstructionClass : uint8_t {
  Load,
  Store,
  /// Accesses to a fixed slot of the frame: spills, and variables that are not
  /// kept in registers. Walking an array on the stack does not count.
  StackLoad,
  StackStore,
  VectorLoad,
  /// A vector load that neither its opcode nor its address shows to be aligned.
  UnalignedLoad,
  /// A vector load whose address is known, and is not a multiple of its size.
  MisalignedLoad,
  FpAdd,
  FpMultiply,
  Fma,
  /// An add of a product that nothing else uses.
  Fusable,
  /// Divides, square roots and reciprocals.
  ExpensiveFp,
  /// Between float and double.
  FpConversion,
  PackedInteger,
  /// VNNI and the like.
  DotProduct,
  /// AMX.
  Matrix,
  /// Arithmetic and moves in general registers, less what steps and tests the
  /// loop's own counters and pointers.
  ScalarInteger,
  IntegerDivide,
  /// Also inserts, extracts, and broadcasts from a register.
  Shuffle,
  /// A shuffle that the model gives one port.
  SinglePort,
  Gather,
  Scatter,
  Masked,
  Branch,
  Call,
};
inline constexpr std::array<llvm::StringLiteral, 25> InstructionClassNames = {
    "loads",
    "stores",
    "stack_loads",
    "stack_stores",
    "vector_loads",
    "unaligned_loads",
    "misaligned_loads",
    "fp_adds",
    "fp_multiplies",
    "fmas",
    "fusable",
    "expensive_fp",
    "fp_conversions",
    "packed_integer",
    "dot_products",
    "matrix",
    "scalar_integer",
    "integer_divides",
    "shuffles",
    "single_port",
    "gathers",
    "scatters",
    "masked",
    "branches",
    "calls"};

/// One instruction, as evidence. Its position is the user's line, also for an
/// intrinsic.
struct InstructionLocation : facts::SourcePosition {
  uint64_t Address = 0;
  std::string Mnemonic;
};

struct Tally {
  uint32_t Count = 0;
  InstructionLocation First;
};

struct Call {
  /// Demangled; empty for a call through a pointer.
  std::string Callee;
  InstructionLocation At;
  /// False if a trip can bypass the call, as with the `sqrt` that only sets
  /// errno.
  bool OnMainPath = false;
};

struct IntegerDivision {
  InstructionLocation At;
  /// The width of its operands.
  uint32_t Bits = 0;
  /// Whether nothing in the loop computes or loads a new divisor.
  bool InvariantDivisor = false;
  bool OnMainPath = false;
  /// The next instruction, which takes the samples that wait for it.
  uint64_t NextAddress = 0;
};

/// Data that one trip computes from what an earlier one did.
struct Recurrence {
  /// Its slowest instruction.
  InstructionLocation At;
  bool Floating = false;
  /// Whether the value is carried in whole vectors.
  bool Packed = false;
  /// '+' or '*' if it only accumulates, so that its order could change; '<' for
  /// a minimum or maximum; otherwise 0.
  char Reduction = 0;
  /// Whether it passes through a store and a load.
  bool ThroughMemory = false;
  /// Whether a load's address rests on what it loaded before, as in a list.
  bool ChasesPointers = false;
};

/// Where the source has one load or store of a stream.
struct AccessSite : facts::SourcePosition {
  bool Stores = false;
  /// Whether the instruction also computes, and so may have the position of an
  /// operator.
  bool Computes = false;
  /// The user's calls that it was inlined through, the innermost first.
  std::vector<facts::SourcePosition> Calls = {};
};

/// A load, in every trip, of an integer or a pointer that the loop does not
/// store to.
struct Reload {
  /// What the value is part of.
  enum class Use : uint8_t { Bound, Address };

  InstructionLocation At;
  Use For = Use::Bound;
  uint32_t Bytes = 0;
};

/// A stream of the machine code, which names each enclosing loop by its
/// Figures::Address. In unrolled code, several may be one stream of the source.
struct Stream : facts::BasicStream<InstructionLocation, uint64_t> {
  /// The address of each of its loads and stores, in rising order.
  std::vector<uint64_t> Instructions;
  /// One for each of Instructions.
  std::vector<AccessSite> Sites;
  /// How far it moves in one trip, with its sign; absent unless that is a
  /// constant.
  std::optional<int64_t> TripBytes;
  /// Where the global named ObjectName starts; 0 if another module may define
  /// it.
  uint64_t ObjectAddress = 0;
  /// The pointer that its address starts from, and the one that that was loaded
  /// through, as its function numbers unknowns; empty if there is no telling.
  std::vector<uint32_t> Pointers;
  /// The variables that hold those pointers, by the debug information.
  std::vector<std::string> Variables;
};

/// Changes to the code whose effect the model can estimate. The first four give
/// the projected speed-ups.
enum class Change : uint8_t {
  NoScalarInteger,
  /// Loads and stores stay as they are.
  ArithmeticVectorized,
  FullyVectorized,
  ArithmeticOnly,
  /// No trip waits for an earlier one.
  NoChain,
  /// Each floating-point divide by an invariant is a multiply.
  HoistedReciprocals,
  Fused,
  NoFpConversions,
  /// Each gather or scatter is a plain load or store.
  NoGathers,
  NoStackTraffic,
  NoSinglePort,
  /// Each integer divide is a multiply and a shift.
  NoIntegerDivide,
  /// In straight code, no store may change what another pointer leads to.
  NoOverlap,
};
inline constexpr size_t NumChanges = 13;
inline constexpr std::array<llvm::StringLiteral, 4> ProjectionNames = {
    "no_scalar_integer", "arithmetic_vectorized", "fully_vectorized",
    "arithmetic_only"};

/// A trip along the main path, with its data in L1 and its callees left out.
struct Estimate {
  /// LLVM's name for the CPU.
  std::string Cpu;
  /// The greater of the next two.
  double Cycles = 0;
  double ThroughputCycles = 0;
  double ChainCycles = 0;
  /// What sets ThroughputCycles: "dispatch", or LLVM's name for some ports.
  std::string Resource;
  /// The same in plain words, such as "loads" or "divides".
  std::string ResourceUse;
  /// What sets ChainCycles, unless that is only the loop's counter.
  std::optional<Recurrence> Chain;
  /// The speed-up from each Change; at least 1.
  std::array<double, NumChanges> Speedups = {};

  bool chainBound() const { return Chain && ChainCycles > ThroughputCycles; }
  /// What sets Cycles, in plain words.
  llvm::StringRef limit() const {
    if (ChainCycles <= ThroughputCycles)
      return ResourceUse;
    return Chain ? "a dependency chain" : "its counter";
  }
  double speedup(Change Change) const {
    return Speedups[static_cast<size_t>(Change)];
  }
};

/// The figures of a loop's own instructions, without those of inner loops or of
/// the plugin's counters.
struct Figures {
  uint64_t Address = 0;
  uint32_t Instructions = 0;
  /// Only the classes that occur.
  std::map<InstructionClass, Tally> Mix;

  /// Of those, and of the loads and stack loads in Mix, the ones on the main
  /// path.
  uint32_t MainInstructions = 0;
  uint32_t MainLoads = 0;
  uint32_t MainStackLoads = 0;
  /// For a function's body, the share of its samples that are on that path.
  double MainShare = 1;

  /// Arithmetic, loads and stores of data; the packed ones among them; and the
  /// bits that they all use.
  uint32_t Packable = 0;
  uint32_t Packed = 0;
  uint64_t BitsUsed = 0;
  /// The width of its widest packed instruction; 0 if it has none.
  uint32_t WidestBits = 0;
  /// The narrowest element in its floating-point arithmetic; 0 if it has none.
  uint32_t FpLaneBits = 0;
  /// For each format::laneView, a bit for each vector register that holds only
  /// such floating-point data.
  std::array<uint32_t, 4> FpRegisters = {};
  /// Whether it has SSE or x87 arithmetic, and nothing that needs AVX.
  bool Baseline = false;

  /// By address, the floating-point operations that each instruction does, in
  /// all its lanes. Only for a run.
  std::vector<std::pair<uint64_t, uint32_t>> Flops;
  /// What the code of a loop without facts shows; 0 if it is not clear.
  uint32_t IterationsPerTrip = 0;

  /// False for straight code, such as a peeled iteration.
  bool Repeats = false;
  bool Innermost = true;
  /// Whether it pauses, and does little else but test memory.
  bool Spins = false;
  /// Its ways out, less those that end the program or throw. In an unrolled
  /// loop one test can be several.
  std::vector<InstructionLocation> Exits;
  /// Those of Exits whose test rests on data that the loop loads or computes.
  std::vector<InstructionLocation> DataExits;
  /// The branches that leave it only to end the program or to throw.
  std::vector<InstructionLocation> Checks;
  /// The branches that choose between its paths.
  std::vector<InstructionLocation> Forks;
  std::vector<Call> Calls;
  std::vector<IntegerDivision> Divisions;
  /// On the main path; the longest first.
  std::vector<Recurrence> Recurrences;
  std::vector<Reload> Reloads;
  /// Its narrowest store of an integer or a pointer outside the frame.
  std::optional<InstructionLocation> IntegerStore;
  /// Its first access that takes short, even steps by an index that is worked
  /// out in 32 bits or fewer.
  std::optional<InstructionLocation> NarrowlyIndexed;
  /// What straight code does on its main path because a store may alias: see
  /// Overlaps.h.
  Tally LoadedAgain;
  Tally StoredSingly;
  /// Without the fixed slots of the frame, constants and jump tables. Straight
  /// code has none.
  std::vector<Stream> Streams;

  /// Either Model or WhyNoModel is set.
  std::optional<Estimate> Model;
  std::string WhyNoModel;

  uint32_t count(InstructionClass Class) const {
    auto Found = Mix.find(Class);
    return Found == Mix.end() ? 0 : Found->second.Count;
  }
};

/// One instruction of a listing.
struct Line {
  InstructionLocation At;
  std::string Text;
  /// Whether other code stands between it and the line before.
  bool AfterGap = false;
  bool IsTarget = false;
  /// The samples at the instruction, and in the function that it calls.
  uint64_t Samples = 0;
  /// From the model, for the main path. Pressure is its part of
  /// Estimate::ThroughputCycles.
  std::optional<double> Latency;
  std::optional<double> Pressure;
  /// Such as "spill", "chain" and "gather".
  std::vector<llvm::StringRef> Notes;
};

} // namespace loopreport::machine

#endif // LOOPREPORT_TOOLS_MACHINE_FIGURES_H
