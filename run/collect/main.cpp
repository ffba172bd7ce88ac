#include <iostream>

#include "run/collect/program.h"

int main(int argc, char** argv) {
  std::ios::sync_with_stdio(false);
  return static_cast<int>(collect::Main({argv + 1, argv + argc}));
}
