//===- Mnemonics.cpp - What each x86 mnemonic does ------------------------===//

#include "tools/machine/x86/Mnemonics.h"

#include "tools/machine/Families.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace loopreport::machine::x86 {
namespace {

using enum Operation;

constexpr Family General[] = {
    {Nop, "nop endbr vzero"},
    {Pause, "pause"},
    {CompareAndSwap, "cmpxchg"},
    {Other, "prefetch xchg xadd rep lock stos rdtsc cpuid syscall "
            "lfence mfence sfence leave ldtilecfg tilerelease"},
    {Move, "mov cdqe cwde push pop"},
    {Compare, "cmp test bt"},
    {Select, "cmov"},
    {IntegerAdd, "add sub inc dec lea adc sbb"},
    {IntegerMultiply, "imul mul"},
    {IntegerDivide, "idiv div"},
    {Logic, "and or xor not"}};

constexpr Family X87[] = {{Other, "fldcw fldenv fstcw fstsw fn fxch fwait"},
                          {Move, "fld fst fild fist"},
                          {FpAdd, "fadd fsub fiadd fisub"},
                          {FpMultiply, "fmul fimul"},
                          {FpDivide, "fdiv fidiv"},
                          {FpSquareRoot, "fsqrt"},
                          {Compare, "fcom fucom"}};

constexpr Family Vectors[] = {
    {Matrix, "tdp tcmm"},
    {Zero, "tilezero"},
    {Other, "k movmsk pmovmsk"},
    {Gather, "gather pgather"},
    {Scatter, "scatter pscatter"},
    {Shuffle, "shuf pshuf perm unpck punpck pack palignr align insert pinsr "
              "extract pextr pslldq psrldq expand pexpand compress pcompress "
              "movhlps movlhps movddup movshdup movsldup broadcast pbroadcast "
              "pmov"},
    {Move, "mov lddqu maskmov pmaskmov tileload tilestore"},
    {Select, "blend pblend"},
    {Logic, "and or xor pand por pxor pternlog"},
    {Compare, "comis ucomis test ptest"},
    {DotProduct, "pmadd pdp psad mpsad dbpsad dpbf16"},
    {Fma, "fmadd fmsub fnmadd fnmsub fcmadd dpp"},
    {FpAdd, "add sub hadd hsub"},
    {FpMultiply, "mul fmulc fcmulc"},
    {FpDivide, "div"},
    {FpSquareRoot, "sqrt"},
    {FpReciprocal, "rcp rsqrt"},
    {MinMax, "min max pmin pmax"},
    {FpConversion, "cvtss2sd cvtsd2ss cvtps2pd cvtpd2ps"},
    {IntegerAdd, "padd psub phadd phsub"},
    {IntegerMultiply, "pmul"},
    {IntegerOther, "p aes sha gf2p8"}};

uint8_t integerLaneBits(StringRef Mnemonic) {
  if (startsAsOneOf(Mnemonic, "pmaddubs pdpb psad mpsad dbpsad"))
    return 8;
  if (startsAsOneOf(Mnemonic, "pmaddwd pdpw"))
    return 16;
  return StringSwitch<uint8_t>(Mnemonic.take_back())
      .Case("b", 8)
      .Case("w", 16)
      .Case("d", 32)
      .Case("q", 64)
      .Default(0);
}

/// For `ss`, `pd` and the like.
std::optional<Meaning> floatingType(StringRef Type, Operation Operation) {
  if (!isOneOf(Type, "ss sd sh ps pd ph"))
    return std::nullopt;
  uint8_t Bits = Type[1] == 'd' ? 64 : 32;
  return Meaning{Operation, true, Type[0] == 'p',
                 Type[1] == 'h' ? uint8_t{16} : Bits};
}

/// Of its two types, the one with the wider lanes.
Meaning conversion(StringRef Mnemonic, Operation Operation) {
  auto [From, To] = Mnemonic.rsplit('2');
  Meaning Wider{Operation, true, true, 0};
  for (StringRef Type : {From.take_back(2), To.take_front(2)})
    if (std::optional<Meaning> Meaning = floatingType(Type, Operation);
        Meaning && Meaning->LaneBits > Wider.LaneBits)
      Wider = *Meaning;
  return Wider;
}

} // namespace

Meaning generalMeaning(StringRef Mnemonic) {
  return {Mnemonic == "popcnt" ? IntegerOther
                               : lookUp(General, Mnemonic, IntegerOther)};
}

Meaning x87Meaning(StringRef Mnemonic) {
  return {lookUp(X87, Mnemonic, FpOther), true, false, 64};
}

Meaning vectorMeaning(StringRef Mnemonic, bool FromMemory) {
  Operation Operation = lookUp(Vectors, Mnemonic, FpOther);
  // The load unit does these as part of the load.
  if (FromMemory && startsAsOneOf(Mnemonic, "broadcast pbroadcast movddup "
                                            "movshdup movsldup pmovsx pmovzx"))
    return {Move, false, true, 0};
  if (isOneOf(Mnemonic, "movq movlps movhps movlpd movhpd"))
    return {Move, false, false, 64};
  if (isOneOf(Mnemonic, "movd movw"))
    return {Move, false, false, integerLaneBits(Mnemonic)};
  if (Operation == Matrix)
    return {Operation, Mnemonic.ends_with("ps"), true,
            Mnemonic.ends_with("ps") ? uint8_t{16} : uint8_t{8}};
  if (Mnemonic.starts_with("cvt"))
    return conversion(Mnemonic, Operation);
  if (Mnemonic.starts_with("p"))
    return {Operation, false, true,
            Operation == Logic ? uint8_t{0} : integerLaneBits(Mnemonic)};
  return floatingType(Mnemonic.take_back(2), Operation)
      .value_or(Meaning{Operation, false, true, 0});
}

} // namespace loopreport::machine::x86
