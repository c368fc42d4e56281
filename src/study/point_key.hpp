// Names for results, which change whenever anything does that could change them.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "torfly/parameters.hpp"

namespace torfly {

/// 128 bits, in hexadecimal.
std::string digest_of(std::string_view text);

class PointKeys {
 public:
  PointKeys();

  /// From the resolved settings, the content of the files that they name and of those others, and the
  /// program with its plug-ins.
  std::string of(const Arguments& arguments, const std::set<std::filesystem::path>& other_files);

 private:
  void describe(const Arguments& arguments, std::string& text);
  const std::string& content_of(const std::filesystem::path& file);

  std::string program_;
  std::map<std::filesystem::path, std::string> contents_;
};

}  // namespace torfly
