//===- Handover.cpp - The ledger's way from compiler to linker ------------===//

#include "passes/lto/Handover.h"

#include "passes/counters/Lookup.h"
#include "passes/ledger/Transfer.h"
#include "passes/ledger/Verifier.h"
#include "passes/lto/MetadataSerializer.h"
#include "passes/source/LineTables.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <set>

using namespace llvm;

namespace loopreport {
namespace {

constexpr StringLiteral ShadowCFGKind = "loopreport.sheet";
constexpr StringLiteral NodeKind = "loopreport.node";
constexpr StringLiteral CompilationsName = "loopreport.compilations";
constexpr StringLiteral LinkWarningName = "loopreport.unfinished";

/// Adds a function that makes any linker warn, once, if it is still there when
/// code is generated.
Function *addLinkWarning(Module &M) {
  IRBuilder<> Builder(M.getContext());
  Function *Warning = Function::createWithDefaultAttr(
      FunctionType::get(Builder.getVoidTy(), /*isVarArg=*/false),
      GlobalValue::LinkOnceODRLinkage, 0, LinkWarningName, &M);
  Warning->setVisibility(GlobalValue::HiddenVisibility);
  Warning->setComdat(M.getOrInsertComdat(LinkWarningName));
  Warning->addFnAttr(Attribute::NoInline);
  Warning->addFnAttr(Attribute::OptimizeNone);
  Warning->addFnAttr(
      "dontcall-warn",
      "this link did not load loopreport's plugin, so code built "
      "with -flto has no loop counts or facts; link with "
      "-fuse-ld=lld and $(loopreport flags)");
  Builder.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Warning));
  Builder.CreateCall(Warning);
  Builder.CreateRetVoid();
  return Warning;
}

void removeLinkWarning(Module &M) {
  Function *Warning = M.getFunction(LinkWarningName);
  if (!Warning)
    return;
  removeFromUsedLists(M, [&](const Constant *Used) { return Used == Warning; });
  Warning->dropAllReferences();
  Warning->removeDeadConstantUsers();
  Warning->eraseFromParent();
}

/// The linker merges only the definitions that it knew of before LTO, and
/// thread-local storage is scarce in a library that is loaded late.
void announceBias(Module &M) {
  GlobalVariable *Bias = biasOf(M);
  appendToCompilerUsed(M, {Bias});
  // A duplicate definition that the linker discards, and that is never read,
  // would leave a symbol without a type, which GNU's linkers reject.
  M.appendModuleInlineAsm((".type " + Bias->getName() + ", STT_TLS").str());
}

/// Marks the last instruction of each node: a call or a terminator, which a
/// sanitizer leaves in place.
void markNodes(const ShadowCFG &CFG, LLVMContext &Context) {
  for (NodeId Id = ShadowCFG::FirstBlock; Id < CFG.Nodes.size(); ++Id)
    std::prev(CFG.instructions(Id).end())
        ->setMetadata(
            NodeKind,
            MDNode::get(Context, ConstantAsMetadata::get(ConstantInt::get(
                                     Type::getInt32Ty(Context), Id))));
}

/// Takes the marks out of \p F, and returns where each marked node starts.
std::vector<Instruction *> unmarkNodes(Function &F) {
  unsigned Kind = F.getContext().getMDKindID(NodeKind);
  std::vector<Instruction *> Starts;
  for (BasicBlock &Block : F) {
    Instruction *First = &Block.front();
    for (Instruction &I : Block)
      if (const MDNode *Mark = I.getMetadata(Kind)) {
        size_t Id =
            mdconst::extract<ConstantInt>(Mark->getOperand(0))->getZExtValue();
        Starts.resize(std::max(Starts.size(), Id + 1));
        Starts[Id] = std::exchange(First, I.getNextNode());
        I.setMetadata(Kind, nullptr);
      }
  }
  return Starts;
}

/// The tracked loops of \p CFG, sorted, less the versions of loops that were
/// neither vectorized nor unrolled. The linker discovers those anew, after it
/// has inlined their calls.
std::vector<TrackedId> loopsToKeep(const Ledger &TheLedger,
                                   const ShadowCFG &CFG) {
  std::set<TrackedId> Reshaped;
  for (const auto &[Id, Effects] : CFG.effectsByLoop()) {
    const std::optional<VersionNotes> &Notes = TheLedger[Id].Version;
    if (!Notes || !Notes->Paths)
      continue;
    int64_t Bodies = 0;
    for (const Effect &Effect : make_second_range(Effects))
      Bodies += Effect.Iterations;
    if (Bodies > 1 || Notes->Kind != facts::VersionKind::Scalar)
      Reshaped.insert(Notes->Parent);
  }
  std::vector<TrackedId> Kept;
  copy_if(CFG.TrackedLoops, std::back_inserter(Kept), [&](TrackedId Id) {
    return !TheLedger[Id].Version ||
           Reshaped.contains(TheLedger[Id].Version->Parent);
  });
  sort(Kept);
  return Kept;
}

