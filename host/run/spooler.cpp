#include "host/run/spooler.hpp"

#include <algorithm>

#include "host/vectors/stream.hpp"
#include "host/vectors/vector_file.hpp"

namespace hilt {
namespace {

/// Over all tests, for the HTML report to draw.
constexpr std::size_t most_kept = 20'000;

}  // namespace

Spooler::Spooler(Report& report) : report_(report), file_(spool_->vectors(), std::ios::binary) {
    file_ << write_vectors({}, report.interface);
}

void Spooler::drain(bool goes_on) {
    spool_->steps.resize(report_.tests.size());
    text_.clear();
    for (; test_ < report_.tests.size(); ++test_, kept_ = 0) {
        Test& test = report_.tests[test_];
        const bool is_open = goes_on && test_ + 1 == report_.tests.size();
        const auto end = test.rows.end() - (is_open ? 1 : 0);
        const std::span<const Row> rows(test.rows.begin() + static_cast<std::ptrdiff_t>(kept_), end);
        append_rows(text_, test.name, rows, report_.interface);
        std::string_view requirement;
        for (const Row& row : rows) {
            spool_->steps[test_] += row.repeat;
            if (std::exchange(requirement, row.requirement) != row.requirement)
                report_.results[test_].requirements.merge(split_ids(row.requirement));
        }
        const std::size_t keeps = std::min(rows.size(), most_kept - all_kept_);
        all_kept_ += keeps;
        kept_ += keeps;
        test.rows.erase(test.rows.begin() + static_cast<std::ptrdiff_t>(kept_), end);
        if (is_open) break;
        test.rows.shrink_to_fit();
    }
    file_ << text_;
}

void Spooler::finish() {
    file_.close();
    if (!file_)
        throw tool_error("cannot write " + spool_->vectors().string(), "check the free disk space, or set TMPDIR");
    report_.spool = spool_;
}

}  // namespace hilt
