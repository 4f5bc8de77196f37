//===- PassTraits.cpp - What each pass may do to control flow -------------===//

#include "passes/ledger/PassTraits.h"

#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace loopreport {

PassTraits traitsOf(StringRef Name) {
  using Trust = PassTraits::Trust;
  // Copies, splits and merges blocks, and removes those that cannot run.
  constexpr PassTraits KeepsLabels;
  constexpr PassTraits Speculates{.Labels = Trust::Unmoved, .Skips = true};
  static const StringMap<PassTraits> Known = [&] {
    StringMap<PassTraits> All;
    auto Add = [&](std::initializer_list<StringRef> Names, PassTraits Traits) {
      for (StringRef Pass : Names)
        All[Pass] = Traits;
    };
    Add({"SimplifyCFGPass"},
        {.Labels = Trust::Unmoved, .Skips = true, .MergesCalls = true});
    Add({"LoopRotatePass", "LoopSimplifyPass", "CallSiteSplittingPass"},
        Speculates);
    Add({"ADCEPass"},
        {.Labels = Trust::Unmoved, .Skips = true, .DropsDeadBranches = true});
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
        KeepsLabels);
    Add({"SCCPPass", "IPSCCPPass", "GVNPass", "GlobalOptPass",
         "CorrelatedValuePropagationPass", "LowerConstantIntrinsicsPass",
         "ArgumentPromotionPass", "DeadArgumentEliminationPass",
         "ControlHeightReductionPass"},
        KeepsLabels);
    // These leave the edges alone, but may make a condition constant.
    Add({"InstCombinePass", "InstSimplifyPass", "EarlyCSEPass", "SROAPass",
         "PromotePass", "ConstraintEliminationPass", "BDCEPass",
         "ReassociatePass", "AggressiveInstCombinePass",
         "LowerExpectIntrinsicPass", "PostOrderFunctionAttrsPass"},
        KeepsLabels);
    Add({"OpenMPOptPass", "OpenMPOptCGSCCPass", "CoroCleanupPass",
         "CoroElidePass", "MemCpyOptPass", "DSEPass"},
        KeepsLabels);
    Add({"LoopDistributePass"},
        {.Known = false, .Why = "it was split into several loops"});
    Add({"CoroSplitPass"}, {.Known = false, .Why = "it is in a coroutine"});
    return All;
  }();
  auto Found = Known.find(Name);
  return Found != Known.end()
             ? Found->second
             : PassTraits{.Known = false,
                          .Why =
                              "an optimization that loopreport cannot follow "
                              "changed its function"};
}

} // namespace loopreport
