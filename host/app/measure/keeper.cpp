#include "host/app/measure/keeper.hpp"

#include "host/model/vectors/vector_file.hpp"

namespace hilt::measure {
namespace {

constexpr std::size_t most_rows = 20'000;
/// Each test keeps its opening, however many came before it.
constexpr std::size_t fewest_rows = 1000;
constexpr std::size_t rows_at_once = 4096;

}  // namespace

Keeper::Keeper(Report& report, bool keeps_all)
    : report_(report), keeps_all_(keeps_all), file_(spool_->vectors(), std::ios::binary) {
    spool_->steps.resize(report.tests.size());
    file_ << write_vectors({}, report.interface);
}

void Keeper::add(std::size_t test, Row row) {
    Test& kept = report_.tests[test];
    const std::uint64_t step = spool_->steps[test]++;
    if (keeps_all_ || rows_kept_ < most_rows || step < fewest_rows + report_.interface.opening_steps()) {
        const std::size_t before = kept.rows.size();
        kept.append(row);
        rows_kept_ += kept.rows.size() - before;
    } else {
        has_dropped_ = true;
    }
    if (step == 0 || pending_.rows.size() == rows_at_once) {
        flush();
        pending_.name = kept.name;
    }
    pending_.append(std::move(row));
}

void Keeper::flush() {
    const std::string text = write_vectors(std::span(&pending_, 1), report_.interface);
    file_ << std::string_view(text).substr(text.find('\n') + 1);
    pending_.rows.clear();
}

void Keeper::finish() {
    if (!has_dropped_) return;
    flush();
    file_.close();
    if (!file_)
        throw tool_error("cannot-write"_name, "cannot write " + spool_->vectors().string(),
                         "check the free disk space, or set TMPDIR");
    report_.spool = spool_;
}

}  // namespace hilt::measure
