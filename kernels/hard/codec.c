//===- codec.c - A compressor whose branches follow the data --------------===//
//
// Replaces repeated text by references to its last occurrence, and restores it.
// Each path through such a loop does different work, and so needs a counter.
//
//===----------------------------------------------------------------------===//

#include "../kernel.h"

#include <string.h>

enum { Size = 1 << 16, Slots = 1 << 12, Shortest = 4, Longest = 127 };
/// A token is a run of literals or, with this bit, a length and a distance.
enum { IsMatch = 128 };

static unsigned slotOf(const uint8_t *At) {
  uint32_t Word;
  memcpy(&Word, At, sizeof(Word));
  return Word * 2654435761u >> 20;
}

KERNEL long compress(uint8_t *Out, const uint8_t *In) {
  uint16_t Last[Slots] = {0};
  long Written = 0, Run = -1;
  for (long At = 0; At < Size;) {
    long Length = 0, Earlier = 0;
    if (At + Longest < Size) {
      unsigned Slot = slotOf(In + At);
      Earlier = Last[Slot];
      Last[Slot] = (uint16_t)At;
      while (Earlier < At && Length < Longest &&
             In[Earlier + Length] == In[At + Length])
        ++Length;
    }
    if (Length >= Shortest) {
      Out[Written++] = (uint8_t)(IsMatch | Length);
      Out[Written++] = (uint8_t)(At - Earlier);
      Out[Written++] = (uint8_t)((At - Earlier) >> 8);
      At += Length;
      Run = -1;
      continue;
    }
    if (Run < 0 || Out[Run] == Longest) {
      Run = Written++;
      Out[Run] = 0;
    }
    ++Out[Run];
    Out[Written++] = In[At++];
  }
  return Written;
}

KERNEL void restore(uint8_t *Out, const uint8_t *In, long Bytes) {
  for (const uint8_t *End = In + Bytes; In < End;) {
    int Token = *In++;
    int Length = Token & Longest;
    const uint8_t *From = Token & IsMatch ? Out - (In[0] | In[1] << 8) : In;
    In += Token & IsMatch ? 2 : Length;
    while (Length--)
      *Out++ = *From++;
  }
}

int main(int argc, char **argv) {
  long Repeats = 2000;
  const Argument Args[] = {{"repeats", &Repeats, 1 << 30}};
  parseArguments(argc, argv, Args, COUNT_OF(Args));

  // Words of 2 to 9 letters, of which the first few are the most common.
  static uint8_t Text[Size], Packed[2 * Size], Restored[Size];
  for (long At = 0; At < Size;) {
    double Draw = nextRandom();
    long Word = (long)(Draw * Draw * 2000);
    for (long I = 0; I < 2 + Word % 8 && At < Size; ++I)
      Text[At++] = (uint8_t)('a' + (Word * (I + 3) + Word / 26 * I * I) % 26);
  }

  for (long R = 0; R < Repeats; ++R)
    restore(Restored, Packed, compress(Packed, Text));
  for (long At = 0; At < Size; ++At)
    checkClose("byte", At, Restored[At], Text[At], 0);
  printf("codec: %d bytes\n", Size);
  return 0;
}
