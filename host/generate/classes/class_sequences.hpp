#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "host/generate/classes/members.hpp"
#include "host/generate/classes/schedule.hpp"
#include "host/model/vectors/test_source.hpp"

namespace hilt {

/// The tests of a schedule: the opening, a row for each class, and with a clock the last one again. A row lasts until
/// it has met each edge of every clock. They are made of representatives. If classes have further members, the schedule
/// then runs a second time, with members drawn by seed.
class ClassSequences final : public TestSource {
public:
    /// The design and the classes must outlive it.
    ClassSequences(const Design& design, const std::vector<InputClass>& classes, Schedule schedule, std::uint64_t seed);

    [[nodiscard]] const Schedule& schedule() const { return schedule_; }
    /// The steps for which a sequence holds each class.
    [[nodiscard]] std::uint64_t held_steps() const { return held_steps_; }
    [[nodiscard]] std::uint64_t count() const override { return schedule_.count() * (has_members_ ? 2 : 1); }
    [[nodiscard]] std::size_t needed_rows() const override { return opening_rows_ + schedule_.length(); }
    void fill(std::uint64_t index, Test& test) const override;
    void fill_inputs(std::uint64_t index, std::uint64_t* words) const override;

private:
    /// The class of each step, until this thread calls it again.
    [[nodiscard]] std::span<const std::size_t> classes_of(std::uint64_t index) const;
    [[nodiscard]] const Bits& member_of(std::size_t each, std::uint64_t index, std::size_t step) const;

    const std::vector<InputClass>& classes_;
    Schedule schedule_;
    std::uint64_t seed_;
    const Interface& interface_;
    std::uint64_t held_steps_;
    bool has_members_;
    std::vector<std::string> names_;
    std::vector<bool> fills_opening_;  ///< By class: a sequence that begins with it has its inputs in the opening too.
    Test pattern_;
    std::size_t opening_rows_ = 0;
};

}  // namespace hilt
