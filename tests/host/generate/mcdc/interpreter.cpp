#include "tests/host/generate/mcdc/interpreter.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace hilt::testing {
namespace {

bool apply_operator(const std::string& op, bool left, bool right) {
    if (op == "!" || op == "~") return !left;
    if (op == "&&" || op == "&") return left && right;
    if (op == "||" || op == "|") return left || right;
    return (left != right) == (op == "^");
}

bool outcome_of(const Expr& expr, const std::vector<bool>& conditions, std::size_t& next) {
    if (expr.kind != Expr::Kind::logic) return conditions.at(next++);
    const bool left = outcome_of(expr.operands[0], conditions, next);
    const bool right = expr.operands.size() == 2 && outcome_of(expr.operands[1], conditions, next);
    return apply_operator(expr.text, left, right);
}

std::size_t count_conditions(const Expr& expr) {
    if (expr.kind != Expr::Kind::logic) return 1;
    std::size_t count = 0;
    for (const Expr& operand : expr.operands) count += count_conditions(operand);
    return count;
}

/// Runs statements. A condition that a short circuit skips still has a value, so it is computed with `live` false,
/// and the decisions inside it are not recorded.
struct Machine {
    enum class Flow : std::uint8_t { onward, left_loop, returned };

    const Program* program;
    Values values;
    Stepped* stepped;
    const Executed* flipped;
    unsigned returned = 0;

    bool tree(const Expr& expr, bool live, std::vector<bool>& conditions) {
        if (expr.kind != Expr::Kind::logic) {
            conditions.push_back(operand(expr, live) != 0);
            return conditions.back();
        }
        const bool left = tree(expr.operands[0], live, conditions);
        const bool skipped = (expr.text == "&&" && !left) || (expr.text == "||" && left);
        const bool right = expr.operands.size() == 2 && tree(expr.operands[1], live && !skipped, conditions);
        return apply_operator(expr.text, left, right);
    }

    unsigned value(const Expr& expr, bool live) {
        if (expr.line == 0) return operand(expr, live);
        std::vector<bool> conditions;
        const bool outcome = tree(expr, live, conditions);
        if (live) stepped->executed.insert({expr.line, conditions, outcome});
        const bool flips = flipped != nullptr && flipped->line == expr.line && flipped->conditions == conditions;
        return outcome != flips ? 1 : 0;
    }

    unsigned operand(const Expr& expr, bool live) {
        using enum Expr::Kind;
        if (expr.kind == name) return values.at(expr.text);
        if (expr.kind == number) return expr.value;
        const unsigned left = value(expr.operands[0], live);
        if (expr.kind == choose) return value(expr.operands[left != 0 ? 1 : 2], live);
        const unsigned right = value(expr.operands[1], live);
        if (expr.kind == select) return (left >> right) & 1U;
        if (expr.kind == add) return (left + right) % 8;
        if (expr.kind == compare)
            return (expr.text == "<" ? left < right : (left == right) == (expr.text == "==")) ? 1 : 0;
        Machine callee{program, {{"x", left}, {"w", right}, {"K", values.at("K")}}, stepped, flipped};
        callee.run(program->function, live);
        return callee.returned;
    }

    Flow choose_arm(const Statement& choice) {
        const unsigned selector = value(choice.value, true);
        for (const Statement& arm : choice.body) {
            if (!arm.labels.empty() && std::ranges::count(arm.labels, selector) == 0) continue;
            stepped->executed.insert({arm.line});
            return run(arm.body, true);
        }
        stepped->executed.insert({choice.line});
        return Flow::onward;
    }

    Flow run(const std::vector<Statement>& block, bool live) {
        using enum Statement::Kind;
        for (const Statement& it : block) {
            Flow flow = Flow::onward;
            if (it.kind == assign) values[it.target] = value(it.value, live);
            if (it.kind == assign_at_edge) stepped->next_state[it.target] = value(it.value, live);
            if (it.kind == branch) flow = run(value(it.value, live) != 0 ? it.body : it.otherwise, live);
            if (it.kind == choice) flow = choose_arm(it);
            if (it.kind == leave_loop) flow = Flow::left_loop;
            if (it.kind == give) {
                returned = value(it.value, live);
                flow = Flow::returned;
            }
            for (unsigned i = 0; it.kind == loop && i < 2; ++i) {
                values["i"] = i;
                if (run(it.body, live) == Flow::left_loop) break;
            }
            if (flow != Flow::onward) return flow;
        }
        return Flow::onward;
    }
};

std::vector<Values> all_inputs(const Program& program) {
    std::vector<Values> all(program.has_reset() ? 64 : 32);
    for (unsigned i = 0; i < all.size(); ++i) {
        all[i] = {{"a", i % 2}, {"b", i / 2 % 2}, {"c", i / 4 % 2}, {"v", i / 8 % 4}, {"rst", i / 32}};
    }
    return all;
}

bool is_resetting(const Program& program, const Values& inputs) {
    return program.has_reset() && (inputs.at("rst") != 0) == program.reset_level;
}

}  // namespace

