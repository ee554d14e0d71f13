#pragma once

// Moves the rows of a report's tests into its spool as they come, and leaves only the first ones in memory.

#include <fstream>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "host/evidence/report/report.hpp"

namespace hilt {

class Spooler {
public:
    /// The report must outlive it, and have no tests yet.
    explicit Spooler(Report& report);

    /// Takes the rows that the tests have gained. If the last test `goes_on`, its last row may still grow.
    void drain(bool goes_on);
    /// Gives the report the file. The `revised` tests, whose numbers are in order, are whole in the report by now, and
    /// are written again. Throws a tool error if the file could not be written.
    void finish(std::span<const std::size_t> revised);

private:
    void revise(std::span<const std::size_t> tests);

    Report& report_;
    std::shared_ptr<Spool> spool_ = std::make_shared<Spool>();
    std::ofstream file_;
    std::string text_;
    std::vector<std::streamoff>
        starts_;            ///< In the file: of each test's rows, and of what follows the last whole test.
    std::size_t test_ = 0;  ///< The first that may gain rows.
    std::size_t kept_ = 0;  ///< How many of its rows are in the file, and stay in memory too.
    std::size_t all_kept_ = 0;
};

}  // namespace hilt
