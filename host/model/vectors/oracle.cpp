#include "host/model/vectors/oracle.hpp"

#include <utility>

namespace hilt {

MaskedTrace Oracle::expect_all(std::span<const Test> tests) {
    MaskedTrace all{Trace(), Trace()};
    for (const Test& test : tests) {
        MaskedTrace one = expect(test);
        if (all.value.steps() == 0) {
            all = std::move(one);
            continue;
        }
        for (std::uint64_t step = 0; step < one.value.steps(); ++step) {
            all.value.push_back(one.value.at(step));
            all.care.push_back(one.care.at(step));
        }
    }
    return all;
}

std::string Oracle::rule_at(const Test& /*test*/, std::uint64_t /*step*/) {
    return {};
}

}  // namespace hilt
