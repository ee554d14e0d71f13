#include "host/generate/classes/class_sequences.hpp"

#include <algorithm>
#include <utility>

#include "host/engine/graph/random.hpp"
#include "host/generate/classes/partition.hpp"
#include "host/model/design/test_graph.hpp"
#include "host/model/vectors/cycle.hpp"

namespace hilt {

ClassSequences::ClassSequences(const Design& design, const std::vector<InputClass>& classes, Schedule schedule,
                               std::uint64_t seed)
    : classes_(classes),
      schedule_(std::move(schedule)),
      seed_(seed),
      interface_(design.interface),
      held_steps_(steps_to_meet_every_edge(interface_)),
      has_members_(std::ranges::any_of(classes, [](const InputClass& each) { return each.members.size() > 1; })) {
    for (std::size_t i = 0; i < classes.size(); ++i) names_.push_back(class_name(i));
    const Bits quiet = interface_.with_reset(Bits(interface_.input_width()), false);
    const Masked nothing = Masked::unchecked(interface_.output_width());
    const TestGraph graph(design, {});
    const Sequence start = graph.quiet_start(0);
    for (std::size_t i = 0; i < classes.size() && start.steps() != 0 && !design.assumptions.empty(); ++i) {
        const std::optional<Sequence> own = graph.start_with(classes[i].members.front());
        fills_opening_.push_back(own && own->holds().size() == 1);
    }
    for (const Sequence::Hold& hold : start.holds())
        pattern_.append({interface_.with_reset(hold.inputs, true), nothing, hold.steps});
    opening_rows_ = pattern_.rows.size();
    pattern_.rows.resize(opening_rows_ + schedule_.length() + (interface_.clocks.empty() ? 0 : 1),
                         {quiet, nothing, held_steps_});
}

std::span<const std::size_t> ClassSequences::classes_of(std::uint64_t index) const {
    thread_local std::vector<std::size_t> steps;
    steps.resize(schedule_.length());
    schedule_.classes_of(index >= schedule_.count() ? index - schedule_.count() : index, steps);
    return steps;
}

const Bits& ClassSequences::member_of(std::size_t each, std::uint64_t index, std::size_t step) const {
    const std::vector<Bits>& members = classes_[each].members;
    return members[index >= schedule_.count() ? scrambled(scrambled(seed_ + index) + step) % members.size() : 0];
}

void ClassSequences::fill_inputs(std::uint64_t index, std::uint64_t* words) const {
    const auto put = [&](const Bits& inputs, std::uint64_t times) {
        for (; times != 0; --times) {
            for (const std::uint64_t word : inputs.words()) *words++ = word;
        }
    };
    for (const Row& row : std::span(pattern_.rows).first(opening_rows_)) put(row.inputs, row.repeat);
    const std::span<const std::size_t> steps = classes_of(index);
    for (std::size_t step = 0; step < steps.size(); ++step) put(member_of(steps[step], index, step), held_steps_);
    if (pattern_.rows.size() > needed_rows())
        put(interface_.with_reset(member_of(steps.back(), index, steps.size() - 1), false), held_steps_);
}

void ClassSequences::fill(std::uint64_t index, Test& test) const {
    if (test.rows.size() != pattern_.rows.size()) test = pattern_;
    const std::span<const std::size_t> steps = classes_of(index);
    const bool draws = index >= schedule_.count();
    // A covering array may hold a sequence twice, and a long one would make a poor name.
    const bool by_classes = schedule_.is_exhaustive() && !draws && steps.size() <= 8;
    test.name.clear();
    if (!by_classes) test.name = "sequence" + std::to_string(index);
    for (std::size_t step = 0; step < steps.size(); ++step) {
        test.rows[opening_rows_ + step].inputs = member_of(steps[step], index, step);
        if (by_classes) test.name.append(step == 0 ? "" : "-").append(names_[steps[step]]);
    }
    for (std::size_t row = 0; row < opening_rows_ && !fills_opening_.empty(); ++row) {
        test.rows[row].inputs = fills_opening_[steps.front()]
                                    ? interface_.with_reset(test.rows[opening_rows_].inputs, true)
                                    : pattern_.rows[row].inputs;
    }
    if (test.rows.size() > needed_rows())
        test.rows.back().inputs = interface_.with_reset(test.rows[needed_rows() - 1].inputs, false);
}

}  // namespace hilt
