#pragma once

// The two halves of build_library(), for a caller that compiles one model in two ways.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/verilator/build.hpp"

namespace hilt {

/// How hard the compiler works on a design. Both give the same results, and lay out their objects alike.
enum class Optimisation : std::uint8_t { light, full };

/// A model's C++, in the cache.
class ModelCode {
public:
    /// Runs Verilator, unless the cache has what it would write. Throws as build_library() does.
    explicit ModelCode(const VerilatedRecipe& recipe, const Deadline& deadline = {});

    /// The size of all that is compiled.
    [[nodiscard]] std::uintmax_t bytes() const { return bytes_; }
    /// Its shared library, from the cache or built with up to `jobs` compilers at once.
    [[nodiscard]] fs::path library(Optimisation level, std::size_t jobs, const Deadline& deadline = {}) const;
    /// The same, if it need not be built.
    [[nodiscard]] std::optional<fs::path> cached_library(Optimisation level) const;

private:
    [[nodiscard]] std::vector<std::string> key(Optimisation level) const;

    fs::path folder_;
    InstalledLibrary installed_;
    std::string digest_;
    std::uintmax_t bytes_ = 0;
};

}  // namespace hilt
