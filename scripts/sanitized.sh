# The build with the address and undefined-behaviour sanitizers, for the scripts that source this.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

sanitized=$root/build-sanitized
export UBSAN_OPTIONS=print_stacktrace=1

# Builds the given targets.
build_sanitized() {
  install_missing "${build_packages[@]}" "${test_packages[@]}" clang-19 libclang-rt-19-dev llvm-19
  local flags=(-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS -fno-sanitize-recover=all
    -fsanitize=address,undefined,fuzzer-no-link "-fsanitize-coverage-allowlist=$root/tests/fuzz/coverage.txt")
  CMAKE_GENERATOR=Ninja CXX=clang++-19 cmake -S "$root" -B "$sanitized" --log-level=WARNING \
    -DCMAKE_BUILD_TYPE=Sanitized "-DCMAKE_CXX_FLAGS=${flags[*]}"
  cmake --build "$sanitized" --parallel "$(nproc)" --target "$@"
}
