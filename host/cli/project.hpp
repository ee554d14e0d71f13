#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <thread>

#include "host/classes/options.hpp"
#include "host/design/emitted.hpp"
#include "host/design/objectives.hpp"
#include "host/run/board_options.hpp"
#include "host/run/simulator_kind.hpp"

namespace hilt {

/// What the flags and hilt.toml say, together. Paths are absolute or relative to the current folder.
struct Project {
    DesignOptions design;
    std::optional<Emitted> emitted;  ///< Set if the design is a circuit or an automaton.
    Criterion criterion = Criterion::masking;
    fs::path model;
    double model_timeout = 10;
    fs::path vectors;
    ClassOptions classes;
    std::optional<Assignment> classify;
    SimulatorKind simulator = SimulatorKind::verilator;
    bool on_board = false;
    BoardOptions board;
    double timeout = 60;
    std::uint64_t seed = 1;
    std::size_t jobs = std::max(1U, std::thread::hardware_concurrency());
    std::optional<double> fail_under;
    fs::path out = "hilt-out";
    bool quiet = false;
};

}  // namespace hilt
