//===- Fields.h - The names of the facts in JSON ----------------*- C++ -*-===//
//
// Each structure lists its fields once, in fields(); writing and reading both
// go through that list.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_FACTS_FIELDS_H
#define LOOPREPORT_PASSES_FACTS_FIELDS_H

#include "passes/facts/Facts.h"

#include "llvm/ADT/ArrayRef.h"

#include <array>
#include <type_traits>

namespace loopreport::facts {

inline constexpr std::array<llvm::StringLiteral, 9> KindNames = {
    "scalar", "vector",   "epilogue",     "remainder", "fallback",
    "peeled", "unrolled", "library-call", "deleted"};
inline constexpr std::array<llvm::StringLiteral, 4> VectorizerNames = {
    "none", "loop-vectorizer", "slp", "intrinsics"};
inline constexpr std::array<llvm::StringLiteral, 5> StreamNames = {
    "invariant", "unit", "constant", "unknown", "indirect"};

inline llvm::ArrayRef<llvm::StringLiteral> namesOf(VersionKind) {
  return KindNames;
}
inline llvm::ArrayRef<llvm::StringLiteral> namesOf(Vectorizer) {
  return VectorizerNames;
}
inline llvm::ArrayRef<llvm::StringLiteral> namesOf(StreamKind) {
  return StreamNames;
}

template <typename T, typename Visitor> void fields(T &S, Visitor &&Field) {
  using Type = std::remove_const_t<T>;
  if constexpr (std::is_same_v<Type, SourceFile>) {
    Field("path", S.Path);
    Field("md5", S.MD5);
  } else if constexpr (std::is_same_v<Type, Site>) {
    Field("file", S.File);
    Field("line", S.Line);
    Field("column", S.Column);
  } else if constexpr (std::is_same_v<Type, Region>) {
    Field("file", S.File);
    Field("first", S.First);
    Field("last", S.Last);
  } else if constexpr (std::is_same_v<Type, Remark>) {
    Field("name", S.Name);
    Field("message", S.Message);
    Field("where", S.Where);
  } else if constexpr (std::is_same_v<Type, Strides>) {
    Field("invariant", S.Invariant);
    Field("unit", S.Unit);
    Field("constant", S.Constant);
    Field("unknown", S.Unknown);
    Field("indirect", S.Indirect);
  } else if constexpr (std::is_same_v<Type, Stream>) {
    Field("kind", S.Kind);
    Field("where", S.Where);
    Field("step", S.StepBytes);
    Field("element", S.ElementBytes);
    Field("stores", S.Stores);
    Field("unit_in", S.UnitIn);
    Field("spoils", S.Spoils);
    Field("object", S.Object);
    Field("name", S.ObjectName);
    Field("outer", S.OuterSteps);
  } else if constexpr (std::is_same_v<Type, OuterStep<Site>>) {
    Field("loop", S.Loop);
    Field("step", S.Bytes);
  } else if constexpr (std::is_same_v<Type, Version>) {
    Field("kind", S.Kind);
    Field("also_fallback", S.AlsoFallback);
    Field("tag", S.Tag);
    Field("per_trip", S.IterationsPerTrip);
    Field("lanes", S.Lanes);
    Field("scalable", S.Scalable);
    Field("by", S.VectorizedBy);
    Field("static_flops", S.StaticFlops);
    Field("static_bytes", S.StaticBytes);
    Field("paths", S.Paths);
    Field("strides", S.Streams);
    Field("contiguous", S.Contiguous);
    Field("strided", S.Strided);
    Field("iterations", S.Iterations);
    Field("flops", S.Flops);
    Field("int_ops", S.IntOps);
    Field("bytes", S.Bytes);
  } else if constexpr (std::is_same_v<Type, Loop>) {
    Field("id", S.Id);
    Field("where", S.Where);
    Field("function", S.SourceFunction);
    Field("ordinal", S.Ordinal);
    Field("inlined_at", S.InlinedAt);
    Field("user_site", S.UserSite);
    Field("parent", S.Parent);
    Field("regions", S.Regions);
    Field("entries", S.Entries);
    Field("iterations", S.Iterations);
    Field("doubts", S.InexactRuns);
    Field("why_uncounted", S.WhyUncounted);
    Field("remarks", S.Remarks);
    Field("versions", S.Versions);
  } else if constexpr (std::is_same_v<Type, ProbedStream>) {
    Field("file", S.Where.File);
    Field("line", S.Where.Line);
    Field("column", S.Where.Column);
    Field("bytes", S.Bytes);
    Field("stores", S.Stores);
    Field("set_at_run_time", S.SetAtRunTime);
  } else if constexpr (std::is_same_v<Type, Probe>) {
    Field("id", S.Id);
    Field("file", S.File);
    Field("streams", S.Streams);
    Field("misses_streams", S.MissesStreams);
    Field("kind", S.Kind);
    Field("per_trip", S.IterationsPerTrip);
    Field("refusal", S.Refusal);
  } else {
    static_assert(std::is_same_v<Type, Function>);
    Field("symbol", S.Symbol);
    Field("compiler", S.Compiler);
    Field("opt_level", S.OptLevel);
    Field("cpu", S.TargetCPU);
    Field("flags", S.Flags);
    Field("vector_bits", S.TargetVectorBits);
    Field("counters", S.NumCounters);
    Field("steps", S.Steps);
    Field("files", S.Files);
    Field("loops", S.Loops);
  }
}

template <typename T> inline constexpr bool IsOptional = false;
template <typename T> inline constexpr bool IsOptional<std::optional<T>> = true;
template <typename T> inline constexpr bool IsVector = false;
template <typename T> inline constexpr bool IsVector<std::vector<T>> = true;

} // namespace loopreport::facts

#endif // LOOPREPORT_PASSES_FACTS_FIELDS_H
