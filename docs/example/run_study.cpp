// run_study STUDY [PLUGIN ...] prints each point's time.
#include <iostream>

#include "torfly/plugins.hpp"
#include "torfly/study.hpp"

int main(int argc, char** argv) {
  if (argc < 2) {
    std::cerr << "usage: run_study STUDY [PLUGIN ...]\n";
    return 2;
  }
  try {
    for (int i = 2; i < argc; ++i) torfly::load_plugin(argv[i]);
    const torfly::StudyResult result = torfly::Study(argv[1]).run();
    for (std::size_t row = 0; row < result.table.rows.size(); ++row)
      std::cout << result.table.cell(row, "time_ns") << " ns\n";
    return result.failures > 0 ? 1 : 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 2;
  }
}
