//===- Cpus.cpp - x86-64 CPUs by name and signature -----------------------===//
//
// LLVM can name only the CPU that it runs on, and a profile may come from
// another; hence the table.
//
//===----------------------------------------------------------------------===//

#include "tools/machine/x86/Cpus.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/TargetParser/X86TargetParser.h"

using namespace llvm;

namespace loopreport::machine::x86 {
namespace {

struct Models {
  unsigned Family;
  unsigned First;
  unsigned Last;
  StringLiteral Name;
};

/// The first row that matches is used.
constexpr Models Amd[] = {
    {0x17, 0x00, 0x2f, "znver1"}, {0x17, 0x30, 0xaf, "znver2"},
    {0x19, 0x10, 0x1f, "znver4"}, {0x19, 0x00, 0x5f, "znver3"},
    {0x19, 0x60, 0xaf, "znver4"}, {0x1a, 0x00, 0x7f, "znver5"}};

constexpr std::pair<unsigned, StringLiteral> IntelFamily6[] = {
    {0x2a, "sandybridge"},
    {0x2d, "sandybridge"},
    {0x3a, "ivybridge"},
    {0x3e, "ivybridge"},
    {0x3c, "haswell"},
    {0x3f, "haswell"},
    {0x45, "haswell"},
    {0x46, "haswell"},
    {0x3d, "broadwell"},
    {0x47, "broadwell"},
    {0x4f, "broadwell"},
    {0x56, "broadwell"},
    {0x4e, "skylake"},
    {0x5e, "skylake"},
    {0x8e, "skylake"},
    {0x9e, "skylake"},
    {0xa5, "skylake"},
    {0xa6, "skylake"},
    {0x55, "skylake-avx512"},
    {0x66, "cannonlake"},
    {0x7d, "icelake-client"},
    {0x7e, "icelake-client"},
    {0x6a, "icelake-server"},
    {0x6c, "icelake-server"},
    {0x8c, "tigerlake"},
    {0x8d, "tigerlake"},
    {0xa7, "rocketlake"},
    {0x97, "alderlake"},
    {0x9a, "alderlake"},
    {0xb7, "raptorlake"},
    {0xba, "raptorlake"},
    {0xbf, "raptorlake"},
    {0xaa, "meteorlake"},
    {0xac, "meteorlake"},
    {0xc5, "arrowlake"},
    {0xc6, "arrowlake-s"},
    {0xbd, "lunarlake"},
    {0x8f, "sapphirerapids"},
    {0xcf, "emeraldrapids"},
    {0xad, "graniterapids"},
    {0xae, "graniterapids-d"},
    {0xaf, "sierraforest"},
    {0x57, "knl"},
    {0x85, "knm"}};

} // namespace

std::optional<Cpu> describe(StringRef Name) {
  if (X86::parseArchX86(Name, /*Only64Bit=*/true) == X86::CK_None)
    return std::nullopt;
  SmallVector<StringRef> Features;
  X86::getFeaturesForCPU(Name, Features);
  auto Has = [&](StringRef Feature) { return is_contained(Features, Feature); };
  uint32_t Bits = Has("avx") || Has("avx2") ? 256 : 128;
  return Cpu{Name.str(), Has("avx512f") ? 512 : Bits, Has("fma") || Has("fma4"),
             Name.starts_with("x86-64"), Triple::x86_64};
}

StringRef identify(StringRef Vendor, uint32_t Signature) {
  unsigned Family = (Signature >> 8 & 0xf) + (Signature >> 20 & 0xff);
  unsigned Model = (Signature >> 4 & 0xf) | (Signature >> 12 & 0xf0);
  if (Vendor == "AuthenticAMD")
    for (const Models &Models : Amd)
      if (Models.Family == Family && Models.First <= Model &&
          Model <= Models.Last)
        return Models.Name;
  if (Vendor == "GenuineIntel" && Family == 6)
    for (auto [Number, Name] : IntelFamily6)
      if (Number == Model)
        return Name;
  return "";
}

} // namespace loopreport::machine::x86
