// Each word goes to a state by the shortest way, takes up to `extra_states` + 1 arbitrary symbols, and ends with a word
// that tells the state that it should be in from others. On the longest of those, the words that identify that one
// state are enough. On the shorter ones, all separating words are tried, which shows that they work on the
// implementation.

#include "host/generate/conform/wp.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <set>

#include <fmt/format.h>

#include "hil/core/error.hpp"

namespace hilt::conform {
namespace {

using automata::Automaton;
using automata::Word;

constexpr std::size_t most_states = 1000;
constexpr double most_symbols = 4'000'000;

class Builder {
public:
    Builder(const Automaton& machine, const AreDistinct& are_distinct)
        : machine_(machine),
          are_distinct_(are_distinct),
          states_(machine.states.size()),
          moves_(states_, std::vector<const Automaton::Transition*>(machine.alphabet.size())),
          separating_(states_ * states_, inseparable) {
        for (const Automaton::Transition& move : machine.transitions) moves_[move.from][move.symbol.value()] = &move;
        find_separations();
        for (std::size_t state = 0; state < states_; ++state) identifying_.push_back(identify(state));
    }

    Suite build(std::size_t extra_states) {
        std::set<Word> characterising;
        for (const std::set<Word>& words : identifying_) characterising.insert(words.begin(), words.end());
        const std::vector<std::pair<Word, std::size_t>> cover = state_cover();
        for (const auto& [word, state] : cover) extend(word, state, extra_states, &characterising);
        for (const auto& [word, state] : cover) extend(word, state, extra_states + 1, nullptr);

        Suite suite{.is_complete = is_specified() && all_separable_};
        for (auto word = words_.begin(); word != words_.end(); ++word) {
            const auto next = std::next(word);
            if (next == words_.end() || std::ranges::mismatch(*word, *next).in1 != word->end())
                suite.words.push_back(*word);
        }
        std::ranges::stable_sort(suite.words, {}, &Word::size);
        return suite;
    }

private:
    static constexpr std::size_t inseparable = ~std::size_t{0};
    static constexpr std::size_t at_once = inseparable - 1;

    [[nodiscard]] bool differ(std::optional<std::size_t> left, std::optional<std::size_t> right) const {
        return left && right && are_distinct_(*left, *right);
    }
    [[nodiscard]] bool states_differ(std::size_t left, std::size_t right) const {
        return differ(machine_.states[left].output, machine_.states[right].output);
    }

    [[nodiscard]] bool is_specified() const {
        const bool is_moore = machine_.kind == Automaton::Kind::moore;
        return machine_.transitions.size() == states_ * machine_.alphabet.size() &&
               std::ranges::all_of(machine_.transitions, [&](const Automaton::Transition& move) {
                   return (is_moore ? machine_.states[move.from].output : move.output).has_value();
               });
    }

    /// For each pair of states, the first symbol of a shortest word that separates them. It works back from the pairs
    /// that differ soonest.
    void find_separations() {
        std::deque<std::pair<std::size_t, std::size_t>> found;
        const auto separate = [&](std::size_t left, std::size_t right, std::size_t symbol) {
            std::size_t& entry = separating_[(left * states_) + right];
            if (entry != inseparable) return;
            entry = symbol;
            found.emplace_back(left, right);
        };
        std::vector into(states_, std::vector<std::vector<std::size_t>>(machine_.alphabet.size()));
        for (const Automaton::Transition& move : machine_.transitions) into[move.to][*move.symbol].push_back(move.from);
        for (std::size_t left = 0; left < states_; ++left) {
            for (std::size_t right = 0; right < states_; ++right) {
                if (states_differ(left, right)) separate(left, right, at_once);
                for (std::size_t symbol = 0; symbol < machine_.alphabet.size(); ++symbol) {
                    const auto* first = moves_[left][symbol];
                    const auto* second = moves_[right][symbol];
                    if (first != nullptr && second != nullptr && differ(first->output, second->output))
                        separate(left, right, symbol);
                }
            }
        }
        for (; !found.empty(); found.pop_front()) {
            const auto [left, right] = found.front();
            for (std::size_t symbol = 0; symbol < machine_.alphabet.size(); ++symbol) {
                for (const std::size_t first : into[left][symbol]) {
                    for (const std::size_t second : into[right][symbol]) separate(first, second, symbol);
                }
            }
        }
    }

