//===- Values.h - The values of a YAML or JSON file -------------*- C++ -*-===//
//
// Each of these refuses a value that does not fit, by an exception of
// yaml-cpp's that has its line. readYaml() catches them.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_CONFIG_VALUES_H
#define LOOPREPORT_TOOLS_CONFIG_VALUES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Twine.h"

#include <yaml-cpp/yaml.h>

#include <map>

namespace loopreport::config {

using Node = YAML::Node;
using Table = std::map<std::string, std::string>;

/// Without limits, YAML aliases could expand a small file enormously.
inline constexpr size_t MaxEntries = 1000;
inline constexpr size_t MaxTextSize = 16 << 10;

[[noreturn]] void refuse(const Node &At, const llvm::Twine &Why);

bool isEmpty(const Node &Value);
std::string exactText(const Node &Value);
/// Without the spaces around it.
std::string text(const Node &Value);
uint64_t wholeNumber(const Node &Value, uint64_t Least, uint64_t Most);
/// 2.5 or 2.5s.
double seconds(const Node &Value);
double positiveSeconds(const Node &Value);
double percentage(const Node &Value);
llvm::StringRef oneOf(const Node &Value, llvm::ArrayRef<llvm::StringRef> Words);
/// The same in any letter case; Words are in lower case.
llvm::StringRef oneOfAnyCase(const Node &Value,
                             llvm::ArrayRef<llvm::StringRef> Words);

/// One value is a list of one. ONE View writes lists as {1: a, 2: b}.
std::vector<Node> items(const Node &Value);
/// Refuses a table that lacks the first of Fields, or has any other.
void checkFields(const Node &Entry, llvm::ArrayRef<llvm::StringRef> Fields);
/// {A: 1}, [{name: A, value: 1}] or [A=1].
Table variables(const Node &Value);

} // namespace loopreport::config

#endif // LOOPREPORT_TOOLS_CONFIG_VALUES_H
