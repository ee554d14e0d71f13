#pragma once

// Keeps the rows of replayed tests: the first ones in the report, and all of them in a file.

#include <fstream>

#include "host/evidence/report/report.hpp"

namespace hilt::measure {

class Keeper {
public:
    /// The report must outlive it, and have its tests, with no rows yet. With `keeps_all`, they get every row.
    Keeper(Report& report, bool keeps_all);

    /// A test's rows come together.
    void add(std::size_t test, Row row);
    /// Gives the report the file, if its tests lack any row.
    void finish();

private:
    void flush();

    Report& report_;
    bool keeps_all_;
    std::shared_ptr<Spool> spool_ = std::make_shared<Spool>();
    std::ofstream file_;
    Test pending_;
    std::size_t rows_kept_ = 0;
    bool has_dropped_ = false;
};

}  // namespace hilt::measure
