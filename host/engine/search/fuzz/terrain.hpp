#pragma once

#include <vector>

#include "host/engine/graph/random.hpp"
#include "host/engine/search/fuzz/survey.hpp"
#include "host/engine/simulate/wide_simulator.hpp"

namespace hilt::fuzz {

/// The slopes of one climb, and a simulator of them and of all that is watched.
struct Terrain {
    Aig aig;         ///< The frontier's, with more gates.
    Word landmarks;  ///< The frontier's and the obstacles, without the goals.
    std::vector<Slope> slopes;
    WideSimulator simulator;
};

Terrain terrain_of(const Survey& survey, Random& random);

}  // namespace hilt::fuzz
