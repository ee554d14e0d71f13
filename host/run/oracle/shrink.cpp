// Delta debugging on rows. A long test is either many rows, which go in ever smaller chunks, or long repeats, which
// are bisected. Quieter inputs make neighbouring rows equal and so turn the first kind into the second, which is why
// the passes go round until none of them gains anything.

#include "host/run/oracle/shrink.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <iterator>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "hil/core/opening.hpp"
#include "host/model/vectors/cycle.hpp"

namespace hilt {
namespace {

/// The bits of one port, or one rest bit, within the packed inputs.
using InputMask = Bits;

class Shrinker {
public:
    Shrinker(const Interface& interface, const FirstFailingStep& first_failing_step, ShrinkBudget budget,
             const Test& failing, std::uint64_t failing_step)
        : interface_(interface),
          first_failing_step_(first_failing_step),
          left_(budget),
          name_(failing.name),
          opening_steps_(opening_length(failing, interface)),
          quiet_(interface.with_reset(Bits(interface.input_width()), false)),
          rests_(rest_bits(interface)) {
        adopt(failing, failing_step);
    }

    Test run() {
        do {
            improved_ = false;
            for (const auto pass :
                 {&Shrinker::delete_rows, &Shrinker::cut_repeats, &Shrinker::quieten_ports, &Shrinker::hold_ports}) {
                // A pass that gets nowhere on a long test must leave something for the others.
                share_ = {.calls = (left_.calls + 2) / 3, .steps = left_.steps / 3};
                (this->*pass)();
            }
        } while (improved_);
        return replacing(0, 0, {});
    }

private:
    void delete_rows() {
        for (std::size_t size = std::bit_floor(rows_.size()); size > 0; size /= 2) {
            for (std::size_t first = opening_rows_; first < rows_.size() && can_try();) {
                if (!attempt(replacing(first, std::min(size, rows_.size() - first), {}))) first += size;
            }
        }
    }

    void cut_repeats() {
        for (std::size_t index = opening_rows_; index < rows_.size(); ++index) {
            // A row that is needed at all is most often needed once, so that is the first guess.
            std::uint64_t too_few = 0;
            while (index < rows_.size() && rows_[index].repeat > too_few + 1 && can_try()) {
                Row row = rows_[index];
                row.repeat = too_few == 0 ? 1 : too_few + ((row.repeat - too_few) / 2);
                if (!attempt(replacing(index, 1, {&row, 1}))) too_few = row.repeat;
            }
        }
    }

    void quieten_ports() {
        rewrite_ports([&](std::size_t) { return quiet_; });
    }

    void hold_ports() {
        rewrite_ports([&](std::size_t first) { return first == 0 ? quiet_ : rows_[first - 1].inputs; });
    }

    /// Tries ports in ever smaller chunks of rows. `source` gives the values for the chunk that starts at a row.
    void rewrite_ports(const std::function<Bits(std::size_t first)>& source) {
        for (std::size_t size = std::bit_ceil(rows_.size()); size > 0 && can_try(); size /= 2) {
            for (const InputMask& mask : busy_ports()) {
                for (std::size_t first = 0; first < rows_.size() && can_try(); first += size) {
                    rewrite(first, std::min(size, rows_.size() - first), mask, source(first));
                }
            }
        }
    }

    /// A port that is quiet in a row stays so, or the two passes over ports would undo each other.
    void rewrite(std::size_t first, std::size_t count, const InputMask& mask, const Bits& source) {
        const auto old_rows = std::span(rows_).subspan(first, count);
        std::vector<Row> rows(old_rows.begin(), old_rows.end());
        for (std::size_t i = 0; i < count; ++i) {
            if (!(activity(first + i) & mask).any()) continue;
            Bits& inputs = rows[i].inputs;
            inputs = (inputs & ~mask) | (source & mask);
            if (first + i < opening_rows_) inputs = interface_.with_reset(inputs, true);
            inputs = rows[i].known_inputs().value;
        }
        if (!std::ranges::equal(rows, old_rows)) attempt(replacing(first, count, rows));
    }

