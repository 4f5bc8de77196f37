//===- Plugin.cpp - Joining LLVM's pass pipeline --------------------------===//
//
// Default pipelines get an inventory at their start, and facts and counters at
// their end, which with -flto is in the linker. In a pipeline of `opt`, the two
// can be put around any passes:
//
//     opt -load-pass-plugin LoopReport.so
//         -passes='loopreport-inventory,function(...),loopreport-instrument'
//
// `loopreport-instrument` alone takes the loops as they stand, and
// `print<loopreport>` also lists the facts, as a line of JSON a function.
// Between the two steps, `print<loopreport-ledger>` shows the ledger and
// `verify<loopreport-ledger>` checks it.
//
//===----------------------------------------------------------------------===//

#include "passes/Instrument.h"
#include "passes/Tracker.h"
#include "passes/facts/Compatibility.h"
#include "passes/ledger/Printer.h"
#include "passes/lto/Handover.h"
#include "passes/requests/Hints.h"
#include "passes/requests/Instances.h"

#include "llvm/Passes/PassBuilder.h"
#include "llvm/TargetParser/Triple.h"

#include LOOPREPORT_PASS_PLUGIN_HEADER

using namespace llvm;

namespace loopreport {
namespace {

constexpr StringLiteral ClaimMark = "loopreport.instrumented";

bool shouldInstrument(const Module &M) {
  // The host's half of an offloading build is instrumented; the device's is
  // not.
  auto Target = Triple(M.getTargetTriple());
  return !M.getNamedMetadata(ClaimMark) && Target.isOSLinux() &&
         (Target.getArch() == Triple::x86_64 || Target.isAArch64());
}

/// Shared by the passes and callbacks of one pipeline.
class Session {
public:
  explicit Session(bool Counting) : Counting(Counting) {}

  /// Takes the inventory of \p M, unless that has been done.
  void open(Module &M) {
    if (Tracking || !shouldInstrument(M))
      return;
    // Claimed at once, since a plugin that is named twice joins the pipeline
    // twice.
    M.getOrInsertNamedMetadata(ClaimMark);
    Options = {};
    Options.Counting = Counting;
    HandsOver = isForLinkTime(M);
    applyRequests(M);
    watch(M, Ledger(M));
  }

  /// Goes on from where the compiler left \p M, if it handed anything over.
  bool resume(Module &M) {
    std::optional<Handover> Taken = Tracking ? std::nullopt : takeOver(M);
    if (!Taken)
      return false;
    Options.Counting = Counting && Taken->Counting;
    Options.Compiled = std::move(Taken->Files);
    HandsOver = false;
    watch(M, std::move(Taken->TheLedger));
    return true;
  }

  /// Returns whether \p M changed.
  bool close(Module &M, StringRef OptLevel,
             FunctionAnalysisManager *Known = nullptr,
             raw_ostream *Listing = nullptr) {
    if (!Tracking)
      return false;
    Tracking->finish();
    Options.OptLevel = OptLevel;
    Options.Listing = Listing;
    if (HandsOver)
      handOver(M, Tracking->ledger(), Counting);
    else
      instrument(M, Tracking->ledger(), Options, Known);
    Tracking.reset();
    return true;
  }

  void beforePass(StringRef Name, const Any &Unit) {
    // A ThinLTO link has no extension point at its start, and at -O0 none at
    // all.
    if (const auto *M = any_cast<const Module *>(&Unit);
        M && !std::exchange(Started, true) &&
        resume(const_cast<Module &>(**M)) && !WillClose)
      close(const_cast<Module &>(**M), "O0");
    if (Tracking)
      Tracking->beforePass(Name, Unit);
  }

  void afterPass(StringRef Name, const PreservedAnalyses &Kept) {
    if (Tracking)
      Tracking->afterPass(Name, Kept);
  }

  /// Null unless a module is being tracked.
  Tracker *tracker() { return Tracking ? &*Tracking : nullptr; }

  /// Whether the pipeline has a pass that calls close().
  bool WillClose = false;

private:
  void watch(Module &M, Ledger TheLedger) {
    Tracking.emplace(M, std::move(TheLedger),
                     HandsOver          ? Pinning::Forbidden
                     : Options.Counting ? Pinning::Allowed
                                        : Pinning::Needless);
  }

  bool Counting;
  std::optional<Tracker> Tracking;
  InstrumentOptions Options;
  bool HandsOver = false;
  bool Started = false;
};

struct InventoryPass : PassInfoMixin<InventoryPass> {
  std::shared_ptr<Session> Shared;

  PreservedAnalyses run(Module &M, ModuleAnalysisManager & /*unused*/) const {
    Shared->open(M);
    // Only metadata has changed.
    return PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }
};

struct LedgerPrinterPass : PassInfoMixin<LedgerPrinterPass> {
  std::shared_ptr<Session> Shared;

