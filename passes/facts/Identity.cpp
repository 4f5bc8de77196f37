//===- Identity.cpp - What makes a loop the same in every build -----------===//

#include "passes/facts/Identity.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace loopreport::facts {

std::string loopId(const Loop &Named, const Function &Function,
                   StringRef Distinction) {
  auto Spell = [&](Site Where) {
    return formatv("{0}:{1}:{2} ",
                   sys::path::filename(Function.Files[Where.File].Path),
                   Where.Line, Where.Column)
        .str();
  };
  std::string Identity = Spell(Named.Where) + Distinction.str();
  if (Named.UserSite)
    Identity += Spell({Named.UserSite->File, Named.UserSite->Line, 0});
  constexpr unsigned Digits = 12;
  return formatv("{0:x-16}", xxh3_64bits(Identity)).str().substr(0, Digits);
}

} // namespace loopreport::facts
