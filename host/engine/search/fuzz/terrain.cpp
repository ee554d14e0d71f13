#include "host/engine/search/fuzz/terrain.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "host/engine/search/fuzz/heights.hpp"
#include "host/engine/search/fuzz/obstacles.hpp"

namespace hilt::fuzz {

Terrain terrain_of(const Survey& survey, Random& random) {
    Aig aig = survey.frontier.aig();
    std::vector<Slope> slopes;
    std::set<Lit> watched(survey.frontier.landmarks().begin(), survey.frontier.landmarks().end());
    if (survey.climbs) {
        Obstacles obstacles = obstacles_before(survey.aims, aig, survey.census, survey.history, random);
        slopes = slopes_of_registers(aig, survey.registers, obstacles.slopes, survey.census, random);
        std::ranges::move(obstacles.slopes, std::back_inserter(slopes));
        watched.insert(obstacles.others.begin(), obstacles.others.end());
    }
    std::set<Lit> roots(survey.frontier.roots().begin(), survey.frontier.roots().end());
    roots.insert(survey.shape.rules.begin(), survey.shape.rules.end());
    for (const Slope& slope : slopes) {
        roots.insert(slope.lits.begin(), slope.lits.end());
        if (slope.obstacle != unset) watched.insert(slope.obstacle);
    }
    roots.insert(watched.begin(), watched.end());
    for (const Lit goal : survey.goals) watched.erase(goal);
    WideSimulator simulator(aig, Word(roots.begin(), roots.end()), survey.shape.interface.input_width());
    return {std::move(aig), {watched.begin(), watched.end()}, std::move(slopes), std::move(simulator)};
}

}  // namespace hilt::fuzz
