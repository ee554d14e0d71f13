#include "host/generate/relations/vacuity.hpp"

#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

namespace hilt::relations {
namespace {

/// Makes up responses. Their outputs lie near the numbers that the expectation works with, since a random one would
/// seldom meet `Y(t1) <> 1234`.
class Forger {
public:
    Forger(const Relation& relation, Frame frame, Random& random) : random_(random) {
        add_literals(relation.expectation);
        add_values(relation.expectation, frame);
    }

    /// Chooses how many outputs the next responses change, and whether all get one value.
    void begin() {
        odds_ = random_.any_scale(16);
        common_ = random_.one_in(3) ? std::optional(random_.pick(numbers_)) : std::nullopt;
    }

    /// It keeps the inputs, the length of each list, and what is undefined.
    Value forged(const Value& value, const Type& type) {
        if (!value.is_defined()) return value;
        if (value.has_items()) {
            Items items = value.items();
            for (std::size_t i = 0; i < items.size(); ++i) {
                if (type.of == nullptr) {
                    items[i] = forged(items[i], *type.item);
                } else if (!type.of->properties[i].can_change) {
                    items[i] = forged(items[i], type.of->properties[i].type);
                }
            }
            return {value.shape(), std::move(items)};
        }
        if (!random_.one_in(odds_)) return value;
        if (value.is_text()) return type.symbols.empty() ? value : Value(random_.pick(type.symbols));
        return Value(number_of(type));
    }

private:
    void add_literals(const Expression& expression) {
        if (expression.op == Op::literal && expression.value.is_integer())
            numbers_.push_back(expression.value.integer());
        if (expression.definition != nullptr && definitions_.insert(expression.definition).second)
            add_literals(*expression.definition);
        for (const Expression& operand : expression.operands) add_literals(operand);
    }

    /// Those of the parts that have one value in the case, which an iteration's body has not.
    void add_values(const Expression& expression, Frame& frame) {
        if (expression.type.is_integer()) {
            if (const Value value = evaluate(expression, frame); value.is_integer())
                numbers_.push_back(value.integer());
        }
        for (const Expression& operand : expression.operands) {
            add_values(operand, frame);
            if (iterates(expression.op)) break;
        }
    }

    /// One that fits the port.
    Integer number_of(const Type& type) {
        const std::size_t width = type.width == 0 ? 1 : type.width;
        const Integer range = Integer(1) << width;
        Integer number;
        if (common_) {
            number = *common_;
        } else if (random_.one_in(2)) {
            number = random_.pick(numbers_) + random_.below(3) - 1;
        } else {
            for (std::size_t bits = 0; bits < width; bits += 64) number = (number << 64U) + random_.word();
        }
        number = ((number % range) + range) % range;
        return type.is_signed && number >= range / 2 ? number - range : number;
    }

    Random& random_;
    std::vector<Integer> numbers_{0, -1};
    std::set<const Expression*> definitions_;
    std::uint64_t odds_ = 1;
    std::optional<Integer> common_;
};

}  // namespace

bool can_be_violated(const Relation& relation, const Class& response, const Case& one, std::size_t tries,
                     Random& random) {
    Forger forger(relation, one.frame, random);
    for (std::size_t tried = 0; tried < tries; ++tried) {
        forger.begin();
        Frame frame = one.frame;
        // No design answers one stimulus in two ways.
        std::map<Stimulus, Value> responses;
        for (std::size_t run = 0; run < relation.runs.size(); ++run) {
            Value& slot = frame[relation.variables.size() + run];
            const auto [entry, is_new] = responses.try_emplace(one.stimulus(relation.runs[run]), slot);
            if (is_new && !random.one_in(3)) entry->second = forger.forged(slot, Type::object(response));
            slot = entry->second;
        }
        if (evaluate(relation.expectation, frame).truth() == false &&
            evaluate(relation.precondition, frame).truth() == true)
            return true;
    }
    return false;
}

}  // namespace hilt::relations
