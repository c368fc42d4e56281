// Runs a study into the folder `out` through the library, as a user's program would.
#include <iostream>
#include <span>
#include <torfly/study.hpp>

int main(int count, char** words) {
  const std::span arguments(words, static_cast<std::size_t>(count));
  if (arguments.size() != 2) {
    std::cerr << "usage: library_speed STUDY\n";
    return 2;
  }
  try {
    return torfly::Study(arguments[1]).run({.out = "out", .jobs = 1}).failures > 0 ? 1 : 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
