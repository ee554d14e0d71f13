#pragma once

#include <fstream>
#include <memory>
#include <string>
#include <string_view>

#include "hil/core/cache.hpp"
#include "hil/core/rows.hpp"
#include "host/evidence/report/report.hpp"

namespace hilt {

/// Writes the vector file of a spool, and hashes it on the way.
class SpoolWriter {
public:
    /// Writes the header. The interface must outlive it.
    explicit SpoolWriter(const Interface& interface);

    /// Each throws a tool error if the file cannot be written.
    void write(const Rows& rows);
    void write(std::string_view lines);
    /// The bytes that have been written.
    [[nodiscard]] std::uint64_t size() const { return size_; }
    /// Makes a vector file of the lines from that size on.
    void copy_from(std::uint64_t size, const fs::path& path);
    /// The spool, whose `steps` the caller fills in.
    std::shared_ptr<Spool> finish();

private:
    void check() const;

    const Interface& interface_;
    std::shared_ptr<Spool> spool_ = std::make_shared<Spool>();
    std::ofstream file_{spool_->vectors(), std::ios::binary};
    Sha256 hash_;
    std::uint64_t size_ = 0;
    std::string text_;
};

}  // namespace hilt
