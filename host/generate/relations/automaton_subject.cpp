// An automaton and its words as models. An automaton's sample has a 1 for each state whose finality differs from the
// design's, and the design takes its final states as an input, so every follow-up runs on the same build.

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/frontend/automata/algorithms.hpp"
#include "host/frontend/automata/word_tests.hpp"
#include "host/frontend/automata/words.hpp"
#include "host/generate/relations/subject.hpp"

namespace hilt::relations {
namespace {

using automata::Automaton;

constexpr std::size_t of_automata = 0;
constexpr std::size_t code_bits = 16;
constexpr std::size_t is_final_at = 2;

automata::Word word_of(const Sample& sample) {
    automata::Word word;
    for (const Bits& row : sample) word.push_back(row.words().front());
    return word;
}

/// For each move, a shortest word that ends with it.
std::vector<Sample> transition_tour(const Automaton& automaton) {
    std::multimap<std::size_t, const Automaton::Transition*> moves;
    for (const Automaton::Transition& move : automaton.transitions) moves.emplace(move.from, &move);
    const auto start =
        std::ranges::find(automaton.states, true, &Automaton::State::is_initial) - automaton.states.begin();
    std::vector<std::size_t> reached{static_cast<std::size_t>(start)};
    std::map<std::size_t, Sample> access{{reached.front(), {}}};
    std::vector<Sample> tour;
    for (std::size_t next = 0; next < reached.size(); ++next) {
        for (auto [move, end] = moves.equal_range(reached[next]); move != end; ++move) {
            Sample& word = tour.emplace_back(access.at(move->first));
            word.emplace_back(code_bits, *move->second->symbol);
            if (access.emplace(move->second->to, word).second) reached.push_back(move->second->to);
        }
    }
    return tour;
}

class AutomatonSubject : public Subject {
public:
    AutomatonSubject(const Interface& interface, Automaton automaton)
        : interface_(interface), automaton_(std::move(automaton)), with_finals_{.states = automaton_.states} {
        const Type symbol{.kind = Type::Kind::string, .symbols = automaton_.alphabet};
        const Type output{.kind = Type::Kind::string, .symbols = automaton_.outputs};
        const Type state = Type::object(state_);
        for (const Automaton::State& each : automaton_.states) names_.push_back(each.name);
        const Type state_name{.kind = Type::Kind::string, .symbols = names_, .is_name = true};
        state_.properties = {{"name", state_name}, {"isInitial", {}}, {"isFinal", {}, is_acceptor()}};
        transition_.properties = {{"src", state}, {"tar", state}, {"symbol", symbol}};
        machine_.properties = {{"states", Type::list_of(state), true},
                               {"transitions", Type::list_of(Type::object(transition_))},
                               {"alphabet", Type::list_of(symbol)}};
        words_.properties = {{"symbol", Type::list_of(symbol), true}};
        response_.properties = {is_acceptor() ? Property{"accepted"} : Property{"outputs", Type::list_of(output)}};
        for (const std::string& name : automaton_.alphabet) codes_.emplace(name, Bits(code_bits, codes_.size()));
        as_designed_ = machine_with(Sample(automaton_.states.size(), Bits(1)));
    }

    [[nodiscard]] Metamodel metamodel() const override { return {{&machine_, &words_}, &response_}; }
    [[nodiscard]] bool is_design(std::size_t input) const override { return input == of_automata; }

    std::vector<Sample> sources(std::size_t input, std::size_t count, Random& random) override {
        if (input == of_automata) return {Sample(automaton_.states.size(), Bits(1))};
        Sample symbols;
        for (std::size_t code = 0; code < codes_.size(); ++code) symbols.emplace_back(code_bits, code);
        std::vector<Sample> words = short_sequences(symbols);
        const std::vector<Sample> tour = transition_tour(automaton_);
        const std::size_t shortest = words.back().size();
        words.insert(words.end(), tour.begin(), tour.end());
        // Most random words of a sparse language are soon stuck, so half of them start with a word of the tour.
        for (; count > 0 && !symbols.empty(); --count) {
            Sample& word = words.emplace_back(tour.empty() || random.one_in(2) ? Sample() : random.pick(tour));
            for (auto more = random.any_scale(16) + (word.empty() ? shortest : 0); more > 0; --more)
                word.push_back(random.pick(symbols));
        }
        return words;
    }

    [[nodiscard]] Value model_of(std::size_t input, const Sample& sample) const override {
        if (input == of_automata) return std::ranges::any_of(sample, &Bits::any) ? machine_with(sample) : as_designed_;
        Items symbols;
        for (const std::size_t code : word_of(sample)) symbols.emplace_back(automaton_.alphabet[code]);
        return {Shape::object, {Value(Shape::list, std::move(symbols))}};
    }