    [[nodiscard]] Word separating_word(std::size_t left, std::size_t right) const {
        Word word;
        while (!states_differ(left, right)) {
            const std::size_t symbol = word.emplace_back(separating_[(left * states_) + right]);
            if (differ(moves_[left][symbol]->output, moves_[right][symbol]->output)) break;
            left = moves_[left][symbol]->to;
            right = moves_[right][symbol]->to;
        }
        return word;
    }

    [[nodiscard]] bool separates(const Word& word, std::size_t left, std::size_t right) const {
        for (const std::size_t symbol : word) {
            if (states_differ(left, right)) return true;
            if (moves_[left][symbol] == nullptr || moves_[right][symbol] == nullptr) return false;
            if (differ(moves_[left][symbol]->output, moves_[right][symbol]->output)) return true;
            left = moves_[left][symbol]->to;
            right = moves_[right][symbol]->to;
        }
        return states_differ(left, right);
    }

    std::set<Word> identify(std::size_t state) {
        std::set<Word> words{{}};
        for (std::size_t other = 0; other < states_; ++other) {
            if (other == state) continue;
            if (separating_[(state * states_) + other] == inseparable) {
                all_separable_ = false;
            } else if (std::ranges::none_of(words, [&](const Word& word) { return separates(word, state, other); })) {
                words.insert(separating_word(state, other));
            }
        }
        return words;
    }

    [[nodiscard]] std::vector<std::pair<Word, std::size_t>> state_cover() const {
        const auto initial = std::ranges::find_if(machine_.states, &Automaton::State::is_initial);
        std::vector<std::pair<Word, std::size_t>> cover{
            {{}, static_cast<std::size_t>(initial - machine_.states.begin())}};
        std::set<std::size_t> seen{cover.front().second};
        for (std::size_t i = 0; i < cover.size(); ++i) {
            for (const Automaton::Transition* move : moves_[cover[i].second]) {
                if (move == nullptr || !seen.insert(move->to).second) continue;
                cover.emplace_back(Word(cover[i].first), move->to).first.push_back(*move->symbol);
            }
        }
        return cover;
    }

    /// Adds the word with up to `more` further symbols, and then each of `endings`, or else each identifying word.
    void extend(Word word, std::size_t state, std::size_t more, const std::set<Word>* endings) {
        for (const Word& ending : endings != nullptr ? *endings : identifying_[state]) add(word, state, ending);
        word.emplace_back();
        for (const Automaton::Transition* move : moves_[state]) {
            if (move == nullptr || more == 0) continue;
            word.back() = *move->symbol;
            extend(word, move->to, more - 1, endings);
        }
    }

    /// A word ends where the machine has no move for it.
    void add(Word word, std::size_t state, const Word& ending) {
        for (const std::size_t symbol : ending) {
            if (moves_[state][symbol] == nullptr) break;
            word.push_back(symbol);
            state = moves_[state][symbol]->to;
        }
        const std::size_t length = word.size();
        if (words_.insert(std::move(word)).second) symbols_ += static_cast<double>(length + 1);
        if (symbols_ <= most_symbols) return;
        throw input_error("too-many"_name, {}, fmt::format("the suite would have more than {:.0f} steps", most_symbols),
                          "lower --extra-states: each one multiplies the suite by the number of symbols");
    }

    const Automaton& machine_;
    const AreDistinct& are_distinct_;
    std::size_t states_;
    std::vector<std::vector<const Automaton::Transition*>> moves_;
    std::vector<std::size_t> separating_;
    std::vector<std::set<Word>> identifying_;
    bool all_separable_ = true;
    std::set<Word> words_;
    double symbols_ = 0;
};

}  // namespace

Suite wp_suite(const Automaton& machine, std::size_t extra_states, const AreDistinct& are_distinct) {
    if (machine.states.size() > most_states) {
        throw input_error(
            "too-many"_name, {},
            fmt::format("the specification has {} states, and the limit is {}", machine.states.size(), most_states),
            "test its parts one at a time");
    }
    return Builder(machine, are_distinct).build(extra_states);
}

}  // namespace hilt::conform