Stepped interpret(const Program& program, const Values& state, const Values& inputs, const Executed* flipped) {
    Stepped stepped{.next_state = state};
    if (program.timing == Timing::asynchronous_reset && is_resetting(program, inputs)) {
        for (const auto& [name, value] : program.reset_values) stepped.next_state[name] = value;
    }
    Machine machine{&program, stepped.next_state, &stepped, flipped};
    Values& values = machine.values;
    values.insert(inputs.begin(), inputs.end());
    values["K"] = program.parameter ? 1 : 0;
    machine.run(program.settle, true);
    stepped.outputs = {{"y", values["y"]}, {"z", values["z"]}};
    if (!state.empty()) stepped.outputs["state"] = values["n"] * 4 + values["p"] * 2 + values["q"];
    machine.run(program.edge, true);
    return stepped;
}

Executions explore(const Program& program, Shows shows) {
    Executions executions;
    std::set<Values> reached;
    std::vector<Values> waiting;
    const auto take = [&](const Values& state, const Values& input, bool is_checked) {
        const Stepped stepped = interpret(program, state, input);
        for (const Executed& executed : stepped.executed) {
            if (executions.contains(executed)) continue;
            const Stepped other = shows == Shows::nowhere ? stepped : interpret(program, state, input, &executed);
            if (shows == Shows::nowhere || (is_checked && other.outputs != stepped.outputs) ||
                other.next_state != stepped.next_state)
                executions.insert(executed);
        }
        if (reached.insert(stepped.next_state).second) waiting.push_back(stepped.next_state);
    };
    const std::vector<Values> inputs = all_inputs(program);
    for (const Values& input : inputs) {
        if (!program.has_reset() || is_resetting(program, input))
            take(program.power_up, input, !program.has_reset() || shows == Shows::anywhere);
    }
    while (!waiting.empty()) {
        const Values state = std::move(waiting.back());
        waiting.pop_back();
        for (const Values& input : inputs) take(state, input, true);
    }
    return executions;
}

bool is_pair(const Program& program, const Executed& one, const Executed& other, std::size_t condition,
             bool unique_cause) {
    if (one.outcome == other.outcome || one.conditions[condition] == other.conditions[condition]) return false;
    const auto flipped = [&](std::vector<bool> conditions) {
        conditions[condition].flip();
        return conditions;
    };
    if (unique_cause) return flipped(one.conditions) == other.conditions;
    const auto decides = [&](const Executed& executed) {
        std::size_t next = 0;
        return outcome_of(program.decisions.at(one.line), flipped(executed.conditions), next) != executed.outcome;
    };
    return decides(one) && decides(other);
}

std::string condition_name(std::size_t line, std::size_t index) {
    return fmt::format("line {} condition {}", line, index);
}

std::string branch_name(std::size_t line, bool outcome) {
    return fmt::format("line {} branch {}", line, outcome);
}

std::set<std::string> all_objectives(const Program& program) {
    std::set<std::string> names;
    for (const std::size_t line : program.arms) names.insert(branch_name(line, true));
    for (const auto& [line, expr] : program.decisions) {
        names.insert({branch_name(line, false), branch_name(line, true)});
        for (std::size_t i = 0; i < count_conditions(expr); ++i) names.insert(condition_name(line, i));
    }
    return names;
}

std::set<std::string> covered_by(const Program& program, const Executions& executions, bool unique_cause) {
    std::set<std::string> names;
    for (auto one = executions.begin(); one != executions.end(); ++one) {
        names.insert(branch_name(one->line, one->outcome));
        for (auto other = std::next(one); other != executions.end() && other->line == one->line; ++other) {
            for (std::size_t i = 0; i < one->conditions.size(); ++i) {
                if (is_pair(program, *one, *other, i, unique_cause)) names.insert(condition_name(one->line, i));
            }
        }
    }
    return names;
}

}  // namespace hilt::testing
