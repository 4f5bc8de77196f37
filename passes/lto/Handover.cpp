//===- Handover.cpp - The ledger's way from compiler to linker ------------===//

#include "passes/lto/Handover.h"

#include "passes/counters/Storage.h"
#include "passes/ledger/Transfer.h"
#include "passes/lto/Courier.h"
#include "passes/source/LineTables.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <set>

using namespace llvm;

namespace loopreport {
namespace {

constexpr StringLiteral SheetKind = "loopreport.sheet";
constexpr StringLiteral NodeKind = "loopreport.node";
constexpr StringLiteral CompilationsName = "loopreport.compilations";
constexpr StringLiteral AlarmName = "loopreport.unfinished";

/// Adds a function that makes any linker warn, once, if it is still there when
/// code is generated.
Function *addAlarm(Module &M) {
  IRBuilder<> Builder(M.getContext());
  Function *Alarm = Function::createWithDefaultAttr(
      FunctionType::get(Builder.getVoidTy(), /*isVarArg=*/false),
      GlobalValue::LinkOnceODRLinkage, 0, AlarmName, &M);
  Alarm->setVisibility(GlobalValue::HiddenVisibility);
  Alarm->setComdat(M.getOrInsertComdat(AlarmName));
  Alarm->addFnAttr(Attribute::NoInline);
  Alarm->addFnAttr(Attribute::OptimizeNone);
  Alarm->addFnAttr("dontcall-warn",
                   "this link did not load loopreport's plugin, so code built "
                   "with -flto has no loop counts or facts; link with "
                   "-fuse-ld=lld and $(loopreport flags)");
  Builder.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Alarm));
  Builder.CreateCall(Alarm);
  Builder.CreateRetVoid();
  return Alarm;
}

void removeAlarm(Module &M) {
  Function *Alarm = M.getFunction(AlarmName);
  if (!Alarm)
    return;
  removeFromUsedLists(M, [&](const Constant *Used) { return Used == Alarm; });
  Alarm->dropAllReferences();
  Alarm->removeDeadConstantUsers();
  Alarm->eraseFromParent();
}

/// The linker merges only the definitions that it knew of before LTO, and
/// thread-local storage is scarce in a library that is loaded late.
void announceBias(Module &M) {
  GlobalVariable *Bias = biasOf(M);
  appendToCompilerUsed(M, {Bias});
  // A copy that loses and is never read would leave a symbol without a type,
  // which GNU's linkers reject.
  M.appendModuleInlineAsm((".type " + Bias->getName() + ", STT_TLS").str());
}

/// Marks the last instruction of each node: a call or a terminator, which a
/// sanitizer leaves in place.
void markNodes(const Sheet &S, LLVMContext &Context) {
  for (NodeId Id = Sheet::FirstBlock; Id < S.Nodes.size(); ++Id)
    std::prev(S.instructions(Id).end())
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

/// The accounts of \p S, sorted, less the versions of loops that were neither
/// vectorized nor unrolled. The link's census sees those better: after it has
/// inlined their calls.
std::vector<AccountId> accountsToKeep(const Ledger &Books, const Sheet &S) {
  std::set<AccountId> Reshaped;
  for (const auto &[Id, Effects] : S.effectsByAccount()) {
    const std::optional<VersionNotes> &Notes = Books[Id].Version;
    if (!Notes || !Notes->Paths)
      continue;
    int64_t Bodies = 0;
    for (const Effect &Each : make_second_range(Effects))
      Bodies += Each.Iterations;
    if (Bodies > 1 || Notes->Kind != facts::VersionKind::Scalar)
      Reshaped.insert(Notes->Of);
  }
  std::vector<AccountId> Kept;
  copy_if(S.Accounts, std::back_inserter(Kept), [&](AccountId Id) {
    return !Books[Id].Version || Reshaped.contains(Books[Id].Version->Of);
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

void handOver(Module &M, Ledger &Books, bool Counting) {
  assert(Books.Pinned.empty() && "a pin would sway the link's optimizer");
  Courier Packer(Books, M.getContext());
  for (Function &F : M) {
    if (const Page *Filed = Books.page(F)) {
      transfer(Books, {&F}, {});
      Sheet &S = *Filed->Current;
      markNodes(S, M.getContext());
      F.setMetadata(SheetKind, Packer.pack(S, accountsToKeep(Books, S)));
    }
    Books.unlabel(F);
  }
  Compilation Unit = compilationOf(M, Books.inventory(), Counting);
  M.getOrInsertNamedMetadata(CompilationsName)->addOperand(Packer.pack(Unit));
  if (!Books.inventory().loops().empty())
    appendToCompilerUsed(M, {addAlarm(M)});
  if (Counting)
    announceBias(M);
}

std::optional<Handover> takeOver(Module &M) {
  NamedMDNode *Compilations = M.getNamedMetadata(CompilationsName);
  if (!Compilations)
    return std::nullopt;
  Handover Taken;
  Ledger &Books = Taken.Books;
  Courier Unpacker(Books, M.getContext());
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
        Books.inventory().define(*Loop);
  }
  if (Stale)
    errs() << "loopreport: some -flto objects were compiled with another "
              "version of the plugin, and their loops are left out; rebuild "
              "them, past any compiler cache\n";
  M.eraseNamedMetadata(Compilations);
  removeAlarm(M);

  for (Function &F : M) {
    const MDNode *Packed = F.getMetadata(SheetKind);
    if (!Packed)
      continue;
    F.setMetadata(SheetKind, nullptr);
    std::unique_ptr<Sheet> S = Unpacker.unpackSheet(*Packed);
    if (!S || F.isDeclaration())
      continue;
    Books.file(F, std::move(S), unmarkNodes(F));
    // A sanitizer may have run since, and calls may now be known to come back.
    transfer(Books, {&F}, habitsOf(""));
  }
  // Code that was compiled without lines may have loops inlined into it.
  if (!Books.inventory().loops().empty()) {
    keepLineTables(M);
    for (Function &F : M)
      if (!F.isDeclaration())
        ensureLines(F);
  }
  return Taken;
}

} // namespace loopreport
