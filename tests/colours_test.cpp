// Colours that everyone can tell apart.
#include "report/colours.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace torfly::test {
namespace {

using Triple = std::array<double, 3>;
using Matrix = std::array<Triple, 3>;

/// On linear RGB: normal sight, then protanopia, deuteranopia and tritanopia by Machado, Oliveira and
/// Fernandes.
constexpr std::array<Matrix, 4> sights{
    {{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
     {{{0.152286, 1.052583, -0.204868}, {0.114503, 0.786281, 0.099216}, {-0.003882, -0.048116, 1.051998}}},
     {{{0.367322, 0.860646, -0.227968}, {0.280085, 0.672501, 0.047413}, {-0.011820, 0.042940, 0.968881}}},
     {{{1.255528, -0.076749, -0.178779}, {-0.078411, 0.930809, 0.147602}, {0.004733, 0.691367, 0.303900}}}}};

Triple applied(const Matrix& matrix, const Triple& colour) {
  Triple result{};
  for (std::size_t i = 0; i < 3; ++i)
    result[i] = std::clamp(
        (matrix[i][0] * colour[0]) + (matrix[i][1] * colour[1]) + (matrix[i][2] * colour[2]), 0.0, 1.0);
  return result;
}

/// CIELAB, of the colour `share` of the way from one to another.
Triple seen(const Matrix& sight, std::string_view from, std::string_view to = "#000000", double share = 0) {
  Triple linear{};
  for (std::size_t i = 0; i < 3; ++i) {
    const auto channel = [&](std::string_view hex) {
      return std::stoi(std::string(hex.substr(1 + (2 * i), 2)), nullptr, 16) / 255.0;
    };
    const double value = std::lerp(channel(from), channel(to), share);
    linear[i] = value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
  }
  constexpr Matrix to_xyz_over_white{
      {{0.4339, 0.3762, 0.1899}, {0.2126, 0.7152, 0.0722}, {0.0177, 0.1095, 0.8728}}};
  Triple f = applied(to_xyz_over_white, applied(sight, linear));
  for (double& t : f) t = t > 0.008856 ? std::cbrt(t) : (7.787 * t) + (16.0 / 116);
  return {(116 * f[1]) - 16, 500 * (f[0] - f[1]), 200 * (f[1] - f[2])};
}

TEST(Colours, StayApartUnderColourBlindnessAndInGrey) {
  EXPECT_NEAR(seen(sights[0], "#ff0000")[0], 53.2, 0.1);
  for (std::size_t i = 0; i < palette.size(); ++i) {
    EXPECT_LT(seen(sights[0], palette[i])[0], 81) << "too pale for white paper";
    for (std::size_t j = 0; j < i; ++j) {
      EXPECT_GT(std::abs(seen(sights[0], palette[i])[0] - seen(sights[0], palette[j])[0]), 7.5)
          << i << ' ' << j;
      for (const Matrix& sight : sights) {
        const Triple a = seen(sight, palette[i]);
        const Triple b = seen(sight, palette[j]);
        EXPECT_GT(std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]), 20) << i << ' ' << j;
      }
    }
  }
}

TEST(Colours, OfAHeatMapDarkenWithTheLoadForEverySight) {
  for (const Matrix& sight : sights) {
    double before = 100;
    for (std::size_t step = 0; step < 16 * (heat_colours.size() - 1); ++step) {
      const double lightness =
          seen(sight, heat_colours[step / 16].second, heat_colours[(step / 16) + 1].second,
               static_cast<double>(step % 16) / 16)[0];
      EXPECT_LT(lightness, before) << step;
      before = lightness;
    }
  }
}

}  // namespace
}  // namespace torfly::test
