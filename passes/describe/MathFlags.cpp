//===- MathFlags.cpp - The math flags that a function shows ---------------===//

#include "passes/describe/MathFlags.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace loopreport {

std::string mathFlagsOf(const Function &F) {
  bool WithoutErrno = false;
  bool HasVectorLibrary = false;
  for (const Instruction &I : instructions(F)) {
    const auto *Call = dyn_cast<CallInst>(&I);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    if (!Callee)
      continue;
    // Clang uses the intrinsic only for a call that need not set errno.
    StringRef Name = Callee->getName();
    bool IsIntrinsic = Name.consume_front("llvm.");
    Name = Name.split('.').first;
    Name.consume_back("f");
    if (!is_contained<StringRef>({"exp", "log", "pow", "sin", "cos"}, Name))
      continue;
    WithoutErrno |= IsIntrinsic;
    HasVectorLibrary |= Call->hasFnAttr("vector-function-abi-variant");
  }
  auto IsSet = [&](StringRef Attribute) {
    return F.getFnAttribute(Attribute).getValueAsString() == "true";
  };
  SmallVector<StringRef> Flags;
  for (auto [Shown, Flag] :
       {std::pair(WithoutErrno, "-fno-math-errno"),
        {HasVectorLibrary, "-fveclib"},
        {IsSet("no-nans-fp-math") && IsSet("no-infs-fp-math"),
         "-ffinite-math-only"},
        {IsSet("no-signed-zeros-fp-math"), "-fno-signed-zeros"},
        {IsSet("unsafe-fp-math"), "-funsafe-math-optimizations"}})
    if (Shown)
      Flags.push_back(Flag);
  return join(Flags, " ");
}

} // namespace loopreport
