//===- Document.h - Reading a YAML or JSON file -----------------*- C++ -*-===//
//
// yaml-cpp reads JSON as well, and any Unicode encoding. It reports faults by
// exceptions, and so do the callbacks that read its nodes. The functions here
// turn those into Errors, so no exception goes further.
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

/// Calls Read, which reads values of the file at Path, or of the command line
/// if Path is empty. A value that it refuses becomes the Error.
llvm::Error catchRefusal(llvm::StringRef Path, llvm::function_ref<void()> Read);

} // namespace loopreport::config

#endif // LOOPREPORT_TOOLS_CONFIG_DOCUMENT_H
