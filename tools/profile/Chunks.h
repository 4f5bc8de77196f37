//===- Chunks.h - A process file's header and chunks ------------*- C++ -*-===//
//
// An error is the cause and the remedy, written to follow the file's name.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_PROFILE_CHUNKS_H
#define LOOPREPORT_TOOLS_PROFILE_CHUNKS_H

#include "runtime/Format.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

#include <map>
#include <vector>

namespace loopreport::profile {

/// Nine years. Real times are under it, and two of them cannot overflow.
inline constexpr uint64_t MaxNs = uint64_t{1} << 58;

llvm::Error corrupted(const llvm::Twine &Detail);

llvm::Expected<format::ProcessHeader> parseProcessHeader(llvm::StringRef Bytes);

using ChunksByKind = std::map<format::ChunkKind, std::vector<llvm::StringRef>>;

/// The payloads of the known kinds, once the size and the checksum are right.
llvm::Expected<ChunksByKind> splitChunks(llvm::StringRef Bytes,
                                         const format::ProcessHeader &Header);

} // namespace loopreport::profile

#endif // LOOPREPORT_TOOLS_PROFILE_CHUNKS_H
