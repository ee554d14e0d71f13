#include "sim/virtual_board/faults.hpp"

#include <charconv>
#include <set>

#include <fmt/format.h>

#include "hil/core/error.hpp"

namespace hilt::emulator {
namespace {

template <typename Number>
std::optional<Number> amount_of(const std::string& fault) {
    const std::size_t colon = fault.find(':');
    if (colon == std::string::npos) return std::nullopt;
    Number number{};
    const char* end = fault.data() + fault.size();
    const auto [stop, problem] = std::from_chars(fault.data() + colon + 1, end, number);
    return problem == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

double rate_of(const std::string& fault, const std::string& kind) {
    const std::optional<double> rate = amount_of<double>(fault);
    if (rate && *rate >= 0 && *rate <= 1) return *rate;
    throw input_error("bad-fault"_name, {}, fmt::format("the fault '{}' needs a rate from 0 to 1", fault),
                      fmt::format("for one byte in a thousand, write {}:0.001", kind));
}

std::uint64_t count_of(const std::string& fault, const std::string& kind) {
    if (const std::optional<std::uint64_t> count = amount_of<std::uint64_t>(fault)) return *count;
    throw input_error("bad-fault"_name, {}, fmt::format("the fault '{}' needs a whole number", fault),
                      fmt::format("write it like {}:1000", kind));
}

}  // namespace

Faults parse_faults(const std::vector<std::string>& texts) {
    Faults faults;
    std::set<std::uint64_t> steps;
    std::set<std::string> seen;
    for (const std::string& text : texts) {
        const std::string kind = text.substr(0, text.find(':'));
        if (kind == "flip-output") {
            steps.insert(count_of(text, kind));
        } else if (!seen.insert(kind).second) {
            throw input_error("duplicate"_name, {}, fmt::format("the fault '{}' is given twice", kind),
                              "keep one of them");
        } else if (kind == "corrupt" || kind == "drop") {
            (kind == "drop" ? faults.drop : faults.corrupt) = rate_of(text, kind);
        } else if (kind == "unplug" || kind == "stall") {
            (kind == "stall" ? faults.stall : faults.unplug) = count_of(text, kind);
        } else {
            throw input_error("unknown-fault"_name, {}, fmt::format("there is no fault '{}'", text),
                              "the faults are corrupt:RATE, drop:RATE, unplug:BYTES, stall:BYTES and flip-output:STEP");
        }
    }
    faults.flipped_steps.assign(steps.begin(), steps.end());
    return faults;
}

}  // namespace hilt::emulator
