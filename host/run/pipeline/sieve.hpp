#pragma once

// Puts tests into the report as their blocks go by, with no trace of their whole length. One that fails gets no verdict
// here, since the examiner needs all of it to explain the failure. Nor does one whose verdict hangs on unknown bits.

#include <vector>

#include "host/run/pipeline/bit_count.hpp"
#include "host/run/pipeline/examiner.hpp"
#include "host/run/pipeline/playback.hpp"

namespace hilt {

class Sieve {
public:
    /// The report says which kind of oracle there is. Everything must outlive the sieve.
    Sieve(const Interface& interface, Examiner& examiner, Report& report);

    /// Blocks come in order.
    void take(const PlayedBlock& played);
    /// The tests that got no verdict, as indices into Report::tests, in order.
    [[nodiscard]] const std::vector<std::size_t>& left() const { return left_; }
    /// Those of them that had a mismatch.
    [[nodiscard]] const std::vector<std::size_t>& failed() const { return failed_; }

private:
    /// Of the test that is going by.
    struct State {
        std::uint64_t unchecked_steps = 0;  ///< At its start, but for the values in its own rows.
        std::uint64_t wrong = 0;
        std::uint64_t doubtful = 0;  ///< Bits that must be known, and that three-valued simulation leaves unknown.
        BitCount checked;
        Examiner::Uncompared uncompared;
    };

    void begin(const Test& test);
    /// Judges a step, and puts into `value_`, `care_` and `origin_` what the report's row expects. False if they are
    /// unchanged.
    bool judge(const PlayedBlock& played, std::size_t at, std::uint64_t step, const Row& row);
    /// The same for a run that has no oracle.
    bool record(const PlayedBlock& played, std::size_t at, std::uint64_t step);
    void lose(std::uint64_t step, std::size_t word, std::uint64_t bits);
    void end();

    const Interface& interface_;
    Examiner& examiner_;
    Report& report_;
    Bits all_;
    State state_;
    std::vector<std::uint64_t> value_;
    std::vector<std::uint64_t> care_;
    std::vector<std::uint64_t> checked_;          ///< The output bits that some step has checked.
    std::vector<std::uint64_t> checked_in_test_;  ///< They count unless the test is left to the examiner.
    Origin origin_ = Origin::recorded;
    std::vector<std::size_t> left_;
    std::vector<std::size_t> failed_;
};

}  // namespace hilt
