//===- Stream.h - How a loop accesses memory --------------------*- C++ -*-===//
//
// A stream is the loads and stores of one loop that move together through one
// array. The plugin, the reader of machine code and the report all describe it
// with BasicStream, and differ only in how they refer to a position and a loop.
//
//   double In[100][100], Out[100];     Stream    Kind      Step  Step in J
//   for (J = 0; J < 100; ++J)          In[I][J]  Constant  800   8
//     for (I = 0; I < 100; ++I)        Out[I]    Unit      8     0
//       Out[I] += In[I][J];
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_FACTS_STREAM_H
#define LOOPREPORT_PASSES_FACTS_STREAM_H

#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

namespace loopreport::facts {

/// How a stream's address changes from one iteration to the next.
enum class StreamKind : uint8_t {
  Invariant,
  /// By a step that leaves no byte untouched.
  Unit,
  /// By a longer step that the compiler knew.
  Constant,
  /// By a fixed step that is set at run time.
  Unknown,
  /// By no fixed step.
  Indirect,
};

inline bool isStrided(StreamKind Kind) {
  return Kind != StreamKind::Invariant && Kind != StreamKind::Unit;
}

/// How far a stream moves in one iteration of a loop around its own.
template <typename LoopT> struct OuterStep {
  LoopT Loop = {};
  /// Without its sign; absent unless it is a known constant.
  std::optional<uint64_t> Bytes;
};

template <typename PositionT, typename LoopT = PositionT> struct BasicStream {
  StreamKind Kind = StreamKind::Constant;
  /// Its first access.
  PositionT Where = {};
  /// Per source iteration, without its sign; 0 if unknown or invariant. Where
  /// only machine code is known, an element may be a whole vector.
  uint64_t StepBytes = 0;
  uint32_t ElementBytes = 0;
  bool Stores = false;
  /// For a strided stream, the nearest enclosing loop in which it is unit.
  std::optional<LoopT> UnitIn;
  /// How many of its loop's unit streams are not unit or invariant in UnitIn.
  uint32_t Spoils = 0;
  /// Its base object. Streams of one loop that start from the same pointer have
  /// the same number, from 1; 0 if the pointer is unknown or varies.
  uint32_t Object = 0;
  /// That of a global, or with full debug information of any variable.
  std::string ObjectName;
  /// The nearest loop first. Where only machine code is known, these are per
  /// trip of the enclosing loop, which may be unrolled.
  std::vector<OuterStep<LoopT>> OuterSteps;

  /// The same stream at \p NewWhere, with each loop replaced by the optional
  /// that \p TranslateLoop gives for it. A loop that gets none is left out.
  template <typename NewPositionT, typename Translator>
  auto translate(NewPositionT NewWhere, Translator TranslateLoop) const {
    using NewLoopT = std::invoke_result_t<Translator, LoopT>::value_type;
    BasicStream<NewPositionT, NewLoopT> New{
        Kind,       std::move(NewWhere),
        StepBytes,  ElementBytes,
        Stores,     UnitIn ? TranslateLoop(*UnitIn) : std::nullopt,
        Spoils,     Object,
        ObjectName, {}};
    for (const OuterStep<LoopT> &Outer : OuterSteps)
      if (std::optional<NewLoopT> Loop = TranslateLoop(Outer.Loop))
        New.OuterSteps.push_back({std::move(*Loop), Outer.Bytes});
    return New;
  }
};

/// One load or store whose address steps evenly. A probe measures its step as
/// the program runs.
template <typename PositionT> struct BasicProbedStream {
  PositionT Where = {};
  uint32_t Bytes = 0;
  bool Stores = false;
  /// Whether the compiler did not know the step.
  bool SetAtRunTime = false;
};

} // namespace loopreport::facts

#endif // LOOPREPORT_PASSES_FACTS_STREAM_H
