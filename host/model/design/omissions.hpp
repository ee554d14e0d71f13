#pragma once

// What the user asked hilt to leave out of the count, what that took away, and the checks that hilt does not run.

#include <cstddef>
#include <string>
#include <vector>

#include "hil/core/error.hpp"

namespace hilt {

/// What `--only` and `--exclude` took from one instance, of one file's text.
struct LeftOut {
    std::string instance;
    std::string file;
    std::string reason;
    std::size_t conditions = 0;
    std::size_t branches = 0;
    std::size_t skipped = 0;
};

/// An instance whose logic was not read.
struct BlackBox {
    std::string module;
    std::string instance;
    Place place;
    bool has_source = true;            ///< Otherwise its ports were inferred from its connections.
    std::vector<std::string> driven;   ///< The inputs of the design that stand for its outputs.
    std::vector<std::string> watched;  ///< The outputs of the design that stand for its inputs.
};

/// An assertion in the design, or a call of `$error` or `$fatal`. It is in neither copy, so nothing runs it.
struct UnrunAssertion {
    Place place;
    std::string text;
};

struct Omissions {
    std::vector<std::string> only;  ///< The patterns, as given.
    std::vector<std::string> exclude;
    std::vector<LeftOut> left_out;
    std::vector<BlackBox> black_boxes;
    std::vector<UnrunAssertion> assertions;  ///< Sorted by place.

    /// One of the counts, over all that was left out.
    [[nodiscard]] std::size_t total(std::size_t LeftOut::* count) const {
        std::size_t sum = 0;
        for (const LeftOut& part : left_out) sum += part.*count;
        return sum;
    }
};

}  // namespace hilt
