//===- Sites.cpp - The data that a probe hands the runtime ----------------===//

#include "passes/requests/Sites.h"

#include "llvm/IR/Constants.h"

using namespace llvm;

namespace loopreport {

GlobalVariable *addVariable(Function &Owner, Constant *Value, bool PerThread) {
  auto *Variable =
      new GlobalVariable(*Owner.getParent(), Value->getType(),
                         /*isConstant=*/false, GlobalValue::InternalLinkage,
                         Value, "loopreport.probe");
  Variable->setThreadLocal(PerThread);
  Variable->setComdat(Owner.getComdat());
  Variable->setAlignment(Align(sizeof(uint64_t)));
  return Variable;
}

GlobalVariable *addSite(Function &Owner, const facts::Probe &Facts,
                        ArrayRef<Constant *> Rest) {
  LLVMContext &Context = Owner.getContext();
  std::string Text = facts::encode(Facts);
  SmallVector<Constant *> Fields = {
      addVariable(Owner, ConstantDataArray::getString(Context, Text)),
      ConstantInt::get(Type::getInt64Ty(Context), Text.size())};
  append_range(Fields, Rest);
  return addVariable(Owner, ConstantStruct::getAnon(Fields));
}

} // namespace loopreport
