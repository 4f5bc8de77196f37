//===- Decoder.h - x86-64, from SSE to AVX-512 and AMX ----------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_MACHINE_X86_DECODER_H
#define LOOPREPORT_TOOLS_MACHINE_X86_DECODER_H

#include "tools/machine/Isa.h"

namespace loopreport::machine::x86 {

std::unique_ptr<Isa> createDecoder();

} // namespace loopreport::machine::x86

#endif // LOOPREPORT_TOOLS_MACHINE_X86_DECODER_H
