#pragma once

// Runs expressions backwards. To give `Digits(w2)->reverse()` a value, it gives `Digits(w2)` the reverse, and so on
// through the feature's definition down to the model. What an operation forgets is kept as it was, or is chosen at
// random. The solver only proposes: its caller evaluates the precondition again.

#include "host/engine/graph/random.hpp"
#include "host/generate/relations/evaluate.hpp"
#include "host/generate/relations/plan.hpp"

namespace hilt::relations {

/// The one slot of a frame that may change.
struct Unknown {
    Frame* frame;
    std::size_t slot;

    [[nodiscard]] bool is_in(const Expression& expression) const { return (expression.reads & slot_bit(slot)) != 0; }
    [[nodiscard]] Value value_of(const Expression& expression) const { return evaluate(expression, *frame); }
};

class Solver {
public:
    /// Both must outlive it.
    Solver(const Footprint& footprint, Random& random) : footprint_(footprint), random_(random) {}

    /// Changes the unknown so that the expression should have the wanted value. False if it saw no way to.
    bool put(const Expression& expression, const Value& wanted, Unknown unknown);
    /// Changes at random something that the expression reads of the unknown.
    void stir(const Expression& expression, Unknown unknown);

private:
    // solver.cpp: logic, numbers and objects.
    bool put_logic(const Expression& expression, bool wanted, Unknown unknown);
    bool put_comparison(const Expression& expression, bool wanted, Unknown unknown);
    bool put_arithmetic(const Expression& expression, const Value& wanted, Unknown unknown);
    bool put_property(const Expression& expression, const Value& wanted, Unknown unknown);
    /// Which of the first two operands to solve for.
    std::size_t side(const Expression& expression, Unknown unknown);

    // solver_collections.cpp: each makes `items`, which the first operand has now, into those that it should have.
    bool put_collection(const Expression& expression, const Value& wanted, Unknown unknown);
    bool put_argument(const Expression& expression, const Value& wanted, Unknown unknown);
    bool undo_query(const Expression& expression, const Value& wanted, Items& items, Unknown unknown);
    bool undo_edit(const Expression& expression, const Items& wanted, Items& items, Unknown unknown);
    bool undo_collect(const Expression& expression, const Items& wanted, Items& items, Unknown unknown);
    bool undo_select(const Expression& expression, const Items& wanted, Items& items, Unknown unknown);
    bool put_item(const Expression& iteration, const Value& wanted, Value& item, Unknown unknown);

    // solver_choices.cpp: what is left to chance.
    Value any_value(const Type& type, const Value& near);
    Value varied(const Value& value, const Type& type);
    /// An item for a position in a list. It is like its neighbour in all that the precondition does not name.
    Value new_item(const Items& items, std::size_t position, const Type& type);
    void resize(Items& items, std::size_t size, const Type& type);
    Items shuffled(Items items);

    const Footprint& footprint_;
    Random& random_;
};

/// The most items that the solver makes a list have.
inline constexpr std::size_t most_items = 4096;

inline Items::iterator position(Items& items, std::size_t index) {
    return items.begin() + static_cast<std::ptrdiff_t>(index);
}

}  // namespace hilt::relations
