//===- Facts.h - What the compiler knew about a function's loops -*- C++ -*-==//
//
// The payload of a format::FactsRecord. The plugin fills these structures and
// `loopreport` reads them back; nothing here depends on LLVM's IR.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_FACTS_FACTS_H
#define LOOPREPORT_PASSES_FACTS_FACTS_H

#include "passes/facts/Position.h"
#include "passes/facts/Stream.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace loopreport::facts {

/// The sum of coefficient x counter, keyed by the counter's index in its
/// function. An empty formula is an exact zero.
using Formula = std::map<uint32_t, int64_t>;

/// The narrowest vector registers, and the unit of scalable ones.
inline constexpr unsigned LeastVectorBits = 128;

struct SourceFile {
  /// Absolute where the compiler knew its directory; any bytes.
  std::string Path;
  /// The checksum of the text that was compiled, in lower-case hex; empty if
  /// unknown.
  std::string MD5;
};

struct Region {
  uint32_t File = 0;
  uint32_t First = 0;
  uint32_t Last = 0;
};

/// Why the loop vectorizer did what it did.
struct Remark {
  std::string Name; ///< LLVM's, such as "CantReorderFPOps" or "Vectorized".
  std::string Message;
  Site Where; ///< Often the offending instruction, not the loop.
};

using Stream = BasicStream<Site>;

/// Memory streams by their step per source iteration.
struct Strides {
  uint32_t Invariant = 0;
  uint32_t Unit = 0;
  uint32_t Constant = 0;
  uint32_t Unknown = 0;
  uint32_t Indirect = 0;

  /// Those that are neither invariant nor unit.
  uint32_t strided() const { return Constant + Unknown + Indirect; }
};

enum class VersionKind : uint8_t {
  Scalar,    ///< Not widened by the loop vectorizer.
  Vector,    ///< The vectorizer's main body.
  Epilogue,  ///< Its narrower second body.
  Remainder, ///< What a vector or unrolled body leaves over.
  Fallback,  ///< Runs only when the vectorizer's run-time checks fail.
  Peeled,    ///< Iterations moved out of a loop that still exists.
  Unrolled,  ///< Fully unrolled: has iterations, but its work is the parent's.
  LibraryCall, ///< Turned into memset, memcpy or memmove.
  Deleted,     ///< No code is left.
};

/// Whether a version of this kind has instructions that count as its own.
inline bool hasOwnCode(VersionKind Kind) {
  using enum VersionKind;
  return Kind != Unrolled && Kind != LibraryCall && Kind != Deleted;
}

enum class Vectorizer : uint8_t { None, Loop, SLP, Intrinsics };

/// One piece of code that the compiler made of a loop.
struct Version {
  VersionKind Kind = VersionKind::Scalar;
  /// A remainder that also runs whole entries when run-time checks fail.
  bool AlsoFallback = false;
  /// The discriminator of its instructions; format::NoTag if it has none.
  uint32_t Tag = 0;
  /// Source iterations in one pass through the code; 0 if unknown.
  uint64_t IterationsPerTrip = 0;
  /// The loop vectorizer's factor, else the most lanes of one instruction.
  uint32_t Lanes = 1;
  /// Whether Lanes, and IterationsPerTrip if the loop vectorizer made it, are
  /// those of vectors of LeastVectorBits, and grow with the CPU's.
  bool Scalable = false;
  Vectorizer VectorizedBy = Vectorizer::None;

  /// Work in one pass through every block of the version.
  uint64_t StaticFlops = 0;
  uint64_t StaticBytes = 0;
  /// Absent for a version that was not a loop when the vectorizer ran.
  std::optional<uint64_t> Paths;
  std::optional<Strides> Streams;
  /// Streams counts these two. The first has the invariant and unit ones, and
  /// is empty in the facts of release 0.1.0.
  std::vector<Stream> Contiguous;
  std::vector<Stream> Strided;

  /// Absent where the count cannot be exact, and all absent without counters.
  std::optional<Formula> Iterations;
  std::optional<Formula> Flops;
  std::optional<Formula> IntOps;
  std::optional<Formula> Bytes;

  /// Lists and counts a stream.
  void add(Stream Added);
};

/// One copy of a source loop in a function: its own loop, or an inlined one.
struct Loop {
  /// The same for every copy, in every build. It hashes the file's base name,
  /// so loops of two files with one name can share it.
  std::string Id;
  Site Where;
  /// The demangled function in whose source the loop stands.
  std::string SourceFunction;
  /// The loop's place among those of SourceFunction, from 1.
  uint32_t Ordinal = 0;
  /// The calls through which this copy was inlined, innermost first.
  std::vector<Site> InlinedAt;
  /// For a loop of a system header, the user's line that it was inlined into.
  std::optional<Site> UserSite;
  /// The enclosing loop, as an index into Function::Loops.
  std::optional<uint32_t> Parent;
  /// The loop's own lines first, then those inlined into it.
  std::vector<Region> Regions;

  /// Entries and Iterations are both set or both absent. They, and the
  /// iterations of the versions, hold only for a run in which InexactRuns comes
  /// to 0. WhyUncounted says why they are absent or do not hold.
  std::optional<Formula> Entries;
  std::optional<Formula> Iterations;
  Formula InexactRuns;
  std::string WhyUncounted;

  std::vector<Remark> Remarks;
  /// Empty only for a copy that was proved never to run.
  std::vector<Version> Versions;
};

/// A record with an empty Symbol lists loops of which no copy is left in their
/// translation unit. It says nothing of a loop that another record describes.
struct Function {
  std::string Symbol;
  /// Such as "clang version 19.1.7", and "O2".
  std::string Compiler;
  std::string OptLevel;
  std::string TargetCPU;
  /// The flags that are known to be on: all that GCC lists, or those that
  /// Clang's IR shows.
  std::string Flags;
  /// 0 if unknown, or if its vectors are scalable.
  uint32_t TargetVectorBits = 0;
  uint32_t NumCounters = 0;
  /// What formulas take each counter to be is its value over its step. It may
  /// be empty, if all steps are 1.
  std::vector<uint32_t> Steps;
  std::vector<SourceFile> Files;
  /// A parent comes before its children.
  std::vector<Loop> Loops;
};

using ProbedStream = BasicProbedStream<SourcePosition>;

/// What the compiler knew of a probe. The runtime copies it into the profile,
/// beside what the probe measured.
struct Probe {
  /// The loop's, and the path of its file.
  std::string Id;
  std::string File;

  /// For instances: one for each format::StreamRecord, and whether the loop has
  /// others that cannot be watched.
  std::vector<ProbedStream> Streams;
  bool MissesStreams = false;

  /// For a replay: the version, and why it is not replayed, if it is not.
  VersionKind Kind = VersionKind::Scalar;
  uint64_t IterationsPerTrip = 0;
  std::string Refusal;
};

/// The name of each value in payloads and reports: "vector", "library-call".
llvm::StringRef name(VersionKind Kind);
llvm::StringRef name(Vectorizer Vectorizer);
llvm::StringRef name(StreamKind Kind);

/// Whether a file belongs to the compiler or to an installed library.
bool isSystemHeader(llvm::StringRef Path);

std::string encode(const Function &Facts);

/// Fails unless every file, parent and counter index is in range.
llvm::Expected<Function> decode(llvm::StringRef Payload);

std::string encode(const Probe &Facts);
/// Returns whether every field has the right type.
bool decode(llvm::StringRef Payload, Probe &Probe);

} // namespace loopreport::facts

#endif // LOOPREPORT_PASSES_FACTS_FACTS_H
