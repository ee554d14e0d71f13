#pragma once

// Which decision or case arm a waiver names, whatever tests there are.

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/evidence/review/waiver_file.hpp"

namespace hilt {

/// Texts are compared in this form.
std::string without_spacing(std::string text);

class WaiverPoints {
public:
    /// Both must outlive it.
    WaiverPoints(std::span<const Point> points, const Omissions& omissions);

    struct Located {
        std::optional<PointId> point;
        std::string stale;  ///< If there is none: what the waiver names that the design has not.
    };
    /// Among decisions with one text, the waiver's stamp finds one that has moved. The stamp need not be the point's.
    [[nodiscard]] Located locate(const Waiver& waiver) const;
    /// Whether it is about logic that is not counted.
    [[nodiscard]] bool is_left_out(const Waiver& waiver) const;
    [[nodiscard]] Waiver::Occurrence occurrence(PointId id) const;

private:
    [[nodiscard]] std::string why_missing(const Waiver& waiver) const;

    std::span<const Point> points_;
    const Omissions& omissions_;
    /// By instance and text, each list in source order.
    std::map<std::pair<std::string, std::string>, std::vector<PointId>> alike_;
};

/// Why a waiver of this point is stale if it has another stamp, and how to renew it.
std::string changed_logic(const Point& point);

/// What is said of a waiver that does not apply, as "w.toml:1:1: stale waiver: 'a && b' in top".
std::string headline(const Waiver& waiver, std::string_view what);

}  // namespace hilt
