// What the commands do, once main.cpp has read the line.
#pragma once

#include <cstdint>

#include <string>
#include <vector>

#include "torfly/study.hpp"

namespace torfly {

enum ExitStatus : std::uint8_t { all_done = 0, point_failed = 1, bad_input = 2 };

struct Options {
  std::string study;
  std::vector<std::string> overrides;
  RunOptions run;
  std::string shard;
  bool no_plots = false;
  std::string kind;
  std::string name;
  bool markdown = false;

  std::string format;
  std::string configuration;
  std::vector<std::string> plugins;
  bool manual = false;
};

ExitStatus run(const Options& options);
void check(const Options& options);
void export_study(const Options& options);
void import_study(const Options& options);

/// Throws if standard output takes less, since a rank order or a study that a full disk cut short could pass
/// for a whole one.
void print_whole(const std::string& text, const std::string& what);

}  // namespace torfly
