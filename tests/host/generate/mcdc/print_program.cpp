#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tests/host/generate/mcdc/program.hpp"

namespace hilt::testing {
namespace {

class Printer {
public:
    explicit Printer(Program& program) : program_(program) {}

    void module() {
        const bool is_clocked = program_.timing != Timing::combinational;
        put(fmt::format("module random_design #(parameter bit K = 1'b{:d}) (\n{}{}", program_.parameter,
                        is_clocked ? "input logic clk, " : "", program_.has_reset() ? "input logic rst, " : ""));
        put("input logic a, b, c, input logic [1:0] v, output logic y, z");
        put(is_clocked ? ", output logic [4:0] state);\n" : ");\n");
        for (const auto& [name, value] : program_.power_up) {
            put(fmt::format("logic {}{}{};\n", name == "n" ? "[2:0] " : "", name,
                            value == 0 ? "" : fmt::format(" = {}", value)));
        }
        if (!program_.function.empty()) {
            put("function automatic logic f(input logic x, input logic w); ");
            block(program_.function);
            put("endfunction\n");
        }
        put("always_comb ");
        block(program_.settle);
        if (is_clocked) {
            put("assign state = {n, p, q};\nalways @(posedge clk");
            if (program_.timing == Timing::asynchronous_reset)
                put(program_.reset_level ? " or posedge rst" : " or negedge rst");
            put(") ");
            block(program_.edge);
        }
        put("endmodule\n");
    }

private:
    void put(std::string_view text) { program_.source += text; }

    std::size_t new_line() {
        if (!program_.source.ends_with('\n')) put("\n");
        return 1 + static_cast<std::size_t>(std::ranges::count(program_.source, '\n'));
    }

    void decision(Expr& expr) {
        expr.line = new_line();
        expression(expr);
        program_.decisions[expr.line] = expr;
    }

    /// Outside a decision's tree, an operator of logic starts a new decision.
    void value(Expr& expr) {
        if (expr.kind == Expr::Kind::logic) {
            decision(expr);
        } else {
            expression(expr);
        }
    }

    void expression(Expr& expr) {
        using enum Expr::Kind;
        std::vector<Expr>& operands = expr.operands;
        if (expr.kind == name || expr.kind == number) {
            put(expr.text);
        } else if (expr.kind == select) {
            put(operands[0].text + "[" + operands[1].text + "]");
        } else if (expr.kind == logic) {
            put("(");
            if (operands.size() == 2) expression(operands.front());
            put(operands.size() == 2 ? " " + expr.text + " " : expr.text);
            expression(operands.back());
            put(")");
        } else if (expr.kind == choose) {
            put("(");
            decision(operands[0]);
            put(" ? ");
            value(operands[1]);
            put(" : ");
            value(operands[2]);
            put(")");
        } else {
            // The cast keeps a comparison from starting where a decision in its left operand does.
            const bool is_nested = expr.kind == compare && !operands[0].operands.empty();
            put(expr.kind == call ? "f(" : (is_nested ? "(1'(" : "("));
            value(operands[0]);
            put(expr.kind == call ? ", " : (is_nested ? ") " : " ") + expr.text + " ");
            value(operands[1]);
            put(")");
        }
    }

    void block(std::vector<Statement>& statements) {
        put("begin\n");
        for (Statement& each : statements) statement(each);
        put("end\n");
    }

    void statement(Statement& it) {
        using enum Statement::Kind;
        switch (it.kind) {
            case assign:
            case assign_at_edge:
            case give:
                put(it.kind == give ? "return " : it.target + (it.kind == assign ? " = " : " <= "));
                value(it.value);
                put(";\n");
                break;
            case branch:
                put("if (");
                decision(it.value);
                put(") ");
                block(it.body);
                if (it.otherwise.empty()) break;
                put("else ");
                block(it.otherwise);
                break;
            case choice:
                it.line = new_line();
                if (!it.body.back().labels.empty()) program_.arms.push_back(it.line);
                put("case (" + it.value.text + ")\n");
                for (Statement& each : it.body) statement(each);
                put("endcase\n");
                break;
            case arm:
                program_.arms.push_back(it.line = new_line());
                put(it.labels.empty() ? "default: " : fmt::format("{}: ", fmt::join(it.labels, ", ")));
                block(it.body);
                break;
            case loop:
                put("for (int i = 0; i < 2; i++) ");
                block(it.body);
                break;
            case leave_loop:
                put("break;\n");
                break;
        }
    }

    Program& program_;
};

}  // namespace

void print(Program& program) {
    Printer(program).module();
}

}  // namespace hilt::testing
