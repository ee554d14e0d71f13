#pragma once

// The rows that a report keeps of its tests: their inputs, with all that was expected of them.

#include <optional>

#include "hil/core/opening.hpp"
#include "host/evidence/report/spool_writer.hpp"
#include "host/run/judge/expected.hpp"

namespace hilt {

/// Adds a piece's steps to the last part of `rows`, in as few rows as they allow. Without an oracle they expect what
/// the design gave. `expected` is for scratch.
void add_kept_rows(Rows& rows, const PlayedBlock& played, std::size_t piece, OracleKind oracle, Expected& expected);

/// Gives a report its tests as their pieces go by.
class KeptRows {
public:
    /// The report must outlive it, and say which oracle there is. Unless it `keeps_all` rows in memory, it gets only
    /// the first ones, and a spool.
    KeptRows(Report& report, bool keeps_all);

    /// The first piece of a test adds that to the report, with a result.
    void add(const PlayedBlock& played, std::size_t piece);
    /// The first steps of the latest test, which must have had so many.
    Test latest(std::uint64_t steps);
    /// Throws a tool error if the spool could not be written.
    void finish();

private:
    /// With `goes_on`, the last row stays, since it may still grow.
    void flush(bool goes_on);
    void keep_in_memory(const Rows::Part& part);

    Report& report_;
    Expected expected_;
    Rows rows_;  ///< That are in neither the report nor the spool.
    std::optional<SpoolWriter> spool_;
    std::vector<std::uint64_t> steps_;  ///< By test.
    std::size_t in_memory_ = 0;
    OpeningCount opening_{report_.interface};  ///< Of the test whose rows were kept last.
    bool has_dropped_ = false;
};

}  // namespace hilt
