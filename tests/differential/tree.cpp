#include "tests/differential/tree.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace hilt::testing {
namespace {

using enum Node::Kind;

bool is_logic(const Node& node) {
    return node.kind == logical || (node.kind == bitwise && own_width(node) == 1);
}

bool depends_on_width(const Node& node) {
    return node.needs_own_width ||
           (node.sizing != Node::Sizing::fixed && std::ranges::any_of(node.parts, depends_on_width));
}

/// Whether a one-bit `&` is a decision or not may depend on its context, which the recorder does not follow.
bool can_record(const Node& node) {
    if (node.kind == bitwise && is_logic(node) && depends_on_width(node)) return false;
    if (node.kind == compound && own_width(node.parts[1]) == 1 && depends_on_width(node.parts[1])) return false;
    return std::ranges::all_of(node.parts, can_record);
}

class Printer {
public:
    enum class Dialect : std::uint8_t { source, reference, recorder };

    /// In the source, each decision and arm begins with its number between these.
    static constexpr char mark = '\1';

    explicit Printer(Dialect dialect) : dialect_(dialect) {}

    std::string print(const Node& node) {
        if (is_logic(node)) return decision(node, false);
        std::string text = filled(node);
        if (node.kind == arm || node.kind == selection) return arm_or_selection(node, std::move(text));
        if (node.kind == compound && own_width(node.parts[0]) == 1 && own_width(node.parts[1]) == 1)
            return compound_decision(node, text);
        if (node.kind == subroutine && records()) return plain(node) + text;
        if (node.kind == continuous && !records()) return "assign " + text;
        if (node.kind == process && !records()) return "always_comb " + text;
        return text;
    }

private:
    [[nodiscard]] bool records() const { return dialect_ == Dialect::recorder; }
    static std::string plain(const Node& node) { return Printer(Dialect::reference).print(node); }
    static std::string marked(const Node& node) { return fmt::format("{0}{1}{0}", mark, node.id); }
    static std::string truth(const Node& node) { return fmt::format("(|$unsigned({}))", plain(node)); }

    std::string filled(const Node& node) {
        const std::string& text = dialect_ == Dialect::source || node.reference.empty() ? node.text : node.reference;
        std::string result;
        for (std::size_t i = 0; i < text.size(); ++i) {
            if (text[i] != '@' || text[i + 1] == '(') {
                result += text[i];
            } else if (text[++i] == 'f') {
                result += records() ? "_recorded" : "";
            } else if (text[i] == '*') {
                for (std::size_t k = node.slots(); k < node.parts.size(); ++k) result += print(node.parts[k]);
            } else {
                result += part(node, static_cast<std::size_t>(text[i] - '0'));
            }
        }
        return result;
    }

    std::string part(const Node& node, std::size_t index) {
        const Node& own = node.parts.at(index);
        if (index == 0 && (node.kind == choice || node.kind == branch)) return decision(own, true);
        if (node.kind == arm && records())
            return fmt::format("if (bench.record({}, 1, 1)) begin {} end\n", node.id, print(own));
        // Icarus does not evaluate what it would shift away by a constant distance.
        const bool shifts = node.text.find("<<") != std::string::npos || node.text.find(">>") != std::string::npos;
        if (index == 1 && shifts && records()) return fmt::format("($unsigned({}) | bench.zero)", print(own));
        const bool in_tree =
            is_logic(node) || (node.kind == compound && own_width(node.parts[0]) == 1 && own_width(node.parts[1]) == 1);
        return in_tree && is_logic(own) ? filled(own) : print(own);
    }

    static void add_conditions(const Node& node, std::vector<std::string>& truths) {
        if (!is_logic(node)) truths.push_back(truth(node));
        for (std::size_t i = 0; is_logic(node) && i < node.parts.size(); ++i) add_conditions(node.parts[i], truths);
    }

