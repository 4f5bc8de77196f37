//===- Plugin.cpp - Joining LLVM's pass pipeline --------------------------===//
//
// Default pipelines get an inventory at their start, and facts and counters at
// their end. In a pipeline of `opt`, the two can be put around any passes:
//
//     opt -load-pass-plugin LoopReport.so
//         -passes='loopreport-inventory,function(...),loopreport-instrument'
//
// `loopreport-instrument` alone takes the loops as they stand, and
// `print<loopreport>` also lists the facts, as a line of JSON a function.
//
//===----------------------------------------------------------------------===//

#include "passes/Instrument.h"
#include "passes/Tracker.h"

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/PassPlugin.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace loopreport {
namespace {

constexpr bool Counting = LOOPREPORT_COUNTERS;
constexpr StringLiteral ClaimMark = "loopreport.instrumented";

/// Shared by the passes and callbacks of one pipeline.
struct Session {
  std::optional<Tracker> Watching;
  bool Declined = false;
};

bool shouldInstrument(const Module &M) {
  // The host's half of an offloading build is instrumented; the device's is
  // not.
  Triple Target(M.getTargetTriple());
  if (M.getNamedMetadata(ClaimMark) || !Target.isOSLinux() ||
      (Target.getArch() != Triple::x86_64 && !Target.isAArch64()))
    return false;
  if (M.getModuleFlag("EnableSplitLTOUnit") || M.getModuleFlag("ThinLTO")) {
    errs()
        << "loopreport: " << M.getSourceFileName()
        << " is not instrumented, since with -flto its code is only final at "
           "link time; build without -flto to see its loops\n";
    return false;
  }
  return true;
}

void open(Session &Shared, Module &M) {
  if (Shared.Watching || Shared.Declined)
    return;
  Shared.Declined = !shouldInstrument(M);
  if (Shared.Declined)
    return;
  // Claimed at once, since a plugin that is named twice joins the pipeline
  // twice.
  M.getOrInsertNamedMetadata(ClaimMark);
  Shared.Watching.emplace(M, Counting);
}

struct InventoryPass : PassInfoMixin<InventoryPass> {
  std::shared_ptr<Session> Shared;

  PreservedAnalyses run(Module &M, ModuleAnalysisManager & /*unused*/) const {
    open(*Shared, M);
    // Only debug information has changed.
    return PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }
};

struct InstrumentPass : PassInfoMixin<InstrumentPass> {
  std::shared_ptr<Session> Shared;
  InstrumentOptions Options;

  PreservedAnalyses run(Module &M, ModuleAnalysisManager & /*unused*/) const {
    if (!std::exchange(Shared->Declined, false) && Shared->Watching) {
      instrument(M, Shared->Watching->ledger(), Options);

      Shared->Watching.reset();
      return PreservedAnalyses::none();
    }
    return PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }
};

std::string nameOf(OptimizationLevel Level) {
  if (Level.isOptimizingForSize())
    return Level == OptimizationLevel::Os ? "Os" : "Oz";
  return "O" + std::to_string(Level.getSpeedupLevel());
}

void registerCallbacks(PassBuilder &Builder) {
  PassInstrumentationCallbacks *Hooks =
      Builder.getPassInstrumentationCallbacks();
  if (!Hooks) {
    errs()
        << "loopreport: this compiler does not let plugins follow its passes, "
           "so nothing is instrumented\n";
    return;
  }
  auto Shared = std::make_shared<Session>();
  Hooks->registerBeforeNonSkippedPassCallback(
      [Shared](StringRef Name, const Any &Unit) {
        if (Shared->Watching)
          Shared->Watching->beforePass(Name, Unit);
      });
  auto After = [Shared](StringRef Name, const PreservedAnalyses &Kept) {
    if (Shared->Watching)
      Shared->Watching->afterPass(Name, Kept);
  };
  Hooks->registerAfterPassInvalidatedCallback(After);
  Hooks->registerAfterPassCallback(
      [After](StringRef Name, const Any &, const PreservedAnalyses &Kept) {
        After(Name, Kept);
      });

  Builder.registerPipelineStartEPCallback(
      [Shared](ModulePassManager &Passes, OptimizationLevel) {
        Passes.addPass(InventoryPass{{}, Shared});
      });
  Builder.registerOptimizerLastEPCallback(
      [Shared](ModulePassManager &Passes, OptimizationLevel Level) {
        Passes.addPass(InstrumentPass{{}, Shared, {Counting, nameOf(Level)}});
      });
  Builder.registerPipelineParsingCallback(
      [Shared](StringRef Name, ModulePassManager &Passes,
               ArrayRef<PassBuilder::PipelineElement>) {
        bool Prints = Name == "print<loopreport>";
        bool Instruments = Prints || Name == "loopreport-instrument";
        if (!Instruments && Name != "loopreport-inventory")
          return false;
        Passes.addPass(InventoryPass{{}, Shared});
        if (Instruments)
          Passes.addPass(InstrumentPass{
              {}, Shared, {Counting, "", Prints ? &errs() : nullptr}});
        return true;
      });
}

} // namespace
} // namespace loopreport

extern "C" LLVM_EXTERNAL_VISIBILITY PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "LoopReport", LOOPREPORT_VERSION,
          loopreport::registerCallbacks};
}
