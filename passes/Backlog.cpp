//===- Backlog.cpp - Following many loop passes at once -------------------===//

#include "passes/Backlog.h"

#include "passes/ledger/Transfer.h"
#include "passes/ledger/Verifier.h"

#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace loopreport {
namespace {

/// In a smaller function each pass is followed at once, which is cheap there,
/// and trusts the most labels.
constexpr size_t LeastNodes = 64;
/// About three seconds' worth.
constexpr uint64_t MostRevisited = 10'000'000;

/// Whether \p V is invariant in \p L, or is loaded from such an address.
bool dependsOnlyOnMemory(const Value *V, const Loop &L) {
  return L.isLoopInvariant(V) ||
         (isa<LoadInst, GetElementPtrInst>(V) &&
          all_of(cast<User>(V)->operands(), [&](const Value *Operand) {
            return dependsOnlyOnMemory(Operand, L);
          }));
}

/// Whether \p Condition compares something that \p L computes anew in each
/// trip. LLVM unswitches on invariant conditions, on their `and` and `or`, and
/// in a header on those that depend only on memory.
bool varies(const Value *Condition, const Loop &L, bool InHeader) {
  const auto *Compare = dyn_cast<CmpInst>(Condition);
  return Compare && any_of(Compare->operands(), [&](const Value *Operand) {
           return InHeader ? !dependsOnlyOnMemory(Operand, L)
                           : !L.isLoopInvariant(Operand);
         });
}

/// Whether no branch of \p L can be folded or unswitched.
bool alwaysVaries(const Loop &L) {
  return all_of(L.blocks(), [&](const BasicBlock *Block) {
    return all_of(*Block, [&](const Instruction &I) {
      if (const auto *Select = dyn_cast<SelectInst>(&I))
        return varies(Select->getCondition(), L, /*InHeader=*/false);
      // Branch weights let the unswitcher make up an invariant condition.
      if (const auto *Branch = dyn_cast<BranchInst>(&I))
        return Branch->isUnconditional() ||
               (varies(Branch->getCondition(), L, Block == L.getHeader()) &&
                !I.hasMetadata(LLVMContext::MD_prof));
      return !I.isTerminator() || isa<InvokeInst>(I);
    });
  });
}

} // namespace

Backlog::Change Backlog::changeBy(StringRef Pass, const Loop &L,
                                  const FunctionState &State, bool Observed) {
  if (State.Revisited > MostRevisited)
    return Change::Unfollowed;
  if (Observed || State.CFG->Nodes.size() < LeastNodes)
    return Change::Urgent;
  if (Pass == "LoopRotatePass")
    return Change::Rotating;
  if (is_contained({"LoopFullUnrollPass", "IndVarSimplifyPass",
                    "LoopIdiomRecognizePass"},
                   Pass))
    return Change::Copying;
  if (Pass == "LICMPass")
    return Change::Neutral;
  if (is_contained(
          {"LoopInstSimplifyPass", "LoopSimplifyCFGPass", "LoopDeletionPass"},
          Pass))
    return alwaysVaries(L) ? Change::Neutral : Change::Copying;
  return Pass == "SimpleLoopUnswitchPass" && alwaysVaries(L)
             ? Change::Unexpected
             : Change::Urgent;
}

bool Backlog::admits(const Loop &L, Change Next) const {
  if (Changed != L.getHeader()->getParent() || Next == Change::Urgent)
    return false;
  // Two rotated headers of one nest would make a cycle with no trusted label.
  if (Strongest == Change::Rotating)
    return Next != Change::Copying &&
           (Next != Change::Rotating || L.isInnermost());
  return Strongest != Change::Copying || Next != Change::Rotating;
}

void Backlog::add(Function &F, Change Made) {
  Strongest = Changed ? std::max(Strongest, Made) : Made;
  Changed = &F;
}

Function *Backlog::catchUp(Ledger &TheLedger) {
  auto *F = cast_or_null<Function>(std::exchange(Changed, nullptr));
  FunctionState *State = F ? TheLedger.stateOf(*F) : nullptr;
  if (!State)
    return nullptr;
  State->Stale = true;
  if (Strongest == Change::Unfollowed)
    giveUp(TheLedger, *F,
           "its function has too many loops to follow through the optimizer; "
           "split the function");
  else if (State->CFG->describes(*F))
    return nullptr;
  else if (Strongest == Change::Unexpected)
    giveUp(TheLedger, *F, traitsOf("").Why);
  else
    transfer(TheLedger, {F},
             Strongest == Change::Rotating ? traitsOf("LoopRotatePass")
                                           : PassTraits());
  return F;
}

} // namespace loopreport
