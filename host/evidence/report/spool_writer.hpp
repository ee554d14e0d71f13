#pragma once

#include <fstream>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "hil/core/cache.hpp"
#include "hil/core/rows.hpp"
#include "host/evidence/report/report.hpp"
#include "host/model/vectors/clock_column.hpp"

namespace hilt {

/// Writes the vector file of a spool, and hashes it on the way.
class SpoolWriter {
public:
    /// Writes the header. The interface must outlive it.
    explicit SpoolWriter(const Interface& interface);

    /// Each throws a tool error if the file cannot be written.
    void write(const Rows& rows);
    /// Notes that a test begins with the next rows.
    void mark() { mark_ = size_; }
    /// Makes a vector file of the lines from the last mark on.
    void copy_from_mark(const fs::path& path);
    /// The spool, whose `steps` the caller fills in.
    std::shared_ptr<Spool> finish();

private:
    void write(std::string_view lines);
    void add_clocks();
    void check() const;

    const Interface& interface_;
    std::shared_ptr<Spool> spool_ = std::make_shared<Spool>();
    std::ofstream file_{spool_->vectors(), std::ios::binary};
    Sha256 hash_;
    std::uint64_t size_ = 0;
    std::uint64_t mark_ = 0;
    std::optional<vectors::ClockColumn> clocks_;  ///< Absent until some step needs the column.
    std::string text_;
};

}  // namespace hilt
