//===- Versions.cpp - The versions of one source loop ---------------------===//
//
// The work of an unrolled version is counted in the enclosing loop, and the
// bytes that a memset moves are not counted at all. Neither is a zero.
//
//===----------------------------------------------------------------------===//

#include "tools/report/Versions.h"

#include "passes/facts/Names.h"
#include "runtime/Format.h"

using namespace llvm;

namespace loopreport::report {
namespace {

Figure accessEfficiencyPct(const facts::Strides &Strides) {
  double Streams = Strides.Invariant + Strides.Unit + Strides.strided();
  double Score = Strides.Invariant + Strides.Unit + 0.75 * Strides.Constant +
                 0.5 * Strides.Unknown;
  return Streams > 0 ? Figure(percent(Score, Streams)) : std::nullopt;
}

void addMachineCode(Shape &Code, const facts::Version &Facts,
                    uint32_t VectorBits) {
  const machine::Figures &Read = *Code.Machine;
  if (Read.Model && Read.Repeats && Facts.IterationsPerTrip)
    Code.ModelledCycles = Read.Model->Cycles / Facts.IterationsPerTrip;
  addPackedShares(Code, VectorBits);
}

uint32_t vectorBits(const Copy &Holder, const Measurements &From) {
  return From.Ran.Measured ? From.Ran.VectorBits : Holder.Function->VectorBits;
}

Shape shapeOf(const Copy &Holder, const facts::Version &Facts,
              const Measurements &From) {
  Shape Code;
  Code.Vectorized =
      Facts.VectorizedBy != facts::Vectorizer::None || Facts.Lanes > 1;
  Code.VectorizedBy = Facts.VectorizedBy;
  Code.Lanes = Facts.Lanes;
  Code.Paths = Facts.Paths;
  Code.Strides = Facts.Streams;
  if (Facts.Streams)
    Code.AccessEfficiencyPct = accessEfficiencyPct(*Facts.Streams);
  auto LocateLoop = [&](facts::Site Outer) {
    return Outer.Line ? std::optional(From.Loops.locate(Holder, Outer))
                      : std::nullopt;
  };
  for (const facts::Stream &Stream :
       concat<const facts::Stream>(Facts.Contiguous, Facts.Strided))
    Code.Streams.push_back(
        Stream.translate(From.Loops.locate(Holder, Stream.Where), LocateLoop));
  const binary::Function &Function = *Holder.Function;
  if (auto Read = Function.Code.find(Facts.Tag); Read != Function.Code.end()) {
    Code.Machine = Read->second;
    addMachineCode(Code, Facts, vectorBits(Holder, From));
  }
  return Code;
}

Version measure(const Copy &Holder, const facts::Version &Compiled,
                const Measurements &From) {
  facts::Version Facts = Compiled;
  if (Facts.Scalable) {
    uint32_t Scale =
        std::max(vectorBits(Holder, From) / facts::LeastVectorBits, 1U);
    Facts.Lanes *= Scale;
    Facts.IterationsPerTrip *=
        Facts.VectorizedBy == facts::Vectorizer::Loop ? Scale : 1;
  }
  Version Result;
  Result.Kind = Facts.Kind;
  Result.AlsoFallback = Facts.AlsoFallback;
  Result.Function = facts::sourceName(Holder.Function->Facts.Symbol);
  Result.Module = moduleName(From.Profile.Modules[Holder.Module]);
  for (facts::Site Call : Holder.Facts->InlinedAt)
    if (Call.Line)
      Result.InlinedAt.push_back(From.Loops.locate(Holder, Call));
  if (Facts.IterationsPerTrip)
    Result.IterationsPerTrip = Facts.IterationsPerTrip;
  if (hasOwnCode(Facts.Kind))
    Result.Code = shapeOf(Holder, Facts, From);
  Result.Origin = {Holder.Module, Holder.FunctionIndex, Facts.Tag};

  const Counters &Counted = From.Counted;
  Counts &Work = Result.Work;
  Work = {Counted.evaluateTrips(Holder, Facts.Iterations),
          Counted.evaluate(Holder, Facts.Flops),
          Counted.evaluate(Holder, Facts.IntOps),
          Counted.evaluate(Holder, Facts.Bytes)};
  if (Facts.Kind == facts::VersionKind::LibraryCall && Work.Iterations != 0U)
    Work.Bytes.reset();
  return Result;
}

bool ran(const Version &Figures) {
  return Figures.Work.Iterations > 0U || Figures.Self > 0.0;
}

} // namespace

void addPackedShares(Shape &Code, uint32_t VectorBits) {
  const machine::Figures &Read = *Code.Machine;
  if (!Read.Packable)
    return;
  Code.VectorRatioPct = percent(Read.Packed, Read.Packable);
  if (VectorBits)
    Code.VectorLengthUsePct = std::min(
        100.0, percent(static_cast<double>(Read.BitsUsed) / Read.Packable,
                       VectorBits));
}

bool isTimed(const Copy &Copy, const Measurements &From) {
  return From.Ran.Frequency &&
         (Copy.Function->Tagged ||
          all_of(Copy.Facts->Versions, [](const facts::Version &Facts) {
            return Facts.Tag == format::NoTag;
          }));
}

std::vector<MeasuredVersion> measureVersions(const Row &Row,
                                             const Measurements &From) {
  std::vector<MeasuredVersion> Versions;
  Count Iterations = 0;
  bool CodeIsCounted = true;
  for (uint32_t Index : Row.Copies) {
    const Copy &Holder = From.Loops.Copies[Index];
    for (auto [Number, Facts] : enumerate(Holder.Facts->Versions)) {
      Version Figures = measure(Holder, Facts, From);
      if (isTimed(Holder, From)) {
        auto Found = From.Sampled.NsByVersion.find({Index, Number});
        Figures.Self = Found == From.Sampled.NsByVersion.end()
                           ? 0
                           : seconds(Found->second);
      }
      addCount(Iterations, Figures.Work.Iterations);
      CodeIsCounted &= !Figures.Code || Figures.Work.Iterations;
      Versions.push_back({&Holder, Number, std::move(Figures)});
    }
  }
  if (Iterations > 0U)
    for (MeasuredVersion &Version : Versions)
      Version.Figures.IterationsPct =
          percent(*Version.Figures.Work.Iterations, *Iterations);

  // The row's time and work are those of versions with code, so one of those
  // that ran comes before any without.
  auto Weight = [&](const Version &Figures) {
    bool HasCode = Figures.Code.has_value();
    bool MayHaveRun = ran(Figures) || !Figures.Work.Iterations;
    return std::tuple(
        MayHaveRun && HasCode,
        CodeIsCounted ? Figures.Work.Iterations.value_or(0) : 0,
        Figures.Self.value_or(0), HasCode,
        HasCode && (!Figures.Code->Machine || Figures.Code->Machine->Innermost),
        HasCode ? Figures.Code->Lanes : 0,
        Figures.IterationsPerTrip.value_or(0),
        Figures.Kind != facts::VersionKind::Deleted);
  };
  sort(Versions, [&](const MeasuredVersion &A, const MeasuredVersion &B) {
    return std::tuple(Weight(B.Figures), A.Holder, A.Number) <
           std::tuple(Weight(A.Figures), B.Holder, B.Number);
  });
  return Versions;
}

} // namespace loopreport::report
