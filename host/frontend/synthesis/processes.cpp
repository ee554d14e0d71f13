#include "host/frontend/synthesis/processes.hpp"

#include <algorithm>
#include <cstdint>
#include <istream>
#include <map>
#include <ostream>
#include <ranges>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "host/frontend/synthesis/rtlil.hpp"

namespace hilt {
namespace {

using rtlil::Signal;

/// Writes the cells of one process. Its lines come in order.
class ProcessLowering {
public:
    explicit ProcessLowering(rtlil::Module& module) : module_(module) {}

    void add(std::string_view line) {
        const std::string_view whole = line;
        const std::string_view keyword = rtlil::take_word(line);
        if (keyword == "attribute") {
            const std::string_view name = rtlil::take_word(line);
            if (name == "\\src") module_.set_source(whole);
            if (name == "\\full_case") is_next_full_ = true;
        } else if (keyword == "assign") {
            const Signal target = module_.take_signal(line);
            assign(target, module_.take_signal(line));
        } else if (keyword == "switch") {
            open_.push_back(switches_.size());
            switches_.push_back(
                {module_.take_signal(line), here_, branches_[here_].reached, std::exchange(is_next_full_, false)});
        } else if (keyword == "case") {
            std::vector<Signal> labels;
            for (; !line.empty(); rtlil::take_word(line)) labels.push_back(module_.take_signal(line));
            enter(labels);
        } else if (!open_.empty()) {
            here_ = switches_[open_.back()].parent;
            open_.pop_back();
        }
    }

    void finish() {
        for (const auto& [wire, assignments] : assignments_) {
            // Between two cuts, all bits have the same assignments.
            std::map<std::size_t, std::vector<const Assignment*>> pieces;
            for (const Assignment& assignment : assignments) {
                pieces.try_emplace(assignment.low);
                pieces.try_emplace(assignment.low + assignment.value.size());
            }
            for (const Assignment& assignment : assignments) {
                for (auto piece = pieces.find(assignment.low); piece->first < assignment.low + assignment.value.size();)
                    (piece++)->second.push_back(&assignment);
            }
            for (auto piece = pieces.begin(); piece != pieces.end(); ++piece) {
                if (!piece->second.empty()) drive(wire, piece->first, std::next(piece)->first, piece->second);
            }
        }
    }

private:
    struct Switch {
        Signal signal;
        std::size_t parent = 0;  ///< The branch that it is in.
        Signal undecided;        ///< It is reached, and no arm so far has matched.
        bool is_full = false;    ///< Some arm is always taken.
        std::size_t arms = 0;
        bool is_parallel = true;  ///< The labels so far are distinct numbers.
        std::set<Signal> labels;
    };
    struct Branch {
        Signal reached;
        std::size_t of = 0;  ///< Its switch. The first branch is the whole process, and has none.
    };
    struct Assignment {
        std::size_t branch = 0;
        std::size_t low = 0;
        Signal value;
    };

    void assign(const Signal& target, const Signal& value) {
        for (std::size_t i = 0; i < target.size(); ++i) {
            std::vector<Assignment>& own = assignments_[target[i].wire];
            if (i == 0 || !target[i].follows(target[i - 1])) own.push_back({here_, target[i].index});
            own.back().value.push_back(value.at(i));
        }
    }

    void enter(const std::vector<Signal>& labels) {
        Switch& own = switches_[open_.back()];
        const Signal no{rtlil::constant('0')};
        own.is_full = own.is_full || labels.empty();
        if (own.arms++ == 0 && labels.empty()) {
            own.undecided = no;
            return;
        }
        const auto is_digit = [](rtlil::Bit bit) { return bit == rtlil::constant('0') || bit == rtlil::constant('1'); };
        own.is_parallel = own.is_parallel && !labels.empty() && std::ranges::all_of(labels, [&](const Signal& label) {
                              return std::ranges::all_of(label, is_digit) && own.labels.insert(label).second;
                          });
        const Signal match =
            labels.empty() ? Signal{rtlil::constant('1')} : Signal{module_.matches(own.signal, labels)};
        Signal reached = module_.choose(match, own.is_parallel ? branches_[own.parent].reached : own.undecided, no);
        own.undecided = module_.choose(match, no, own.undecided);
        here_ = branches_.size();
        branches_.push_back({std::move(reached), open_.back()});
    }

    /// Without those that later ones always override. Such a value is often the variable itself, and so a loop.
    [[nodiscard]] std::vector<const Assignment*> live(const std::vector<const Assignment*>& assignments) const {
        std::vector<const Assignment*> kept;
        std::unordered_set<std::size_t> assigned;
        std::unordered_map<std::size_t, std::size_t> assigned_arms;
        for (const Assignment* assignment : std::views::reverse(assignments)) {
            if (!assigned.contains(assignment->branch)) kept.push_back(assignment);
            for (std::size_t branch = assignment->branch; assigned.insert(branch).second && branch != 0;) {
                const Switch& around = switches_[branches_[branch].of];
                if (++assigned_arms[branches_[branch].of] < around.arms || !around.is_full) break;
                branch = around.parent;
            }
        }
        std::ranges::reverse(kept);
        return kept;
    }

    /// Nothing reads a wire where the process has not assigned it, so its first value needs no multiplexer.
    void drive(std::uint32_t wire, std::size_t low, std::size_t end, const std::vector<const Assignment*>& all) {
        Signal value;
        for (const Assignment* assignment : live(all)) {
            const auto bits = std::span(assignment->value).subspan(low - assignment->low, end - low);
            const Signal given(bits.begin(), bits.end());
            value = value.empty() ? given : module_.choose(branches_[assignment->branch].reached, given, value);
        }
        module_.connect(rtlil::bits_of(wire, low, end), value);
    }

    rtlil::Module& module_;
    std::vector<Switch> switches_;
    std::vector<Branch> branches_{{{rtlil::constant('1')}}};
    std::vector<std::size_t> open_;  ///< The switches around this line.
    std::size_t here_ = 0;
    bool is_next_full_ = false;
    std::map<std::uint32_t, std::vector<Assignment>> assignments_;  ///< By wire, in order.
};

}  // namespace

void lower_large_processes(std::istream& from, std::ostream& to, std::size_t most_branches) {
    rtlil::Module module(to);
    for (std::string line; rtlil::read_line(from, line);) {
        if (line.starts_with("wire ")) module.note_wire(line);
        if (!line.starts_with("process ")) {
            to << line << '\n';
            continue;
        }
        const std::vector<std::string> lines = rtlil::read_body(from);
        const auto is_branch = [](const std::string& own) { return own.starts_with("case"); };
        to << line << '\n';
        if (std::cmp_less_equal(std::ranges::count_if(lines, is_branch), most_branches)) {
            for (const std::string& own : lines) to << own << '\n';
            continue;
        }
        // The process stays, empty, to take the attributes that came before it.
        to << "end\n";
        ProcessLowering lowering(module);
        for (const std::string& own : lines) lowering.add(own);
        lowering.finish();
    }
}

}  // namespace hilt
