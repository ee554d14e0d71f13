#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "hil/core/deadline.hpp"
#include "hil/core/process.hpp"
#include "hil/core/source_set.hpp"

namespace hilt {

/// An installed library that a model needs, beside Verilator's runtime.
struct InstalledLibrary {
    std::string header;  ///< Lines that include its headers. They are precompiled once for all designs.
    std::vector<std::string> linker_arguments;
    std::string stamp;  ///< Changes when the library is replaced.
};

/// What goes into a shared library around a Verilated model, whose class is `Vtop`.
struct VerilatedRecipe {
    std::vector<SourceFile> files;                 ///< Verilog, C++ and headers. The C++ must define `vl_fatal`.
    std::vector<std::string> verilator_arguments;  ///< They name the top module and the Verilog files.
    /// Sees Verilator's output if it fails, and may throw a better error than the general one.
    std::function<void(const std::string& output)> diagnose;
    /// Sees the folder with Verilator's C++ before that is compiled, and may add to it.
    std::function<void(const fs::path& folder)> inspect;
    InstalledLibrary library;
};

/// The recipe's library, from the cache or built with up to `jobs` compilers at once. Throws a tool error if the
/// build fails or the deadline comes.
fs::path build_library(const VerilatedRecipe& recipe, std::size_t jobs, const Deadline& deadline = {});

/// Verilator with hilt's usual options, which the `arguments` may override. The model's class is `Vtop`.
Command verilator_command(const std::vector<std::string>& arguments, const fs::path& folder);

/// The same as build_library() for a program with timing and tracing, from the C++ in `folder`. That must define
/// `main` and `vl_fatal`.
fs::path build_program(const fs::path& folder, std::size_t jobs, const Deadline& deadline);

}  // namespace hilt
