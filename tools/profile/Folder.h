//===- Folder.h - The files in a profile's directory ------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_PROFILE_FOLDER_H
#define LOOPREPORT_TOOLS_PROFILE_FOLDER_H

#include "runtime/Format.h"

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

#include <vector>

namespace loopreport::profile {

std::string pathIn(llvm::StringRef Directory, llvm::StringRef Name);

bool isProcessFile(llvm::StringRef Path);
std::vector<std::string> processFilesIn(llvm::StringRef Directory,
                                        std::error_code *Failure = nullptr);

/// Reads up to Limit bytes. Refuses a pipe or device, which might never end.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readBytes(llvm::StringRef Path, uint64_t Limit);

llvm::Expected<format::ProcessHeader> readHeader(llvm::StringRef Path);

struct ProcessFile;
llvm::Expected<ProcessFile> readProcessFile(llvm::StringRef Path);

/// Whether a batch job was submitted to write there.
bool awaitsJob(llvm::StringRef Directory);

/// When the profile in Directory was last added to; nothing if it is none. A
/// damaged one still has a time, or an older run would silently take its place.
std::optional<uint64_t> lastStartNs(llvm::StringRef Directory);

} // namespace loopreport::profile

#endif // LOOPREPORT_TOOLS_PROFILE_FOLDER_H
