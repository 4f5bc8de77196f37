//===- X86Assembly.cpp - What x86's instructions do in inline assembly ----===//

#include "passes/analysis/X86.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace loopreport::x86 {
namespace {

constexpr uint64_t XmmBits = 128;

/// Instructions that do the same work.
struct Family {
  /// \p Stems match a whole mnemonic, less its `v`.
  Family(StringRef Stems, unsigned Ops, unsigned LaneBits = 0)
      : Mnemonics(("^v?(" + Stems + ")$").str()), Ops(Ops), LaneBits(LaneBits) {
  }

  Regex Mnemonics;
  /// Operations for each lane of the result.
  unsigned Ops;
  /// The width of a lane; 0 if the mnemonic's last letters give it.
  unsigned LaneBits;
};

const Family *familyOf(StringRef Mnemonic) {
  static const Family Families[] = {
      {"(add|sub|mul|div|sqrt|addsub|hadd|hsub|(rcp|rsqrt)(14)?)[ps][sdh]", 1},
      {"f(n?m(add|sub)|maddsub|msubadd)(132|213|231)?[ps][sdh]", 2},
      {"dpbf16ps", 4},
      {"p(add|sub)(s|us)?[bwdq]|pmul(l|h|hu|hrs)[wdq]|pmulu?dq|pavg[bw]|"
       "ph(add|sub)s?[wd]",
       1},
      {"pdpb[su]{2}ds?", 8, 32},
      {"pdpw[su]{2}ds?|pmaddwd", 4, 32},
      {"pmaddubsw", 4, 16},
      {"psadbw", 16, 64},
      // These have no arithmetic, and a memory operand is as wide as they are.
      {"(min|max|and|andn|or|xor|cmp[a-z]*|blendv?|shuf|unpck[hl]|round|"
       "rndscale|u?comi|mov|mov[au]|movnt)[ps][sd]|"
       "p(min|max)[su][bwdq]|pabs[bwdq]|pcmp(eq|gt)[bwdq]",
       0},
      {"mov(dq[au][0-9]*|ntdqa?)|lddqu|p(and|andn|or|xor|ternlog)[dq]?|"
       "p(shuf|unpck|ack|blend|erm|alignr|test)[a-z0-9]*",
       0, 8}};
  const auto *Found = find_if(Families, [&](const Family &Candidate) {
    return Candidate.Mnemonics.match(Mnemonic);
  });
  return Found == std::end(Families) ? nullptr : Found;
}

/// Whether \p Mnemonic has no floating-point or packed arithmetic, and goes on
/// to the next instruction.
bool isPlain(StringRef Mnemonic) {
  static const Regex Plain(
      "^((add|ad[co]x?|sub|sbb|i?mul|mulx|i?div|inc|dec|neg|not|andn?|x?or|"
      "s[ah][lr]x?|sh[lr]d|r[oc][lr]x?|bswap|bs[fr]|[lt]zcnt|popcnt|pdep|pext|"
      "bzhi|bt[crs]?|cmp|test|xchg|xadd|cmpxchg(8b|16b)?|crc32|lea|nop|"
      "mov(abs|be|nti|[sz]x|[sz][bwl])?)[bwlq]?|(set|cmov)[a-z]+|"
      "v?(p?broadcast|cvt|p?ins|p?ext|pmov|movmsk|ps(ll|rl|ra)|aes|pclmul)"
      "[a-z0-9]*|v?mov([dq]|[hl]{1,2}p[sd]|(d|s[hl])dup)|kmov[bwdq])$");
  return Plain.match(Mnemonic);
}

/// Whether \p Parsed neither computes nor moves data.
bool isHint(const AsmInstruction &Parsed) {
  static const Regex Hints(
      "^(pause|nop[wlq]?|lea[wlq]?|rdtscp?|rdpmc|cpuid|xgetbv|[lsm]fence|"
      "prefetch.*|clflush(opt)?|clwb|int3|ud2|vzero(upper|all))$");
  // `rep` alone and `rep nop` are hints, but `rep` with a string instruction is
  // not.
  if (Parsed.Mnemonic == "rep")
    return Parsed.Operands.empty() || Parsed.Operands.front().Text == "nop";
  return Hints.match(Parsed.Mnemonic);
}

bool isMemory(const AsmOperand &Operand) {
  return Operand.InMemory ||
         Operand.Text.find_first_of("([") != StringRef::npos;
}

/// The width of a vector register; 0 for any other operand.
uint64_t registerBits(const AsmOperand &Operand) {
  if (isMemory(Operand))
    return 0;
  for (auto [Name, Modifier, Bits] : {std::tuple("xmm", ":x}", XmmBits),
                                      std::tuple("ymm", ":t}", 2 * XmmBits),
                                      std::tuple("zmm", ":g}", 4 * XmmBits)})
    if (Operand.Text.contains(Name) || Operand.Text.contains(Modifier))
      return Bits;
  if (Operand.Type && Operand.Type->isFloatingPointTy())
    return XmmBits;
  return Operand.Type && Operand.Type->isVectorTy()
             ? Operand.Type->getPrimitiveSizeInBits().getFixedValue()
             : 0;
}

} // namespace

bool addAssembly(const AsmInstruction &Parsed, Work &Work) {
  if (isHint(Parsed))
    return true;
  // Without operands `movsd` copies a string.
  if (Parsed.Operands.empty() ||
      any_of(Parsed.Operands, [](const AsmOperand &Operand) {
        return is_contained({"%rsp", "rsp"}, Operand.Text);
      }))
    return false;
  const auto *Memory = find_if(Parsed.Operands, isMemory);
  bool Accesses = Memory != Parsed.Operands.end();
  const Family *Known = familyOf(Parsed.Mnemonic);
  if (!Known) {
    Work.BytesUnknown |= Accesses;
    return isPlain(Parsed.Mnemonic);
  }

  uint64_t Bits = 0;
  for (const AsmOperand &Operand : Parsed.Operands)
    Bits = std::max(Bits, registerBits(Operand));
  if (Bits == 0)
    return false;
  bool Float = !Parsed.Mnemonic.ltrim('v').starts_with("p");
  uint64_t LaneBits = Known->LaneBits;
  if (LaneBits == 0)
    LaneBits = StringSwitch<uint64_t>(Parsed.Mnemonic.take_back())
                   .Case("b", 8)
                   .Case("w", 16)
                   .Case("h", 16)
                   .Case("s", 32)
                   .Case("d", Float ? 64 : 32)
                   .Default(64);
  if (Float && Known->LaneBits == 0 &&
      Parsed.Mnemonic.drop_back().ends_with("s"))
    Bits = LaneBits;
  (Float ? Work.Flops : Work.IntOps) += Known->Ops * Bits / LaneBits;
  if (Accesses && Memory->Text.contains("1to")) {
    Work.Bytes += LaneBits / 8;
    Work.BytesUnknown |= Known->LaneBits == 8;
  } else if (Accesses) {
    Work.Bytes += Bits / 8;
  }
  Work.Bits += Bits;
  if (Known->Ops != 0)
    Work.Lanes = std::max<unsigned>(Work.Lanes, Bits / LaneBits);
  return true;
}

} // namespace loopreport::x86
