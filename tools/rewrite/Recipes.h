//===- Recipes.h - The rewrites that are worth measuring --------*- C++ -*-===//
//
// A recipe is a sequence of transformations that suits some shape of nest. This
// offers each one that applies and is proved, and `tune` measures which is
// best.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REWRITE_RECIPES_H
#define LOOPREPORT_TOOLS_REWRITE_RECIPES_H

#include "tools/rewrite/Nest.h"

namespace loopreport::rewrite {

struct Rewrite {
  /// To put for Nest::Text.
  std::string Text;
  /// Such as "interchange the loops over `j` and `k`".
  std::string Description;
  bool IsGuarded = false;
  /// A guess at the share of the nest's time that it saves.
  double Promise = 0;
  /// The ids of the findings whose cause it removes.
  std::vector<llvm::StringRef> Remedies = {};
  /// Whether it changes the order of a floating-point sum.
  bool Rounds = false;
};

/// The findings that a kind of rewrite remedies.
inline constexpr llvm::StringRef ForStrides =
    "constant-stride unknown-stride non-innermost cache-conflict tlb-misses "
    "gather-scatter";
inline constexpr llvm::StringRef ForChains =
    "dependency-chain fp-reduction-order loop-carried-dependence";
inline constexpr llvm::StringRef ForReuse = "low-reuse memory-bandwidth";

/// A rewrite with no text yet.
Rewrite aim(double Promise, llvm::ArrayRef<llvm::StringRef> Findings);

struct PlacedRewrite {
  /// The bytes of the file that it replaces, and their lines.
  size_t Offset;
  size_t Length;
  unsigned FirstLine;
  unsigned LastLine;
  Rewrite Change;
};

/// For the nests around one line.
struct Answer {
  std::vector<PlacedRewrite> Rewrites;
  /// Why a nest got none; empty if only no other order promises a gain.
  std::string Reason;
};

struct Settings {
  unsigned VectorBits = 256;
  unsigned VectorRegisters = 16;
  /// Of one core's data caches.
  uint64_t L1Bytes = 32 << 10;
  uint64_t L2Bytes = 512 << 10;
  /// See Prover.
  bool ChecksOrder = true;

  int64_t lanesOf(unsigned ElementBytes) const {
    return std::max(VectorBits / 8 / ElementBytes, 1U);
  }
};

struct Offer {
  std::vector<Rewrite> Rewrites;
  /// What kept the first recipe that failed from being proved.
  std::string Objection;
};

Offer rewritesOf(const Nest &Original, const Settings &With);

} // namespace loopreport::rewrite

#endif // LOOPREPORT_TOOLS_REWRITE_RECIPES_H