  PreservedAnalyses run(Module &M, ModuleAnalysisManager & /*unused*/) const {
    if (Tracker *Tracking = Shared->tracker()) {
      for (const Function &F : M)
        printLedger(errs(), Tracking->ledger(), F);
      printPins(errs(), Tracking->ledger());
    }
    return PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }
};

struct LedgerVerifierPass : PassInfoMixin<LedgerVerifierPass> {
  std::shared_ptr<Session> Shared;

  PreservedAnalyses run(Module & /*unused*/,
                        ModuleAnalysisManager & /*unused*/) const {
    if (Tracker *Tracking = Shared->tracker())
      Tracking->verify("at verify<loopreport-ledger>");
    return PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }
};

/// With -ffat-lto-objects, the compiler goes on to make machine code of the
/// bitcode that it has just stored.
struct ResumePass : PassInfoMixin<ResumePass> {
  std::shared_ptr<Session> Shared;

  PreservedAnalyses run(Module &M, ModuleAnalysisManager & /*unused*/) const {
    return Shared->resume(M) ? PreservedAnalyses::none()
                             : PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }
};

struct InstrumentPass : PassInfoMixin<InstrumentPass> {
  std::shared_ptr<Session> Shared;
  std::string OptLevel;
  raw_ostream *Listing = nullptr;

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Known) const {
    auto &Functions =
        Known.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
    return Shared->close(M, OptLevel, &Functions, Listing)
               ? PreservedAnalyses::none()
               : PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }
};

std::string nameOf(OptimizationLevel Level) {
  if (Level.isOptimizingForSize())
    return Level == OptimizationLevel::Os ? "Os" : "Oz";
  return "O" + std::to_string(Level.getSpeedupLevel());
}

template <bool Counting> void registerCallbacks(PassBuilder &Builder) {
  PassInstrumentationCallbacks *Hooks =
      Builder.getPassInstrumentationCallbacks();
  if (!Hooks) {
    errs()
        << "loopreport: this compiler does not let plugins follow its passes, "
           "so nothing is instrumented\n";
    return;
  }
  auto Shared = std::make_shared<Session>(Counting);
  Hooks->registerBeforeNonSkippedPassCallback(
      [Shared](StringRef Name, const Any &Unit) {
        Shared->beforePass(Name, Unit);
      });
  auto After = [Shared](StringRef Name, const PreservedAnalyses &Kept) {
    Shared->afterPass(Name, Kept);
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
  Builder.registerOptimizerEarlyEPCallback(
      [Shared](ModulePassManager &Passes, auto...) {
        Passes.addPass(ResumePass{{}, Shared});
      });
  if (Counting)
    Builder.registerVectorizerStartEPCallback(
        [](FunctionPassManager &Passes, OptimizationLevel) {
          Passes.addPass(InstancesPass());
        });
  auto Finish = [Shared](ModulePassManager &Passes, OptimizationLevel Level,
                         auto...) {
    Shared->WillClose = true;
    Passes.addPass(InstrumentPass{{}, Shared, nameOf(Level)});
  };
  Builder.registerOptimizerLastEPCallback(Finish);
  Builder.registerFullLinkTimeOptimizationLastEPCallback(Finish);
  Builder.registerPipelineParsingCallback(
      [Shared](StringRef Name, ModulePassManager &Passes,
               ArrayRef<PassBuilder::PipelineElement>) {
        bool Prints = Name == "print<loopreport>";
        bool Instruments = Prints || Name == "loopreport-instrument";
        bool PrintsLedger = Name == "print<loopreport-ledger>";
        bool Verifies = Name == "verify<loopreport-ledger>";
        if (!Instruments && !PrintsLedger && !Verifies &&
            Name != "loopreport-inventory")
          return false;
        Passes.addPass(InventoryPass{{}, Shared});
        if (PrintsLedger)
          Passes.addPass(LedgerPrinterPass{{}, Shared});
        if (Verifies)
          Passes.addPass(LedgerVerifierPass{{}, Shared});
        Shared->WillClose |= Instruments;
        if (Instruments)
          Passes.addPass(
              InstrumentPass{{}, Shared, "", Prints ? &errs() : nullptr});
        return true;
      });
}

} // namespace
} // namespace loopreport

/// Loader.cpp calls this.
[[gnu::visibility("default")]] PassPluginLibraryInfo
describePlugin(bool Counting) __asm__("loopreport_plugin");

PassPluginLibraryInfo describePlugin(bool Counting) {
  return {LLVM_PLUGIN_API_VERSION, "LoopReport", LOOPREPORT_VERSION,
          Counting ? loopreport::registerCallbacks<true>
                   : loopreport::registerCallbacks<false>};
}
