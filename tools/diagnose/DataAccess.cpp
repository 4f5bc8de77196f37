//===- DataAccess.cpp - Findings on loads and stores ----------------------===//

#include "runtime/ProbeFormat.h"
#include "tools/diagnose/Rules.h"
#include "tools/support/Strings.h"

using namespace llvm;
using namespace loopreport::report;
using loopreport::facts::StreamKind;
using loopreport::machine::Change;
using loopreport::machine::InstructionClass;

namespace loopreport::diagnose {
namespace {

/// The stream of a kind that has the best advice; blank if none is detailed.
Stream exampleOf(const RuleContext &C, StreamKind Kind) {
  Stream Best;
  auto Worth = [](const Stream &Stream) {
    return std::tuple(Stream.UnitIn.has_value(),
                      Stream.UnitIn ? Stream.UnitIn->Line : 0,
                      Stream.Where.Line != 0, Stream.StepBytes);
  };
  for (const Stream &Stream : C.Code.Streams)
    if (Stream.Kind == Kind && Worth(Stream) >= Worth(Best) &&
        (Worth(Stream) > Worth(Best) || !Best.ElementBytes))
      Best = Stream;
  return Best;
}

/// What unit strides would gain in the model, which knows nothing of caches.
Figure unitGain(const RuleContext &C, const Stream &Stream) {
  if (!C.Loop.Innermost)
    return std::nullopt;
  if (C.Code.vectorized()) {
    Figure Gain =
        std::max(C.gain(Change::NoGathers), C.gain(Change::NoSinglePort));
    return Gain > 1.0 ? Gain : std::nullopt;
  }
  // An interchange also takes reductions and recurrences out of the inner loop.
  if (Stream.UnitIn && interchangeable(C) && !C.Blocked.Exit &&
      C.Blocked.Call <= CalleeKind::VectorMath)
    return std::max(C.gain(Change::FullyVectorized), C.gain(Change::NoChain));
  if (Stream.UnitIn || Stream.Kind == StreamKind::Indirect || C.Blocked.any())
    return std::nullopt;
  return C.gain(Change::FullyVectorized);
}

Diagnosis strided(const RuleContext &C, const Stream &Stream, uint32_t Streams,
                  StringRef Does, StringRef Otherwise) {
  std::string Message = C.access(Stream) + " " + Does.str();
  if (Streams > 1)
    Message += "; " +
               counted(Streams - 1, "other stream is", "other streams are") +
               " like it";
  Advice Better = Stream.UnitIn ? columnAdvice(C, Stream)
                  : Stream.Kind != StreamKind::Indirect ? columnAdvice(C)
                                                        : "";
  Diagnosis Found{Stream.Where, Message, Better.empty() ? Otherwise : Better,
                  unitGain(C, Stream)};
  addLongStepCost(C, Stream, Found);
  return Found;
}

/// Whether it is vectorized all the same, and a trace found every irregular
/// access in L1. Another order of the data would then gain nothing.
bool looksUpInL1(const RuleContext &C) {
  return C.Loop.Traced && C.Code.vectorized() && !C.gathersOrScatters() &&
         all_of(C.Loop.Traced->Arrays, [](const TracedArray &Array) {
           return Array.Totals.level() == 0U ||
                  all_of(Array.Sites, std::mem_fn(&TracedSite::step));
         });
}

std::string stepSeen(const Instances &Seen, const Stream &Stream) {
  for (const SeenStream &SeenStream : Seen.Streams)
    if (SeenStream.SetAtRunTime && SeenStream.Where.Line == Stream.Where.Line &&
        SeenStream.Where.Column == Stream.Where.Column &&
        !SeenStream.StepsPct.empty())
      return formatv(": measured, {0:N} bytes in {1:F0}% of its iterations",
                     SeenStream.StepsPct.front().first,
                     SeenStream.StepsPct.front().second);
  return "";
}

} // namespace

RuleResult constantStride(const RuleContext &C) {
  if (!C.Code.strides().Constant)
    return std::nullopt;
  Stream Stream = exampleOf(C, StreamKind::Constant);
  std::string Does = "skips memory between iterations";
  if (Stream.StepBytes && Stream.ElementBytes)
    Does = formatv("steps {0:N} bytes an iteration, for an element of {1}",
                   Stream.StepBytes, Stream.ElementBytes);
  // No structure that a loop walks is likely to be this large.
  constexpr uint64_t RowBytes = 512;
  std::string Access = C.accessOf(Stream);
  StringRef Words = "store the elements that the loop uses next to each "
                    "other: an array for each member or component";
  if (StringRef(Access).contains("].") || StringRef(Access).contains(")%"))
    Words = "keep each member that the loop uses in an array of its own";
  else if (Stream.StepBytes >= RowBytes)
    Words = "it walks across rows, so store the array transposed";
  return strided(C, Stream, C.Code.strides().Constant, Does, Words);
}

RuleResult unknownStride(const RuleContext &C) {
  const Instances *Seen = C.Loop.Watched.get();
  if (!C.Code.strides().Unknown || (Seen && Seen->StridesAreUnit == true))
    return std::nullopt;
  Stream Stream = exampleOf(C, StreamKind::Unknown);
  return strided(
      C, Stream, C.Code.strides().Unknown,
      "steps by an amount that is set at run time" +
          (Seen ? stepSeen(*Seen, Stream) : ""),
      C.Dialect.isFortran()
          ? "store the array so that this loop steps its first "
            "subscript, and declare assumed-shape arrays `contiguous`"
          : "if it walks a column, store the array transposed; if "
            "the step is usually 1, give that case a loop of its own");
}

RuleResult indirectAccess(const RuleContext &C) {
  if (!C.Code.strides().Indirect || looksUpInL1(C))
    return std::nullopt;
  return strided(
      C, exampleOf(C, StreamKind::Indirect), C.Code.strides().Indirect,
      "has an address that is loaded, or that moves irregularly",
      C.standsUnder("collapse")
          ? "`collapse` works its indices out by division; drop it if the "
            "outer loop alone has enough iterations"
          : "store the data in the order in which the loop visits it; if "
            "it is often read and seldom written, copy it to a contiguous "
            "array");
}

RuleResult stackLoads(const RuleContext &C) {
  uint32_t Stack = C.count(InstructionClass::StackLoad);
  // Those round a call that is seldom made cost nothing.
  if (5 * Stack <= C.count(InstructionClass::Load) ||
      5 * C.Machine.MainStackLoads < C.Machine.MainLoads)
    return std::nullopt;
  Diagnosis Found{
      C.first(InstructionClass::StackLoad),
      formatv("it has {0} from the stack, of {1} in all",
              C.instructions(InstructionClass::StackLoad, "load", "loads"),
              C.count(InstructionClass::Load)),
      "it needs more registers than there are: unroll it less, or "
      "give statements that share no data loops of their own",
      C.gain(Change::NoStackTraffic)};
  if (C.unoptimized()) {
    Found.Fixes =
        Advice(compileWith("-O3")) + ", which keeps variables in registers";
  } else if (!C.Machine.Calls.empty()) {
    // That gain is the finding `calls`.
    Found.Fixes = "registers are saved round its calls, so make fewer of those "
                  "or let them be inlined";
    Found.Gain.reset();
  } else if (C.Loop.IsBody) {
    // Its arguments and the registers that it saves are on the stack too, and
    // no edit is sure to free a register.
    Found.Fixes = "let it be inlined; or, if it needs more registers than "
                  "there are, finish each result before starting the next";
    Found.Gain.reset();
    Found.Minor = true;
  }
  return Found;
}

RuleResult unalignedLoads(const RuleContext &C) {
  uint32_t Unaligned = C.count(InstructionClass::UnalignedLoad);
  double Misaligned = C.count(InstructionClass::MisalignedLoad);
  if (!Unaligned || 10 * Unaligned <= C.count(InstructionClass::VectorLoad) ||
      !C.Code.vectorized())
    return std::nullopt;
  const Instances *Seen = C.Loop.Watched.get();
  if (Seen && Seen->isAligned())
    return std::nullopt;
  Figure SeenPct = Seen ? Seen->MisalignedPct : std::nullopt;
  if (SeenPct)
    Misaligned = *SeenPct / 100 * C.count(InstructionClass::VectorLoad);
  if (Misaligned > 0) {
    Diagnosis Found{
        C.first(SeenPct ? InstructionClass::UnalignedLoad
                        : InstructionClass::MisalignedLoad),
        SeenPct
            ? formatv("measured, {0:F0}% of its vector loads are misaligned",
                      *SeenPct)
                  .str()
            : "it has " + C.instructions(InstructionClass::MisalignedLoad,
                                         "vector load that is misaligned",
                                         "vector loads that are misaligned"),
        "start the arrays, and the loop's first element, on multiples of 64 "
        "bytes; a stencil's neighbours cannot all be aligned"};
    // A load that crosses a cache line counts as two.
    if (C.Machine.Model && C.Machine.Model->ResourceUse == "loads" &&
        !C.Machine.Model->chainBound())
      Found.Gain =
          1 + Misaligned *
                  (C.Machine.WidestBits / 8.0 / format::CacheLineBytes) /
                  C.count(InstructionClass::Load);
    return Found;
  }
  Diagnosis Found{
      C.first(InstructionClass::UnalignedLoad),
      formatv("it has {0} not known to be aligned, of {1} in all",
              C.instructions(InstructionClass::UnalignedLoad, "vector load",
                             "vector loads"),
              C.count(InstructionClass::VectorLoad)),
      C.Dialect.isFortran()
          ? "this costs nothing if the arrays start on multiples of 64 bytes"
          : "this costs nothing if the arrays start on multiples of 64 bytes, "
            "as those from `aligned_alloc(64, size)` do; "
            "`__builtin_assume_aligned(p, 64)` then tells the compiler"};
  Found.Fixes += byHand("", {"align"});
  Found.Minor = true;
  return Found;
}

} // namespace loopreport::diagnose
