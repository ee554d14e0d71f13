#include "host/classes/class_sequences.hpp"

#include <algorithm>
#include <utility>

#include "host/classes/partition.hpp"
#include "host/design/test_graph.hpp"
#include "host/engine/random.hpp"

namespace hilt {

ClassSequences::ClassSequences(const Design& design, const std::vector<InputClass>& classes, Schedule schedule,
                               std::uint64_t seed)
    : classes_(classes),
      schedule_(std::move(schedule)),
      seed_(seed),
      interface_(design.interface),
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
    pattern_.rows.resize(opening_rows_ + schedule_.length() + interface_.clocks.size(), {quiet, nothing});
}

void ClassSequences::fill(std::uint64_t index, Test& test) const {
    if (test.rows.size() != pattern_.rows.size()) test = pattern_;
    thread_local std::vector<std::size_t> steps;
    steps.resize(schedule_.length());
    const bool draws = index >= schedule_.count();
    schedule_.classes_of(draws ? index - schedule_.count() : index, steps);
    // A covering array may hold a sequence twice, and a long one would make a poor name.
    const bool by_classes = schedule_.is_exhaustive() && !draws && steps.size() <= 8;
    test.name.clear();
    if (!by_classes) test.name = "sequence" + std::to_string(index);
    for (std::size_t step = 0; step < steps.size(); ++step) {
        const std::vector<Bits>& members = classes_[steps[step]].members;
        const std::uint64_t member = draws ? scrambled(scrambled(seed_ + index) + step) % members.size() : 0;
        test.rows[opening_rows_ + step].inputs = members[member];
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
