#pragma once

#include "host/app/library/bench.hpp"
#include "host/app/library/states.hpp"

namespace hilt::v1 {

struct Target::State {
    State(Design shared, Project project)
        : design(std::move(shared)), bench(Access::state(design).design, std::move(project)) {}

    Design design;
    Bench bench;
};

}  // namespace hilt::v1
