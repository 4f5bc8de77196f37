//===- PassHabits.cpp - What each pass may do to control flow -------------===//

#include "passes/ledger/PassHabits.h"

#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace loopreport {

PassHabits habitsOf(StringRef Name) {
  using Trust = PassHabits::Trust;
  // Copies, splits and merges blocks, and removes those that cannot run.
  constexpr PassHabits Faithful;
  constexpr PassHabits Speculates{.Labels = Trust::Unmoved, .Skips = true};
  static const StringMap<PassHabits> Known = [&] {
    StringMap<PassHabits> All;
    auto Add = [&](std::initializer_list<StringRef> Names, PassHabits Habits) {
      for (StringRef Each : Names)
        All[Each] = Habits;
    };
    Add({"SimplifyCFGPass"},
        {.Labels = Trust::Unmoved, .Skips = true, .MergesCalls = true});
    Add({"LoopRotatePass", "LoopSimplifyPass", "CallSiteSplittingPass"},
        Speculates);
    Add({"ADCEPass"},
        {.Labels = Trust::Unmoved, .Skips = true, .DropsIdleBranches = true});
    Add({"JumpThreadingPass"}, {.Skips = true});
    Add({"TailCallElimPass"},
        {.Labels = Trust::Unmoved, .Skips = true, .Recurses = true});
    Add({"SimpleLoopUnswitchPass"}, {.Labels = Trust::UnmovedOrCopied});
    Add({"InlinerPass", "AlwaysInlinerPass", "ModuleInlinerPass"},
        {.Inlines = true});
    Add({"LoopUnrollPass"}, {.AddsDeadPaths = true});
    Add({"LoopVectorizePass"}, {.AddsDeadPaths = true, .ReplacesLoops = true});
    Add({"LoopFullUnrollPass", "LoopDeletionPass", "LoopSimplifyCFGPass",
         "LoopLoadEliminationPass", "LoopIdiomRecognizePass",
         "IndVarSimplifyPass", "LICMPass", "LoopInstSimplifyPass"},
        Faithful);
    Add({"SCCPPass", "IPSCCPPass", "GVNPass", "GlobalOptPass",
         "CorrelatedValuePropagationPass", "LowerConstantIntrinsicsPass",
         "ArgumentPromotionPass", "DeadArgumentEliminationPass",
         "ControlHeightReductionPass"},
        Faithful);
    // These leave the edges alone, but may make a condition constant.
    Add({"InstCombinePass", "InstSimplifyPass", "EarlyCSEPass", "SROAPass",
         "PromotePass", "ConstraintEliminationPass", "BDCEPass",
         "ReassociatePass", "AggressiveInstCombinePass",
         "LowerExpectIntrinsicPass", "PostOrderFunctionAttrsPass"},
        Faithful);
    Add({"OpenMPOptPass", "OpenMPOptCGSCCPass", "CoroCleanupPass",
         "CoroElidePass", "MemCpyOptPass", "DSEPass"},
        Faithful);
    Add({"LoopDistributePass"},
        {.Known = false, .Why = "it was split into several loops"});
    Add({"CoroSplitPass"}, {.Known = false, .Why = "it is in a coroutine"});
    return All;
  }();
  auto Found = Known.find(Name);
  return Found != Known.end()
             ? Found->second
             : PassHabits{.Known = false,
                          .Why =
                              "an optimization that loopreport cannot follow "
                              "changed its function"};
}

} // namespace loopreport
