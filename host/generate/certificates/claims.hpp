#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/engine/graph/words.hpp"
#include "host/evidence/report/report.hpp"
#include "host/model/design/design.hpp"

namespace hilt::certificates {

/// What a report says is impossible: an objective, or else an aim.
struct Claim {
    Place place;
    std::string name;
    Premises premises;
    std::optional<Objective> objective;
    Word aim;                       ///< Literals of the hardware, all true in one step after the opening.
    bool is_about_outputs = false;  ///< The objective is a condition whose flips are said to reach no output.
    std::shared_ptr<const Certificate> certificate;  ///< If its proof brought one.
    /// Makes it unknown in the report, for this reason.
    std::function<void(const std::string&)> withdraw;
};

/// The claims that need a certificate. They refer to the report, and take the certificates of its findings.
std::vector<Claim> claims_of(const Design& design, Report& report);

}  // namespace hilt::certificates
