#include "host/run/sources/legal_tests.hpp"

#include <algorithm>

namespace hilt {

LegalTests::LegalTests(const TestSource& all, const Design& design) : all_(all), design_(design) {
    Test sample;
    if (all.count() != 0) all.fill(0, sample);
    steps_ = std::max<std::uint64_t>(sample.steps(), 1);
}

bool LegalTests::next(Rows& rows, std::size_t most_rows) {
    // Whole lanes of tests, as long as their steps stay in the processor's cache or near it.
    constexpr std::uint64_t lanes = 512;
    constexpr std::uint64_t cached_steps = 16'000;
    const std::uint64_t tests = std::clamp<std::uint64_t>(
        most_rows / steps_, 1, std::max<std::uint64_t>(cached_steps / steps_ / lanes, 1) * lanes);
    // Until the rows are complete, one part stands for all the numbers.
    rows.parts.push_back({.test = next_, .count = std::min(tests, all_.count() - next_)});
    next_ += rows.parts.front().count;
    return rows.parts.front().count != 0;
}

void LegalTests::complete(Rows& rows) {
    const std::uint64_t begin = rows.parts.front().test;
    const std::size_t count = rows.parts.front().count;
    if (!design_.assumptions.empty()) {
        rows.parts.clear();
        for_each(begin, begin + count, [&](std::uint64_t number, const Test& test) {
            rows.begin_part(number, test.name);
            for (const Row& row : test.rows) rows.add(row);
        });
        return;
    }
    const std::size_t words = steps_ * words_for(rows.input_width);
    rows.count = count * steps_;
    rows.parts.resize(count);
    rows.inputs.resize(count * words);
    for (std::size_t i = 0; i < count; ++i) {
        rows.parts[i] = {begin + i, 0, i * steps_, steps_};
        all_.fill_inputs(begin + i, rows.inputs.data() + (i * words));
    }
    rows.name_of = [&all = all_](std::size_t number) {
        Test test;
        all.fill(number, test);
        return test.name;
    };
}

void LegalTests::for_each(std::uint64_t begin, std::uint64_t end,
                          const std::function<void(std::uint64_t, const Test&)>& visit) {
    std::unique_lock lock(mutex_);
    LegalRows* legality = nullptr;
    if (!design_.assumptions.empty())
        legality = &legalities_.try_emplace(std::this_thread::get_id(), design_).first->second;
    lock.unlock();
    for (std::vector<Test> tests; begin < end; begin += tests.size()) {
        tests.resize(std::min<std::uint64_t>(lane_count, end - begin));
        for (std::size_t i = 0; i < tests.size(); ++i) all_.fill(begin + i, tests[i]);
        const std::vector<std::size_t> legal =
            legality != nullptr ? legality->legal_rows(tests) : std::vector<std::size_t>();
        for (std::size_t i = 0; i < tests.size(); ++i) {
            if (legality != nullptr) tests[i].rows.resize(legal[i]);
            if (tests[i].rows.size() >= all_.needed_rows()) visit(begin + i, tests[i]);
        }
    }
}

}  // namespace hilt