    static std::string record(const Node& node, const std::string& outcome) {
        std::vector<std::string> truths;
        for (const Node& own : node.parts) {
            if (node.kind == compound) add_conditions(own, truths);
        }
        if (node.kind != compound) add_conditions(node, truths);
        std::string bits = outcome;
        for (const std::string& condition : truths) bits += ", " + condition;
        return fmt::format("bench.record({}, {}, {{{}}})", node.id, truths.size() + 1, bits);
    }

    // The recorder leaves it to Icarus to say which decisions are executed. Both arms of its `?:` have the type of
    // the decision, so that no width or sign changes.
    std::string decision(const Node& node, bool controls) {
        std::string text = controls && !is_logic(node) ? print(node) : filled(node);
        if (records()) return fmt::format("({} ? {} : {})", record(node, truth(node)), text, plain(node));
        if (dialect_ == Dialect::source) text.insert(node.text.starts_with('(') ? 1 : 0, marked(node));
        return text;
    }

    std::string compound_decision(const Node& node, const std::string& text) {
        if (!records()) return dialect_ == Dialect::source ? marked(node) + text : text;
        const std::string outcome = truth(node.parts[0]) + node.text[3] + truth(node.parts[1]);
        return fmt::format("begin if ({}) {} end\n", record(node, outcome), text);
    }

    std::string arm_or_selection(const Node& node, std::string text) {
        const auto is_default = [](const Node& own) { return own.text.starts_with("default"); };
        if (node.kind == selection && std::ranges::any_of(node.parts, is_default)) return text;
        if (dialect_ == Dialect::source) return marked(node) + text;
        if (records() && node.kind == selection)
            text.insert(text.rfind("endcase"), fmt::format("default: if (bench.record({}, 1, 1));\n", node.id));
        return text;
    }

    Dialect dialect_;
};

/// Takes the marks out of the source, and notes where they were.
void find_numbers(const std::string& marked, Subject& subject) {
    std::pair<std::size_t, std::size_t> place{1, 1};
    for (std::size_t i = 0; i < marked.size(); ++i) {
        if (marked[i] == Printer::mark) {
            subject.numbers.emplace(place, std::stoi(marked.substr(i + 1, 10)));
            i = marked.find(Printer::mark, i + 1);
            continue;
        }
        subject.source += marked[i];
        place = marked[i] == '\n' ? decltype(place){place.first + 1, 1} : std::pair{place.first, place.second + 1};
    }
}

}  // namespace

std::size_t Node::slots() const {
    std::size_t count = 0;
    while (count < parts.size() && text.find(fmt::format("@{}", count)) != std::string::npos) ++count;
    return count;
}

int own_width(const Node& node) {
    if (node.sizing == Node::Sizing::fixed) return node.width;
    if (node.sizing == Node::Sizing::first) return own_width(node.parts.front());
    int width = 0;
    for (std::size_t i = node.kind == choice ? 1 : 0; i < node.parts.size(); ++i) {
        const int own = own_width(node.parts[i]);
        width = node.sizing == Node::Sizing::sum ? width + (own * node.width) : std::max({width, own, node.width});
    }
    return width;
}

Subject print(const Module& module) {
    const std::string items = Printer(Printer::Dialect::source).print(module.items);
    const std::string reference = Printer(Printer::Dialect::reference).print(module.items);
    Subject subject{.title = module.title};
    std::string declarations;
    std::string bits;
    for (const Declaration& declaration : module.declarations) {
        if (!mentions(reference, declaration.name)) continue;
        declarations += declaration.text + "\n";
        if (declaration.bits.empty()) continue;
        bits += declaration.bits + ", ";
        subject.width += declaration.width;
    }
    const std::string output = fmt::format("assign y = {{{}1'b0}};", bits);
    find_numbers(declarations + items + output, subject);
    if (module.is_wild) return subject;
    subject.reference = declarations + reference + output;
    if (!can_record(module.items)) return subject;
    // Combinational logic runs once, when the bench says so, and so makes no glitches.
    Node sampled = module.items;
    sampled.text = "@0always @(bench.sample) begin\n@1end\n@2";
    subject.recorder = declarations + Printer(Printer::Dialect::recorder).print(sampled);
    return subject;
}

}  // namespace hilt::testing
