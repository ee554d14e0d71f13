#include "hil/bitstream/sdf.hpp"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <sstream>

#include "hil/core/error.hpp"

namespace hilt {
namespace {

Error unreadable_sdf(const std::string& detail) {
    return tool_error("bad-tool-output"_name, "cannot read the delays that nextpnr wrote", "use nextpnr-ice40 0.4",
                      detail);
}

/// The words of a line, without its brackets and escapes. `1:2:3` is one word.
std::vector<std::string> words_of_entry(std::string line) {
    std::erase(line, '\\');
    std::ranges::replace_if(line, [](char letter) { return letter == '(' || letter == ')'; }, ' ');
    std::istringstream words(line);
    return {std::istream_iterator<std::string>(words), {}};
}

/// The first of a time's three values. nextpnr knows one speed of the chip, so they are equal.
double nanoseconds_in(const std::string& word) {
    double picoseconds = 0;
    if (!(std::istringstream(word) >> picoseconds)) throw unreadable_sdf(word);
    return picoseconds / 1000;
}

}  // namespace

Delays delays_in(const std::string& sdf) {
    Delays delays;
    std::string cell;
    std::istringstream lines(sdf);
    for (std::string line; std::getline(lines, line);) {
        const std::vector<std::string> words = words_of_entry(line);
        const auto is = [&](const char* keyword, std::size_t size) {
            if (words.empty() || words.front() != keyword) return false;
            if (words.size() != size) throw unreadable_sdf(line);
            return true;
        };
        if (is("TIMESCALE", 2) && words[1] != "1ps") throw unreadable_sdf(line);
        if (words.size() > 1 && is("INSTANCE", 2)) cell = words[1] + "/";
        if (is("INTERCONNECT", 5)) delays.paths.push_back({words[1], words[2], nanoseconds_in(words[3])});
        if (is("SETUPHOLD", 7)) delays.holds.push_back({cell + words[4], cell + words[2], nanoseconds_in(words[6])});
        if (is("IOPATH", 5)) {
            std::vector<Arc>& arcs = words[1].ends_with("CLK") ? delays.launches : delays.paths;
            arcs.push_back({cell + words[1], cell + words[2], nanoseconds_in(words[3])});
        }
    }
    if (delays.launches.empty() || delays.holds.empty()) throw unreadable_sdf("it has no registers");
    return delays;
}

}  // namespace hilt
