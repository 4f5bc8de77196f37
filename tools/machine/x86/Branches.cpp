//===- Branches.cpp - Where x86-64 calls and stubs lead -------------------===//
//
// Each of these ends in a 32-bit displacement from the next instruction.
//
//===----------------------------------------------------------------------===//

#include "tools/machine/x86/Branches.h"

#include "llvm/Support/Endian.h"

using namespace llvm;

namespace loopreport::machine::x86 {
namespace {

constexpr StringLiteral Call = "\xe8";
constexpr StringLiteral CallThroughSlot = "\xff\x15";
constexpr StringLiteral JumpThroughSlot = "\xff\x25";
constexpr StringLiteral EndBranch = "\xf3\x0f\x1e\xfa";
constexpr StringLiteral BoundPrefix = "\xf2";
constexpr size_t DisplacementSize = 4;

int64_t displacement(StringRef Bytes) {
  return support::endian::read<int32_t, endianness::little>(Bytes.data());
}

} // namespace

std::optional<Target> callBefore(StringRef Code, uint64_t End) {
  if (Code.size() <= DisplacementSize)
    return std::nullopt;
  StringRef Opcode = Code.drop_back(DisplacementSize);
  if (!Opcode.ends_with(Call) && !Opcode.ends_with(CallThroughSlot))
    return std::nullopt;
  return Target{End + displacement(Code.take_back(DisplacementSize)),
                Opcode.ends_with(CallThroughSlot)};
}

std::optional<uint64_t> stubSlot(StringRef Code, uint64_t Begin) {
  StringRef Rest = Code;
  Rest.consume_front(EndBranch);
  Rest.consume_front(BoundPrefix);
  if (!Rest.consume_front(JumpThroughSlot) || Rest.size() < DisplacementSize)
    return std::nullopt;
  return Begin + (Code.size() - Rest.size()) + DisplacementSize +
         displacement(Rest);
}

} // namespace loopreport::machine::x86
