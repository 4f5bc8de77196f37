//===- Document.h - Reading a YAML or JSON file -----------------*- C++ -*-===//
//
// yaml-cpp reads JSON as well, and any Unicode encoding. It throws when the
// text or a node is not what was asked for, and Values.h and Section.h refuse a
// value in the same way. Every reader runs within one of the functions here,
// which return an Error, so no other code sees an exception.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_CONFIG_DOCUMENT_H
#define LOOPREPORT_TOOLS_CONFIG_DOCUMENT_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace YAML { // NOLINT(readability-identifier-naming): yaml-cpp's.
class Node;
} // namespace YAML

namespace loopreport::config {

class Section;

inline constexpr size_t MaxFileSize = 256 << 10;

/// Refuses a file of over MaxFileSize. It may be a pipe.
llvm::Expected<std::string> readFile(llvm::StringRef Path);

/// Hands Read the file's one document. An exception of yaml-cpp's, from the
/// file or from Read, becomes `PATH:LINE: cause`.
llvm::Error readYaml(llvm::StringRef Path,
                     llvm::function_ref<void(const YAML::Node &)> Read);

/// Like readYaml(), for text that has already been read.
llvm::Error parseYaml(llvm::StringRef Path, llvm::StringRef Saved,
                      llvm::function_ref<void(const YAML::Node &)> Read);

/// Hands Read a table of the one key that the option `--KEY TEXT` stands for.
llvm::Error readOption(const std::string &Key, const std::string &Text,
                       llvm::function_ref<void(Section &)> Read);

} // namespace loopreport::config

#endif // LOOPREPORT_TOOLS_CONFIG_DOCUMENT_H
