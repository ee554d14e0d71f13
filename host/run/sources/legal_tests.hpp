#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <thread>

#include "hil/core/rows.hpp"
#include "host/generate/reach/legal_rows.hpp"
#include "host/model/vectors/test_source.hpp"

namespace hilt {

/// Those of very many tests that keep to the assumptions, each with its number among all. It cuts none.
class LegalTests : public Source {
public:
    /// Both must outlive it, and its rows.
    LegalTests(const TestSource& all, const Design& design);

    bool next(Rows& rows, std::size_t most_rows) override;
    void complete(Rows& rows) override;

    /// Makes the legal tests among the numbers from `begin` up to `end`.
    void for_each(std::uint64_t begin, std::uint64_t end, const std::function<void(std::uint64_t, const Test&)>& visit);

private:
    const TestSource& all_;
    const Design& design_;
    std::uint64_t steps_ = 1;  ///< Of each test.
    std::uint64_t next_ = 0;
    std::mutex mutex_;
    std::map<std::thread::id, LegalRows> legalities_;
};

}  // namespace hilt
