//===- PassHabits.cpp - What each pass may do to control flow -------------===//

#include "passes/ledger/PassHabits.h"

#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace loopreport {

PassHabits habitsOf(StringRef Name) {
  using Trust = PassHabits::Trust;
  // Copies, splits and merges blocks, and removes those that cannot run.
  constexpr PassHabits Faithful;
  constexpr PassHabits Speculates{.Labels = Trust::Unmoved, .Skips = true};
  return StringSwitch<PassHabits>(Name)
      .Case("SimplifyCFGPass",
            {.Labels = Trust::Unmoved, .Skips = true, .MergesCalls = true})
      .Cases("LoopRotatePass", "LoopSimplifyPass", "CallSiteSplittingPass",
             Speculates)
      .Case(
          "ADCEPass",
          {.Labels = Trust::Unmoved, .Skips = true, .DropsIdleBranches = true})
      .Case("JumpThreadingPass", {.Skips = true})
      .Case("TailCallElimPass",
            {.Labels = Trust::Unmoved, .Skips = true, .Recurses = true})
      .Case("SimpleLoopUnswitchPass", {.Labels = Trust::UnmovedOrCopied})
      .Cases("InlinerPass", "AlwaysInlinerPass", "ModuleInlinerPass",
             {.Inlines = true})
      .Case("LoopUnrollPass", {.AddsDeadPaths = true})
      .Case("LoopVectorizePass", {.AddsDeadPaths = true, .ReplacesLoops = true})
      .Cases("LoopFullUnrollPass", "LoopDeletionPass", "LoopSimplifyCFGPass",
             "LoopLoadEliminationPass", "LoopIdiomRecognizePass",
             "IndVarSimplifyPass", "LICMPass", "LoopInstSimplifyPass", Faithful)
      .Cases("SCCPPass", "IPSCCPPass", "GVNPass", "GlobalOptPass",
             "CorrelatedValuePropagationPass", "LowerConstantIntrinsicsPass",
             "ArgumentPromotionPass", "DeadArgumentEliminationPass",
             "ControlHeightReductionPass", Faithful)
      // These leave the edges alone, but may make a condition constant.
      .Cases("InstCombinePass", "InstSimplifyPass", "EarlyCSEPass", "SROAPass",
             "PromotePass", "ConstraintEliminationPass", "BDCEPass",
             "ReassociatePass", "AggressiveInstCombinePass",
             "LowerExpectIntrinsicPass", Faithful)
      .Cases("OpenMPOptPass", "OpenMPOptCGSCCPass", "CoroCleanupPass",
             "CoroElidePass", "MemCpyOptPass", "DSEPass", Faithful)
      .Case("LoopDistributePass",
            {.Known = false, .Why = "it was split into several loops"})
      .Case("CoroSplitPass", {.Known = false, .Why = "it is in a coroutine"})
      .Default({.Known = false,
                .Why = "an optimization that loopreport cannot follow "
                       "changed its function"});
}

} // namespace loopreport
