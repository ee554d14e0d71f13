#include "host/frontend/automata/interpreter.hpp"

#include <optional>
#include <set>
#include <utility>

#include "host/frontend/automata/ports.hpp"

namespace hilt::automata {
namespace {

/// Follows the set of states that an automaton may be in.
class Tokens {
public:
    Tokens(std::shared_ptr<const Automaton> automaton, const Interface& interface)
        : automaton_(std::move(automaton)),
          valid_(*find_port(interface.inputs, "valid")),
          symbol_(*find_port(interface.inputs, "symbol")),
          width_(interface.output_width()) {
        if (const Port* finals = find_port(interface.inputs, "finals")) finals_ = finals->offset;
        Leaving leaving(automaton_->states.size());
        for (const Automaton::Transition& move : automaton_->transitions) leaving[move.from].push_back(move);
        leaving_ = std::make_shared<const Leaving>(std::move(leaving));
    }

    void reset() {
        current_.emplace();
        for (std::size_t state = 0; state < leaving_->size(); ++state) {
            if (automaton_->states[state].is_initial) enter(state);
        }
    }

    Masked step(const Bits& inputs) {
        if (!current_) return Masked::unchecked(width_);
        std::optional<std::size_t> output = state_output(inputs);
        const std::size_t symbol = inputs.slice(symbol_.offset, symbol_.width).words()[0];
        if (inputs[valid_.offset] && symbol < automaton_->alphabet.size()) {
            for (const std::size_t state : std::exchange(*current_, {})) {
                for (const Automaton::Transition& move : (*leaving_)[state]) {
                    if (move.symbol != symbol) continue;
                    enter(move.to);
                    if (automaton_->kind == Automaton::Kind::mealy) output = move.output;
                }
            }
        }
        return output ? Masked::exactly(Bits(width_, *output)) : Masked::unchecked(width_);
    }

private:
    using Leaving = std::vector<std::vector<Automaton::Transition>>;

    void enter(std::size_t state) {
        if (!current_->insert(state).second) return;
        for (const Automaton::Transition& move : (*leaving_)[state]) {
            if (!move.symbol) enter(move.to);
        }
    }

    /// With no state left, an acceptor rejects and a Moore machine is unspecified.
    [[nodiscard]] std::optional<std::size_t> state_output(const Bits& inputs) const {
        if (automaton_->kind != Automaton::Kind::acceptor) {
            return current_->empty() ? std::nullopt : automaton_->states[*current_->begin()].output;
        }
        for (const std::size_t state : *current_) {
            if (finals_ ? inputs[*finals_ + state] : automaton_->states[state].is_final) return 1;
        }
        return 0;
    }

    std::shared_ptr<const Automaton> automaton_;
    std::shared_ptr<const Leaving> leaving_;  ///< Shared, since each test has a copy of the machine.
    Port valid_;
    Port symbol_;
    std::optional<std::size_t> finals_;
    std::size_t width_;
    std::optional<std::set<std::size_t>> current_;
};

/// Looks up each step in the rows of a table.
class Lookup {
public:
    Lookup(std::shared_ptr<const StateTable> table, const Interface& interface)
        : table_(std::move(table)), in_(*find_port(interface.inputs, "in")) {}

    void reset() { current_ = table_->initial; }

    Masked step(const Bits& inputs) {
        Masked outputs = Masked::unchecked(table_->output_width);
        const std::optional<std::size_t> state = std::exchange(current_, std::nullopt);
        if (!state) return outputs;
        const Bits in = inputs.slice(in_.offset, in_.width);
        for (const StateTable::Row& row : table_->rows) {
            if ((row.from && row.from != state) || !row.input.matches(in)) continue;
            if (row.to) current_ = row.to;
            outputs = {outputs.value | row.output.value, outputs.care | row.output.care};
        }
        return outputs;
    }

private:
    std::shared_ptr<const StateTable> table_;
    Port in_;
    std::optional<std::size_t> current_;
};

/// A machine has `reset()` and `step(inputs)`. A step gives the outputs before the edge.
template <typename Machine, typename Source>
Interpreter interpreter_with(Source source) {
    return [shared = std::make_shared<const Source>(std::move(source))](const Interface& interface) {
        const std::size_t reset = find_port(interface.inputs, "rst")->offset;
        return stepwise_oracle(interface, BetweenEdges::unknown(interface),
                               [reset, at_power_up = Machine(shared, interface)](const auto&) {
                                   return [reset, machine = at_power_up](const ModelStep& step) mutable {
                                       Masked outputs = machine.step(step.inputs);
                                       if (step.inputs[reset]) machine.reset();
                                       return outputs;
                                   };
                               });
    };
}

}  // namespace

Interpreter interpreter_for(Automaton automaton) {
    return interpreter_with<Tokens>(std::move(automaton));
}

Interpreter interpreter_for(StateTable table) {
    return interpreter_with<Lookup>(std::move(table));
}

}  // namespace hilt::automata
