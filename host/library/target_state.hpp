#pragma once

#include "host/library/bench.hpp"
#include "host/library/states.hpp"

namespace hilt::v1 {

struct Target::State {
    State(Design shared, Project project)
        : design(std::move(shared)), bench(Access::state(design).design, std::move(project)) {}

    Design design;
    Bench bench;
};

}  // namespace hilt::v1
