#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "hil/core/deadline.hpp"
#include "hil/core/interface.hpp"
#include "hil/core/source_set.hpp"

namespace hilt {

/// What goes into a shared library around a Verilated model, whose class is `Vtop`.
struct VerilatedRecipe {
    std::vector<SourceFile> files;                 ///< Verilog, C++ and headers. The C++ must define `vl_fatal`.
    std::vector<std::string> verilator_arguments;  ///< They name the top module and the Verilog files.
    std::vector<std::string> compiler_arguments;
    /// Sees Verilator's output if it fails, and may throw a better error than the general one.
    std::function<void(const std::string& output)> diagnose;
};

/// The recipe's library, from the cache or built with up to `jobs` compilers at once. Throws a tool error if the
/// build fails or the deadline comes.
fs::path build_library(const VerilatedRecipe& recipe, std::size_t jobs, const Deadline& deadline = {});

/// The shared library that simulates the sources, from the cache or built with up to `jobs` compilers at once.
fs::path build_verilated(const SourceSet& sources, const Interface& interface, std::size_t jobs);

}  // namespace hilt
