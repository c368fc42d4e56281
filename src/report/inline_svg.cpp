#include "report/inline_svg.hpp"

#include <algorithm>
#include <array>

namespace torfly {
namespace {

constexpr std::array<std::string_view, 5> before_ids{" id=\"", " id='", "href=\"#", "href='#", "url(#"};

std::string with_prefixed_ids(std::string tag, const std::string& prefix) {
  for (const std::string_view before : before_ids) {
    for (std::size_t at = tag.find(before); at != std::string::npos; at = tag.find(before, at + 1))
      tag.insert(at + before.size(), prefix);
  }
  return tag;
}

}  // namespace

// In text a < is always escaped, so each one starts a tag, and text that looks like an id is left alone.
std::string inline_svg(std::string_view file, const std::string& prefix) {
  const auto take = [&](std::size_t length) {
    const std::string_view part = file.substr(0, length);
    file.remove_prefix(part.size());
    return part;
  };
  take(file.find("<svg"));
  std::string svg;
  while (!file.empty()) {
    constexpr std::string_view title_end = "</title>";
    if (const std::size_t end = file.starts_with("<title>") ? file.find(title_end) : std::string_view::npos;
        end != std::string_view::npos) {
      take(end + title_end.size());
    } else {
      svg += with_prefixed_ids(std::string(take(file.find('>'))), prefix);
    }
    svg += take(file.find('<'));
  }
  return svg;
}

}  // namespace torfly
