#include "host/engine/search/fuzz/summits.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <utility>
#include <vector>

namespace hilt::fuzz {
namespace {

std::size_t any_lane(Lanes lanes, Random& random) {
    const int turn = static_cast<int>(random.below(lane_count));
    return static_cast<std::size_t>(std::countr_zero(std::rotr(lanes, turn)) + turn) % lane_count;
}

/// The shallowest of equals may be a dead end, so two others are kept too.
void add_equal(std::vector<StateRef>& summits, const StateRef& state, Random& random) {
    StateRef& place = summits.size() < 3 ? summits.emplace_back() : summits[1 + random.below(2)];
    place = state;
    if (place->depth() < summits.front()->depth()) std::swap(place, summits.front());
}

}  // namespace

void find_summits(std::span<Ascent> ascents, std::span<const StateRef> states, Batch& batch, Random& random) {
    for (std::size_t first = 0; first < states.size() && !ascents.empty(); first += Wide::lanes) {
        const auto state_in = [&](std::size_t lane) -> const StateRef& {
            return states[(first + lane) % states.size()];
        };
        batch.begin(1, 1);
        for (std::size_t lane = 0; lane < Wide::lanes; ++lane)
            batch.set_run(lane, state_in(lane), state_in(lane)->way(state_in(lane).get()));
        const auto offer = [&](Ascent& ascent, std::size_t word) {
            auto [higher, level] = ascent.compare(word, batch.legal(word));
            if (higher != 0) {
                level = ascent.raise(word, higher);
                ascent.summits.clear();
            }
            if (level != 0) add_equal(ascent.summits, state_in((word * lane_count) + any_lane(level, random)), random);
        };
        const auto look = [&](std::uint64_t) {
            for (std::size_t lane = 0; lane < std::min(Wide::lanes, states.size() - first); lane += lane_count) {
                for (Ascent& ascent : ascents) offer(ascent, lane / lane_count);
            }
        };
        batch.run(look, {});
    }
}

void split_ways(std::span<Ascent* const> ascents, std::uint64_t longest, Batch& batch, const Deadline& deadline) {
    constexpr std::array<std::uint64_t, 4> distances{256, 64, 16, 4};
    std::map<const ReachedState*, std::size_t> lane_of;
    std::vector<StateRef> states;
    std::uint64_t rows = 0;
    for (const Ascent* ascent : ascents) {
        for (const StateRef& state : ascent->summits) {
            const std::uint64_t steps = state->path().steps();
            if (!state->parent() || steps <= 2 * distances.back() || steps >= longest || states.size() == Wide::lanes)
                continue;
            if (lane_of.try_emplace(state.get(), states.size()).second) states.push_back(state);
            rows = std::max(rows, steps + 1);
        }
    }
    if (states.empty()) return;
    batch.begin(rows, 1);
    for (std::size_t lane = 0; lane < Wide::lanes; ++lane) {
        const ReachedState& state = *states[lane % states.size()];
        batch.set_run(lane, state.parent(), state.way(state.parent().get()));
    }
    std::vector<StateRef> split = states;
    const auto look = [&](std::uint64_t step) {
        for (std::size_t lane = 0; lane < states.size(); ++lane) {
            const std::uint64_t left = states[lane]->path().steps() - step;
            if (left == 0) split[lane] = batch.keep(lane);
            if (step >= left / 2 && std::ranges::count(distances, left) != 0) batch.keep(lane);
        }
    };
    batch.run(look, deadline);
    for (Ascent* ascent : ascents) {
        for (StateRef& state : ascent->summits) {
            if (const auto lane = lane_of.find(state.get()); lane != lane_of.end()) state = split[lane->second];
        }
    }
}

}  // namespace hilt::fuzz
