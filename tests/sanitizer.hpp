// What the tests must know about the build that they run in.
#pragma once

#ifndef __has_feature
#define __has_feature(feature) 0  // NOLINT
#endif

namespace torfly::test {

// The address sanitizer reserves terabytes.
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
inline constexpr bool caps_memory = false;
#else
inline constexpr bool caps_memory = true;
#endif

}  // namespace torfly::test
