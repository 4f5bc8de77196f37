//===- Instrument.cpp - The last step: facts and counters -----------------===//

#include "passes/Instrument.h"

#include "passes/counters/Hazards.h"
#include "passes/counters/Storage.h"
#include "passes/describe/Describe.h"
#include "passes/describe/Embed.h"
#include "passes/requests/Replay.h"
#include "passes/source/LineTables.h"

#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <set>

using namespace llvm;

namespace loopreport {
namespace {

std::string compilerOf(const Module &M) {
  const NamedMDNode *Idents = M.getNamedMetadata("llvm.ident");
  if (!Idents || Idents->getNumOperands() == 0)
    return {};
  return cast<MDString>(Idents->getOperand(0)->getOperand(0))
      ->getString()
      .str();
}

std::string levelOf(const Function &F, const InstrumentOptions &Options) {
  if (F.hasOptNone())
    return "O0";
  // A link has no -Os of its own.
  if (Options.Compiled && F.hasOptSize() && !F.hasFnAttribute(Attribute::Cold))
    return F.hasMinSize() ? "Oz" : "Os";
  return Options.OptLevel;
}

/// The user's loops of which \p Described has no copy.
facts::Function vanishedLoops(const Inventory &All,
                              const std::set<const SourceLoop *> &Described,
                              Naming &Names) {
  constexpr StringLiteral Why = "no code is left of it: its function is never "
                                "called, or has no effect";
  facts::Function Facts;
  DenseMap<const SourceLoop *, uint32_t> Index;
  for (const SourceLoop &Loop : All.loops()) {
    if (!Loop.Defined || Described.contains(&Loop) ||
        Names.isSystemHeader(Loop.Begin.File))
      continue;
    facts::Loop Gone = Names.name(Loop, Loop.Function, {}, Facts);
    if (auto Parent = Index.find(Loop.Parent); Parent != Index.end())
      Gone.Parent = Parent->second;
    Gone.WhyUncounted = Why;
    Gone.Remarks.push_back(
        {"Deleted", ("loop not vectorized: " + Why).str(), Gone.Where});
    Gone.Versions.emplace_back().Kind = facts::VersionKind::Deleted;
    Index[&Loop] = Facts.Loops.size();
    Facts.Loops.push_back(std::move(Gone));
  }
  return Facts;
}

} // namespace

void instrument(Module &M, Ledger &TheLedger, const InstrumentOptions &Options,
                FunctionAnalysisManager *Known) {
  Naming Names(M, Options.Compiled.value_or(ResolvedFiles()));
  SmallVector<GlobalValue *> Records;
  auto Record = [&](facts::Function &Facts, Function *F,
                    GlobalVariable *Counters) {
    Facts.Compiler = compilerOf(M);
    Facts.OptLevel = F ? levelOf(*F, Options) : Options.OptLevel;
    Records.push_back(embed(M, Facts, F, Counters));
    if (Options.Listing)
      *Options.Listing << facts::encode(Facts) << '\n';
  };

  Hazards Risks(M);
  std::set<const SourceLoop *> Described;
  SmallVector<Function *> Counted;
  for (Function *F : to_vector(make_pointer_range(M))) {
    const FunctionState *State = TheLedger.stateOf(*F);
    if (!State || F->hasAvailableExternallyLinkage()) {
      TheLedger.unlabel(*F);
      continue;
    }
    for (TrackedId Id : State->CFG->TrackedLoops)
      Described.insert(TheLedger[Id].Loop);
    StringRef WhyUncounted;
    if (!Options.Counting)
      WhyUncounted = "it was built with --no-counters";
    else if (Risks.runsInResolver(*F))
      WhyUncounted = "an ifunc resolver runs it before the program starts";
    Description Description =
        describe(TheLedger, *F, Names, Risks, WhyUncounted);
    Record(Description.Facts, F, Description.Counters);
    if (WhyUncounted.empty() && Known)
      addReplays(*F, Description, *Known);
    if (Description.Counters)
      Counted.push_back(F);
  }
  if (facts::Function Gone =
          vanishedLoops(TheLedger.inventory(), Described, Names);
      !Gone.Loops.empty())
    Record(Gone, nullptr, nullptr);
  admitMemoryEffects(Counted);
  if (!Options.Compiled)
    skipVariableTracking(M);
  if (!Records.empty())
    appendToCompilerUsed(M, Records);
}

} // namespace loopreport
