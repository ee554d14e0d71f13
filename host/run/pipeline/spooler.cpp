#include "host/run/pipeline/spooler.hpp"

#include <algorithm>

#include "host/model/vectors/stream.hpp"
#include "host/model/vectors/vector_file.hpp"

namespace hilt {
namespace {

/// Over all tests, for the HTML report to draw.
constexpr std::size_t most_kept = 20'000;

}  // namespace

Spooler::Spooler(Report& report) : report_(report), file_(spool_->vectors(), std::ios::binary) {
    file_ << write_vectors({}, report.interface);
    starts_.push_back(file_.tellp());
}

void Spooler::drain(bool goes_on) {
    spool_->steps.resize(report_.tests.size());
    text_.clear();
    const std::streamoff written = file_.tellp();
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
        starts_.push_back(written + std::ssize(text_));
    }
    file_ << text_;
}

void Spooler::revise(std::span<const std::size_t> tests) {
    std::ifstream old(spool_->vectors(), std::ios::binary);
    fs::remove(spool_->vectors());
    file_.open(spool_->vectors(), std::ios::binary);
    const auto copy_up_to = [&](std::streamoff end) {
        for (std::streamoff left = end - old.tellg(); old && left > 0; left -= std::ssize(text_)) {
            text_.resize(static_cast<std::size_t>(std::min<std::streamoff>(left, 1 << 20)));
            old.read(text_.data(), std::ssize(text_));
            file_ << text_;
        }
    };
    for (const std::size_t test : tests) {
        copy_up_to(starts_[test]);
        text_.clear();
        append_rows(text_, report_.tests[test].name, report_.tests[test].rows, report_.interface);
        file_ << text_;
        old.seekg(starts_[test + 1]);
    }
    copy_up_to(starts_.back());
    file_.close();
    if (!old) file_.setstate(std::ios::failbit);
}

void Spooler::finish(std::span<const std::size_t> revised) {
    file_.close();
    if (file_ && !revised.empty()) revise(revised);
    if (!file_)
        throw tool_error("cannot-write"_name, "cannot write " + spool_->vectors().string(),
                         "check the free disk space, or set TMPDIR");
    report_.spool = spool_;
}

}  // namespace hilt
