#include <random>
#include <utility>

#include <fmt/format.h>

#include "tests/host/generate/mcdc/program.hpp"

namespace hilt::testing {
namespace {

using Block = std::vector<Statement>;

Expr name(std::string text) {
    return {Expr::Kind::name, std::move(text)};
}

Expr number(unsigned width, unsigned value) {
    return {Expr::Kind::number, fmt::format("{}'d{}", width, value), {}, value};
}

// Operands are drawn inside braces or in statements of their own, where C++ fixes the order.
class Author {
public:
    explicit Author(std::uint64_t seed) : random_(seed) { program_.timing = static_cast<Timing>(seed % 4); }

    Program write() {
        program_.parameter = chance(2);
        bits_ = {"a", "b", "c", "y", "z"};
        if (is_clocked()) bits_.insert(bits_.end(), {"p", "q"});
        program_.settle = {{Statement::Kind::assign, "y", number(1, 0)}, {Statement::Kind::assign, "z", name("c")}};
        for (int i = 0; i < (is_clocked() ? 1 : 3); ++i) program_.settle.push_back(statement(2));
        if (is_clocked()) write_registers();
        if (has_call_) write_function();
        print(program_);
        return std::move(program_);
    }

private:
    enum class Scope : std::uint8_t { settle, edge, function };

    unsigned below(std::size_t limit) { return static_cast<unsigned>(random_() % limit); }
    bool chance(unsigned one_in) { return below(one_in) == 0; }
    std::string one_of(const std::vector<std::string>& words) { return words[below(words.size())]; }
    [[nodiscard]] bool is_clocked() const { return program_.timing != Timing::combinational; }

    void write_registers() {
        scope_ = Scope::edge;
        program_.power_up = {{"n", chance(2) ? below(8) : 0}, {"p", below(2)}, {"q", below(2)}};
        Block running{{Statement::Kind::branch, "", control(1), {count()}}, statement(2), statement(1)};
        // A variable that constants leave with no value at all is undriven, and so unknown, and not a register.
        for (const auto& [target, value] : program_.power_up) {
            if (value == 0) running.insert(running.begin(), {Statement::Kind::assign_at_edge, target, name(target)});
        }
        if (!program_.has_reset()) {
            program_.edge = std::move(running);
            return;
        }
        program_.reset_level = chance(2);
        program_.reset_values = {{"n", below(8)}, {"p", below(2)}};
        if (!chance(3)) program_.reset_values["q"] = below(2);
        Block resetting;
        for (const auto& [target, value] : program_.reset_values) {
            resetting.push_back({Statement::Kind::assign_at_edge, target, number(target == "n" ? 3 : 1, value)});
        }
        const Expr asserted = program_.reset_level ? name("rst") : Expr{Expr::Kind::logic, "!", {name("rst")}};
        program_.edge = {{Statement::Kind::branch, "", asserted, resetting, running}};
    }

    void write_function() {
        scope_ = Scope::function;
        bits_ = {"x", "w"};
        if (chance(2)) {
            program_.function.push_back(
                {Statement::Kind::branch, "", control(1), {{Statement::Kind::give, "", bit(1)}}});
        }
        program_.function.push_back({Statement::Kind::give, "", logic(1)});
    }

    Statement count() {
        return {Statement::Kind::assign_at_edge, "n", {Expr::Kind::add, "+", {name("n"), number(3, 1 + below(2))}}};
    }

    /// A vector's name and width.
    std::pair<std::string, unsigned> vector() {
        if (is_clocked() && !chance(3)) return {"n", 3};
        return {"v", 2};
    }

    Expr leaf() {
        if (chance(14)) return chance(2) ? name("K") : number(1, below(2));
        if (in_loop_ && chance(2)) return {Expr::Kind::select, "", {name("v"), name("i")}};
        if (scope_ == Scope::function || !chance(3)) return name(one_of(bits_));
        const auto [text, width] = vector();
        if (chance(3)) return {Expr::Kind::select, "", {name(text), number(32, below(width))}};
        return {Expr::Kind::compare, one_of({"==", "!=", "<"}), {name(text), number(width, below(1U << width))}};
    }

    Expr logic(int depth) {
        if (chance(5)) return {Expr::Kind::logic, one_of({"!", "~"}), {bit(depth - 1)}};
        return {Expr::Kind::logic,
                one_of({"&&", "&&", "&&", "||", "||", "||", "&", "|", "^", "~^"}),
                {bit(depth - 1), bit(depth - 1)}};
    }

    Expr bit(int depth) {
        if (depth <= 0 || chance(6)) return leaf();
        if (chance(9)) return {Expr::Kind::choose, "", {control(depth - 1), bit(depth - 1), bit(depth - 1)}};
        if (chance(16)) return {Expr::Kind::compare, one_of({"==", "!="}), {bit(depth - 1), bit(depth - 1)}};
        if (scope_ == Scope::function || !chance(8)) return logic(depth);
        has_call_ = true;
        return {Expr::Kind::call, "f", {bit(depth - 1), leaf()}};
    }

    /// A bare `?:` would start where its own decision does.
    Expr control(int depth) {
        const Expr value = bit(depth);
        return value.kind == Expr::Kind::choose ? Expr{Expr::Kind::logic, "!", {value}} : value;
    }

    Statement choice(int depth) {
        const auto [text, width] = vector();
        Statement result{Statement::Kind::choice, "", name(text)};
        for (unsigned arms = 1 + below(3); arms > 0; --arms) {
            result.body.push_back(
                {.kind = Statement::Kind::arm, .body = {statement(depth - 1)}, .labels = {below(1U << width)}});
            if (chance(3)) result.body.back().labels.push_back(below(1U << width));
        }
        if (chance(2)) result.body.push_back({.kind = Statement::Kind::arm, .body = {statement(depth - 1)}});
        return result;
    }

    Statement loop(int depth) {
        in_loop_ = true;
        Statement guarded{Statement::Kind::branch, "", control(2), {statement(depth - 1)}};
        if (chance(2)) guarded.body.push_back({Statement::Kind::leave_loop});
        in_loop_ = false;
        return {.kind = Statement::Kind::loop, .body = {guarded}};
    }

    Statement statement(int depth) {
        if (depth > 0 && chance(5)) return choice(depth);
        if (depth > 0 && !in_loop_ && chance(6)) return loop(depth);
        if (depth > 0 && !chance(4)) {
            Statement branch{Statement::Kind::branch, "", control(2), {statement(depth - 1)}};
            if (chance(2)) branch.otherwise = {statement(depth - 1)};
            return branch;
        }
        if (scope_ == Scope::settle) return {Statement::Kind::assign, one_of({"y", "z"}), bit(chance(4) ? 3 : 2)};
        if (chance(4)) return {Statement::Kind::assign_at_edge, "n", number(3, below(8))};
        return {Statement::Kind::assign_at_edge, one_of({"p", "q"}), bit(2)};
    }

    std::mt19937_64 random_;
    Program program_;
    std::vector<std::string> bits_;
    Scope scope_ = Scope::settle;
    bool in_loop_ = false;
    bool has_call_ = false;
};

}  // namespace

Program random_program(std::uint64_t seed) {
    return Author(seed).write();
}

}  // namespace hilt::testing
