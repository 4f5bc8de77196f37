// usage: work ITERATIONS SECONDS

#include "work.h"
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  assert(argc == 3);
  count((int)strtol(argv[1], NULL, 10));
  burn(strtod(argv[2], NULL));
  puts("done");
}
