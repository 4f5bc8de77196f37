//===- OpenMPShape.cpp - What Clang makes of OpenMP's loops ---------------===//

#include "passes/source/OpenMPShape.h"

#include "passes/source/LineTables.h"
#include "passes/source/LoopParts.h"

#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace loopreport::openmp {
namespace {

/// The argument of __kmpc_for_static_init_* that receives the first iteration
/// of the caller's chunk.
constexpr unsigned LowerBoundArgument = 4;
/// In the flags of the location that it gets first: KMP_IDENT_WORK_SECTIONS.
constexpr uint64_t SectionsFlag = 0x400;

/// The empty block before the step, where a `continue` leads.
const BasicBlock *continueBlock(const Loop &L) {
  const BasicBlock *Latch = L.getLoopLatch();
  const BasicBlock *Continue = Latch ? Latch->getSinglePredecessor() : nullptr;
  return Continue && Continue->size() == 1 && Latch->size() > 1 ? Continue
                                                                : nullptr;
}

/// Whether \p Init, which asks for a thread's share of the work, is served by
/// \p L. A user's loop starts at the lower bound and does not touch it again.
/// The loop around it moves that bound, or passes it to a parallel region.
bool schedules(const Loop &L, const CallBase &Init) {
  if (L.contains(&Init) || Init.arg_size() <= LowerBoundArgument)
    return false;
  const auto *Location = dyn_cast<GlobalVariable>(Init.getArgOperand(0));
  const Constant *Flags =
      Location && Location->hasInitializer()
          ? Location->getInitializer()->getAggregateElement(1)
          : nullptr;
  if (Flags && (Flags->getUniqueInteger().getZExtValue() & SectionsFlag) != 0)
    return Init.getParent() == L.getLoopPreheader();
  return any_of(
      Init.getArgOperand(LowerBoundArgument)->users(), [&](const User *U) {
        return isa<Instruction>(U) && L.contains(cast<Instruction>(U));
      });
}

/// The comparison in the header of \p L that ends it; null if it has none.
const ICmpInst *headerTest(const Loop &L) {
  const auto *Branch = dyn_cast<BranchInst>(L.getHeader()->getTerminator());
  return Branch && Branch->isConditional()
             ? dyn_cast<ICmpInst>(Branch->getCondition())
             : nullptr;
}

/// Whether \p Setup divides the counter that \p Test compares, as it
/// does to get the variables of a collapsed nest.
bool splitsCounter(const BasicBlock &Setup, const ICmpInst &Test) {
  Value *Slot = nullptr;
  return match(Test.getOperand(0), m_Load(m_Value(Slot))) &&
         any_of(Setup, [&](const Instruction &I) {
           return match(&I, m_IDiv(m_Load(m_Specific(Slot)), m_Value()));
         });
}

/// A non-rectangular nest is collapsed into a loop over the rectangle around
/// it, with tests that skip the points outside.
void skipGuards(const Loop &L, const DominatorTree &DT, LoopShape &Shape) {
  const BasicBlock *Continue = continueBlock(L);
  const ICmpInst *Test = headerTest(L);
  if (!Continue || !Test || !Shape.Body || Shape.Body == L.getHeader())
    return;
  Position Statement = positionOf(L.getHeader());
  bool MayBeCollapsed =
      splitsCounter(*Shape.Body, *Test) && mayBeUnderPragma(L);
  for (BasicBlock *Block : L.blocks()) {
    const auto *Guard = dyn_cast<BranchInst>(Block->getTerminator());
    if (Block == L.getHeader() || !Guard || !Guard->isConditional() ||
        Guard->getSuccessor(1) != Continue)
      continue;
    // Clang puts a guard where the loop's own branch is, and its comparison at
    // the inner `for`. An `if` has a position of its own, or else shares one
    // with its comparison too.
    const auto *Comparison = dyn_cast<Instruction>(Guard->getCondition());
    bool AtStatement = positionOf(Block) == Statement;
    if (AtStatement && Comparison &&
        positionOf(Comparison->getDebugLoc()) != Statement &&
        (Statement.Column != 0 || MayBeCollapsed)) {
      if (DT.dominates(Shape.Body, Block))
        Shape.Body = Guard->getSuccessor(0);
    } else if (MayBeCollapsed && (AtStatement || isStandIn(Statement.File))) {
      Shape.WhyUncounted = "in a macro or without debug information, the "
                           "bounds of a collapsed nest cannot be told from an "
                           "`if`";
    }
  }
}

/// Whether `tile`, `unroll` or another directive made \p L of a `for`. Such a
/// loop begins after that one's parenthesis.
bool isGenerated(const Loop &L) {
  SmallVector<Position, 2> Statement = statementRange(closingBranch(L));
  StringRef Before =
      Statement.empty() ? "" : textAround(Statement.front()).first.rtrim();
  return Before.consume_back("(") && Before.rtrim().ends_with("for");
}

/// Whether the trips of \p L are tiles, or groups of unrolled iterations. Under
/// a second directive, its comparison is at the pragma of the first.
bool stepsOverGroups(const Loop &L) {
  const ICmpInst *Test = headerTest(L);
  return Test &&
         any_of(L, [](const Loop *Inner) { return isGenerated(*Inner); }) &&
         (isGenerated(L) ||
          textAround(positionOf(Test->getDebugLoc())).second.starts_with("#"));
}

} // namespace

bool isInOpenMPCode(const Loop &L) {
  const Function &F = *L.getHeader()->getParent();
  return findOptionMDForLoop(&L, "llvm.loop.parallel_accesses") ||
         findOptionMDForLoop(&L, "llvm.loop.vectorize.enable") ||
         isOutlined(F) || any_of(F, [](const BasicBlock &Block) {
           return callsOpenMP(Block, "__kmpc_");
         });
}

bool mayBeUnderPragma(const Loop &L) {
  return continueBlock(L) && isInOpenMPCode(L);
}

bool isScheduling(const Loop &L) {
  const BasicBlock &Header = *L.getHeader();
  if (!L.isInnermost() && callsOpenMP(Header, "__kmpc_dispatch_next"))
    return true;
  for (const char *Counter : {"4", "4u", "8", "8u"})
    if (const Function *Init = Header.getModule()->getFunction(
            (Twine("__kmpc_for_static_init_") + Counter).str()))
      for (const User *U : Init->users())
        if (const auto *Call = dyn_cast<CallBase>(U);
            Call && Call->getFunction() == Header.getParent() &&
            schedules(L, *Call))
          return true;
  return false;
}

bool isOutlined(const Function &F) { return F.getName().contains(".omp"); }

void findSourceIterations(const Loop &L, const DominatorTree &DT,
                          LoopShape &Shape) {
  skipGuards(L, DT, Shape);
  if (stepsOverGroups(L))
    Shape.WhyUncounted = "an OpenMP directive tiled or unrolled it; the "
                         "innermost loop that this made has the iterations";
}

bool isUntiedTask(const Function &F) {
  // Such a function hands its own task, an argument, back to the runtime.
  const Function *Enqueue = F.getParent()->getFunction("__kmpc_omp_task");
  return Enqueue && isOutlined(F) &&
         any_of(Enqueue->users(), [&](const User *U) {
           const auto *Call = dyn_cast<CallBase>(U);
           return Call && Call->getFunction() == &F &&
                  isa<LoadInst, Argument>(Call->getArgOperand(2));
         });
}

} // namespace loopreport::openmp
