//===- Embed.cpp - Putting facts into the object file ---------------------===//

#include "passes/describe/Embed.h"

#include "runtime/Format.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/GlobalAlias.h"

using namespace llvm;

namespace loopreport {

GlobalVariable *embed(Module &M, const facts::Function &Facts, Function *F,
                      GlobalVariable *Counters) {
  LLVMContext &Context = M.getContext();
  IntegerType *Field = Type::getInt32Ty(Context);
  std::string Text = facts::encode(Facts);
  Constant *Payload =
      ConstantDataArray::getString(Context, Text, /*AddNull=*/false);
  static_assert(sizeof(format::FactsRecord) == 5 * sizeof(uint32_t));
  auto *Layout =
      StructType::get(Field, Field, Field, Field, Field, Payload->getType());
  auto *Record = new GlobalVariable(M, Layout, /*isConstant=*/true,
                                    GlobalValue::PrivateLinkage, nullptr,
                                    "loopreport.facts");
  Record->setSection(format::FactsSection);
  Record->setAlignment(Align(alignof(format::FactsRecord)));
  GlobalValue::SanitizerMetadata Unchecked;
  Unchecked.NoAddress = Unchecked.NoHWAddress = true;
  Record->setSanitizerMetadata(Unchecked);

  Constant *Code = nullptr;
  if (F) {
    Record->setComdat(F->getComdat());
    Record->setMetadata(LLVMContext::MD_associated,
                        MDNode::get(Context, ValueAsMetadata::get(F)));
    // The function's own name may resolve to another definition.
    Code =
        GlobalAlias::create(GlobalValue::PrivateLinkage, "loopreport.code", F);
  }
  auto OffsetTo = [&](Constant *Target) -> Constant * {
    if (!Target)
      return ConstantInt::get(Field, 0);
    Type *Address = Type::getInt64Ty(Context);
    return ConstantExpr::getTrunc(
        ConstantExpr::getSub(ConstantExpr::getPtrToInt(Target, Address),
                             ConstantExpr::getPtrToInt(Record, Address)),
        Field);
  };
  Record->setInitializer(ConstantStruct::get(
      Layout,
      {ConstantInt::get(Field, format::FactsMagic),
       ConstantInt::get(Field, format::FactsVersion), OffsetTo(Code),
       OffsetTo(Counters), ConstantInt::get(Field, Text.size()), Payload}));
  return Record;
}

} // namespace loopreport