    [[nodiscard]] std::optional<Sample> sample_of(std::size_t input, const Value& model) const override {
        const Items& items = model.items().front().items();
        if (input == of_automata && items.size() != automaton_.states.size()) return std::nullopt;
        Sample sample;
        for (const Value& item : items) {
            if (input == of_automata) {
                const bool is_flipped = item.items()[is_final_at].truth() != automaton_.states[sample.size()].is_final;
                sample.emplace_back(1, is_flipped ? 1 : 0);
            } else if (const auto code = codes_.find(item.text()); code != codes_.end()) {
                sample.push_back(code->second);
            } else {
                return std::nullopt;
            }
        }
        return sample;
    }

    [[nodiscard]] std::vector<Port> fields(std::size_t input, const Footprint* footprint) const override {
        if (footprint != nullptr && !footprint->has_length) return {};
        return {{.width = input == of_automata ? 1 : code_bits}};
    }

    [[nodiscard]] std::string text_of(std::size_t input, const Sample& sample) const override {
        if (input != of_automata) return automata::word_text(automaton_.alphabet, word_of(sample));
        if (!is_acceptor()) return "the design";
        std::vector<std::string> names;
        for (std::size_t state = 0; state < sample.size(); ++state) {
            if (is_final(sample, state)) names.push_back(automaton_.states[state].name);
        }
        return fmt::format("{}final states {{{}}}", std::ranges::any_of(sample, &Bits::any) ? "" : "the design, with ",
                           fmt::join(names, ", "));
    }

    [[nodiscard]] Test test_of(std::span<const Sample> samples) const override {
        Test test = automata::word_test(interface_, word_of(samples[1]), "");
        if (!is_acceptor()) return test;
        for (std::size_t state = 0; state < samples[0].size(); ++state)
            with_finals_.states[state].is_final = is_final(samples[0], state);
        return automata::with_final_states(std::move(test), interface_, with_finals_);
    }

    [[nodiscard]] Value response_of(std::span<const Sample> samples, const MaskedTrace& outputs) const override {
        if (is_acceptor()) {
            const bool is_known = automata::verdict_of(interface_, outputs.care);
            return {Shape::object,
                    {is_known ? Value::of_truth(automata::verdict_of(interface_, outputs.value)) : Value()}};
        }
        const std::vector<Bits> codes = automata::outputs_of(automaton_.kind, interface_, outputs.value);
        const std::vector<Bits> known = automata::outputs_of(automaton_.kind, interface_, outputs.care);
        // The Verilog gives 0 for an output that the automaton does not specify.
        const auto specified = automata::outputs_for(automaton_, word_of(samples[1]));
        Items symbols(codes.size());
        for (std::size_t i = 0; i < codes.size(); ++i) {
            const std::size_t code = codes[i].words().front();
            if (specified[i] && known[i].all() && code < automaton_.outputs.size())
                symbols[i] = Value(automaton_.outputs[code]);
        }
        return {Shape::object, {Value(Shape::list, std::move(symbols))}};
    }

private:
    [[nodiscard]] bool is_acceptor() const { return automaton_.kind == Automaton::Kind::acceptor; }
    [[nodiscard]] bool is_final(const Sample& sample, std::size_t state) const {
        return automaton_.states[state].is_final != sample[state][0];
    }

    [[nodiscard]] Value machine_with(const Sample& sample) const {
        Items states;
        for (const Automaton::State& state : automaton_.states) {
            states.emplace_back(Shape::object, Items{Value(state.name), Value::of_truth(state.is_initial),
                                                     Value::of_truth(is_final(sample, states.size()))});
        }
        Items alphabet(automaton_.alphabet.begin(), automaton_.alphabet.end());
        Items moves;
        for (const Automaton::Transition& move : automaton_.transitions)
            moves.emplace_back(Shape::object, Items{states[move.from], states[move.to], alphabet[*move.symbol]});
        return {Shape::object,
                {Value(Shape::list, std::move(states)), Value(Shape::list, std::move(moves)),
                 Value(Shape::list, std::move(alphabet))}};
    }

    const Interface& interface_;
    Automaton automaton_;
    mutable Automaton with_finals_;  ///< Only its states, to be rewritten for each test.
    std::map<std::string, Bits> codes_;
    std::vector<std::string> names_;
    Value as_designed_;
    Class state_{"State", {}, true};
    Class transition_{"Transition"};
    Class machine_{"Automaton"};
    Class words_{"Words"};
    Class response_{"Run"};
};

}  // namespace

std::unique_ptr<Subject> automaton_subject(const Interface& interface, automata::Automaton automaton) {
    return std::make_unique<AutomatonSubject>(interface, std::move(automaton));
}

}  // namespace hilt::relations
