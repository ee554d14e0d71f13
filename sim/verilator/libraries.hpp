#pragma once

// Most runs are over long before full optimisation would have paid for itself, and nothing tells in advance how long a
// library's caller will go on. So a design starts lightly optimised, and is compiled again once it has been simulated
// for about as long as that takes.

#include <chrono>
#include <cstddef>
#include <mutex>

#include "sim/verilator/abi.hpp"
#include "sim/verilator/model_code.hpp"

namespace hilt {

/// The loaded libraries of one harness. Any number of threads may share it.
class Libraries {
public:
    /// Loads the best that the cache has, or builds the light one. It holds `turns`, if there is one, while it loads.
    Libraries(ModelCode code, std::size_t jobs, std::mutex* turns);

    /// The one to simulate with from now on, which it may first build. Those that it gave before stay loaded.
    const abi::Simulation& best();
    /// Adds time that was spent simulating.
    void count(std::chrono::duration<double> time);

private:
    void load(const fs::path& library);

    ModelCode code_;
    std::size_t jobs_;
    std::mutex* turns_;
    std::mutex mutex_;  ///< Guards the rest.
    const abi::Simulation* best_ = nullptr;
    Optimisation level_ = Optimisation::light;
    std::chrono::duration<double> simulated_{};
};

}  // namespace hilt
