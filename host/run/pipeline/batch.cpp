#include "host/run/pipeline/batch.hpp"

#include <limits>
#include <numeric>

namespace hilt {

Batch::Batch(const TestSource& source, const Design& design, bool /*whole*/)
    : source_(source), input_width_(design.interface.input_width()) {
    screen_.emplace(design);
    if (source.count() != 0) source.fill(0, sample_);
}

void Batch::gather(std::uint64_t begin, std::uint64_t end) {
    gather_tests(begin, end);
    Cutter(tests_, input_width_, sample_.rows.empty() ? 0 : sample_.rows[0].expected.care.width(),
           std::numeric_limits<std::size_t>::max())
        .next(block_);
}

void Batch::gather_tests(std::uint64_t begin, std::uint64_t end) {
    tests_.resize(end - begin);
    for (std::uint64_t number = begin; number < end; ++number) source_.fill(number, tests_[number - begin]);
    const std::vector<std::size_t> legal = screen_->legal_rows(tests_);
    numbers_.clear();
    for (std::size_t i = 0; i < legal.size(); ++i) {
        if (legal[i] < source_.needed_rows()) continue;
        tests_[i].rows.resize(legal[i]);
        if (i != numbers_.size()) std::swap(tests_[i], tests_[numbers_.size()]);
        numbers_.push_back(begin + i);
    }
    tests_.resize(numbers_.size());
}

}  // namespace hilt
