#pragma once

#include "host/app/jobs/bench.hpp"
#include "host/app/library/states.hpp"

namespace hilt::v1 {

struct Target::State {
    /// Opens the target that the project names.
    State(Design shared, Project own);

    /// Throws why the board has failed, if it has. The next test then connects again.
    void check_board();

    Design design;
    Project project;
    SessionOptions options;
    Bench bench;
};

}  // namespace hilt::v1
