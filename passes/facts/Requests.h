//===- Requests.h - What a command line asks of one loop --------*- C++ -*-===//
//
// Clang reads its options before it loads a pass plugin, so a request comes as
// an attribute of every function. It thus reaches ccache's hash and a link with
// -flto:
//
//     -Xclang=-default-function-attr -Xclang=loopreport-hint-ID=unroll_count:4
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_FACTS_REQUESTS_H
#define LOOPREPORT_PASSES_FACTS_REQUESTS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <array>
#include <string>
#include <vector>

namespace loopreport::facts {

/// The keys of the attributes; a loop's id follows.
inline constexpr llvm::StringLiteral HintRequest = "loopreport-hint-";
inline constexpr llvm::StringLiteral InstancesRequest = "loopreport-instances-";
inline constexpr llvm::StringLiteral ReplayRequest = "loopreport-replay-";

/// The clauses of a `#pragma clang loop`. A number that is 0 is not given.
struct Hint {
  enum class Vectors : uint8_t { AsTheyAre, Enable, AssumeSafety };

  Vectors Vectorize = Vectors::AsTheyAre;
  uint32_t Width = 0;
  uint32_t Interleave = 0;
  /// Each of these two stands alone.
  uint32_t Unroll = 0;
  bool Distribute = false;

  /// Then LLVM also takes leave to reorder floating-point reductions.
  bool forcesVectors() const {
    return Vectorize != Vectors::AsTheyAre || Width > 1;
  }
  bool operator==(const Hint &) const = default;
};

/// `vectorize(enable) interleave_count(2)`
std::string clausesOf(const Hint &Given);

/// Reads that, or the value of a hint's attribute.
llvm::Expected<Hint> parseHint(llvm::StringRef Clauses);

/// The attributes that may ask something of a loop: by its id alone, and with
/// the path of its file.
std::array<std::string, 2> keysOf(llvm::StringRef Request, llvm::StringRef Id,
                                  llvm::StringRef File);

/// Clang's options for one request. They need no quotes in a shell.
std::vector<std::string> optionsFor(llvm::StringRef Request, llvm::StringRef Id,
                                    llvm::StringRef File,
                                    const Hint &Given = {});

} // namespace loopreport::facts

#endif // LOOPREPORT_PASSES_FACTS_REQUESTS_H
