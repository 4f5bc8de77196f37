//===- Facts.cpp - Facts as JSON ------------------------------------------===//

#include "passes/facts/Fields.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/raw_ostream.h"

#include <array>

using namespace llvm;

namespace loopreport::facts {
namespace {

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

} // namespace loopreport::facts
