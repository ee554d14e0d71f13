#include "host/engine/search/sketch.hpp"

#include <algorithm>
#include <utility>

#include "host/engine/graph/copier.hpp"
#include "host/engine/prove/abc.hpp"

namespace hilt {
namespace {

/// Each rail stands for its signal, and unknown inputs are 0.
Circuit with_one_rail(const Aig& aig, const InputShape& shape, std::span<const Lit> roots) {
    Aig plain;
    Copier copy(aig, plain);
    const std::size_t width = shape.interface.input_width();
    copy.copy_inputs(width);
    for (const Lit input : std::span(aig.inputs()).subspan(width)) copy.bind(input, never);
    for (const auto& [rail, signal] : shape.rails) {
        if (copy.image(rail) == unset) copy.bind(rail, copy(signal) ^ rail.negated());
    }
    const std::vector<Lit> copies = copy(roots);
    copy.finish();
    return cone_of(plain, copies);
}

/// Only a sequence that is played alone can leap.
bool mostly_waits(const Sequence& way) {
    constexpr std::uint64_t shortest = 1U << 16U;
    const auto longest = std::ranges::max(way.holds(), {}, &Sequence::Hold::steps).steps;
    return longest >= shortest && longest > way.steps() / 8;
}

}  // namespace

Sketch::Sketch(Frontier& real, const InputShape& shape, const Deadline& deadline) : real_(real), shape_(shape) {
    std::vector<Lit> roots = real.landmarks();
    roots.insert(roots.end(), shape.rules.begin(), shape.rules.end());
    const std::vector<bool> cone = real.aig().cone(real.roots());
    std::erase_if(shape_.shown, [&](Lit latch) { return !cone[latch.node()]; });
    roots.insert(roots.end(), shape_.shown.begin(), shape_.shown.end());
    const std::size_t first_goal = roots.size();
    for (const GoalId id : real.open_goals()) {
        const GoalRecord& record = real.goals()[id];
        roots.push_back(record.goal.surely);
        if (record.fallback != unset) roots.push_back(record.fallback);
    }
    Circuit circuit = simplified(with_one_rail(real.aig(), shape, roots), deadline);
    aig_ = std::move(circuit.aig);
    const std::span images(circuit.outputs);
    for (std::size_t i = first_goal; i < roots.size(); ++i) images_[roots[i]] = images[i];
    const std::span landmarks = images.first(real.landmarks().size());
    std::ranges::copy(images.subspan(landmarks.size(), shape.rules.size()), shape_.rules.begin());
    std::ranges::copy(images.subspan(first_goal - shape_.shown.size(), shape_.shown.size()), shape_.shown.begin());
    shape_.rails.clear();
    landmarks_.assign(landmarks.begin(), landmarks.end());
    frontier_.emplace(aig_, shape.interface.input_width(), landmarks_);
}

void Sketch::begin_with(Sequence steps) {
    frontier_.emplace(aig_, shape_.interface.input_width(), landmarks_);
    refused_.clear();
    has_beginning_ = true;
    catch_up({});
    frontier_->focus({});
    frontier_->begin_with(std::move(steps));
}

void Sketch::catch_up(const Deadline& deadline) {
    std::vector<GoalRecord>& goals = frontier_->goals();
    goals.resize(real_.goals().size());
    for (GoalId id = 0; id < goals.size(); ++id) {
        const GoalRecord& record = real_.goals()[id];
        const auto image = images_.find(record.goal.surely);
        const bool is_open = record.status == GoalStatus::open && image != images_.end() && !refused_.contains(id);
        goals[id] = is_open ? GoalRecord{{image->second, image->second}} : GoalRecord{.status = GoalStatus::dropped};
    }
    if (std::exchange(known_states_, real_.states().size()) == real_.states().size() || has_beginning_) return;
    frontier_->focus({});
    const std::vector<Sequence> runs = real_.rarest_runs();
    frontier_->play(std::vector(runs.size(), frontier_->power_up()), runs, deadline);
}

void Sketch::confirm(const Deadline& deadline) {
    std::vector<GoalRecord>& goals = frontier_->goals();
    std::vector<GoalId> reached;
    for (const GoalId id : real_.open_goals()) {
        if (id < goals.size() && goals[id].status == GoalStatus::reached) reached.push_back(id);
    }
    std::ranges::stable_sort(reached, {}, [&](GoalId id) { return goals[id].state->depth(); });
    const bool was_caught_up = known_states_ == real_.states().size();
    std::set<StateRef> played;
    std::vector<Sequence> ways;
    const auto play = [&](std::span<const Sequence> some) {
        confirmed_ += real_.play(std::vector(some.size(), real_.power_up()), some, deadline);
    };
    for (const GoalId id : reached) {
        if (deadline.expired()) break;
        if (real_.goals()[id].status != GoalStatus::open || !played.insert(goals[id].state).second) continue;
        Sequence way = goals[id].state->way();
        const bool is_alone = mostly_waits(way);
        if (is_alone || ways.size() == lane_count) play(std::exchange(ways, {}));
        if (is_alone) play(std::span(&way, 1));
        if (!is_alone) ways.push_back(std::move(way));
    }
    play(ways);
    for (const GoalId id : real_.open_among(reached)) refused_.insert(id);
    if (was_caught_up) known_states_ = real_.states().size();
}

}  // namespace hilt
