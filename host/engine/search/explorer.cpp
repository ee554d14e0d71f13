#include "host/engine/search/explorer.hpp"

#include <algorithm>
#include <utility>

#include "host/engine/search/fuzz/defining.hpp"

namespace hilt {
namespace {

/// In nodes. A smaller graph is searched sooner than it is sketched.
constexpr std::ptrdiff_t smallest_sketched = 12'000;
/// Fewer are sought for a round without a sketch, since that often settles them.
constexpr std::size_t many_goals = 64;

}  // namespace

Explorer::Explorer(Frontier& frontier, const InputShape& shape, const SearchSettings& settings,
                   const std::vector<Lit>& reserved, std::span<const Sequence> leads)
    : frontier_(frontier),
      shape_(shape),
      reserved_(reserved),
      settings_(settings),
      leads_(settings.goes_deep ? leads : leads.first(0)),
      is_large_(settings.goes_deep && !frontier.aig().latches().empty() &&
                std::ranges::count(frontier.aig().cone(frontier.wanted()), true) >= smallest_sketched),
      random_(settings.seed),
      fuzzer_(frontier, shape, random_, settings.goes_deep, !settings.only_simulates) {}

void Explorer::prepare(double share, const std::function<void(const Deadline&)>& work) {
    const Deadline deadline = settings_.deadline.within(settings_.deadline.remaining() * share);
    work(deadline);
    was_cut_ = was_cut_ || deadline.expired();
}

void Explorer::make_sketch() {
    frontier_.focus(reserved_);
    prepare(0.25, [&](const Deadline& deadline) { sketch_.emplace(frontier_, shape_, deadline); });
    enter_sketch(sketch_.value());
}

void Explorer::enter_sketch(Sketch& sketch) {
    of_sketch_.emplace(sketch.frontier(), sketch.shape(), random_, true, !settings_.only_simulates);
    sketch.catch_up(settings_.deadline);
    prepare(0.125, [&](const Deadline& deadline) { sketch.frontier().follow(leads_, {}, deadline); });
    prepare(0.125, [&](const Deadline& deadline) { sketch.frontier().sample(leads_, deadline); });
}

std::size_t Explorer::apply(const Round& round, const Technique& technique) {
    if (round.has_ended()) return 0;
    const std::size_t open = frontier_.open_goals().size();
    Round real = round;
    real.goals = frontier_.open_among(round.goals);
    if (real.goals.empty()) return 0;
    if (is_large_ && !sketch_ && (round.effort > 0 || open >= many_goals)) make_sketch();
    if (sketch_ && of_sketch_) {
        if (sketch_->misleads() && !std::exchange(has_defined_, true)) {
            frontier_.focus(reserved_);
            sketch_->begin_with(fuzz::defining_steps(frontier_, shape_, random_, round.deadline));
            enter_sketch(*sketch_);
        }
        Round sketched = real;
        Frontier& own = sketch_->frontier();
        sketch_->catch_up(round.deadline);
        std::erase_if(real.goals, [&](GoalId id) { return own.goals()[id].status != GoalStatus::dropped; });
        real.portion *=
            std::max(static_cast<double>(real.goals.size()) / static_cast<double>(sketched.goals.size()), 0.125);
        // The sketch no longer knows of what can happen only before those steps.
        if (has_defined_) real.goals = sketched.goals;
        own.focus({});
        if (!own.open_among(sketched.goals).empty()) technique({own, sketch_->shape(), {}, *of_sketch_}, sketched);
        frontier_.focus(reserved_);
        // What the sketch found up to the deadline is worth a little more time.
        const Deadline::Seconds left = round.deadline.expired() ? Deadline::Seconds(0) : round.deadline.remaining();
        sketch_->confirm(Deadline(std::min(left, Deadline::Seconds(1e6)) + Deadline::Seconds(2)));
        // Only the real graph can tell that a wait would reach a goal.
        for (const GoalId id : sketched.goals) {
            if (own.goals()[id].distance != 0 && frontier_.goals()[id].distance == 0 && !has_defined_)
                real.goals.push_back(id);
        }
        real.goals = frontier_.open_among(real.goals);
    }
    if (!real.goals.empty() && !round.has_ended()) {
        frontier_.focus(reserved_);
        if (!std::exchange(has_sampled_, true))
            prepare(0.125, [&](const Deadline& deadline) { frontier_.sample(leads_, deadline); });
        technique({frontier_, shape_, reserved_, fuzzer_}, real);
    }
    return open - frontier_.open_goals().size();
}

void Explorer::fuzz(const Round& round) {
    fuzzed_ = apply(round, [](const Ground& ground, const Round& own) { ground.fuzzer.run(own, ground.reserved); });
}

void Explorer::wait(const Round& round) {
    apply(round,
          [&](const Ground& ground, const Round& own) { wait_in_states(ground.frontier, own, ground.shape, random_); });
}

// A processor's goals are a few steps deep and need exact values. A protocol's are beyond any lookahead.
void Explorer::solve(const Round& round) {
    Round scaled = round;
    scaled.portion = solving_portion_;
    const std::size_t solved =
        apply(scaled, [](const Ground& ground, const Round& own) { solve_from_states(ground.frontier, own); });
    if (!is_large()) return;
    const bool has_paid =
        solved != 0 && static_cast<double>(solved) >= solving_portion_ * static_cast<double>(fuzzed_) / 8;
    solving_portion_ = std::clamp(solving_portion_ * (has_paid ? 2 : 0.35), 0.1, 1.0);
}

}  // namespace hilt
