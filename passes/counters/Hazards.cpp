//===- Hazards.cpp - Where a thread's counters are not its alone ----------===//

#include "passes/counters/Hazards.h"

#include "passes/analysis/Assembly.h"
#include "passes/ledger/ShadowCFG.h"

#include "llvm/IR/GlobalIFunc.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace loopreport {
namespace {

void addCallees(SetVector<const Function *> &Reached) {
  for (size_t Index = 0; Index < Reached.size(); ++Index)
    for (const Instruction &I : instructions(*Reached[Index]))
      if (const auto *Call = dyn_cast<CallBase>(&I);
          Call && Call->getCalledFunction())
        Reached.insert(Call->getCalledFunction());
}

bool installsHandlers(const Module &M) {
  return any_of(std::array{"sigaction", "signal", "__sysv_signal", "bsd_signal",
                           "sysv_signal", "sigset"},
                [&](StringRef Name) { return M.getFunction(Name); });
}

} // namespace

Hazards::Hazards(const Module &M) {
  for (const GlobalIFunc &Indirect : M.ifuncs())
    if (const Function *Resolver = Indirect.getResolverFunction())
      InResolvers.insert(Resolver);
  addCallees(InResolvers);

  if (installsHandlers(M))
    for (const Function &F : M)
      if (F.hasAddressTaken())
        InHandlers.insert(&F);
  addCallees(InHandlers);

  for (const Function &F : M)
    if (any_of(instructions(F),
               [&](const Instruction &I) { return mayChangeThread(I); }))
      ChangingThread.insert(&F);
  for (size_t Index = 0; Index < ChangingThread.size(); ++Index)
    for (const User *U : ChangingThread[Index]->users())
      if (const auto *Call = dyn_cast<CallBase>(U))
        ChangingThread.insert(Call->getFunction());
}

bool Hazards::mayChangeThread(const Instruction &I) const {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call || Call->hasFnAttr(Attribute::NoSync))
    return false;
  // Assembly that is understood neither jumps nor loads another stack.
  if (Call->isInlineAsm())
    return !assemblyWork(*Call);
  if (!mayNotComeBack(I) && !Call->isMustTailCall())
    return false;
  const Function *Callee = Call->getCalledFunction();
  return !Callee || Callee->isDeclaration() || Callee->isInterposable() ||
         ChangingThread.contains(Callee);
}

} // namespace loopreport
