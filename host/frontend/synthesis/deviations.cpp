#include "host/frontend/synthesis/deviations.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <ostream>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "host/frontend/synthesis/rtlil.hpp"
#include "host/model/design/promises.hpp"

namespace hilt {
namespace {

/// Adds a switch after each marked one of a process.
class ProcessDeviations {
public:
    ProcessDeviations(rtlil::Module& module, std::vector<std::string>& lines) : module_(module), lines_(lines) {}

    void run() {
        for (std::size_t at = 0; at < lines_.size(); ++at) read(at);
        for (const Switch& marked : marked_) deviate(marked);
    }

private:
    struct Switch {
        std::string_view mark;  ///< The attribute's value, if it has one.
        std::size_t first = 0;  ///< Its lines.
        std::size_t last = 0;
        rtlil::Signal signal;
        std::vector<rtlil::Signal> labels;
    };

    void read(std::size_t at) {
        std::string_view line = lines_[at];
        const std::string_view keyword = rtlil::take_word(line);
        if (keyword == "attribute") {
            if (rtlil::take_word(line).substr(1) == promise_attribute) mark_ = line;
        } else if (keyword == "assign") {
            for (const rtlil::Bit bit : targets_[at] = module_.take_signal(line))
                spans_.try_emplace(bit.wire, at, at).first->second.second = at;
        } else if (keyword == "switch") {
            open_.push_back({.mark = std::exchange(mark_, {}), .first = at, .signal = module_.take_signal(line)});
        } else if (keyword == "case") {
            for (; !line.empty(); rtlil::take_word(line)) open_.back().labels.push_back(module_.take_signal(line));
        } else if (!open_.empty()) {
            open_.back().last = at;
            if (!open_.back().mark.empty()) marked_.push_back(std::move(open_.back()));
            open_.pop_back();
        }
    }

    [[nodiscard]] rtlil::Signal decided_by(const Switch& marked) const {
        const auto leaves_it = [&](rtlil::Bit bit) {
            const auto [first, last] = spans_.at(bit.wire);
            return first < marked.first || last > marked.last;
        };
        std::set<rtlil::Bit> bits;
        for (auto target = targets_.upper_bound(marked.first); target != targets_.upper_bound(marked.last); ++target)
            std::ranges::copy_if(target->second, std::inserter(bits, bits.end()), leaves_it);
        return {bits.begin(), bits.end()};
    }

    // Labels that are signals get no say in when it deviates. One of them may read what an earlier arm writes, and that
    // would close a loop.
    void deviate(const Switch& marked) {
        const rtlil::Signal decided = decided_by(marked);
        if (decided.empty()) return;
        const std::string prefix = fmt::format("\\{}", deviation_prefix);
        rtlil::Signal happens = module_.add_wire(prefix, 1);
        if (marked.mark == only_unmatched && !marked.labels.empty())
            happens = module_.choose({module_.matches(marked.signal, marked.labels)}, {rtlil::constant('0')}, happens);
        lines_[marked.last] +=
            fmt::format("\nswitch {}\ncase 1'1\nassign {} {}\nend", module_.text(happens), module_.text(decided),
                        module_.text(module_.add_wire(prefix, decided.size())));
    }

    rtlil::Module& module_;
    std::vector<std::string>& lines_;
    std::string_view mark_;
    std::vector<Switch> open_;
    std::vector<Switch> marked_;
    std::map<std::size_t, rtlil::Signal> targets_;                        ///< By line.
    std::map<std::uint32_t, std::pair<std::size_t, std::size_t>> spans_;  ///< By wire: the lines that assign it.
};

}  // namespace

void add_deviations(std::istream& from, std::ostream& to) {
    rtlil::Module module(to);
    const auto is_mark = [](const std::string& line) { return line.find(promise_attribute) != std::string::npos; };
    // New wires and cells must come before the attributes of their process.
    std::string attributes;
    for (std::string line; rtlil::read_line(from, line);) {
        if (line.starts_with("attribute ")) {
            attributes += line + '\n';
            continue;
        }
        if (line.starts_with("wire ")) module.note_wire(line);
        std::vector<std::string> lines;
        if (line.starts_with("process ")) lines = rtlil::read_body(from);
        if (std::ranges::any_of(lines, is_mark)) ProcessDeviations(module, lines).run();
        to << std::exchange(attributes, {}) << line << '\n';
        for (const std::string& own : lines) to << own << '\n';
    }
}

}  // namespace hilt
