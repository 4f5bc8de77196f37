//===- MetadataRecord.cpp - Plain data in one metadata node ---------------===//

#include "passes/lto/MetadataRecord.h"

#include "llvm/Support/LEB128.h"

using namespace llvm;

namespace loopreport {

MetadataRecord::MetadataRecord(const MDNode &Sealed)
    : Source(&Sealed),
      Unread(cast<MDString>(Sealed.getOperand(0))->getString()) {}

void MetadataRecord::number(int64_t &Value) {
  if (!unpacking()) {
    raw_string_ostream Out(Packed);
    encodeSLEB128(Value, Out);
    return;
  }
  unsigned Length = 0;
  Value = decodeSLEB128(Unread.bytes_begin(), &Length, Unread.bytes_end());
  Unread = Unread.substr(Length);
}

void MetadataRecord::text(std::string &Value) {
  auto Length = static_cast<int64_t>(Value.size());
  number(Length);
  if (!unpacking()) {
    Packed += Value;
    return;
  }
  Value = Unread.take_front(Length);
  Unread = Unread.substr(Length);
}

void MetadataRecord::node(MDNode *&Value) {
  int64_t Operand = 0;
  if (!unpacking() && Value) {
    if (!is_contained(Nodes, Value))
      Nodes.push_back(Value);
    Operand = 1 + (find(Nodes, Value) - Nodes.begin());
  }
  number(Operand);
  if (unpacking())
    Value = Operand == 0 ? nullptr : cast<MDNode>(Source->getOperand(Operand));
}

MDNode *MetadataRecord::seal(LLVMContext &Context) const {
  SmallVector<Metadata *> Operands = {MDString::get(Context, Packed)};
  append_range(Operands, Nodes);
  return MDNode::get(Context, Operands);
}

} // namespace loopreport
