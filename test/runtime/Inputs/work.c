// usage: work ITERATIONS SECONDS

#include "work.h"
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  assert(argc == 3);
  count(atoi(argv[1]));
  burn(atof(argv[2]));
  puts("done");
}
