#pragma once

// Puts tests into the report as their blocks go by, with no trace of their whole length. One that fails gets no verdict
// here, since the examiner needs all of it to explain the failure.

#include <vector>

#include "host/run/bit_count.hpp"
#include "host/run/examiner.hpp"
#include "host/run/playback.hpp"

namespace hilt {

class Sieve {
public:
    /// The report says which kind of oracle there is. Everything must outlive the sieve.
    Sieve(const Interface& interface, Examiner& examiner, Report& report);

    /// Blocks come in order.
    void take(const PlayedBlock& played);
    /// Indices into Report::tests.
    [[nodiscard]] const std::vector<std::size_t>& failed() const { return failed_; }

private:
    /// Of the test that is going by.
    struct State {
        std::uint64_t unchecked_steps = 0;  ///< At its start, but for the values in its own rows.
        std::uint64_t wrong = 0;
        BitCount checked;
        Examiner::Uncompared of_vectors;
        Examiner::Uncompared of_model;
    };

    void begin(const Test& test);
    /// Judges a step, and puts into `value_` and `care_` what the report's row expects. False if they are unchanged.
    bool judge(const PlayedBlock& played, std::size_t at, std::uint64_t step, const Masked& given);
    void lose(Examiner::Uncompared& tally, std::uint64_t step, std::size_t word, std::uint64_t bits) const;
    void end();

    const Interface& interface_;
    Examiner& examiner_;
    Report& report_;
    Bits all_;
    State state_;
    std::vector<std::uint64_t> value_;
    std::vector<std::uint64_t> care_;
    std::vector<std::size_t> failed_;
};

}  // namespace hilt
