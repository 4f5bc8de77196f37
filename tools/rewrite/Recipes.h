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
};

struct Settings {
  unsigned VectorBits = 256;
  /// See Prover.
  bool ChecksOrder = true;
};

struct Offer {
  std::vector<Rewrite> Rewrites;
  /// What kept the first recipe that failed from being proved.
  std::string Objection;
};

Offer rewritesOf(const Nest &Original, const Settings &With);

} // namespace loopreport::rewrite

#endif // LOOPREPORT_TOOLS_REWRITE_RECIPES_H