Compilation compilationOf(const Module &M, const Inventory &All,
                          bool Counting) {
  // Clang sets this flag only to say that the LTO is not thin.
  Compilation Unit{
      M.getSourceFileName(), !M.getModuleFlag("ThinLTO"), Counting, {}, {}};
  Naming Names(M);
  SetVector<const DIFile *> Files;
  for (const SourceLoop &Loop : All.loops())
    if (Loop.Defined && !Names.isSystemHeader(Loop.Begin.File)) {
      Unit.Loops.push_back(&Loop);
      Files.insert(Loop.Begin.File);
    }
  DebugInfoFinder Finder;
  Finder.processModule(M);
  for (const DISubprogram *Scope : Finder.subprograms())
    if (Scope->isDefinition())
      Files.insert(Scope->getFile());
  for (const DIScope *Scope : Finder.scopes())
    Files.insert(Scope->getFile());
  for (const DIFile *File : Files)
    if (File && !File->getChecksum())
      Unit.Files.emplace_back(File, Names.resolve(File));
  return Unit;
}

} // namespace

bool isForLinkTime(const Module &M) {
  return M.getModuleFlag("EnableSplitLTOUnit") || M.getModuleFlag("ThinLTO");
}

void handOver(Module &M, Ledger &TheLedger, bool Counting) {
  assert(TheLedger.Pinned.empty() && "a pin would sway the link's optimizer");
  MetadataSerializer Packer(TheLedger, M.getContext());
  for (Function &F : M) {
    if (const FunctionState *State = TheLedger.stateOf(F)) {
      transfer(TheLedger, {&F}, {});
      ShadowCFG &CFG = *State->CFG;
      markNodes(CFG, M.getContext());
      F.setMetadata(ShadowCFGKind,
                    Packer.pack(CFG, loopsToKeep(TheLedger, CFG)));
    }
    TheLedger.unlabel(F);
  }
  Compilation Unit = compilationOf(M, TheLedger.inventory(), Counting);
  M.getOrInsertNamedMetadata(CompilationsName)->addOperand(Packer.pack(Unit));
  if (!TheLedger.inventory().loops().empty())
    appendToCompilerUsed(M, {addLinkWarning(M)});
  if (Counting)
    announceBias(M);
}

std::optional<Handover> takeOver(Module &M) {
  NamedMDNode *Compilations = M.getNamedMetadata(CompilationsName);
  if (!Compilations)
    return std::nullopt;
  Handover Taken;
  Ledger &TheLedger = Taken.TheLedger;
  MetadataSerializer Unpacker(TheLedger, M.getContext());
  bool Stale = false;
  for (const MDNode *Packed : Compilations->operands()) {
    std::optional<Compilation> Unit = Unpacker.unpackCompilation(*Packed);
    Stale |= !Unit;
    if (!Unit)
      continue;
    Taken.Counting |= Unit->Counting;
    Taken.Files.insert(Unit->Files.begin(), Unit->Files.end());
    // Importing a function brings along the whole list of its module.
    if (!Unit->Thin || Unit->Source == M.getSourceFileName())
      for (const SourceLoop *Loop : Unit->Loops)
        TheLedger.inventory().define(*Loop);
  }
  if (Stale)
    errs() << "loopreport: some -flto objects were compiled with another "
              "version of the plugin, and their loops are left out; rebuild "
              "them, past any compiler cache\n";
  M.eraseNamedMetadata(Compilations);
  removeLinkWarning(M);

  for (Function &F : M) {
    const MDNode *Packed = F.getMetadata(ShadowCFGKind);
    if (!Packed)
      continue;
    F.setMetadata(ShadowCFGKind, nullptr);
    std::unique_ptr<ShadowCFG> CFG = Unpacker.unpackCFG(*Packed);
    if (!CFG || F.isDeclaration())
      continue;
    std::vector<Instruction *> Starts = unmarkNodes(F);
    bool HasForeignMarks = Starts.size() > CFG->Nodes.size();
    Starts.resize(CFG->Nodes.size());
    TheLedger.attach(F, std::move(CFG), Starts);
    // A sanitizer may have run since, and calls may now be known to come back.
    transfer(TheLedger, {&F}, traitsOf(""));
    if (HasForeignMarks)
      reportBrokenAssumption(
          TheLedger, F,
          "its bitcode was changed between the compiler and the linker");
  }
  // Code that was compiled without lines may have loops inlined into it.
  if (!TheLedger.inventory().loops().empty()) {
    keepLineTables(M);
    for (Function &F : M)
      if (!F.isDeclaration())
        ensureLines(F);
  }
  return Taken;
}

} // namespace loopreport
