//===- LineTables.cpp - Line tables for code that has none ----------------===//

#include "passes/source/LineTables.h"

#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace loopreport {
namespace {

constexpr StringLiteral StandInName = "<no debug information>";
/// The line tables of earlier versions of DWARF cannot carry tags.
constexpr unsigned FirstWithDiscriminators = 4;

template <typename LanguageName>
DICompileUnit *createUnit(Module &M, LanguageName Language, DIFile *File,
                          StringRef Producer) {
  DIBuilder Builder(M);
  DICompileUnit *Unit = Builder.createCompileUnit(
      Language, File, Producer, /*isOptimized=*/true, /*Flags=*/"", /*RV=*/0,
      /*SplitName=*/"", DICompileUnit::LineTablesOnly, /*DWOId=*/0,
      /*SplitDebugInlining=*/false, /*DebugInfoForProfiling=*/false,
      DICompileUnit::DebugNameTableKind::None);
  Builder.finalize();
  if (!M.getModuleFlag("Debug Info Version"))
    M.addModuleFlag(Module::Warning, "Debug Info Version",
                    DEBUG_METADATA_VERSION);
  return Unit;
}

/// A second unit would make the assembler's line table disagree with the
/// first's, so functions marked `nodebug` join the unit that is there.
DICompileUnit *unitFor(Module &M, DIFile *File) {
  for (DICompileUnit *Unit : M.debug_compile_units())
    return Unit;
  return createUnit(M, uint16_t{dwarf::DW_LANG_C99}, File, "loopreport");
}

} // namespace

void keepLineTables(Module &M) {
  if (M.getDwarfVersion() != 0 && M.getDwarfVersion() < FirstWithDiscriminators)
    M.setModuleFlag(
        Module::Max, "Dwarf Version",
        ConstantAsMetadata::get(ConstantInt::get(
            Type::getInt32Ty(M.getContext()), FirstWithDiscriminators)));
  DenseMap<DICompileUnit *, DICompileUnit *> Emitted;
  for (Function &F : M) {
    F.removeFnAttr("no-inline-line-tables");
    DISubprogram *Scope = F.getSubprogram();
    DICompileUnit *Unit = Scope ? Scope->getUnit() : nullptr;
    if (!Unit || Unit->getEmissionKind() != DICompileUnit::NoDebug)
      continue;
    DICompileUnit *&Replacement = Emitted[Unit];
    if (!Replacement)
      Replacement = createUnit(M, Unit->getSourceLanguage(), Unit->getFile(),
                               Unit->getProducer());
    Scope->replaceUnit(Replacement);
  }
}

void skipVariableTracking(const Module &M) {
  cl::Option *Tracking = cl::getRegisteredOptions().lookup(
      "experimental-debug-variable-locations");
  if (Tracking && Tracking->getNumOccurrences() == 0 &&
      none_of(M.debug_compile_units(), [](const DICompileUnit *Unit) {
        return Unit->getEmissionKind() == DICompileUnit::FullDebug;
      }))
    Tracking->addOccurrence(0, Tracking->ArgStr, "false");
}

void ensureLines(Function &F) {
  if (F.getSubprogram())
    return;
  LLVMContext &Context = F.getContext();
  // A file of its own keeps this function's positions apart from all others.
  DIFile *File = DIFile::get(
      Context, StandInName,
      GlobalValue::getGlobalIdentifier(F.getName(), F.getLinkage(),
                                       F.getParent()->getSourceFileName()));
  DICompileUnit *Unit =
      unitFor(*F.getParent(), DIFile::get(Context, StandInName, ""));
  DIBuilder Builder(*F.getParent(), /*AllowUnresolved=*/false, Unit);
  DISubprogram *Scope = Builder.createFunction(
      File, F.getName(), /*LinkageName=*/"", File, /*LineNo=*/1,
      Builder.createSubroutineType(Builder.getOrCreateTypeArray({})),
      /*ScopeLine=*/1, DINode::FlagArtificial, DISubprogram::SPFlagDefinition);
  Builder.finalizeSubprogram(Scope);
  F.setSubprogram(Scope);

  unsigned Line = 0;
  for (BasicBlock &Block : F) {
    DILocation *Loc = DILocation::get(Context, ++Line, 0, Scope);
    for (Instruction &I : Block) {
      if (!isa<AllocaInst>(I))
        I.setDebugLoc(Loc);
      // Locations inlined into a function without any belong to no scope.
      if (MDNode *Id = I.getMetadata(LLVMContext::MD_loop);
          Id && any_of(Id->operands(), IsaPred<DILocation>))
        updateLoopMetadataDebugLocations(I, [&](Metadata *Operand) {
          return isa<DILocation>(Operand) ? Loc : Operand;
        });
    }
  }
}

bool isStandIn(const DIFile *File) {
  return !File || File->getFilename() == StandInName;
}

} // namespace loopreport
