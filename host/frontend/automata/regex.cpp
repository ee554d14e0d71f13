// Glushkov's construction. It has no empty moves, so it suits a one-hot circuit as well as the subset construction.

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "host/frontend/automata/readers.hpp"
#include "host/frontend/automata/regex_syntax.hpp"
#include "host/frontend/automata/symbols.hpp"
#include "host/frontend/automata/words.hpp"
#include "host/model/text/names.hpp"

namespace hilt::automata {
namespace {

using Positions = std::vector<std::size_t>;

/// The positions at which a part of the expression may start and end.
struct Fragment {
    bool may_be_empty = true;
    Positions first;
    Positions last;
};

void append(Positions& positions, const Positions& more) {
    positions.insert(positions.end(), more.begin(), more.end());
}

class Builder {
public:
    explicit Builder(const std::set<char32_t>& alphabet) : alphabet_(alphabet.begin(), alphabet.end()) {}

    Automaton automaton(const Regex& regex) {
        const Fragment whole = then({false, {}, {0}}, build(regex));
        Automaton result{"regex"};
        for (const char32_t code : alphabet_) result.alphabet.push_back(character_for(code));
        for (std::size_t i = 0; i < symbols_.size(); ++i) result.states.push_back({fmt::format("p{}", i), i == 0});
        for (const std::size_t position : whole.last) result.states[position].is_final = true;
        for (const auto& [from, to] : follows_) {
            for (const std::size_t symbol : symbols_[to]) result.transitions.push_back({from, symbol, to});
        }
        return result;
    }

private:
    void check() const { check_size({"--regex"}, symbols_.size(), alphabet_.size(), transitions_); }

    void link(const Positions& sources, const Positions& targets) {
        for (const std::size_t from : sources) {
            for (const std::size_t to : targets) {
                if (follows_.emplace(from, to).second) transitions_ += std::max(symbols_[to].size(), 1UL);
            }
            check();
        }
    }

    Fragment then(Fragment left, Fragment right) {
        link(left.last, right.first);
        if (left.may_be_empty) append(left.first, right.first);
        if (right.may_be_empty) append(right.last, left.last);
        return {left.may_be_empty && right.may_be_empty, std::move(left.first), std::move(right.last)};
    }

    Fragment position(const Regex& regex) {
        std::vector<std::size_t>& symbols = symbols_.emplace_back();
        for (std::size_t i = 0; i < alphabet_.size(); ++i) {
            if (regex.symbols.contains(alphabet_[i]) != regex.negated) symbols.push_back(i);
        }
        check();
        return {false, {symbols_.size() - 1}, {symbols_.size() - 1}};
    }

    Fragment repeat(const Regex& regex) {
        std::vector<Fragment> copies;
        while (copies.size() < regex.most.value_or(std::max(regex.least, 1UL))) {
            copies.push_back(build(regex.parts[0]));
            if (copies.back().first.empty()) return {};  // Repeating the empty word would take time for nothing.
        }
        if (!regex.most) link(copies.back().last, copies.back().first);
        // Optional copies nest, as in (a(a)?)?, which keeps the moves few.
        Fragment result;
        for (std::size_t i = copies.size(); i-- > 0;) {
            result = then(std::move(copies[i]), std::move(result));
            if (i >= regex.least) result.may_be_empty = true;
        }
        return result;
    }

    Fragment build(const Regex& regex) {
        if (++parts_ > max_parts) {
            throw input_error("too-many"_name, {"--regex"},
                              fmt::format("its counts expand this to more than {} parts", max_parts),
                              "use smaller counts, or *");
        }
        if (regex.kind == Regex::Kind::symbols) return position(regex);
        if (regex.kind == Regex::Kind::repeat) return repeat(regex);
        Fragment result{regex.kind == Regex::Kind::sequence};
        for (const Regex& part : regex.parts) {
            Fragment next = build(part);
            if (regex.kind == Regex::Kind::sequence) {
                result = then(std::move(result), std::move(next));
            } else {
                result.may_be_empty = result.may_be_empty || next.may_be_empty;
                append(result.first, next.first);
                append(result.last, next.last);
            }
        }
        return result;
    }

    std::vector<char32_t> alphabet_;
    std::vector<std::vector<std::size_t>> symbols_ = std::vector<std::vector<std::size_t>>(1);  ///< By position.
    std::set<std::pair<std::size_t, std::size_t>> follows_;
    std::size_t transitions_ = 0;
    std::size_t parts_ = 0;
};

}  // namespace

Automaton read_regex(const ReadOptions& options) {
    std::set<char32_t> alphabet;
    for (const std::string& symbol : parse_alphabet(options.alphabet)) {
        if (characters_of(symbol).size() != 1) {
            throw input_error("bad-symbol"_name, {"--alphabet"},
                              excerpt(symbol) + " is not one character, as a regular expression's symbols are",
                              "write them like 01, a-z0-9 or a,b,c");
        }
        alphabet.insert(code_point(symbol));
    }
    const Regex regex = parse_regex(options.regex.value(), alphabet);
    return Builder(alphabet).automaton(regex);
}

}  // namespace hilt::automata
