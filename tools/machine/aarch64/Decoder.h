//===- Decoder.h - AArch64, with NEON and SVE -------------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_MACHINE_AARCH64_DECODER_H
#define LOOPREPORT_TOOLS_MACHINE_AARCH64_DECODER_H

#include "tools/machine/Isa.h"

namespace loopreport::machine::aarch64 {

std::unique_ptr<Isa> createDecoder();

} // namespace loopreport::machine::aarch64

#endif // LOOPREPORT_TOOLS_MACHINE_AARCH64_DECODER_H
