#pragma once

// Makes a StampGraph of the design. A signal is a hub, whose parts are its assignments. An assignment depends on its
// value and its guards, and on nothing else in its block. The order of two statements counts only if one of them
// writes bits that the other writes, or reads at once.

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include <slang/ast/ASTVisitor.h>

#include "host/frontend/verilog/stamps/labels.hpp"
#include "host/frontend/verilog/stamps/stamps.hpp"

namespace hilt {

class StampWalk {
public:
    using Id = StampGraph::Id;
    /// A point's node, and the shape of the code that it guards.
    struct Found {
        PointOrigin origin;
        Id node = 0;
        std::uint64_t guarded = 0;
        std::size_t first_write = 0;  ///< Those of its statement, among the writes of its process.
        std::size_t end_write = 0;
        bool is_placed = false;  ///< It is known whether an assignment takes its value.
        std::vector<Id> drives;  ///< The signals that take its value, or that follow it with no clock edge between.
    };

    /// Walks the whole design, and notes the wanted points.
    StampWalk(const Elaboration& design, std::set<PointOrigin> wanted);

    Id signal(const ast::ValueSymbol& symbol);

    StampGraph graph;
    std::vector<Found> found;

private:
    /// An expression. Its shape is a hash of its own code, without the logic behind the signals that it names.
    struct Term {
        Id node = 0;
        std::uint64_t shape = 0;
    };

    struct Access {
        enum class Kind : std::uint8_t { read, blocking, deferred };
        const ast::ValueSymbol* signal = nullptr;  ///< Null for the flow of control, which a jump writes.
        Kind kind = Kind::read;
        std::uint64_t low = 0;
        std::uint64_t end = std::numeric_limits<std::uint64_t>::max();

        friend std::strong_ordering operator<=>(const Access&, const Access&) = default;
    };

    /// How many assignments lie on top of each other, for each bit of a signal.
    class Layers {
    public:
        [[nodiscard]] std::uint64_t depth(const Access& bits) const;
        void raise(const Access& bits, std::uint64_t level);

    private:
        std::map<std::uint64_t, std::uint64_t> from_{{0, 0}};
    };

    /// What a process has done to a variable so far.
    struct Written {
        Layers layers;
        std::uint64_t blocking = 0;  ///< The sum of the outlines of the assignments that a read now sees.
        std::optional<Id> counter;   ///< While a `for` loop counts in it: the hub of that loop's assignments.
    };

    struct Write {
        Access bits;
        std::uint64_t outline = 0;
    };

    /// How many writes, closed points and guards a process had at some place.
    struct Mark {
        std::size_t writes = 0;
        std::size_t points = 0;
        std::size_t guards = 0;
    };

    /// One of `readers_` that guards code, with that code's writes among those of its process.
    struct Guard {
        std::size_t reader = 0;
        std::size_t first_write = 0;
        std::size_t end_write = 0;
        bool is_open = false;  ///< It is in an expression whose targets are yet to be written.
    };

    /// A guard or an assignment, by the hubs of its signals.
    struct Reader {
        std::vector<Id> reads;
        std::vector<Id> writes;   ///< Those that follow it with no clock edge between.
        std::uint64_t shape = 0;  ///< Of the code that it guards. 0 for an assignment.
    };

    struct Loop {
        Id exits = 0;
        std::map<const ast::ValueSymbol*, Id> carried;  ///< The hubs of what one pass writes for the next.
    };

    struct Jump {
        Id node = 0;
        const ast::Symbol* block = nullptr;  ///< That it leaves.
        std::size_t loop = 0;                ///< Or the loop, counted from 1.
    };

    struct Routine {
        Id body = 0;
        Id callers = 0;
        std::uint64_t shape = 0;
        bool has_guards = false;
        std::set<Access> accesses;  ///< To what is declared outside it.
    };

