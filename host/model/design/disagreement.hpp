#pragma once

#include <string>
#include <utility>

#include "hil/core/error.hpp"
#include "host/model/design/points.hpp"

namespace hilt {

/// The netlist and the target tell different stories, so nothing that either says can go into a report.
class Disagreement : public Error {
    using Error::Error;
};

inline Disagreement disagreement(Place place, const std::string& message) {
    return {ExitStatus::tool_failed,
            {std::move(place), "prediction and measurement disagree: " + message,
             "simulation and synthesis read this design differently (look for a race between blocking assignments, or "
             "an index out of range), or hilt is at fault; no report was written",
             "", "disagreement"_name}};
}

inline Disagreement disagreement(const Point& point, const std::string& message) {
    return disagreement(point.place, "`" + point.text + "` in " + point.instance + ": " + message);
}

}  // namespace hilt