    /// The bits of a row that are not quiet. The opening's resets are left out, and so are its rests, which set its
    /// length.
    [[nodiscard]] Bits activity(std::size_t index) const {
        const Bits& inputs = rows_[index].inputs;
        return (index < opening_rows_ ? interface_.with_reset(inputs & ~rests_, false) : inputs) ^ quiet_;
    }

    /// The ports that are not quiet throughout and the clocks that rest, each by itself.
    [[nodiscard]] std::vector<InputMask> busy_ports() const {
        Bits busy(quiet_.width());
        for (std::size_t i = 0; i < rows_.size(); ++i) busy = busy | activity(i);
        std::vector<InputMask> masks;
        for (const Port& port : interface_.inputs) {
            if (!busy.slice(port.offset, port.width).any()) continue;
            masks.emplace_back(quiet_.width()).assign(port.offset, Bits::ones(port.width));
        }
        for (const std::size_t rest : interface_.rests()) {
            if (busy[rest]) masks.emplace_back(quiet_.width()).set(rest, true);
        }
        return masks;
    }

    /// The best test so far, with `count` of its rows replaced.
    [[nodiscard]] Test replacing(std::size_t first, std::size_t count, std::span<const Row> rows) const {
        Test test{.name = name_};
        test.rows.reserve(rows_.size() - count + rows.size());
        for (const auto part : {std::span(rows_).first(first), rows, std::span(rows_).subspan(first + count)}) {
            for (const Row& row : part) test.append(row);
        }
        return test;
    }

    /// No candidate is longer than the best test, so this keeps within the budget.
    [[nodiscard]] bool can_try() const { return share_.calls > 0 && share_.steps >= steps_; }

    bool attempt(const Test& candidate) {
        const std::uint64_t steps = candidate.steps();
        if (steps == 0) return false;
        for (ShrinkBudget* budget : {&left_, &share_}) {
            budget->calls -= 1;
            budget->steps -= steps;
        }
        const std::optional<std::uint64_t> step = first_failing_step_(candidate);
        if (!step) return false;
        adopt(candidate, *step);
        improved_ = true;
        return true;
    }

    void adopt(const Test& test, std::uint64_t failing_step) {
        steps_ = std::min(std::max(failing_step + 1, opening_steps_), test.steps());
        rows_ = steps_between(test, 0, opening_steps_);
        opening_rows_ = rows_.size();
        std::ranges::move(steps_between(test, opening_steps_, steps_), std::back_inserter(rows_));
    }

    static std::vector<Row> steps_between(const Test& test, std::uint64_t begin, std::uint64_t end) {
        Test part;
        std::uint64_t step = 0;
        for (auto row = test.rows.begin(); row != test.rows.end() && step < end; step += row->repeat, ++row) {
            const std::uint64_t from = std::max(step, begin);
            const std::uint64_t to = std::min(step + row->repeat, end);
            if (from < to)
                part.append({row->inputs, row->expected, to - from, row->requirement, row->origin, row->unknown});
        }
        return std::move(part.rows);
    }

    const Interface& interface_;
    const FirstFailingStep& first_failing_step_;
    ShrinkBudget left_;
    ShrinkBudget share_;  ///< What the current pass may still use.
    std::string name_;
    std::uint64_t opening_steps_;
    Bits quiet_;
    Bits rests_;

    std::vector<Row> rows_;         ///< The best test so far. No row reaches across the end of the opening steps.
    std::size_t opening_rows_ = 0;  ///< How many of the rows hold those steps.
    std::uint64_t steps_ = 0;
    bool improved_ = false;
};

}  // namespace

Test shrink(Test failing, const Interface& interface, const FirstFailingStep& first_failing_step, ShrinkBudget budget) {
    const std::optional<std::uint64_t> step = first_failing_step(failing);
    if (!step) return failing;
    return Shrinker(interface, first_failing_step, budget, failing, *step).run();
}

}  // namespace hilt
