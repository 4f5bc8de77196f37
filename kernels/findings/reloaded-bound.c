//===- reloaded-bound.c - Inverting a buffer of bytes ---------------------===//
//
// A store of a byte may change anything, so both members are loaded again in
// each iteration.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

typedef struct {
  uint8_t *Bytes;
  long Size;
} Buffer;

KERNEL void invert(Buffer *Data) {
  for (long I = 0; I < Data->Size; ++I)
    Data->Bytes[I] ^= 0xff;
}

KERNEL void invertFixed(Buffer *Data) {
  uint8_t *Bytes = Data->Bytes;
  long Size = Data->Size;
  for (long I = 0; I < Size; ++I)
    Bytes[I] ^= 0xff;
}

int main(void) {
  long Size = atRunTime(4096);
  Buffer Out = {allocate(Size, 1), Size}, Twin = {allocate(Size, 1), Size};
  invert(&Out);
  invertFixed(&Twin);
  for (long I = 0; I < Size; ++I)
    checkSame(Out.Bytes[I], Twin.Bytes[I]);
}
