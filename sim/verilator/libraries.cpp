#include "sim/verilator/libraries.hpp"

#include <optional>
#include <utility>

#include <dlfcn.h>
#include <fmt/format.h>

#include "hil/core/error.hpp"

namespace hilt {
namespace {

/// Roughly what full optimisation takes for a byte of Verilator's C++. What it takes for any design at all is left out,
/// since a small one gains the most from it.
constexpr std::chrono::duration<double> optimising_a_byte(8e-6);

}  // namespace

Libraries::Libraries(ModelCode code, std::size_t jobs, std::mutex* turns)
    : code_(std::move(code)), jobs_(jobs), turns_(turns) {
    const std::optional<fs::path> full = code_.cached_library(Optimisation::full);
    if (full) level_ = Optimisation::full;
    load(full ? *full : code_.library(Optimisation::light, jobs));
}

const abi::Simulation& Libraries::best() {
    const std::scoped_lock lock(mutex_);
    if (level_ == Optimisation::light && simulated_ > optimising_a_byte * code_.bytes()) {
        load(code_.library(Optimisation::full, jobs_));
        level_ = Optimisation::full;
    }
    return *best_;
}

void Libraries::count(std::chrono::duration<double> time) {
    const std::scoped_lock lock(mutex_);
    simulated_ += time;
}

void Libraries::load(const fs::path& library) {
    const auto turn = turns_ == nullptr ? std::unique_lock<std::mutex>() : std::unique_lock(*turns_);
    // Verilator's runtime has thread-local objects, so the library stays loaded.
    void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
    const void* simulation = handle == nullptr ? nullptr : dlsym(handle, "hilt_simulation");
    if (simulation == nullptr) {
        throw tool_error("simulator-not-loaded"_name, fmt::format("cannot load the Verilated design: {}", dlerror()),
                         fmt::format("delete '{}' and run again", library.parent_path().string()));
    }
    best_ = static_cast<const abi::Simulation*>(simulation);
}

}  // namespace hilt