    /// The state of the walk in a block, a subroutine or a continuous assignment.
    struct Process {
        Id guard = 0;
        const ast::SubroutineSymbol* subroutine = nullptr;
        bool is_clocked = false;  ///< A subroutine counts as clocked. Its caller writes what it writes too.
        std::vector<Guard> guards;
        std::map<const ast::ValueSymbol*, Written> written;
        std::vector<Write> writes;
        std::vector<Id> reads;            ///< The signals that were read since the last commit().
        std::vector<std::size_t> closed;  ///< Its points in `found`.
        std::vector<Loop> loops;
        std::vector<Jump> jumps;
        std::vector<Access> accesses;
        std::vector<Access> targets;   ///< Of the expression that is being walked.
        std::vector<Found> open;       ///< Points whose statement has not ended.
        std::optional<Term> compound;  ///< What the `x` of `x += y` reads.
    };

    // stamps.cpp
    void scope(const ast::Scope& members);
    void member(const ast::Symbol& symbol);
    void begin(const std::string& kind, std::vector<Id> events = {});
    void block(const ast::ProceduralBlockSymbol& symbol);
    void port(const ast::PortSymbol& symbol);
    void connect(const ast::PortConnection& connection);
    void tie(const std::string& kind, std::span<const ast::Expression* const> ends, bool is_two_way);

    // expressions.cpp
    Term combine(std::uint64_t label, const std::vector<Term>& parts = {});
    Term expression(const ast::Expression& given);
    Term evaluate(const ast::Expression& node);
    Term choice(const ast::Expression& node, const std::vector<const ast::Expression*>& operands);
    Term assignment(const ast::AssignmentExpression& node);
    Term call(const ast::CallExpression& node);
    Term target(const ast::Expression& given, Access::Kind kind, const ast::Expression* whole = nullptr);
    Term target(const ast::ValueSymbol& symbol, Access access);
    Term read(const ast::ValueSymbol& symbol);
    Id carried(Loop& loop, const ast::ValueSymbol& symbol);
    const Routine& routine(const ast::SubroutineSymbol& symbol);
    /// Makes the term the value of the targets that were met in it.
    Term commit(const Term& term);
    /// Walks and commits the expression of a guard, and adds the signals that it reads.
    Term tested(const ast::Expression& given, std::vector<Id>& reads);
    std::uint64_t initialise(const ast::ValueSymbol& symbol, const ast::Expression* value);
    [[nodiscard]] bool is_outer(const ast::Symbol& symbol) const;

    // statements.cpp. Each gives the shape of its statement, or 0 if that does nothing.
    std::uint64_t statement(const ast::Statement& node);
    std::uint64_t act(const ast::Statement& node);
    std::uint64_t sequence(const ast::StatementList& list);
    std::uint64_t conditional(const ast::ConditionalStatement& node);
    std::uint64_t selection(const ast::CaseStatement& node);
    std::uint64_t arm(const ast::CaseStatement& node, std::size_t index, const Term& test);
    std::uint64_t counted_loop(const ast::ForLoopStatement& node);
    std::uint64_t loop(const std::string& kind, const ast::Expression* test, const ast::Statement& body,
                       std::span<const ast::Expression* const> steps = {});
    std::uint64_t jump(const std::string& kind, Jump where);
    std::uint64_t under(const Term& test, const ast::Statement& body);
    /// All that decides whether the walk's place is executed.
    Id reached();
    void note(const PointOrigin& origin, Id test);
    /// Ends the points that were noted since there were `first` open ones.
    void close(std::size_t first, std::uint64_t shape);

    // effects.cpp
    /// Adds to each point and guard in a list of statements the later ones' writes to the bits that it writes. `marks`
    /// has the start of each statement, and the end of the last.
    void add_overrides(std::span<const Mark> marks);
    std::vector<Id> settled_since(std::size_t first_write);
    [[nodiscard]] std::vector<Id> read_since(std::size_t first_read) const;
    /// Notes that these signals decide on code with this shape, which it returns.
    std::uint64_t guards(std::vector<Id> reads, std::size_t first_write, std::uint64_t shape);
    /// Makes each point depend on the code that the signals which it drives guard.
    void link_readers();

    const Elaboration& design_;
    std::set<PointOrigin> wanted_;
    StampLabels labels_;
    std::unordered_map<const ast::ValueSymbol*, Id> signals_;
    std::unordered_map<const ast::SubroutineSymbol*, Routine> routines_;
    std::vector<Reader> readers_;
    Process process_;
};

}  // namespace hilt
