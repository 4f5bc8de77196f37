//===- Hints.cpp - A pragma without an edit -------------------------------===//

#include "passes/requests/Hints.h"

#include "passes/describe/Naming.h"
#include "passes/facts/Requests.h"
#include "passes/requests/Instances.h"

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace loopreport {
namespace {

using facts::Hint;
using Properties = SmallVector<MDNode *>;

/// Puts every access of \p L in a group that carries no dependence.
MDNode *declareParallel(const Loop &L) {
  LLVMContext &Context = L.getHeader()->getContext();
  MDNode *Group = MDNode::getDistinct(Context, {});
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (I.mayReadOrWriteMemory())
        I.setMetadata(LLVMContext::MD_access_group,
                      uniteAccessGroups(
                          I.getMetadata(LLVMContext::MD_access_group), Group));
  return MDNode::get(
      Context, {MDString::get(Context, "llvm.loop.parallel_accesses"), Group});
}

Properties propertiesFor(const Hint &Given, const Loop &L) {
  LLVMContext &Context = L.getHeader()->getContext();
  Properties All;
  auto Add = [&](StringRef Name, unsigned Bits, uint32_t Value) {
    All.push_back(MDNode::get(
        Context, {MDString::get(Context, ("llvm.loop." + Name).str()),
                  ConstantAsMetadata::get(ConstantInt::get(
                      Type::getIntNTy(Context, Bits), Value))}));
  };
  if (Given.Vectorize == Hint::Vectors::AssumeSafety)
    All.push_back(declareParallel(L));
  if (Given.Width) {
    Add("vectorize.width", 32, Given.Width);
    Add("vectorize.scalable.enable", 1, 0);
  }
  if (Given.Interleave)
    Add("interleave.count", 32, Given.Interleave);
  if (Given.forcesVectors())
    Add("vectorize.enable", 1, 1);
  if (Given.Unroll)
    Add("unroll.count", 32, Given.Unroll);
  if (Given.Distribute)
    Add("distribute.enable", 1, 1);
  return All;
}

/// Adds properties to the metadata of \p L, replacing any of the same names.
/// Not every branch back has the loop's metadata: a `continue` that leaves a
/// scope has it further up.
void addProperties(const Loop &L, const Properties &Added) {
  SmallVector<BasicBlock *> Latches;
  L.getLoopLatches(Latches);
  auto IdOf = [](const BasicBlock *Block) {
    return Block->getTerminator()->getMetadata(LLVMContext::MD_loop);
  };
  auto *Marked = find_if(Latches, IdOf);
  MDNode *Old = Marked == Latches.end() ? nullptr : IdOf(*Marked);
  SmallVector<StringRef> Names;
  for (const MDNode *Property : Added)
    Names.push_back(cast<MDString>(Property->getOperand(0))->getString());
  MDNode *New = makePostTransformationMetadata(L.getHeader()->getContext(), Old,
                                               Names, Added);
  for (BasicBlock *Block : Old ? L.getBlocks() : ArrayRef(Latches))
    if (IdOf(Block) == Old)
      Block->getTerminator()->setMetadata(LLVMContext::MD_loop, New);
}

Properties requestsOf(const FoundLoop &Found, Naming &Names) {
  const Function &F = *Found.Header->getParent();
  facts::Function Files;
  facts::Loop Named = Names.name(*Found.Source, F.getName(), {}, Files);
  Properties All;
  StringRef File = Files.Files[Named.Where.File].Path;
  if (Attribute Request = requestOf(F, facts::HintRequest, Named.Id, File);
      Request.isValid()) {
    if (Expected<Hint> Given = facts::parseHint(Request.getValueAsString()))
      All = propertiesFor(*Given, *Found.Natural);
    else
      F.getContext().emitError("loopreport: " + toString(Given.takeError()));
  }
  if (requestOf(F, facts::InstancesRequest, Named.Id, File).isValid())
    All.push_back(instancesMark(F.getContext(), Named.Id, File));
  return All;
}

} // namespace

bool hasRequest(const Function &F, StringRef Request) {
  return any_of(F.getAttributes().getFnAttrs(),
                [&](const Attribute &Attribute) {
                  return Attribute.isStringAttribute() &&
                         Attribute.getKindAsString().starts_with(Request);
                });
}

Attribute requestOf(const Function &F, StringRef Request, StringRef Id,
                    StringRef File) {
  for (const std::string &Key : facts::keysOf(Request, Id, File))
    if (F.hasFnAttribute(Key))
      return F.getFnAttribute(Key);
  return {};
}

void applyRequests(Module &M) {
  Inventory Loops;
  Naming Names(M);
  for (Function &F : M) {
    if (F.isDeclaration() || !F.getSubprogram() ||
        !(hasRequest(F, facts::HintRequest) ||
          hasRequest(F, facts::InstancesRequest)))
      continue;
    DominatorTree DT(F);
    LoopInfo LI(DT);
    for (const FoundLoop &Found : Loops.add(F, LI, DT))
      if (Found.Natural)
        if (Properties Added = requestsOf(Found, Names); !Added.empty())
          addProperties(*Found.Natural, Added);
  }
}

} // namespace loopreport
