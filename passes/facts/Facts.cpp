//===- Facts.cpp - Facts to and from JSON ---------------------------------===//
//
// Each structure lists its fields once, in fields(); writing and reading both
// go through that list.
//
//===----------------------------------------------------------------------===//

#include "passes/facts/Facts.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/raw_ostream.h"

#include <array>
#include <type_traits>
#include <utility>

using namespace llvm;

namespace loopreport::facts {
namespace {

constexpr std::array<StringLiteral, 9> KindNames = {
    "scalar", "vector",   "epilogue",     "remainder", "fallback",
    "peeled", "unrolled", "library-call", "deleted"};
constexpr std::array<StringLiteral, 4> VectorizerNames = {
    "none", "loop-vectorizer", "slp", "intrinsics"};
constexpr std::array<StringLiteral, 5> StreamNames = {
    "invariant", "unit", "constant", "unknown", "indirect"};

ArrayRef<StringLiteral> namesOf(VersionKind) { return KindNames; }
ArrayRef<StringLiteral> namesOf(Vectorizer) { return VectorizerNames; }
ArrayRef<StringLiteral> namesOf(StreamKind) { return StreamNames; }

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

template <typename T> constexpr bool IsOptional = false;
template <typename T> constexpr bool IsOptional<std::optional<T>> = true;
template <typename T> constexpr bool IsVector = false;
template <typename T> constexpr bool IsVector<std::vector<T>> = true;

/// Whether a field has the value that reading gives to one left out.
template <typename T> bool isBlank(const T &V) {
  if constexpr (IsOptional<T>)
    return !V;
  else if constexpr (IsVector<T> || std::is_same_v<T, std::string> ||
                     std::is_same_v<T, Formula>)
    return V.empty();
  else if constexpr (std::is_integral_v<T>)
    return V == T{};
  else
    return false;
}

template <typename T> void write(json::OStream &Out, const T &V) {
  if constexpr (IsOptional<T>) {
    if (V)
      write(Out, *V);
  } else if constexpr (IsVector<T>) {
    Out.array([&] {
      for (const auto &Element : V)
        write(Out, Element);
    });
  } else if constexpr (std::is_same_v<T, Formula>) {
    Out.array([&] {
      for (auto [Counter, Coefficient] : V) {
        Out.value(Counter);
        Out.value(Coefficient);
      }
    });
  } else if constexpr (std::is_same_v<T, std::string>) {
    // A path need not be UTF-8, and must come back byte for byte.
    if (json::isUTF8(V))
      Out.value(V);
    else
      Out.object([&] { Out.attribute("hex", toHex(V)); });
  } else if constexpr (std::is_enum_v<T>) {
    Out.value(name(V));
  } else if constexpr (std::is_integral_v<T>) {
    Out.value(V);
  } else {
    Out.object([&] {
      fields(V, [&](StringRef Key, const auto &Member) {
        if (isBlank(Member))
          return;
        Out.attributeBegin(Key);
        write(Out, Member);
        Out.attributeEnd();
      });
    });
  }
}

template <typename T> std::string payloadOf(const T &Facts) {
  std::string Payload;
  raw_string_ostream Stream(Payload);
  json::OStream Out(Stream);
  write(Out, Facts);
  return Payload;
}

bool readFormula(const json::Value &In, Formula &Terms) {
  const json::Array *Flat = In.getAsArray();
  if (!Flat || Flat->size() % 2 != 0)
    return false;
  for (size_t I = 0; I < Flat->size(); I += 2) {
    std::optional<int64_t> Counter = (*Flat)[I].getAsInteger();
    std::optional<int64_t> Coefficient = (*Flat)[I + 1].getAsInteger();
    if (!Counter || !Coefficient || !std::in_range<uint32_t>(*Counter))
      return false;
    Terms[static_cast<uint32_t>(*Counter)] = *Coefficient;
  }
  return true;
}

bool readString(const json::Value &In, std::string &Text) {
  if (std::optional<StringRef> Plain = In.getAsString()) {
    Text = Plain->str();
    return true;
  }
  const json::Object *Bytes = In.getAsObject();
  std::optional<StringRef> Hex = Bytes ? Bytes->getString("hex") : std::nullopt;
  return Hex && tryGetFromHex(*Hex, Text);
}

template <typename T> bool read(const json::Value &In, T &V) {
  if constexpr (IsOptional<T>) {
    return read(In, V.emplace());
  } else if constexpr (IsVector<T>) {
    const json::Array *Elements = In.getAsArray();
    return Elements && all_of(*Elements, [&](const json::Value &Element) {
             return read(Element, V.emplace_back());
           });
  } else if constexpr (std::is_same_v<T, Formula>) {
    return readFormula(In, V);
  } else if constexpr (std::is_same_v<T, std::string>) {
    return readString(In, V);
  } else if constexpr (std::is_enum_v<T>) {
    ArrayRef<StringLiteral> Names = namesOf(V);
    const auto *Found = find(Names, In.getAsString().value_or(""));
    V = static_cast<T>(Found - Names.begin());
    return Found != Names.end();
  } else if constexpr (std::is_same_v<T, bool>) {
    V = In.getAsBoolean().value_or(false);
    return In.kind() == json::Value::Boolean;
  } else if constexpr (std::is_integral_v<T>) {
    std::optional<uint64_t> Number = In.getAsUINT64();
    V = static_cast<T>(Number.value_or(0));
    return Number && std::in_range<T>(*Number);
  } else {
    const json::Object *Members = In.getAsObject();
    bool Good = Members != nullptr;
    fields(V, [&](StringRef Key, auto &Member) {
      if (const json::Value *Given = Good ? Members->get(Key) : nullptr)
        Good = read(*Given, Member);
    });
    return Good;
  }
}

/// Whether every file and counter that \p V names exists in \p F.
template <typename T> bool inRange(const T &V, const Function &F) {
  if constexpr (IsOptional<T>) {
    return !V || inRange(*V, F);
  } else if constexpr (IsVector<T>) {
    return all_of(V, [&](const auto &Element) { return inRange(Element, F); });
  } else if constexpr (std::is_same_v<T, Formula>) {
    return V.empty() || V.rbegin()->first < F.NumCounters;
  } else if constexpr (std::is_same_v<T, Site> || std::is_same_v<T, Region>) {
    return V.File < F.Files.size();
  } else if constexpr (std::is_scalar_v<T> || std::is_same_v<T, std::string>) {
    return true;
  } else {
    bool Good = true;
    fields(V, [&](StringRef, const auto &Member) {
      Good = Good && inRange(Member, F);
    });
    return Good;
  }
}

} // namespace

void Version::add(Stream Added) {
  // In the order of StreamKind.
  constexpr std::array Counts = {&Strides::Invariant, &Strides::Unit,
                                 &Strides::Constant, &Strides::Unknown,
                                 &Strides::Indirect};
  if (!Streams)
    Streams.emplace();
  ++((*Streams).*Counts[static_cast<size_t>(Added.Kind)]);
  (isStrided(Added.Kind) ? Strided : Contiguous).push_back(std::move(Added));
}

StringRef name(VersionKind Kind) {
  return KindNames[static_cast<size_t>(Kind)];
}

StringRef name(Vectorizer Vectorizer) {
  return VectorizerNames[static_cast<size_t>(Vectorizer)];
}

StringRef name(StreamKind Kind) {
  return StreamNames[static_cast<size_t>(Kind)];
}

bool isSystemHeader(StringRef Path) {
  return Path.starts_with("/usr/include/") ||
         Path.starts_with("/usr/local/include/") ||
         any_of(std::array{"/include/c++/", "/lib/clang/", "/lib/gcc/"},
                [&](StringRef Folder) { return Path.contains(Folder); });
}

std::string encode(const Function &Facts) { return payloadOf(Facts); }

std::string encode(const Probe &Facts) { return payloadOf(Facts); }

bool decode(const json::Value &Payload, Probe &Probe) {
  return read(Payload, Probe);
}

Expected<Function> decode(StringRef Payload) {
  Expected<json::Value> Parsed = json::parse(Payload);
  if (!Parsed)
    return Parsed.takeError();
  Function Facts;
  if (!read(*Parsed, Facts))
    return createStringError("a field has the wrong type");
  if (!inRange(Facts, Facts))
    return createStringError("a file or counter index is out of range");
  if (is_contained(Facts.Steps, 0U) ||
      (!Facts.Steps.empty() && Facts.Steps.size() != Facts.NumCounters))
    return createStringError("the counters' steps do not fit them");
  for (auto [Index, Copy] : enumerate(Facts.Loops))
    if (Copy.Parent.has_value() && Copy.Parent >= Index)
      return createStringError("a loop comes before its parent");
  return Facts;
}

} // namespace loopreport::facts
